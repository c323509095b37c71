from dataclasses import replace

import pytest

from benchmarks.server import wait_for
from catlab.simulation import simulator as grids
from catlab.simulation.cells import cells_of
from catlab.simulation.run import run_simulation
from catlab.simulation.scenario import (
    EXTRA_ENCODINGS,
    SHARE_STEPS,
    SMOOTHING_STEPS,
    DataSettings,
    Scenario,
)
from catlab.simulation.simulator import Grid, Simulator

SMALL = Scenario(data=DataSettings(rows=500, datasets=3))


def test_curves_are_computed_while_jobs_run_and_guesses_only_afterwards(tmp_path):
    jobs_are_running = [True]
    simulator = Simulator(Grid(tmp_path), lambda: not jobs_are_running[0])
    now, dropped, needed, likely = (replace(SMALL, unseen_share=n / 10) for n in range(4))
    try:
        simulator.request("visitor", [], [dropped])
        assert simulator.get(now) is simulator.get(now)
        assert simulator.get(now).to_dict() == run_simulation(now).to_dict()
        simulator.request("visitor", [needed], [likely])
        assert (
            wait_for(lambda: simulator.peek(needed)).to_dict() == run_simulation(needed).to_dict()
        )
        assert simulator.peek(likely) is None
        jobs_are_running[0] = False
        assert (
            wait_for(lambda: simulator.peek(likely)).to_dict() == run_simulation(likely).to_dict()
        )
        assert simulator.peek(dropped) is None
    finally:
        simulator.close()


def test_the_grid_has_a_cell_for_every_encoding_at_every_stop():
    planned = {cell for cells in grids.cells_by_model(Scenario()) for cell in cells}
    stops = [Scenario(share, m, EXTRA_ENCODINGS) for share in SHARE_STEPS for m in SMOOTHING_STEPS]
    assert planned == {cell for scenario in stops for cell in cells_of(scenario)}


def test_the_grid_is_kept_on_disk_under_its_version(tmp_path, monkeypatch):
    monkeypatch.setattr(grids, "SMOOTHING_STEPS", (3.0,))
    monkeypatch.setattr(grids, "SHARE_STEPS", (0.0, 0.5))
    monkeypatch.setattr(grids, "EXTRA_ENCODINGS", ())
    grid = Grid(tmp_path, SMALL)
    done_by_then = []
    grid.fill_in_background(after_defaults=lambda: done_by_then.append(grid.share_done))
    assert wait_for(lambda: done_by_then) == [1]

    kept, stop = Grid(tmp_path, SMALL), replace(SMALL, unseen_share=0.5, smoothing=3)
    expected = run_simulation(stop).scores
    for cell in cells_of(stop):
        assert kept.cells[cell] == pytest.approx(expected[cell.encoding], abs=0)

    min(tmp_path.glob("*.npy")).write_bytes(b"damaged")
    assert Grid(tmp_path, SMALL).share_done == 5 / 6
    monkeypatch.setattr(grids, "__version__", "another")
    assert Grid(tmp_path, SMALL).share_done == 0
