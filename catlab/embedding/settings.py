"""The two presets, and the settings a user may change."""

import math
from dataclasses import dataclass, replace
from typing import Any

from catlab.settings import Settings, seed_setting, setting


@dataclass(frozen=True)
class VAESettings(Settings):
    """None means "as the preset does for a table of this size"; `for_rows` fills those in."""

    preset: str = setting("standard", "Preset", choices=("standard", "classic"))
    epochs: int = setting(
        None, "Epochs", int, low=1, high=1_000, help="Passes over the training rows."
    )
    latent_size: int = setting(
        64, "Latent size", low=2, high=256, help="How many numbers describe each row."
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
        help="Rows kept out of training, on which the best epoch is chosen.",
    )
    seed: int = seed_setting()

    @property
    def is_classic(self) -> bool:
        return self.preset == "classic"

    def for_rows(self, rows: int) -> "VAESettings":
        defaults: dict[str, Any]
        if self.is_classic:
            defaults = {"batch_size": 128, "kl_weight": 1, "learning_rate": 0.001}
            defaults |= {"validation_share": 0.33, "epochs": 80}
        else:
            batch_size = self.batch_size or (1_024 if rows > 50_000 else min(256, rows // 8 + 2))
            defaults = {"batch_size": batch_size, "kl_weight": 0.1, "learning_rate": 0.01}
            # About 600 updates are enough, as long as every row is seen twice.
            defaults |= {"validation_share": 0.1}
            defaults |= {"epochs": min(max(round(600 * batch_size / (0.9 * rows)), 2), 60)}
        return replace(self, **{k: v for k, v in defaults.items() if getattr(self, k) is None})

    def validation_rows(self, rows: int) -> int:
        return min(math.ceil(self.validation_share * rows), rows - 1)

    def steps_per_epoch(self, rows: int) -> int:
        return math.ceil((rows - self.validation_rows(rows)) / self.batch_size)
