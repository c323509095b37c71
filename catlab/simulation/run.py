"""The simulation: what each encoding does when some test categories were never seen."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold

from catlab.arrays import FloatArray
from catlab.encoders.arms import ARMS, fit_arm
from catlab.encoders.entities import Entities
from catlab.encoders.scoring import Booster, auc, booster, one_thread
from catlab.encoders.training import Categories, Training
from catlab.simulation.cells import Cell, Simulation, cells_of
from catlab.simulation.scenario import Scenario
from catlab.simulation.worlds import World

COLUMN = "category"


def simulate(
    scenario: Scenario, progress: Callable[[float], object] = lambda done: None
) -> Simulation:
    worlds = []
    for index in range(scenario.world.worlds):
        worlds.append(score_cells(cells_of(scenario), index))
        progress(len(worlds) / scenario.world.worlds)
    return Simulation(scenario, dict(zip(scenario.arms, np.stack(worlds, axis=1), strict=True)))


def score_cells(cells: Sequence[Cell], world_index: int) -> FloatArray:
    """(cells, FIGURES) in one world. A model that several cells share is fitted once."""
    with one_thread():
        return np.array([_score(cell, world_index) for cell in cells])


make_world = lru_cache(maxsize=24)(World)


class Fitted(NamedTuple):
    model: Booster
    lookup: FloatArray
    train_auc: float


@lru_cache(maxsize=1_024)
def _score(cell: Cell, world_index: int) -> tuple[float, ...]:
    world = make_world(cell.world, world_index)
    test = world.test(cell.unseen_share)
    seen = np.isin(test.categories, world.train.categories)
    arm = "target_prior" if cell.arm == "target_zero" else cell.arm  # the two share a model
    fitted = _fit(world, arm, cell.smoothing, cell.signal)
    encoded = fitted.lookup[test.categories]
    if cell.arm == "target_zero":
        encoded[~seen] = 0
    scores = fitted.model.decision_function(np.hstack([test.x, encoded]))
    on_test = [auc(test.y[rows], scores[rows]) for rows in (slice(None), seen, ~seen)]
    return (*on_test, fitted.train_auc, float((~seen).mean()))


@lru_cache(maxsize=256)
def _fit(world: World, arm: str, smoothing: float, signal: float) -> Fitted:
    by = _training(world, arm, smoothing, signal)
    encoder, encoded = fit_arm(arm, by)
    labels = by.columns[COLUMN].labels
    lookup = encoder.transform({COLUMN: Categories(np.arange(len(labels)), labels)})
    features = np.hstack([world.train.x, encoded])
    model = booster().fit(features, world.train.y)
    rows = slice(2_000)  # plenty to show a leak, at a fifth of the cost
    train_auc = auc(world.train.y[rows], model.decision_function(features[rows]))
    return Fitted(model, lookup, train_auc)


def _training(world: World, arm: str, smoothing: float, signal: float) -> Training:
    labels = pd.RangeIndex(len(world.effects))
    y = world.train.y[:, None].astype(float)
    entities = None
    if "attributes" in ARMS[arm].reads:
        noise = world.stream(3).normal(0, world.effects.std() or 1, len(labels))
        attribute = signal**0.5 * world.effects + (1 - signal) ** 0.5 * noise
        entities = Entities.of_numbers(COLUMN, labels, {"attribute": attribute})
    return Training(
        {COLUMN: Categories(world.train.categories, labels)},
        y,
        folds=list(KFold(5, shuffle=True, random_state=0).split(y)),
        turns=world.stream(2).permutation(len(y)),
        smoothing=smoothing,
        entities=entities,
        seed=world.seed,
    )
