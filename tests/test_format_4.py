"""What was stored in format 4 opens whole."""

import shutil

import numpy as np
import pandas as pd
import pytest

from catlab import CategoryEncoder, TableEncoder, VAEEmbedder
from catlab.comparison.jobs import CompareJob
from catlab.server.queue import JobQueue
from catlab.server.store import Store
from catlab.workspace.clean import job_guesses
from catlab.workspace.runs import Run
from catlab.workspace.sweeps import current_sweep, results
from catlab.workspace.workspace import Workspace
from tests.support import FIXTURES
from tests.workers import InThread

SAVED, SHOPS = FIXTURES / "format-4", FIXTURES / "format-2" / "shops.csv"


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_model_embeds_and_decodes_its_pooled_levels():
    embedder = VAEEmbedder.load(SAVED / "standard.catlab")
    expected = pd.read_csv(SAVED / "standard.csv")
    vectors = embedder.transform(SHOPS)
    np.testing.assert_allclose(vectors, expected[["z0", "z1", "z2"]], atol=1e-4)
    assert embedder.inverse_transform(vectors)["name"].tolist() == expected["decoded name"].tolist()


def test_a_table_encoder_gives_the_numbers_that_it_gave():
    rows = pd.read_csv(FIXTURES / "format-3" / "encoders" / "new_rows.csv")
    encoder = TableEncoder.load(SAVED / "table.catenc")
    np.testing.assert_allclose(encoder.transform(rows), pd.read_csv(SAVED / "table.csv"), atol=1e-5)
    assert encoder.target_type == "continuous"


def test_an_encoder_embeds_a_new_entity_with_the_vae_that_it_holds():
    encoder = CategoryEncoder.load(SAVED / "embedding.catenc")
    encoder.add_entities(pd.DataFrame({"shop_id": [1], "town": ["Oslo"], "staff": [2.0]}))
    encoded = encoder.transform(pd.DataFrame({"shop_id": [4100, 1], "town": ["Bergen", "Oslo"]}))
    np.testing.assert_allclose(encoded, pd.read_csv(SAVED / "embedding.csv"), atol=1e-4)
    assert encoder.smoothing == {"town": 3}


def test_a_runs_folder_opens_whole(tmp_path):
    store = Store(shutil.copytree(SAVED / "runs", tmp_path / "runs"))
    workspace = Workspace(store, JobQueue(store, InThread()), "format-4")
    assert [workspace.status(each).state for each in workspace.record.entries] == ["done"] * 8
    assert len(workspace.table(workspace.table_ref())) == 48

    swept = results(workspace, current_sweep(workspace))
    assert [result.value for _, result in swept] == [0, 1, 2]
    run, first = swept[0]
    assert (first.scores.vae, first.places.shape) == (pytest.approx(0.112, abs=1e-3), (48, 2))
    vectors = Run(store, run.job).embedding().vectors
    np.testing.assert_allclose(vectors, pd.read_csv(SAVED / "vectors.csv"), atol=1e-4)

    [comparison], [cleaning] = workspace.entries("compare"), workspace.entries("repair")
    assert workspace.spec(comparison, CompareJob).question.column_smoothing == {"town": 3}
    assert "staff" in set(job_guesses(store, cleaning.job)["column"])
