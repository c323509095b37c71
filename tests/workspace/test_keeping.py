"""Work is not lost, and what is deleted is gone."""

import os
import weakref
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from benchmarks.server import wait_for
from catlab import cache
from catlab.errors import CatlabError
from catlab.files import write_json
from catlab.server.progress import read_progress
from catlab.table.formats.text import ReadOptions
from catlab.vae.saving import dump_model
from catlab.workspace.runs import Run, usable_runs
from catlab.workspace.workspace import Workspace
from tests.workspace.support import ENDLESS, QUICK, ended, points, vectors_of

TABLE = b"town,price,size\n" + b"".join(b"t%d,%d.5,%d\n" % (n % 5, n, n % 7) for n in range(60))


@pytest.fixture
def workspace(store, queue):
    workspace = Workspace(store, queue)
    workspace.upload("main", "towns.csv", TABLE)
    return workspace


def training(workspace):
    entry = workspace.train(workspace.table_ref(), replace(ENDLESS, batch_size=2))
    wait_for(lambda: points(workspace, entry) >= 2)
    return entry


def test_corrected_roles_last_for_the_columns_that_remain(workspace):
    workspace.set_roles("main", {"town": "ignored", "price": "categorical"})
    workspace.read_again("main", ReadOptions(separator=","))
    workspace.upload("main", "copy.csv", TABLE)
    assert workspace.table_ref().roles == {"town": "ignored", "price": "categorical"}
    workspace.upload("main", "copy.csv", TABLE.replace(b"price", b"cost"))
    assert workspace.table_ref().roles == {"town": "ignored"}
    workspace.upload("main", "another.csv", TABLE + b"t1,3,3\n")
    assert workspace.table_ref().roles == {}


@pytest.mark.parametrize("slot", ["main", "second"])
@pytest.mark.parametrize(
    "mistake", [ReadOptions(separator="pipe"), ReadOptions(header_row=3), ReadOptions(header_row=0)]
)
def test_corrections_outlast_a_wrong_reading_and_another_file(workspace, slot, mistake):
    workspace.upload(slot, "towns.csv", TABLE)
    workspace.set_roles(slot, {"size": "categorical", "price": "ignored"})
    workspace.set_merges(slot, {"town": {"t1": "t0"}})
    corrected = workspace.table_ref(slot)

    workspace.read_again(slot, mistake)
    assert (workspace.table_ref(slot).roles, workspace.table_ref(slot).merges) == ({}, {})
    workspace.set_merges(slot, {})
    workspace.read_again(slot, ReadOptions())
    assert workspace.table_ref(slot) == corrected

    workspace.upload(slot, "other.csv", b"a,b\nx,1\ny,2\n")
    workspace.upload(slot, "towns.csv", TABLE)
    assert workspace.table_ref(slot) == corrected


def test_the_examples_corrections_outlast_an_upload(store, queue):
    workspace = Workspace(store, queue)
    workspace.set_roles("main", {"island": "ignored"})
    example = workspace.table_key()
    workspace.upload("main", "towns.csv", TABLE)
    assert workspace.tables_on_offer()[example].table.roles == {"island": "ignored"}
    workspace.remove_table(workspace.table_key())
    assert workspace.table_ref().roles == {"island": "ignored"}


def test_nobody_waits_while_an_upload_is_written(workspace, store, monkeypatch):
    sync, was_locked = os.fsync, []

    def note(file):
        was_locked.append(store.lock._is_owned())
        sync(file)

    monkeypatch.setattr(os, "fsync", note)
    workspace.upload("main", "more.csv", TABLE + b"t1,3,3\n")
    assert was_locked == [False, False, True]  # the file, its table, and then the record


def test_a_reader_waits_for_a_rename_as_on_windows(tmp_path, monkeypatch):
    write_json(tmp_path / "progress.json", {"done": 0.5})
    read, refusals = Path.read_bytes, [PermissionError(13, "Access is denied")] * 3

    def busy_at_first(path):
        if refusals:
            raise refusals.pop()
        return read(path)

    monkeypatch.setattr(Path, "read_bytes", busy_at_first)
    assert read_progress(tmp_path) == {"done": 0.5}


def test_a_models_size_in_a_cache_is_about_that_of_its_file(model):
    assert 0.5 < cache.bytes_in(model) / len(dump_model(model)) < 3


def test_delete_everything_leaves_nothing_and_a_second_tab_cannot_revive_it(
    workspace, store, queue
):
    workspace.upload("main", "later.csv", TABLE + b"t1,3,3\n")
    with pytest.raises(CatlabError):
        workspace.upload("main", "refused.csv", b"a,b\n")
    workspace.stop(training(workspace))
    training(workspace)
    address = workspace.token
    second_tab = Workspace(store, queue, address)

    workspace.delete_everything()
    wait_for(lambda: not queue.is_busy and not list(store.root.glob("*/*")))
    second_tab.touch()
    second_tab.upload("main", "new.csv", TABLE)
    assert address not in (workspace.token, second_tab.token)
    assert not Workspace(store, queue, address).is_stored


def test_an_upload_that_does_not_fit_leaves_nothing(workspace, store):
    before = sorted(store.root.glob("*/*"))
    object.__setattr__(store, "gigabytes", (store.used_bytes() + len(TABLE) + 50) / 1e9)
    with pytest.raises(CatlabError, match="at its limit"):
        workspace.upload("main", "more.csv", TABLE + b"t1,3,3\n")
    assert sorted(store.root.glob("*/*")) == before


def test_stop_works_when_the_runs_folder_is_at_its_cap(workspace, store, queue):
    entry = training(workspace)
    object.__setattr__(store, "gigabytes", 1e-9)
    workspace.stop(entry)
    wait_for(lambda: not queue.is_busy)
    assert np.isfinite(vectors_of(workspace, usable_runs(workspace)[0])).all()


def test_stop_works_when_the_runs_folder_cannot_be_written(workspace, queue, monkeypatch):
    def refuse(*arguments, **keywords):
        raise OSError(30, "Read-only file system")

    entry = training(workspace)
    monkeypatch.setattr(Path, "mkdir", refuse)
    monkeypatch.setattr(Path, "write_bytes", refuse)
    workspace.stop(entry)
    assert workspace.status(entry).state == "stopped"
    wait_for(lambda: not queue.is_busy)


def test_a_job_survives_renames_that_fail_as_on_windows(workspace, monkeypatch):
    rename, tries = Path.replace, []

    def mostly_busy(draft, path):
        if path.exists():
            tries.append(path.name)
            if tries.count(path.name) % 4:
                raise PermissionError(13, "Access is denied")
        return rename(draft, path)

    monkeypatch.setattr(Path, "replace", mostly_busy)
    entry = workspace.train(workspace.table_ref(), replace(QUICK, epochs=5))
    assert ended(workspace, entry).state == "done"
    assert "progress.json" in tries
    assert len(usable_runs(workspace)) == 1
    assert len(Run(workspace.store, entry.job).history().epochs) == 5


def test_a_cache_lets_go_of_what_nobody_has_asked_for(monkeypatch):
    monkeypatch.setattr(cache, "KEEP_SECONDS", 0.2)
    make = cache.bounded_cache(10)(lambda: np.zeros(3))
    held = weakref.ref(make())
    assert held() is not None
    wait_for(lambda: cache.expire_caches() or held() is None)
