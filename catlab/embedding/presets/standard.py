"""The default: a nearly linear VAE, whose vectors keep much of each row."""

from typing import Any

from catlab.columns.inputs import InputOptions
from catlab.embedding.presets.base import Preset, rate_for_width


def _defaults(rows: int, columns: int, batch_size: int | None) -> dict[str, Any]:
    batch_size = batch_size or (512 if rows > 50_000 else min(256, rows // 8 + 2))
    return {
        # With few rows and many columns, spare dimensions only learn each row by heart.
        "latent_size": 64 if rows >= columns else min(max(rows // 5, 8), 64),
        "batch_size": batch_size,
        "kl_weight": 0.1,
        "learning_rate": rate_for_width(0.01, columns),
        "validation_share": 0.1,
        # About 600 updates are enough, as long as every row is seen.
        "epochs": min(max(round(600 * batch_size / (0.9 * rows)), 1), 60),
    }


STANDARD = Preset(
    summary="Quick, and keeps more of each row.",
    group_is_number=False,
    inputs=InputOptions(),
    if_no_input="Correct a role or a weight.",
    max_width=20_000,
    if_too_wide="To go on,",
    hidden_size=lambda width: 128,
    leak=0.9,  # a nearly linear path keeps rows that differ little close together
    bounds_variance=True,
    likelihood="softmax",
    softening=0.2,
    output="a softmax per column, a mean per number",
    stretches_axes=True,
    defaults=_defaults,
    anneals=True,
    if_too_slow="Fewer epochs help.",
)
