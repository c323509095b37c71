"""A preset is one record: how it prepares the inputs, shapes the network and trains it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from catlab.arrays import FloatArray
from catlab.embedding.network import Network
from catlab.embedding.scales import Scale


@dataclass(frozen=True, kw_only=True)
class Preset:
    summary: str
    can_impute: bool = False  # whether it learns to guess a cell, and so can fill and check
    # The inputs
    group_is_number: bool  # whether the merchants' group id counts as a quantity
    scale: Callable[[FloatArray], Scale]
    pools_rare_levels: bool
    rare_below: int = 10  # rows, in a large table
    max_levels: int = 400  # in one column; the others count as rare
    reads_words: bool  # tags, text, and the spelling of a rare or new level
    bins_numbers: bool = False  # whether a number also comes as the code of its quantile bin
    hides_blanks: bool = False  # whether a blank is an unknown cell, rather than a level
    if_no_input: str
    max_width: int
    if_too_wide: str  # how the advice starts, which ends in "ignore the widest columns"
    # The network
    network: Network = field(default_factory=Network)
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
    if_too_slow: str

    @property
    def hides_cells(self) -> bool:
        return self.can_impute
