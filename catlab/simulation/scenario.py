"""The settings of a simulation, and its data: categories with hidden effects, and their rows."""

import copy
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from catlab.arrays import BoolArray, FloatArray, IntArray
from catlab.settings import Settings, seed_setting, setting
from catlab.stored import stored

REFERENCE_ENCODINGS = ("none", "label", "label_random", "frequency", "target_prior", "target_zero")
EXTRA_ENCODINGS = (
    "one_hot",
    "target_naive",
    "target",
    "ordered",
    "hashing",
    "attributes",
    "informed",
    "truth",
)

SHARE_STEPS = tuple(step / 20 for step in range(21))
SMOOTHING_STEPS = (0.0, 0.5, 1.0, 2.0, 3.0, 5.0, 10.0, 20.0, 30.0, 50.0, 100.0, 200.0)

Stops = tuple[tuple[float, ...], ...]  # the values of each slider


TEST_ROWS_PER_TRAINING_ROW = 0.6
INTERCEPT, SLOPES = -1.2, (0.7, -0.3)  # of the log odds of a yes, on the two features


class Slider(NamedTuple):
    label: str
    steps: tuple[float, ...]
    unit: str = ""

    def text(self, value: float) -> str:
        return f"{value * (100 if self.unit == '%' else 1):.10g}{self.unit}"


SLIDERS = {
    "unseen_share": Slider("Unseen share", SHARE_STEPS, "%"),
    "smoothing": Slider("Smoothing M", SMOOTHING_STEPS),
}


@stored(datasets="worlds")
@dataclass(frozen=True)
class DataSettings(Settings):
    rows: int = setting(10_000, "Training rows", low=500, high=30_000, step=500)
    categories: int = setting(
        1_500,
        "Categories",
        low=10,
        high=10_000,
        step=100,
        help="As many again are held back as new.",
    )
    skew: float = setting(
        0.9,
        "Popularity skew",
        low=0,
        high=2,
        step=0.1,
        help="How much more common the top categories are. At 0, all are equally common.",
    )
    effect: float = setting(
        0.7,
        "Effect size",
        low=0,
        high=3,
        step=0.1,
        help="How much categories differ in their chance of a yes, apart from their rarity.",
    )
    rarity: float = setting(
        0.45,
        "Rarity effect",
        low=-1,
        high=1,
        step=0.05,
        help="How much likelier a yes is in a rare category. At 0, rarity says nothing.",
    )
    datasets: int = setting(6, "Data sets", low=1, high=12, help="Repeats, each with its own seed.")
    seed: int = seed_setting(3600)


@stored(extra_encodings="extra_arms")
@dataclass(frozen=True)
class Scenario(Settings):
    unseen_share: float = setting(
        0.25,
        SLIDERS["unseen_share"].label,
        low=0,
        high=1,
        help="The share of test rows drawn from categories that training never had.",
    )
    smoothing: float = setting(
        10.0,
        SLIDERS["smoothing"].label,
        low=0,
        help="Target encoding pulls each mean toward the prior, as if by M extra rows.",
    )
    extra_encodings: tuple[str, ...] = setting((), "More encodings", choices=EXTRA_ENCODINGS)
    attribute_signal: float = setting(
        0.5,
        "Attribute signal",
        low=0,
        high=1,
        step=0.1,
        help="How much of a category's effect its attribute gives away, from none to all.",
    )
    data: DataSettings = field(default_factory=DataSettings)

    def along(self, name: str) -> dict[float, "Scenario"]:
        """This scenario with one slider at each of its stops, in order."""
        return {value: self.changed({name: value}) for value in self._stops_of(name)}

    @property
    def stops(self) -> Stops:
        return tuple(map(self._stops_of, SLIDERS))

    def _stops_of(self, name: str) -> tuple[float, ...]:
        """A link may ask for a value between the steps, which then becomes a stop too."""
        return tuple(sorted({*SLIDERS[name].steps, getattr(self, name)}))

    @property
    def encodings(self) -> tuple[str, ...]:
        return REFERENCE_ENCODINGS + tuple(
            encoding for encoding in EXTRA_ENCODINGS if encoding in self.extra_encodings
        )


# The design is Jason Karpeles's; see docs/simulation.md. The order of the draws fixes the figures.


class SimulatedRows(NamedTuple):
    categories: IntArray
    x: FloatArray  # (rows, 2)
    y: BoolArray


class SimulatedData:
    """Categories below `settings.categories` can occur in training. The others are always new."""

    def __init__(self, settings: DataSettings, index: int) -> None:
        self.settings, self.seed = settings, settings.seed + index
        known = settings.categories
        popularity = np.arange(1.0, known + 1) ** -settings.skew
        self.popularity = popularity / popularity.sum()
        log_p = np.log(self.popularity)
        standard = (log_p - log_p.mean()) / log_p.std() if log_p.std() > 1e-9 else 0 * log_p
        rarity = -settings.rarity * np.r_[standard, np.full(known, standard[-1])]

        rng = np.random.default_rng(self.seed)
        self.effects = rng.normal(0, settings.effect, 2 * known) + rarity
        self.train = self._rows(rng, rng.choice(known, settings.rows, p=self.popularity))
        self.seen = np.bincount(self.train.categories, minlength=2 * known) > 0  # by category
        self._after_training = rng

    def test(self, unseen_share: float) -> SimulatedRows:
        """Test rows go on from the same point of the stream, so no model depends on the share."""
        rng, known = copy.deepcopy(self._after_training), self.settings.categories
        rows = round(TEST_ROWS_PER_TRAINING_ROW * self.settings.rows)
        new = round(unseen_share * rows)
        old_categories = rng.choice(known, rows - new, p=self.popularity)
        return self._rows(rng, np.r_[old_categories, known + rng.integers(known, size=new)])

    def true_rates(self) -> FloatArray:
        """Each category's chance of a yes, averaged over the features by Gauss's quadrature."""
        points, weights = np.polynomial.hermite_e.hermegauss(20)
        chances = expit(INTERCEPT + np.hypot(*SLOPES) * points + self.effects[:, None])
        return np.asarray(chances @ weights / weights.sum())

    def stream(self, number: int) -> np.random.Generator:
        """Randomness for one encoding, which changes neither the data nor any other encoding."""
        return np.random.default_rng([self.seed, number])

    def _rows(self, rng: np.random.Generator, categories: IntArray) -> SimulatedRows:
        x = rng.normal(size=(len(categories), 2))
        chance = expit(INTERCEPT + x @ SLOPES + self.effects[categories])
        return SimulatedRows(categories, x, rng.random(len(categories)) < chance)


make_data = lru_cache(maxsize=24)(SimulatedData)


def category_name(category: int) -> str:
    return f"C{category + 1}"
