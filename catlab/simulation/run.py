"""The simulation: what each encoding does when some test categories were never seen."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold

from catlab.arrays import BoolArray, FloatArray, IntArray
from catlab.encoders.encodings import ENCODINGS, fit_encoding
from catlab.encoders.entities import Entities
from catlab.encoders.parts import dense
from catlab.encoders.scoring import auc, booster, one_thread
from catlab.encoders.training import Categories, TrainingData
from catlab.errors import CatlabError
from catlab.notebooks import notebook
from catlab.settings import public_specs
from catlab.simulation.cells import Cell, Simulation, cells_of
from catlab.simulation.scenario import SLIDERS, DataSettings, Scenario, SimulatedData, make_data
from catlab.simulation.trees import Feature, Trees
from catlab.wording import listing, quote

COLUMN = "category"


def run_simulation(
    scenario: Scenario, progress: Callable[[float], object] = lambda done: None
) -> Simulation:
    datasets = []
    for index in range(scenario.data.datasets):
        datasets.append(score_cells(cells_of(scenario), index))
        progress(len(datasets) / scenario.data.datasets)
    return Simulation(
        scenario, dict(zip(scenario.encodings, np.stack(datasets, axis=1), strict=True))
    )


def score_cells(cells: Sequence[Cell], index: int) -> FloatArray:
    """(cells, FIGURES) in one data set. A model that several cells share is fitted once."""
    with one_thread():
        return np.array([_score(cell, index) for cell in cells])


class Encoded(NamedTuple):
    training: TrainingData
    train: FloatArray  # (training rows, columns), cross-fitted where the encoding is
    lookup: FloatArray  # (categories, columns), for test rows


class Fitted(NamedTuple):
    model: Trees
    lookup: FloatArray
    train_auc: float


class HeldOut(NamedTuple):
    x: list[Feature]
    categories: IntArray
    y: BoolArray


@lru_cache(maxsize=1_024)
def _score(cell: Cell, index: int) -> tuple[float, ...]:
    data = make_data(cell.data, index)
    test = _test_rows(data, cell.unseen_share)
    fitted = _fit(
        data, ENCODINGS[cell.encoding].model_of or cell.encoding, cell.smoothing, cell.signal
    )
    lookup = lookup_for_test_rows(cell.encoding, fitted.lookup, data)
    encoded = [Feature(column, test.categories) for column in lookup.T]
    scores, seen = fitted.model.decision_function(test.x + encoded), data.seen[test.categories]
    on_test = [auc(test.y[rows], scores[rows]) for rows in (slice(None), seen, ~seen)]
    return (*on_test, fitted.train_auc, float((~seen).mean()))


@lru_cache(maxsize=64)
def _test_rows(data: SimulatedData, unseen_share: float) -> HeldOut:
    rows = data.test(unseen_share)
    return HeldOut([Feature.sorted(column) for column in rows.x.T], rows.categories, rows.y)


@lru_cache(maxsize=256)
def _fit(data: SimulatedData, encoding: str, smoothing: float, signal: float) -> Fitted:
    encoded = encode(data, encoding, smoothing, signal)
    features = np.hstack([data.train.x, encoded.train])
    model = Trees(booster().fit(features, data.train.y))
    rows = np.arange(len(features))[:2_000]  # plenty to show a leak, at a fifth of the cost
    scores = model.decision_function([Feature(column, rows) for column in features[rows].T])
    train_auc = auc(data.train.y[rows], scores)
    return Fitted(model, encoded.lookup, train_auc)


def encode(data: SimulatedData, encoding: str, smoothing: float, signal: float) -> Encoded:
    training = _training(data, encoding, smoothing, signal)
    encoder, train = fit_encoding(encoding, training)
    labels = training.columns[COLUMN].labels
    lookup = encoder.transform({COLUMN: Categories(np.arange(len(labels)), labels)})
    return Encoded(training, dense(train), dense(lookup))


def lookup_for_test_rows(encoding: str, lookup: FloatArray, data: SimulatedData) -> FloatArray:
    """(categories, columns). An encoding may have a value of its own for an unseen category."""
    value = ENCODINGS[encoding].unseen_value
    return lookup if value is None else np.where(data.seen[:, None], lookup, value)


def _training(data: SimulatedData, encoding: str, smoothing: float, signal: float) -> TrainingData:
    labels = pd.RangeIndex(len(data.effects))
    y = data.train.y[:, None].astype(float)
    entities = None
    if "attributes" in ENCODINGS[encoding].reads:
        noise = data.stream(3).normal(0, data.effects.std() or 1, len(labels))
        attribute = signal**0.5 * data.effects + (1 - signal) ** 0.5 * noise
        entities = Entities.of_numbers(COLUMN, labels, {"attribute": attribute})
    return TrainingData(
        {COLUMN: Categories(data.train.categories, labels)},
        y,
        folds=list(KFold(5, shuffle=True, random_state=0).split(y)),
        turns=data.stream(2).permutation(len(y)),
        smoothing=smoothing,
        entities=entities,
        seed=data.seed,
    )


def notebook_of(scenario: Scenario) -> bytes:
    """The simulation of the six usual encodings, as a Jupyter notebook that needs no catlab."""
    settings = asdict(scenario.data) | {name: getattr(scenario, name) for name in SLIDERS}
    return notebook("simulation/notebook.py", {name.upper(): settings[name] for name in settings})


def simulate(**settings: Any) -> pd.DataFrame:
    """The AUC of each encoding on simulated data: on all test rows, seen ones and unseen ones.

    The settings are the flags of `catlab simulate`, as in `simulate(unseen_share=0.5, rows=2000)`.
    The frame's `attrs` have the "smoothing_error" at this M, and the "best_smoothing".
    """
    known = [flag for kind in (Scenario, DataSettings) for _, flag, _ in public_specs(kind)]
    if unknown := [quote(name) for name in settings if name not in known]:
        raise CatlabError(
            f"simulate has no setting {listing(unknown)}. It has {listing(known, len(known))}."
        )

    def given(kind: type) -> dict[str, Any]:
        return {name: settings[flag] for name, flag, _ in public_specs(kind) if flag in settings}

    result = run_simulation(Scenario(**given(Scenario), data=DataSettings(**given(DataSettings))))
    frame = result.to_frame()
    frame.attrs = dict(result.smoothing_figures)
    return frame
