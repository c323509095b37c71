import os
import shutil
import time
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from benchmarks.server import wait_for
from catlab.comparison.results import Results
from catlab.comparison.verdict import verdict
from catlab.errors import CatlabError
from catlab.maps.jobs import TSNEJob
from catlab.maps.settings import TSNESettings
from catlab.server.queue import JobQueue
from catlab.stored import unpack
from catlab.table.formats.text import ReadOptions
from catlab.table.reading import load_table
from catlab.vae.saving import dump_model
from catlab.workspace.maps import tsne_map
from catlab.workspace.runs import Run, run_label, usable_runs
from catlab.workspace.workspace import Workspace
from tests.support import FIXTURES, read, rows_of
from tests.workspace.support import ENDLESS, QUICK, ended, points, vectors_of

TABLE = b"town;price;empty\nOslo;1,5;\nNA;2.000;\n\nOslo;x;\nRome;3;\nRome;4;\nRome;7;\n"


@pytest.fixture
def workspace(store, queue):
    workspace = Workspace(store, queue)
    workspace.upload("main", "towns.csv", TABLE)
    return workspace


def files(store):
    return sorted(path.parent.name for path in store.root.glob("*/*"))


def test_a_token_leads_back_to_the_same_table(workspace, store, queue):
    workspace.set_roles("main", {"town": "ignored"})
    again = Workspace(store, queue, workspace.token)
    table, first = again.table(again.table_ref()), read(TABLE)
    assert table.roles == {"town": "ignored", "price": "numeric", "empty": "ignored"}
    assert (rows_of(table), table.facts) == (rows_of(first), first.facts)
    assert list(table["price"].lines) == [2, 3, 5, 6, 7, 8]
    np.testing.assert_array_equal(table["price"].numbers(), [1.5, 2000, np.nan, 3, 4, 7])
    assert table["empty"].levels.isna().all()


def test_a_forged_or_path_like_token_gets_a_new_empty_workspace(workspace, store, queue):
    record = store.visitor_path(workspace.token)
    for token in [
        "A" * 32,
        "",
        "..",
        record.stem,
        f"../visitors/{record.name}",
        str(record),
        "a\0b",
    ]:
        other = Workspace(store, queue, token)
        assert other.token not in (token, workspace.token)
        assert other.table_ref().name == "Palmer penguins"
    assert files(store) == ["tables", "uploads", "visitors"]


def test_visitors_with_one_file_share_neither_its_name_nor_its_fate(workspace, store, queue):
    other = Workspace(store, queue)
    other.upload("main", "secret.csv", TABLE)
    workspace.train(workspace.table_ref(), QUICK)
    assert (workspace.table_ref().name, other.entries("train")) == ("towns.csv", [])
    workspace.delete_everything()
    assert files(store) == ["tables", "uploads", "visitors"]
    other.delete_everything()
    assert files(store) == []


def test_a_bad_file_or_option_loses_nothing(workspace):
    before = workspace.record
    with pytest.raises(CatlabError, match="Line 99"):
        workspace.read_again("main", ReadOptions(header_row=99))
    assert workspace.record == before
    with pytest.raises(CatlabError, match="no rows"):
        workspace.upload("main", "short.csv", b"a,b\n")
    assert (workspace.record.tables, workspace.record.uploads) == (before.tables, before.uploads)
    workspace.read_again("main", ReadOptions(header_row=0), refused=True)
    assert rows_of(workspace.table(workspace.table_ref())) == [["a", "b"]]
    assert workspace.record.refused == {}


def test_one_changed_cell_in_60000_rows_gives_a_fresh_result(workspace):
    frame = pd.DataFrame({"c": ["a", "b", "c"] * 20_000, "d": ["x", "y"] * 30_000})
    found = []
    for value in ("a", "b"):
        frame.loc[31_337, "c"] = value
        workspace.upload("main", "same.csv", frame.to_csv(index=False).encode())
        entry = workspace.train(workspace.table_ref(), replace(QUICK, epochs=1))
        assert ended(workspace, entry).state == "done"
        found.append(
            (
                Run(workspace.store, entry.job).table()["c"].cells[31_337],
                vectors_of(workspace, entry),
            )
        )
    assert [value for value, _ in found] == ["a", "b"]
    assert not np.array_equal(found[0][1][31_337], found[1][1][31_337])
    assert Run(workspace.store, workspace.entries("train")[1].job).table()["c"].cells[31_337] == "a"


