"""A preset is one record: how it prepares the inputs, shapes the network and trains it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from catlab.arrays import FloatArray
from catlab.embedding.scales import Scale, min_max, ranks


@dataclass(frozen=True, kw_only=True)
class Preset:
    summary: str
    # The inputs
    group_is_number: bool  # whether the merchants' group id counts as a quantity
    scale: Callable[[FloatArray], Scale]
    pools_rare_levels: bool
    rare_below: int = 10  # rows, in a large table
    max_levels: int = 400  # in one column; the others count as rare
    reads_words: bool  # tags, text, and the spelling of a rare or new level
    if_no_input: str
    max_width: int
    if_too_wide: str  # how the advice starts, which ends in "ignore the widest columns"
    # The network
    hidden_size: Callable[[int], int]  # given the width of the input
    leak: float  # the activation's slope below zero; 0 is a plain ReLU
    likelihood: str  # a key of `likelihoods.LIKELIHOODS`
    output: str  # the likelihood, in words
    softening: float = 0.0  # of a one-hot target, toward the levels' shares: logits stay finite
    number_precision: float = 2.0  # 1 / variance of the Gaussian on each scaled number
    stretches_axes: bool
    hides_cells: bool = False  # whether it is the masked VAE, with its bins and residual blocks
    # The training
    defaults: Callable[[int, int | None], dict[str, Any]]  # given the rows and any batch size
    anneals: bool  # whether the learning rate warms up and then decays
    weight_decay: float | None = None
    stops_early: bool = False  # once the reconstruction of validation rows no longer improves
    if_too_slow: str


def _standard_defaults(rows: int, batch_size: int | None) -> dict[str, Any]:
    batch_size = batch_size or (512 if rows > 50_000 else min(256, rows // 8 + 2))
    return {
        "batch_size": batch_size,
        "kl_weight": 0.1,
        "learning_rate": 0.01,
        "validation_share": 0.1,
        # About 600 updates are enough, as long as every row is seen.
        "epochs": min(max(round(600 * batch_size / (0.9 * rows)), 1), 60),
    }


def _classic_defaults(rows: int, batch_size: int | None) -> dict[str, Any]:
    return {
        "batch_size": 128,
        "kl_weight": 1,
        "learning_rate": 0.001,
        "validation_share": 0.33,
        "epochs": 80,
    }


def _masked_defaults(rows: int, batch_size: int | None) -> dict[str, Any]:
    batch_size = batch_size or min(rows // 8 + 2, max(128, min(rows // 40, 256)))
    return {
        "batch_size": batch_size,
        "kl_weight": 0.15,
        "learning_rate": 0.008,
        "validation_share": 0.1,
        # Beyond 70 epochs, a small table is learnt by heart.
        "epochs": min(max(round(1_500 * batch_size / (0.9 * rows)), 1), 70),
    }


PRESETS = {
    "standard": Preset(
        summary="Quick, and keeps more of each row.",
        group_is_number=False,
        scale=ranks,
        pools_rare_levels=True,
        reads_words=True,
        if_no_input="Correct a role or a weight.",
        max_width=20_000,
        if_too_wide="To go on,",
        hidden_size=lambda width: 128,
        leak=0.9,  # a nearly linear path keeps rows that differ little close together
        likelihood="softmax",
        softening=0.2,
        output="a softmax per column, a mean per number",
        stretches_axes=True,
        defaults=_standard_defaults,
        anneals=True,
        if_too_slow="Fewer epochs help.",
    ),
    "classic": Preset(
        summary="The textbook recipe, to compare with.",
        group_is_number=True,
        scale=min_max,
        pools_rare_levels=False,
        reads_words=False,
        if_no_input="Correct a role or a weight, or use the standard preset, which reads text.",
        max_width=4_000,
        if_too_wide="Use the standard preset, which pools rare levels, or",
        hidden_size=lambda width: max(width // 2, 1),
        leak=0.0,
        likelihood="bernoulli",
        output="a sigmoid each",
        stretches_axes=False,
        defaults=_classic_defaults,
        anneals=False,
        if_too_slow="The standard preset is far quicker.",
    ),
    "masked": Preset(
        summary="Guesses each cell from the others: for filling and checking.",
        group_is_number=False,
        scale=ranks,
        pools_rare_levels=True,
        rare_below=3,
        max_levels=1_000,
        reads_words=True,
        if_no_input="Correct a role or a weight.",
        max_width=20_000,
        if_too_wide="To go on,",
        hidden_size=lambda width: 128,
        leak=1.0,  # no activation: the residual blocks do the bending
        likelihood="softmax",
        output="a softmax per column, and a mean per number too",
        number_precision=16.0,
        stretches_axes=True,
        hides_cells=True,
        defaults=_masked_defaults,
        anneals=True,
        weight_decay=0.15,
        stops_early=True,
        if_too_slow="Fewer epochs help.",
    ),
}
