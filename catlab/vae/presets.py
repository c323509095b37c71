"""The presets. Each is one record: how it prepares the inputs, shapes the network and trains it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from catlab.table.columns.kind import InputOptions
from catlab.table.columns.scales import min_max

FEW_COLUMNS = 7
NARROW = 30  # columns, up to which a preset takes its full learning rate


@dataclass(frozen=True, kw_only=True)
class Preset:
    summary: str
    can_impute: bool = False  # whether it learns to guess a cell, and so can fill and check
    # The inputs
    group_is_number: bool  # whether the merchants' group id counts as a quantity
    inputs: InputOptions
    if_no_input: str
    max_width: int
    if_too_wide: str  # how the advice starts, which ends in "ignore the widest columns"
    # The network
    network: str = "plain"  # a key of `model.NETWORKS`
    hidden_size: Callable[[int], int]  # given the width of the input
    leak: float  # the activation's slope below zero; 0 is a plain ReLU
    bounds_variance: bool = False  # of q(z | x), by the prior's
    likelihood: str  # a key of `likelihoods.LIKELIHOODS`
    output: str  # the likelihood, in words
    softening: float = 0.0  # of a one-hot target, toward the levels' shares: logits stay finite
    number_precision: float = 2.0  # 1 / variance of the Gaussian on each scaled number
    stretches_axes: bool
    # The training
    # Given the rows, the input columns and any batch size.
    defaults: Callable[[int, int, int | None], dict[str, Any]]
    anneals: bool  # whether the learning rate warms up and then decays
    weight_decay: float | None = None
    stops_early: bool = False  # once the reconstruction of validation rows no longer improves
    keeps_last_epoch: bool = False  # and not the one with the lowest validation loss
    if_too_slow: str


def rate_for_width(rate: float, columns: int) -> float:
    """Adam moves every weight by about the rate, so a unit that adds up more inputs moves more."""
    return round(rate * (NARROW / max(columns, NARROW)) ** 0.5, 4)


def _standard_defaults(rows: int, columns: int, batch_size: int | None) -> dict[str, Any]:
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
    defaults=_standard_defaults,
    anneals=True,
    if_too_slow="Fewer epochs help.",
)


def _deep_defaults(rows: int, columns: int, batch_size: int | None) -> dict[str, Any]:
    batch_size = batch_size or (256 if rows > 50_000 else min(128, rows // 6 + 2))
    return {
        "latent_size": 2,
        "batch_size": batch_size,
        # Few columns gain too little from a second dimension to pay a high price for it.
        "kl_weight": 0.3 if columns > FEW_COLUMNS else 0.1,
        "learning_rate": 0.02,
        "validation_share": 0.1,
        # About 2,000 updates.
        "epochs": min(max(round(2_000 * batch_size / (0.9 * rows)), 1), 300),
    }


DEEP = Preset(
    summary="Non-linear, with a latent plane to look at.",
    group_is_number=False,
    inputs=InputOptions(bins_numbers=True),
    if_no_input="Correct a role or a weight.",
    max_width=20_000,
    if_too_wide="To go on,",
    network="deep",
    hidden_size=lambda width: 64,
    leak=0.0,  # unused
    bounds_variance=True,
    likelihood="softmax",
    output="a softmax per column, and a mean per number too",
    stretches_axes=False,
    defaults=_deep_defaults,
    anneals=True,
    keeps_last_epoch=True,  # the plane goes on sorting itself after the validation loss has turned
    if_too_slow="Fewer epochs help.",
)


def _classic_defaults(rows: int, columns: int, batch_size: int | None) -> dict[str, Any]:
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
    defaults=_classic_defaults,
    anneals=False,
    if_too_slow="The standard preset is far quicker.",
)


def _masked_defaults(rows: int, columns: int, batch_size: int | None) -> dict[str, Any]:
    batch_size = batch_size or min(rows // 8 + 2, max(128, min(rows // 40, 256)))
    return {
        "latent_size": 64,
        "batch_size": batch_size,
        "kl_weight": 0.15,
        "learning_rate": rate_for_width(0.008, columns),
        "validation_share": 0.1,
        # Beyond 70 epochs, a small table is learnt by heart.
        "epochs": min(max(round(1_500 * batch_size / (0.9 * rows)), 1), 70),
    }


MASKED = Preset(
    summary="Guesses each cell from the others: for filling and checking.",
    group_is_number=False,
    inputs=InputOptions(rare_below=3, max_levels=1_000, bins_numbers=True, blank_is_unknown=True),
    if_no_input="Correct a role or a weight.",
    max_width=20_000,
    if_too_wide="To go on,",
    hidden_size=lambda width: 128,
    leak=1.0,  # no activation: the residual blocks do the bending
    bounds_variance=True,
    likelihood="softmax",
    output="a softmax per column, and a mean per number too",
    number_precision=16.0,
    stretches_axes=True,
    network="masked",
    can_impute=True,
    defaults=_masked_defaults,
    anneals=True,
    weight_decay=0.15,
    stops_early=True,
    if_too_slow="Fewer epochs help.",
)


PRESETS: dict[str, Preset] = {
    "standard": STANDARD,
    "deep": DEEP,
    "classic": CLASSIC,
    "masked": MASKED,
}
