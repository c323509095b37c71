"""How much each part of a row counts in a preset's loss, and that loss in NumPy.

The Keras models in `training` take their weights from here. The NumPy twins score one row without
TensorFlow, and a test holds the two equal. A row's *parts* are its codes, and then its numbers.
"""

import numpy as np
from scipy.special import log_softmax, ndtr

from catlab.arrays import BoolArray, FloatArray, IntArray
from catlab.table.columns.levels import UNKNOWN
from catlab.table.kinds.numeric import NumberInput
from catlab.vae.inputs import Inputs
from catlab.vae.presets import Preset

BIN_WEIGHT = (
    0.15  # in `deep`, of a number's bin, where a level has 1; more would break up the plane
)
LEVEL_WEIGHT = 6.0  # in `masked`, of a level, where a bin has 1: most of a bin's loss is noise
SLIPS = 0.05  # the share of cells that `masked` allows to be wrong
LEAST_HIDDEN, MOST_HIDDEN = 0.05, 0.45  # the share of a row's cells; most rows are near the least


class Loss:
    """A weighted cross-entropy for each category, and a weighted squared error for each number."""

    formula = r"-w \sum_k t_k \log p_k \quad\text{or}\quad w\,(\hat x - x)^2"
    about = (
        "A category costs its cross-entropy, against a target t that is softened toward the "
        "levels' shares. A number costs its squared error."
    )

    def __init__(self, inputs: Inputs, preset: Preset) -> None:
        self.inputs, self.softening = inputs, preset.softening
        self.shares = [np.array(each.shares) for each in inputs.categories]
        self.category_weights, self.number_weights = inputs.weights  # the user's
        self.blank_bins = np.full(len(self.shares), -2, np.int32)  # for each column of codes
        # (columns of codes, numbers), with a 1 where the code is the number's bin
        self.bin_of = np.zeros((len(self.shares), inputs.n_numbers), np.float32)
        for each, codes, numbers in inputs.spans():
            if isinstance(each, NumberInput) and each.binned:
                self.bin_of[codes.start, numbers] = 1
                self.blank_bins[codes.start] = each.blank_bin
        self.weigh(preset.number_precision / 2)

    def weigh(self, half_precision: float) -> None:
        """A column with one dominant level is nearly free to ignore, so it is divided by the chance
        that two rows differ. One with many levels needs more room, so it grows with the entropy.
        """
        for at, shares in enumerate(self.shares):
            entropy, impurity = -(shares * np.log(shares)).sum(), 1 - (shares**2).sum()
            self.category_weights[at] *= np.sqrt(max(entropy, 0.5)) / max(impurity, 0.1)
        self.number_weights *= half_precision

    def per_part(self, outputs: FloatArray, codes: IntArray, numbers: FloatArray) -> FloatArray:
        """Of one row. A level that the model does not know, and a blank number, cost nothing."""
        *logits, guesses = np.split(outputs.astype(float), np.cumsum(self.inputs.sizes, dtype=int))
        of_levels = [
            0 if code == UNKNOWN else self.of_level(own, code, shares)
            for own, code, shares in zip(logits, codes, self.shares, strict=True)
        ]
        has_number = 1 - (codes == self.blank_bins) @ self.bin_of
        of_numbers = self.number_weights * has_number * self.of_numbers(guesses, numbers)
        return np.concatenate([self.category_weights * of_levels, of_numbers])

    def of_level(self, logits: FloatArray, code: int, shares: FloatArray) -> float:
        logs = log_softmax(logits)
        return float(-(1 - self.softening) * logs[code] - self.softening * shares @ logs)

    def of_numbers(self, guesses: FloatArray, numbers: FloatArray) -> FloatArray:
        return (guesses - numbers) ** 2

    @property
    def lots(self) -> int:
        """How many standard normal numbers a row takes, beyond its ε, for `hidden`."""
        return 0

    def hidden(self, lots: FloatArray) -> BoolArray | None:
        """Which of a row's inputs are hidden from the encoder, and so are the only ones scored."""
        return None


class BernoulliLoss(Loss):
    formula = r"-w \sum_k \big(x_k \log p_k + (1 - x_k) \log (1 - p_k)\big)"
    about = "Each level, and each number scaled from 0 to 1, costs a binary cross-entropy."

    def weigh(self, half_precision: float) -> None:
        """Only the user's weights count."""

    def of_level(self, logits: FloatArray, code: int, shares: FloatArray) -> float:
        return float(np.logaddexp(0, logits).sum() - logits[code])

    def of_numbers(self, guesses: FloatArray, numbers: FloatArray) -> FloatArray:
        return np.asarray(np.logaddexp(0, guesses) - numbers * guesses)


class DeepLoss(Loss):
    formula = r"-w \log p_{\text{true}} \quad\text{and}\quad w\,(\hat x - x)^2"
    about = (
        "A category costs its cross-entropy. A number costs its squared error, and a little for "
        "the cross-entropy of its bin."
    )

    def weigh(self, half_precision: float) -> None:
        """A number that is nearly constant counts for more, but not without bound."""
        self.number_weights *= half_precision
        for each, codes, numbers in self.inputs.spans():
            if isinstance(each, NumberInput) and each.binned:
                self.category_weights[codes] *= BIN_WEIGHT  # a date's month and weekday too
                self.number_weights[numbers] /= max(each.variance, 0.1)


class MaskedLoss(Loss):
    formula = r"-w \log (0.95\,p_{\text{true}} + 0.05\,s) \quad\text{and}\quad w\,(\hat x - x)^2"
    about = (
        "Only the cells that were hidden are scored. A level costs a cross-entropy that allows for "
        "slips, by its share s of the column, and a number also costs its squared error."
    )

    def weigh(self, half_precision: float) -> None:
        self.number_weights *= half_precision
        for each, codes, numbers in self.inputs.spans():
            if isinstance(each, NumberInput):
                self.number_weights[numbers] /= max(each.variance, 0.02)
            else:
                self.category_weights[codes] *= LEVEL_WEIGHT
                self.number_weights[numbers] /= max(each.n_numbers, 1)

    def of_level(self, logits: FloatArray, code: int, shares: FloatArray) -> float:
        chance = np.exp(log_softmax(logits)[code])
        return float(-np.log((1 - SLIPS) * chance + SLIPS * shares[code]))

    @property
    def lots(self) -> int:
        return 1 + len(self.inputs.each)

    @property
    def can_hide(self) -> BoolArray:
        return np.array([bool(each.categories) for each in self.inputs.each])

    def hidden(self, lots: FloatArray) -> BoolArray:
        share = LEAST_HIDDEN + (MOST_HIDDEN - LEAST_HIDDEN) * ndtr(lots[0]) ** 2
        return np.asarray((ndtr(lots[1:]) < share) & self.can_hide)


def loss_of(inputs: Inputs, preset: Preset) -> Loss:
    plain = BernoulliLoss if preset.likelihood == "bernoulli" else Loss
    return {"deep": DeepLoss, "masked": MaskedLoss}.get(preset.network, plain)(inputs, preset)
