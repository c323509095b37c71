"""A preset is one record: how it prepares the inputs, shapes the network and trains it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from catlab.columns.inputs import InputOptions
from catlab.embedding.network import Network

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
    network: Network = field(default_factory=Network)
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
