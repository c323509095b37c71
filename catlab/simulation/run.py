"""The simulation: what each encoding does when some test categories were never seen."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold

from catlab.arrays import FloatArray
from catlab.encoders.arms import ARMS, fit_arm
from catlab.encoders.entities import Entities
from catlab.encoders.scoring import Booster, auc, booster, json_number, mean_of_defined, one_thread
from catlab.encoders.training import Categories, Training
from catlab.simulation.scenario import Scenario
from catlab.simulation.worlds import World

COLUMN = "category"
SUBSETS = ("all", "seen", "unseen", "train")


class WorldResult(NamedTuple):
    unseen_share: float
    aucs: FloatArray  # (arms, subsets)


@dataclass(frozen=True, eq=False)
class Simulation:
    scenario: Scenario
    worlds: list[WorldResult]

    @property
    def measured_share(self) -> float:
        return float(np.mean([world.unseen_share for world in self.worlds]))

    def per_world(self, arm: str, subset: str = "all") -> FloatArray:
        at = self.scenario.arms.index(arm), SUBSETS.index(subset)
        return np.array([world.aucs[at] for world in self.worlds])

    def auc(self, arm: str, subset: str = "all") -> float:
        """The mean over the worlds in which it is defined; NaN if there are none."""
        return mean_of_defined(self.per_world(arm, subset))

    def gains(self, arm: str) -> FloatArray:
        """Each world's AUC over no category. The luck of its test rows cancels out."""
        return self.per_world(arm) - self.per_world("none")

    def harmed(self, arm: str) -> float:
        """The share of worlds in which the arm does worse than no category."""
        return float((self.gains(arm) < 0).mean())

    def to_frame(self) -> pd.DataFrame:
        arms = self.scenario.arms
        figures = {f"auc_{subset}": [self.auc(arm, subset) for arm in arms] for subset in SUBSETS}
        harmed = [self.harmed(arm) for arm in arms]
        return pd.DataFrame({"arm": arms, **figures, "below_no_feature": harmed})

    def to_dict(self) -> dict[str, Any]:
        frame = self.to_frame().set_index("arm").rename(columns={"auc_all": "auc"})
        return {
            "unseen_share": self.scenario.unseen_share,
            "smoothing": self.scenario.smoothing,
            "measured_unseen_share": json_number(self.measured_share),
            **{
                key: {arm: json_number(value) for arm, value in column.items()}
                for key, column in frame.drop(columns="auc_train").items()
            },
        }


def simulate(scenario: Scenario) -> Simulation:
    return Simulation(scenario, [run_world(scenario, i) for i in range(scenario.world.worlds)])


def run_world(scenario: Scenario, index: int) -> WorldResult:
    """Score every arm in one world, fitting and predicting only what the scenario changes."""
    world = make_world(scenario.world, index)
    with one_thread():
        aucs = [
            _scores(world, arm, _dial(scenario, arm), scenario.unseen_share)
            for arm in scenario.arms
        ]
    unseen = ~np.isin(world.test(scenario.unseen_share).categories, world.train.categories)
    return WorldResult(float(unseen.mean()), np.array(aucs))


make_world = lru_cache(maxsize=24)(World)


class Fitted(NamedTuple):
    model: Booster
    lookup: FloatArray
    train_auc: float


def _dial(scenario: Scenario, arm: str) -> float:
    """The one setting, beyond the world's, that an arm's model depends on."""
    if ARMS[arm].needs:
        return scenario.attribute_signal if arm == "attributes" else 1.0
    return scenario.smoothing if ARMS[arm].smoothed else 0.0


@lru_cache(maxsize=4_096)
def _scores(world: World, arm: str, dial: float, unseen_share: float) -> tuple[float, ...]:
    test = world.test(unseen_share)
    seen = np.isin(test.categories, world.train.categories)
    fitted = _fit(world, "target_prior" if arm == "target_zero" else arm, dial)
    encoded = fitted.lookup[test.categories]
    if arm == "target_zero":
        encoded[~seen] = 0
    scores = fitted.model.decision_function(np.hstack([test.x, encoded]))
    on_test = [auc(test.y[rows], scores[rows]) for rows in (slice(None), seen, ~seen)]
    return (*on_test, fitted.train_auc)


@lru_cache(maxsize=256)
def _fit(world: World, arm: str, dial: float) -> Fitted:
    by = _training(world, arm, dial)
    encoder, encoded = fit_arm(arm, by)
    labels = by.columns[COLUMN].labels
    lookup = encoder.transform({COLUMN: Categories(np.arange(len(labels)), labels)})
    features = np.hstack([world.train.x, encoded])
    model = booster().fit(features, world.train.y)
    rows = slice(2_000)  # plenty to show a leak, at a fifth of the cost
    train_auc = auc(world.train.y[rows], model.decision_function(features[rows]))
    return Fitted(model, lookup, train_auc)


def _training(world: World, arm: str, dial: float) -> Training:
    labels = pd.RangeIndex(len(world.effects))
    y = world.train.y[:, None].astype(float)
    entities = None
    if ARMS[arm].needs:
        noise = world.stream(3).normal(0, world.effects.std() or 1, len(labels))
        attribute = dial**0.5 * world.effects + (1 - dial) ** 0.5 * noise
        entities = Entities.of_numbers(COLUMN, labels, {"attribute": attribute})
    return Training(
        {COLUMN: Categories(world.train.categories, labels)},
        y,
        folds=list(KFold(5, shuffle=True, random_state=0).split(y)),
        turns=world.stream(2).permutation(len(y)),
        smoothing=dial,
        entities=entities,
        seed=world.seed,
    )
