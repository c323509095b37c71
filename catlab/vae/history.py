"""The record of a training run: its losses, what they say, and frames of the latent space."""

from dataclasses import dataclass, field
from operator import attrgetter

import numpy as np

from catlab.arrays import FloatArray, IntArray

PATIENCE = 0.35  # of the planned epochs
SPANS = 150
CLIMB = 5  # times the lowest validation loss so far, which is more than overfitting explains

ROWS, MAX_FRAMES = 2_000, 100  # so that a run's frames take 0.8 MB at most
ROWS_WITH_SIGMA = 6
STEPS_PER_FRAME = 24  # on average, at least: a frame costs as much as one or two steps
EARLY = 1.5  # the higher, the more of the frames come early, when the points move most
FULL_SCALE = 32_767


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


@dataclass(frozen=True, eq=False)
class Replay:
    """What there is to watch of a run so far."""

    frames: np.ndarray  # of `frames.frame_type`
    history: History


# A frame is one record of `frame_type`, so a run's frames are stored and sent as plain bytes.


def frame_rows(rows: int) -> IntArray:
    """Which of a table's rows the frames show. Any first few of them are spread over the table.

    Stored frames rely on this order, so it uses no random generator, which could change.
    """
    scrambled = np.arange(rows, dtype=np.uint32) * np.uint32(2_654_435_761)
    return np.argsort(scrambled)[:ROWS]


def frame_type(rows: int) -> np.dtype:
    """The record for a table of so many rows. maps/player.js reads the same layout."""
    return np.dtype(
        [
            ("epoch", "<f4"),
            ("explained", "<f4"),  # the share of the variance that the two axes show
            ("unit", "<f4"),  # what 1 in `places` stands for
            ("sigma", "<f4", (ROWS_WITH_SIGMA, 2)),  # of the first rows; 0 if it is not shown
            ("places", "<i2", (min(rows, ROWS), 2)),
        ]
    )


def frame_steps(steps: int) -> IntArray:
    """After which of a run's updates to take a frame, besides the one before the first."""
    count = np.clip(steps // STEPS_PER_FRAME, min(steps, 10), MAX_FRAMES - 1)
    return np.unique(np.ceil(steps * np.linspace(0, 1, count + 1)[1:] ** EARLY).astype(int))


def make_frame(
    epoch: float,
    vectors: FloatArray,
    log_variance: FloatArray | None = None,
    previous: np.ndarray | None = None,
) -> np.ndarray:
    """Two dimensions are shown as they are. More are shown by PCA, turned to match `previous`."""
    frame = np.zeros((), frame_type(len(vectors)))
    places, explained = vectors, 1.0
    if vectors.shape[1] > 2:
        places, explained = principal_plane(vectors)
        if previous is not None:
            places = aligned(places, previous["places"].astype(float))
    elif log_variance is not None:
        sigma = np.exp(np.clip(log_variance[:ROWS_WITH_SIGMA], -20, 20) / 2)
        frame["sigma"][: len(sigma)] = sigma
    unit = np.abs(places).max() / FULL_SCALE or 1.0
    frame["epoch"], frame["explained"], frame["unit"] = epoch, explained, unit
    frame["places"] = np.rint(places / unit)
    return frame


def principal_plane(vectors: FloatArray) -> tuple[FloatArray, float]:
    """The first two principal components, and the share of the variance that they explain."""
    centred = vectors - vectors.mean(axis=0, dtype=float)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    total = variances.sum()
    return centred @ axes[:, [-1, -2]], float(variances[-2:].sum() / total) if total else 1.0


def aligned(places: FloatArray, target: FloatArray) -> FloatArray:
    """Rotate or mirror the places to lie closest to the target (orthogonal Procrustes).

    PCA's axes have no fixed sign, and swap when their variances cross, so the picture would flip.
    """
    left, _, right = np.linalg.svd(places.T @ target)
    return places @ left @ right
