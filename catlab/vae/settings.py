"""The settings of a training run that a user may change."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from catlab.errors import CatlabError
from catlab.settings import Settings, Spec, seed_setting, setting
from catlab.table.kinds import KINDS
from catlab.vae.presets import PRESETS, Preset
from catlab.wording import quote

WEIGHT = Spec(
    "Weight",
    float,
    default=1.0,
    low=0,
    high=100,
    step=0.5,
    help="How much a column counts toward nearness: 1 by default, and 0 leaves it out.",
)


def weight_spec(column: str) -> Spec:
    return replace(WEIGHT, label=f"The weight of {quote(column)}")


@dataclass(frozen=True)
class VAESettings(Settings):
    """None means "as the preset does for a table of this shape"; `for_table` fills those in."""

    preset: str = setting("standard", "Preset", choices=tuple(PRESETS))
    epochs: int = setting(
        None, "Epochs", int, low=1, high=1_000, help="Passes over the training rows."
    )
    latent_size: int = setting(
        None,
        "Latent size",
        int,
        low=2,
        high=256,
        help="How many numbers describe each row: 2 for the deep preset, and otherwise up to 64.",
    )
    batch_size: int = setting(
        None, "Batch size", int, low=2, high=8_192, help="Rows behind each update of the weights."
    )
    kl_weight: float = setting(
        None,
        "KL weight",
        float,
        low=0,
        high=1_000,
        step=0.1,
        help="How hard the vectors are pulled toward a standard normal. Higher forgets more.",
    )
    learning_rate: float = setting(
        None, "Learning rate", float, low=0.00001, high=10, step=0.001, help="Adam's step size."
    )
    validation_share: float = setting(
        None,
        "Validation share",
        float,
        low=0.01,
        high=0.9,
        step=0.05,
        help="Rows kept out of training, on which the validation loss is measured.",
    )
    seed: int = seed_setting()
    weights: Mapping[str, float] = field(default_factory=dict, hash=False)  # by column

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.weights, Mapping):
            raise CatlabError(f"Weights map column names to numbers, unlike {quote(self.weights)}.")
        weights = {str(name): weight_spec(name).check(each) for name, each in self.weights.items()}
        object.__setattr__(self, "weights", dict(sorted(weights.items())))

    @property
    def recipe(self) -> Preset:
        return PRESETS[self.preset]

    def for_table(self, rows: int, roles: Mapping[str, str]) -> "VAESettings":
        defaults = self._defaults(rows, roles)
        return replace(self, **{k: v for k, v in defaults.items() if getattr(self, k) is None})

    def without_defaults(self, rows: int, roles: Mapping[str, str]) -> "VAESettings":
        """The inverse of `for_table`: None wherever the preset would choose the same value."""
        defaults = self._defaults(rows, roles)
        defaults["batch_size"] = VAESettings(self.preset).for_table(rows, roles).batch_size
        automatic: dict[str, Any] = {k: None for k, v in defaults.items() if getattr(self, k) == v}
        return replace(self, **automatic)

    def _defaults(self, rows: int, roles: Mapping[str, str]) -> dict[str, Any]:
        columns = sum(KINDS[role].holds is not None for role in roles.values())
        return self.recipe.defaults(rows, columns, self.batch_size)

    def validation_rows(self, rows: int) -> int:
        return min(math.ceil(self.validation_share * rows), rows - 1)

    def steps_per_epoch(self, rows: int) -> int:
        return math.ceil((rows - self.validation_rows(rows)) / self.batch_size)
