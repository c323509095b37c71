"""The settings of a simulation."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from catlab.settings import Settings, seed_setting, setting

REFERENCE_ARMS = ("none", "label", "label_random", "frequency", "target_prior", "target_zero")
EXTRA_ARMS = ("target_naive", "target", "ordered", "hashing", "attributes", "truth")

SHARE_STEPS = tuple(step / 20 for step in range(21))
SMOOTHING_STEPS = (0.0, 0.5, 1.0, 2.0, 3.0, 5.0, 10.0, 20.0, 30.0, 50.0, 100.0, 200.0)


@dataclass(frozen=True)
class WorldSettings(Settings):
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
        0.9, "Popularity skew", low=0, high=2, step=0.1, help="Popularity falls as rank^−skew."
    )
    effect: float = setting(
        0.7,
        "Effect size",
        low=0,
        high=3,
        step=0.1,
        help="The sd of a category's effect, in logits.",
    )
    rarity: float = setting(
        0.45,
        "Rarity effect",
        low=-1,
        high=1,
        step=0.05,
        help="How much riskier rare categories are.",
    )
    worlds: int = setting(6, "Worlds", low=1, high=12, help="Repeats, each with its own seed.")
    seed: int = seed_setting(3600)


@dataclass(frozen=True)
class Scenario(Settings):
    unseen_share: float = setting(
        0.25,
        "Unseen share",
        low=0,
        high=1,
        help="The share of test rows drawn from categories that training never had.",
    )
    smoothing: float = setting(
        10.0,
        "Smoothing M",
        low=0,
        help="Target encoding pulls each mean toward the prior, as if by M extra rows.",
    )
    extra_arms: tuple[str, ...] = setting((), "More encodings", choices=EXTRA_ARMS)
    attribute_signal: float = setting(
        0.5,
        "Attribute signal",
        low=0,
        high=1,
        step=0.1,
        help="The share of a category's effect (its variance) that its attribute gives away.",
    )
    world: WorldSettings = field(default_factory=WorldSettings)

    def along(self, name: str, steps: Iterable[Any]) -> dict[float, "Scenario"]:
        """This scenario with one setting at each of `steps`, and at its own value, in order."""
        values = sorted({*steps, getattr(self, name)})
        return {value: replace(self, **{name: value}) for value in values}

    @property
    def arms(self) -> tuple[str, ...]:
        return REFERENCE_ARMS + tuple(arm for arm in EXTRA_ARMS if arm in self.extra_arms)
