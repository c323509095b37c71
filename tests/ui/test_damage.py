"""A record that a power cut has torn costs only itself."""

import shutil

import pytest

from catlab.server.queue import JobQueue
from catlab.server.store import Store
from catlab.workspace import services
from catlab.workspace.workspace import Workspace
from tests.support import FIXTURES
from tests.workers import InThread

SAVED = FIXTURES / "format-2" / "runs"
RECORDS = sorted(str(path.relative_to(SAVED)) for path in SAVED.rglob("*.json"))
TORN = {"empty": lambda text: b"", "half": lambda text: text[: len(text) // 2]}
DAMAGE = TORN | {
    "zeros": lambda text: bytes(len(text)),
    "list": lambda text: b"[]",
    "no keys": lambda text: b"{}",
}


def damaged_store(folder, records, damage):
    store = Store(shutil.copytree(SAVED, folder))
    for record in records:
        (store.root / record).write_bytes(damage((store.root / record).read_bytes()))
    return store


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("name", ["job.json", "outcome.json", "visitors"])
def test_the_server_starts_and_others_can_delete_their_work(tmp_path, caplog, name, damage):
    records = [record for record in RECORDS if name in record]
    store = damaged_store(tmp_path / "runs", records, DAMAGE[damage])
    queue = JobQueue(store, InThread())
    is_afresh = Workspace(store, queue, "format-2").table_ref().name == "Palmer penguins"
    assert is_afresh == (name == "visitors")
    assert records[0] in caplog.text

    other = Workspace(store, queue)
    other.upload("main", "mine.csv", b"a,b\nx,1\ny,2\n")
    upload = store.upload_path(other.table_key())
    store.sweep()
    assert upload.exists()
    other.delete_everything()
    assert not upload.exists()


@pytest.mark.parametrize("name", ["job.json", "outcome.json", "progress.json", "segments.json"])
def test_the_owners_pages_still_open(tmp_path, open_page, workspace, name):
    records = [record for record in RECORDS if name in record]
    store = damaged_store(tmp_path / "torn", records, TORN["half"])
    services._services.store = store
    workspace.__init__(store, JobQueue(store, InThread()), "format-2")
    for page in ("data", "train", "explore", "compare"):
        assert len(open_page(page).title) == 1
    assert workspace.table_ref().name == "shops.csv"


def test_a_torn_table_is_mended_by_uploading_it_again(workspace, open_page):
    text = b"a,b\nx,1\ny,2\n"
    workspace.upload("main", "mine.csv", text)
    (workspace.store.root / "tables" / workspace.table_ref().id).write_bytes(b"")
    assert "Upload it again" in open_page("data").error[0].value
    workspace.upload("main", "mine.csv", text)
    assert not open_page("data").error