def test_one_students_stop_is_a_snapshot_and_the_others_go_on(store, queue):
    first, second = Workspace(store, queue), Workspace(store, queue)
    entry, other = (each.train(each.table_ref(), ENDLESS) for each in (first, second))
    wait_for(lambda: points(first, entry) >= 2)
    first.stop(entry)
    [stopped] = usable_runs(first)
    assert run_label(first, stopped).endswith("stopped on Palmer penguins")
    assert np.isfinite(vectors_of(first, stopped)).all()
    wait_for(lambda: points(second, other) > points(first, stopped) + 2)
    second.stop(other)
    wait_for(lambda: not queue.is_busy)


def test_a_saved_model_makes_a_run(store, queue, model):
    workspace = Workspace(store, queue)
    entry = workspace.apply_model(workspace.choose_example("merchants"), dump_model(model))
    expected = model.embed(workspace.table(workspace.table_ref()))
    np.testing.assert_array_equal(vectors_of(workspace, entry), expected)


def test_a_map_is_started_when_training_ends(store, gated):
    workspace = Workspace(store, JobQueue(store, gated), map_ahead=True)
    run = workspace.train(workspace.table_ref(), QUICK)
    assert not workspace.entries("tsne")
    gated.gate.set()
    [layout] = wait_for(lambda: workspace.entries("tsne"))
    assert workspace.spec(layout, TSNEJob).run == run.job


def test_deleting_a_run_takes_its_maps_along(workspace, store):
    entry = workspace.train(workspace.table_ref(), QUICK)
    ended(workspace, entry)
    layout = workspace.start(TSNEJob(run=entry.job, settings=TSNESettings()), "towns.csv", False)
    assert ended(workspace, layout).state == "done"
    workspace.delete(entry)
    assert (workspace.record.entries, store.jobs()) == ([], [])


def test_work_expires_unless_the_visitor_returns(workspace, store):
    store = replace(store, keep_days=7)

    def age():
        for path in store.root.glob("*/*"):
            os.utime(path, (time.time() - 8 * 86_400,) * 2)

    age()
    workspace.touch()
    store.sweep()
    assert files(store) == ["tables", "uploads", "visitors"]
    age()
    store.sweep()
    assert files(store) == []


def test_a_full_store_refuses_and_keeps_what_it_has(workspace, store, queue):
    cramped = Workspace(replace(store, gigabytes=1e-6), queue, workspace.token)
    with pytest.raises(CatlabError, match="at its limit"):
        cramped.upload("main", "more.csv", TABLE + b"Bern;5;\n")
    assert cramped.table_ref().name == "towns.csv"


def test_an_unwritable_store_gets_a_message(workspace, store, queue):
    (store.root / "jobs").write_text("a file where a folder should be, which stops root too")
    with pytest.raises(CatlabError, match="cannot write to its runs folder"):
        workspace.train(workspace.table_ref(), QUICK)
    assert (workspace.table_ref().name, queue.is_busy) == ("towns.csv", False)
    (store.root / "jobs").unlink()
    assert ended(workspace, workspace.train(workspace.table_ref(), QUICK)).state == "done"


def test_a_runs_folder_of_format_1_opens_whole(store, queue):
    saved = FIXTURES / "format-1"
    shutil.copytree(saved / "runs", store.root)
    workspace = Workspace(store, queue, "format-1")
    [entry], [layout], [comparison] = map(workspace.entries, ("train", "tsne", "compare"))
    run = Run(store, entry.job)
    assert run_label(workspace, entry) == (
        "Run 1: standard, Epochs 3, Latent size 3, staff as categorical, busy as ignored "
        "on shops.csv"
    )
    assert rows_of(run.table()) == rows_of(load_table(saved / "shops.csv"))
    assert run.table().roles == workspace.table(workspace.table_ref()).roles
    assert run.table().roles["busy"] == "ignored"
    assert len(run.history().epochs) == 3
    np.testing.assert_allclose(
        run.embedding().vectors, pd.read_csv(saved / "vectors.csv").iloc[:, 1:], atol=1e-4
    )
    assert tsne_map(run, layout.job).places.shape == (24, 2)
    assert "“Attributes”" in " ".join(
        verdict(unpack(Results, workspace.progress(comparison)["results"]))
    )
    workspace.read_again("main", ReadOptions(header_row=0))
    assert len(workspace.table(workspace.table_ref())) == 25


def test_a_newer_record_is_not_misread(workspace, store):
    store.visitor_path(workspace.token).write_text('{"format": 99}')
    with pytest.raises(CatlabError, match="newer catlab"):
        workspace.table_ref()
