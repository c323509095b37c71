"""The record of a training run, and what it says in plain words."""

from dataclasses import dataclass, field
from operator import attrgetter

import numpy as np

PATIENCE = 0.35  # of the planned epochs
SPANS = 150
CLIMB = 5  # times the lowest validation loss so far, which is more than overfitting explains


@dataclass(frozen=True)
class Point:
    """Mean losses per row. `loss` is reconstruction + KL weight × KL."""

    epoch: float
    seconds: float  # since training began
    loss: float
    reconstruction: float
    kl: float
    val_loss: float
    val_reconstruction: float
    val_kl: float


@dataclass
class History:
    planned_epochs: int
    curve: list[Point] = field(default_factory=list)  # several points within a long epoch
    epochs: list[Point] = field(default_factory=list)  # one per epoch, on all validation rows
    diverged: bool = False
    stops_early: bool = False  # if so, epochs are judged by their reconstruction alone
    keeps_last_epoch: bool = False

    @property
    def best(self) -> Point | None:
        """The epoch whose weights the model has."""
        if self.keeps_last_epoch:
            return self.epochs[-1] if self.epochs else None
        judged = "val_reconstruction" if self.stops_early else "val_loss"
        return min(self.epochs, key=attrgetter(judged), default=None)

    @property
    def chosen(self) -> Point | None:
        """The best epoch, if it was picked by its validation loss and is not simply the last."""
        return None if self.keeps_last_epoch else self.best

    def thinned_curve(self) -> list[Point]:
        """Enough points to draw: the last, and the first in each of some fixed spans of epochs.

        So a point that has been drawn stays in the curve as that grows. Early spans are shorter.
        """
        firsts: dict[int, Point] = {}
        for point in self.curve[:-1]:
            firsts.setdefault(int(SPANS * (point.epoch / self.planned_epochs) ** 0.7), point)
        return [*firsts.values(), *self.curve[-1:]]

    @property
    def has_stalled(self) -> bool:
        """Whether to stop early: the best epoch lies too far back."""
        if not self.stops_early or not self.best:
            return False
        return len(self.epochs) - self.best.epoch >= max(PATIENCE * self.planned_epochs, 3)

    @property
    def fraction(self) -> float:
        return self.curve[-1].epoch / self.planned_epochs if self.curve else 0.0

    @property
    def seconds_left(self) -> float | None:
        """From the pace since the first point, which also paid for compiling."""
        if not self.curve or self.curve[0].epoch == self.curve[-1].epoch:
            return None
        first, last = self.curve[0], self.curve[-1]
        pace = (last.seconds - first.seconds) / (last.epoch - first.epoch)
        return pace * (self.planned_epochs - last.epoch)


DIVERGED = "The loss diverged: it grew instead of falling. Lower the learning rate tenfold."


def diagnose(history: History, active_dimensions: int) -> list[str]:
    """Warnings about a run, each with what to change."""
    losses = np.array([point.val_loss for point in history.curve])
    if history.diverged or (losses > CLIMB * np.minimum.accumulate(losses) + 100).any():
        kept = "last" if history.keeps_last_epoch else "best"
        return [f"{DIVERGED} The embedding uses the {kept} weights that training reached."]
    if active_dimensions == 0 or (history.best and history.best.val_kl < 0.05):
        return [
            "The latent space collapsed: every row gets almost the same vector, and the decoder "
            "ignores it. Lower the KL weight, or train for more epochs."
        ]
    return []
