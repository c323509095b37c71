from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.utils.estimator_checks import check_estimator

from catlab import CatlabError, VAEEmbedder
from catlab.cli import main
from catlab.table.reading import load_table
from catlab.vae.jobs import TrainJob
from catlab.vae.settings import VAESettings
from catlab.vae.training.backend import tf
from tests.support import FIXTURES

CANNOT_APPLY = {}


@pytest.fixture(autouse=True)
def eagerly():
    """One step on a few rows is over long before its graph would have been built."""
    tf.config.run_functions_eagerly(True)
    yield
    tf.config.run_functions_eagerly(False)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_scikit_learns_own_checks():
    embedder = VAEEmbedder(epochs=1, latent_size=2, batch_size=512)
    results = check_estimator(embedder, expected_failed_checks=CANNOT_APPLY, on_fail=None)
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"] == []
    assert {r["check_name"] for r in results if r["status"] == "xfail"} == set(CANNOT_APPLY)
    assert sum(r["status"] == "passed" for r in results) >= 40


@pytest.mark.filterwarnings("ignore:The latent space collapsed")
def test_an_array_is_matched_by_position_and_another_width_is_refused(merchants, tmp_path):
    frame = merchants.cells.astype("str")[:50]
    VAEEmbedder(epochs=1, batch_size=64).fit(frame).save(tmp_path / "model.catlab")
    embedder = VAEEmbedder.load(tmp_path / "model.catlab")
    np.testing.assert_array_equal(embedder.transform(frame.to_numpy()), embedder.transform(frame))
    for other in (frame.iloc[:, 1:], frame.assign(more=1)):
        with pytest.raises(CatlabError, match="is expecting 22 features"):
            embedder.transform(other.to_numpy())


PETS = pd.DataFrame({"pet": list("abc") * 8, "home": list("pq") * 12, "label": list("xy") * 12})


@pytest.mark.filterwarnings("ignore:The latent space collapsed")
@pytest.mark.parametrize("trained_by", ["python", "command", "app"])
def test_a_loaded_model_has_the_parameters_that_it_was_given(trained_by, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    given = {"epochs": 1, "seed": 3, "weights": {"pet": 2.0}}
    embedder = VAEEmbedder(**given, roles={"label": "ignored"})
    if trained_by == "python":
        embedder.fit(PETS).save("model.catlab")
    elif trained_by == "command":
        PETS.to_csv("pets.csv", index=False)
        flags = "--epochs 1 --seed 3 --weight pet=2 --role label=ignored --save model.catlab"
        assert main(f"embed pets.csv -o out.csv {flags}".split()) == 0
    else:
        table, settings = load_table(PETS), VAESettings(**given).for_table(len(PETS), {})
        roles = table.roles | embedder.roles
        job = TrainJob(table="pets", rows=len(PETS), roles=roles, settings=settings)
        job.work(SimpleNamespace(table=lambda name: table), tmp_path)
    assert clone(VAEEmbedder.load("model.catlab")).get_params() == embedder.get_params()


@pytest.mark.filterwarnings("ignore:The latent space collapsed")
@pytest.mark.parametrize("folder", ["format-1", "format-2"])
def test_refitting_an_old_model_says_that_its_roles_are_lost(folder, tmp_path):
    VAEEmbedder.load(FIXTURES / folder / "model.catlab").save(tmp_path / "again.catlab")
    copy = clone(VAEEmbedder.load(tmp_path / "again.catlab")).set_params(epochs=1, weights=None)
    with pytest.warns(UserWarning, match="saved neither `roles`"):
        copy.fit(PETS)
