"""A preset is one record: how it prepares the inputs, shapes the network and trains it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from catlab.columns.inputs import InputOptions
from catlab.embedding.network import Network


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
    latent_size: int = 64  # unless the user gives one
    hidden_size: Callable[[int], int]  # given the width of the input
    leak: float  # the activation's slope below zero; 0 is a plain ReLU
    likelihood: str  # a key of `likelihoods.LIKELIHOODS`
    output: str  # the likelihood, in words
    softening: float = 0.0  # of a one-hot target, toward the levels' shares: logits stay finite
    number_precision: float = 2.0  # 1 / variance of the Gaussian on each scaled number
    stretches_axes: bool
    # The training
    defaults: Callable[[int, int | None], dict[str, Any]]  # given the rows and any batch size
    anneals: bool  # whether the learning rate warms up and then decays
    weight_decay: float | None = None
    stops_early: bool = False  # once the reconstruction of validation rows no longer improves
    keeps_last_epoch: bool = False  # and not the one with the lowest validation loss
    if_too_slow: str
