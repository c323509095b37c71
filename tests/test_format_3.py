"""What was stored in format 3 opens whole. The category encoders' samples are in tests/encoders."""

import shutil

import numpy as np
import pandas as pd

from catlab import TableEncoder, VAEEmbedder
from catlab.comparison.jobs import ENCODED, fitted_encoder
from catlab.lessons.lesson import Progress
from catlab.lessons.reading import find_step
from catlab.server.job import Job
from catlab.server.queue import JobQueue
from catlab.server.store import Store
from catlab.workspace.exploration import Exploration, TabChoices
from catlab.workspace.runs import Run, replay
from catlab.workspace.sharing import open_link
from catlab.workspace.workspace import Workspace
from tests.support import FIXTURES
from tests.workers import InThread

SAVED, SHOPS = FIXTURES / "format-3", FIXTURES / "format-2" / "shops.csv"


def test_a_deep_model_embeds_decodes_and_samples():
    embedder = VAEEmbedder.load(SAVED / "deep.catlab")
    expected = pd.read_csv(SAVED / "deep.csv", keep_default_na=False)
    vectors = embedder.transform(SHOPS)
    np.testing.assert_allclose(vectors, expected[["z0", "z1"]], atol=1e-4)
    decoded = embedder.inverse_transform(vectors)
    assert decoded["town"].tolist() == expected["decoded town"].tolist()
    np.testing.assert_allclose(decoded["price"], expected["decoded price"])
    assert embedder.roles == {"name": "ignored"}
    assert not embedder.sample(20).equals(embedder.sample(20, source="prior"))


def test_a_table_encoder_gives_the_numbers_that_it_gave():
    rows = pd.read_csv(SAVED / "encoders" / "new_rows.csv")
    encoded = TableEncoder.load(SAVED / "table.catenc").transform(rows)
    np.testing.assert_allclose(encoded, pd.read_csv(SAVED / "table.csv"), atol=1e-5)


def test_a_runs_folder_opens_whole(tmp_path):
    store = Store(shutil.copytree(SAVED / "runs", tmp_path / "runs"))
    workspace = Workspace(store, JobQueue(store, InThread()), "format-3")
    entries = {each.kind: each for each in workspace.record.entries}
    assert len(entries) == 9
    for kind, entry in entries.items():
        assert (workspace.spec(entry, Job).kind(), workspace.status(entry).state) == (kind, "done")

    run = Run(store, entries["train"].job)
    expected = pd.read_csv(SAVED / "vectors.csv").iloc[:, 1:]
    np.testing.assert_allclose(run.embedding().vectors, expected, atol=1e-4)
    assert replay(run, is_live=False).frames["epoch"][[0, -1]].tolist() == [0, 10]
    planes = [Run(store, each.job) for each in workspace.entries("train")[1:]]
    assert [each.settings.kl_weight for each in planes] == [0.01, 1, 30]
    assert [each.embedding().vectors.shape for each in planes] == [(len(expected), 2)] * 3

    new_rows = workspace.table(workspace.table_ref("second"))
    encoded = fitted_encoder(store, entries["fit"].job).apply(new_rows).frame
    applied = pd.read_parquet(store.job_folder(entries["apply"].job) / ENCODED)
    np.testing.assert_allclose(encoded, applied[encoded.columns])

    _, step = find_step("vae-1")
    assert Progress(workspace.for_lessons()).answer(step) == "Next to one another"

    student = Workspace(store, workspace.queue)
    open_link(student, entries["share"].job)
    seen = Exploration(student, student.entries("train")[0], TabChoices(student, run.job).choices)
    assert (seen.choices.row, seen.segments.segments[0].name) == (5, "Large")
    assert student.table_ref().merges == {"town": {"bergen": "Bergen"}}
