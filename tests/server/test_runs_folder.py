"""The runs folder loses nothing to age on one's own machine, to damage or to a second server."""

import os
import subprocess
import time

import numpy as np
import pytest

from benchmarks.server import CATLAB, free_port
from catlab import CatlabError
from catlab.cache import forget
from catlab.cli import main
from catlab.table.formats.text import ReadOptions
from catlab.workspace import services
from catlab.workspace.clean import clean_result
from catlab.workspace.workspace import Workspace

TABLE = b"shop,price\n" + b"".join(b"s%d,%d\n" % (row % 9, row * 7) for row in range(200))


@pytest.fixture
def workspace(store, queue):
    workspace = Workspace(store, queue)
    workspace.upload("main", "mine.csv", TABLE)
    return workspace


@pytest.fixture
def serve(store, monkeypatch):
    """Start all of `catlab serve` but its listening."""
    monkeypatch.setenv("CATLAB_RUNS", str(store.root))
    monkeypatch.setenv("CATLAB_AHEAD", "off")
    monkeypatch.setattr(services, "_services", None)
    monkeypatch.setattr("catlab.ui.server.run_server", lambda *arguments: None)

    def serve(*flags):
        assert main(["serve", *flags]) == 0
        return services.start_services()

    yield serve
    services.start_services().close()


@pytest.mark.parametrize(
    ("address", "days", "is_kept"),
    [
        ("127.0.0.1", "", True),
        ("localhost", "", True),
        ("::1", "", True),
        ("0.0.0.0", "", False),
        ("127.0.0.1", "7", False),
    ],
)
def test_only_a_server_for_others_deletes_by_age(
    workspace, serve, monkeypatch, address, days, is_kept
):
    if days:
        monkeypatch.setenv("CATLAB_KEEP_DAYS", days)
    os.utime(workspace.store.visitor_path(workspace.token), (time.time() - 14 * 86_400,) * 2)
    serve("--address", address).store.sweep()
    assert workspace.is_stored == is_kept


def test_a_second_server_on_the_folder_exits_and_says_why(serve):
    serve()
    command = [*CATLAB, "serve", "--port", str(free_port())]
    environment = os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"}
    second = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
    assert second.returncode == 2
    assert "Another catlab server is using the runs folder" in second.stderr


def test_a_flipped_byte_changes_no_value_and_the_table_is_named(workspace):
    ref = workspace.table_ref()
    path, whole = workspace.store.root / "tables" / ref.id, workspace.table(ref).cells
    data, refusals = path.read_bytes(), []
    for at in np.random.default_rng(0).choice(len(data), 200, replace=False):
        path.write_bytes(data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :])
        forget([ref.id])
        try:
            assert workspace.table(ref).cells.equals(whole)
        except CatlabError as error:
            refusals.append(str(error))
    assert len(refusals) > 190
    assert all("mine.csv" in each and "damaged" in each for each in refusals)


def test_a_damaged_upload_is_not_read_again(workspace):
    workspace.store.upload_path(workspace.table_key()).write_bytes(TABLE.replace(b"s1", b"s2"))
    with pytest.raises(CatlabError, match=r"mine\.csv.* is damaged"):
        workspace.read_again("main", ReadOptions(header_row=0))


def test_torn_suspects_get_a_message(store):
    folder = store.job_folder(job := store.new_job({}))
    (folder / "odd.parquet").write_bytes(b"PAR1 and no more")
    with pytest.raises(CatlabError, match="damaged"):
        clean_result(store, job, "odd.parquet")


def test_the_same_file_again_is_read_as_it_was_set(workspace):
    workspace.read_again("main", ReadOptions(header_row=0))
    workspace.set_roles(
        "main", {next(iter(workspace.table(workspace.table_ref()).columns)): "ignored"}
    )
    before = workspace.table_ref()
    workspace.upload("main", "mine.csv", TABLE)
    assert workspace.table_ref() == before
