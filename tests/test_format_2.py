"""What was stored in format 2 opens whole. The encoders' samples are in tests/encoders."""

import shutil

import numpy as np
import pandas as pd
import pytest

from catlab import VAEEmbedder
from catlab.clean.jobs import GUESSES
from catlab.comparison.jobs import ENCODED, fitted_encoder
from catlab.comparison.results import Results
from catlab.comparison.verdict import verdict
from catlab.server.job import Job
from catlab.server.queue import JobQueue
from catlab.server.store import Store
from catlab.stored import unpack
from catlab.workspace.clean import clean_result
from catlab.workspace.exploration import Exploration, TabChoices
from catlab.workspace.maps import ready_map
from catlab.workspace.runs import Run
from catlab.workspace.workspace import Workspace
from tests.support import FIXTURES
from tests.workers import InThread

SAVED = FIXTURES / "format-2"
SHOPS = pd.read_csv(SAVED / "shops.csv", sep=";")


@pytest.mark.parametrize("name", ["model", "masked"])
def test_a_model_embeds_and_decodes_as_it_did(name):
    embedder = VAEEmbedder.load(SAVED / f"{name}.catlab")
    expected = pd.read_csv(SAVED / f"{name}.csv", keep_default_na=False)
    vectors = embedder.transform(SAVED / "shops.csv")
    np.testing.assert_allclose(vectors, expected[["z0", "z1", "z2"]], atol=1e-4)
    decoded = embedder.inverse_transform(vectors)
    assert decoded["town"].tolist() == expected["decoded town"].tolist()
    np.testing.assert_allclose(decoded["price"], expected["decoded price"])


def test_a_runs_folder_opens_whole(tmp_path):
    store = Store(shutil.copytree(SAVED / "runs", tmp_path / "runs"))
    workspace = Workspace(store, JobQueue(store, InThread()), "format-2")
    entries = {each.kind: each for each in workspace.record.entries}
    assert len(entries) == 8
    for kind, entry in entries.items():
        assert (workspace.spec(entry, Job).kind(), workspace.status(entry).state) == (kind, "done")

    run = Run(store, entries["train"].job)
    expected = pd.read_csv(SAVED / "vectors.csv").iloc[:, 1:]
    np.testing.assert_allclose(run.embedding().vectors, expected, atol=1e-4)
    assert ready_map(workspace, run).name == "t-SNE"
    seen = Exploration(workspace, entries["train"], TabChoices(workspace, run.job).choices)
    assert seen.segments.segments[0].name == "Large"
    assert (seen.choices.row, seen.choices.edits) == (5, {"town": "Bodø"})
    assert list(seen.choices.regions) == ["First ten"]
    assert seen.region.tolist() == (SHOPS["town"].str.lower() == "bergen").tolist()

    others = [Run(store, each.job).embedding() for each in workspace.entries("train")[1:]]
    assert [each.vectors.shape[1] for each in others] == [3, 3]  # those of two KL weights
    guesses = clean_result(store, entries["repair"].job, GUESSES).query("column == 'staff'")
    assert guesses["row"].tolist() == np.flatnonzero(SHOPS["staff"].isna()).tolist()

    results = unpack(Results, workspace.progress(entries["compare"])["results"])
    assert "On all test rows" in verdict(results)[1]
    new_rows = workspace.table(workspace.table_ref(f"new_rows.{entries['compare'].job}"))
    encoded = fitted_encoder(store, entries["fit"].job).apply(new_rows).frame
    applied = pd.read_parquet(store.job_folder(entries["apply"].job) / ENCODED)
    np.testing.assert_allclose(encoded, applied[encoded.columns])
