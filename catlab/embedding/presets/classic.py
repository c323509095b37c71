"""The textbook VAE: one ReLU layer each way, and a Bernoulli for each input."""

from typing import Any

from catlab.columns.inputs import InputOptions
from catlab.columns.scales import min_max
from catlab.embedding.presets.base import Preset


def _defaults(rows: int, columns: int, batch_size: int | None) -> dict[str, Any]:
    return {
        "latent_size": 64,
        "batch_size": 128,
        "kl_weight": 1,
        "learning_rate": 0.001,
        "validation_share": 0.33,
        "epochs": 80,
    }


CLASSIC = Preset(
    summary="The textbook recipe, to compare with.",
    group_is_number=True,
    inputs=InputOptions(scale=min_max, pools_rare_levels=False, reads_words=False),
    if_no_input="Correct a role or a weight, or use the standard preset, which reads text.",
    max_width=4_000,
    if_too_wide="Use the standard preset, which pools rare levels, or",
    hidden_size=lambda width: max(width // 2, 1),
    leak=0.0,
    likelihood="bernoulli",
    output="a sigmoid each",
    stretches_axes=False,
    defaults=_defaults,
    anneals=False,
    if_too_slow="The standard preset is far quicker.",
)
