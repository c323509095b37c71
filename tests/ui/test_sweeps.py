"""What if I change this setting?"""

import threading

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from benchmarks.server import wait_for
from catlab.maps.sweeps import Result, aligned
from catlab.vae.jobs import TrainJob
from catlab.vae.settings import VAESettings
from catlab.workspace import sweeps
from catlab.workspace.sweeps import current_sweep, results, runs_table, start_sweep
from tests.ui.map_page import MapPage
from tests.workspace.support import ended


def finished(workspace):
    wait_for(lambda: not current_sweep(workspace).is_running)
    return [result for _, result in results(workspace, current_sweep(workspace))]


def test_a_link_sweeps_the_kl_weight_from_an_autoencoder_to_collapse(
    workspace, open_page, monkeypatch
):
    open_page("train", table="penguins", vary="kl_weight")
    plain, _, middling, high = (each.scores.use for each in finished(workspace))
    assert [each.shape for each in (plain, middling, high)] == ["islands", "filled", "collapse"]
    assert plain.levels_right > high.levels_right and plain.covered < middling.covered
    page = MapPage(open_page("train"), monkeypatch)
    *maps, curve = page.other_figures[:5]
    assert len(maps) == 4 and {trace["type"] for each in maps for trace in each["data"]} == {
        "scatter"
    }
    assert curve["data"][1]["y"][0] == plain.covered
    assert f"{plain.covered:.0%} of samples land near a real row" in page.words
    assert "At 30 comes collapse" in page.words

    page.press("KL weight 1")
    assert workspace.spec(workspace.entries("train")[0], TrainJob).settings.kl_weight == 1
    assert "comes collapse" not in page.words
    entries, table = runs_table(workspace)
    assert list(table) == ["Run", "KL weight", "VAE", "PCA"]
    assert table["Run"].tolist() == [each.number for each in entries] == [4, 3, 2, 1]


def test_it_reuses_runs_waits_its_turns_and_keeps_what_is_done_when_stopped(workspace, monkeypatch):
    trained, gate, work = [], threading.Event(), TrainJob.work

    def noted(job, store, folder):
        trained.append(job.settings.seed)
        if job.settings.seed == 2:
            gate.wait(60)
        work(job, store, folder)

    monkeypatch.setattr(TrainJob, "work", noted)
    monkeypatch.setattr(sweeps, "MAX_ROWS", 100)
    settings = VAESettings(epochs=1, latent_size=2)
    start_sweep(workspace, workspace.table_ref(), settings, "seed")
    wait_for(lambda: len(trained) == 3)
    [live] = [each for each in workspace.record.entries if workspace.status(each).is_live]
    workspace.stop(live)
    gate.set()
    sweeps.advance(workspace)
    assert [each.value for each in finished(workspace)] == [0, 1]

    start_sweep(workspace, workspace.table_ref(), settings, "seed")
    assert [each.value for each in finished(workspace)] == [0, 1, 2]
    assert trained == [0, 1, 2, 2]
    sweep, run = current_sweep(workspace), workspace.entries("train")[0]
    assert (sweep.runs[0].rows, sweep.table_rows, ended(workspace, run).state) == (100, 344, "done")


@pytest.mark.parametrize(("angle", "sigma"), [(0.7, 0.0), (np.pi / 2, 0.1)])
def test_a_turned_and_mirrored_map_is_aligned_again(angle, sigma):
    places = np.random.default_rng(0).normal(size=(50, 2))
    turn = np.array([[np.cos(angle), np.sin(angle)], [np.sin(angle), -np.cos(angle)]])
    spread = np.tile([sigma, 2 * sigma], (50, 1))
    first = Result(0, None, places, spread)
    _, second = aligned([first, Result(1, None, places @ turn, spread[:, ::-1])])
    np.testing.assert_allclose(pdist(second.places), pdist(places))
    np.testing.assert_allclose([second.places, second.sigma], [places, spread], atol=1e-9)
