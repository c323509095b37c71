"""What a map shows at one zoom: which rows are drawn, and where the names go."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter

from catlab.arrays import BoolArray, FloatArray, IntArray
from catlab.cache import bounded_cache
from catlab.table.columns.colours import IN_LEGEND, Groups

MAX_POINTS = 10_000
EACH_ENTRY = 200  # every entry of the legend gets this many points, however rare it is
AROUND = 2_000  # points outside the window, so that panning does not start on a blank
MIN_PURITY = 0.25  # a group is named only at a spot where it has this share of the rows
GRID = 28
LETTER, LINE = 7.2, 24  # in pixels


@dataclass(frozen=True)
class Window:
    """The part of the plane that is in view."""

    left: float
    right: float
    bottom: float
    top: float

    @classmethod
    def around(cls, places: FloatArray, margin: float = 0.05) -> "Window":
        edges = []
        for values in places.T[:2]:
            low, high = float(values.min()), float(values.max())
            room = margin * (high - low) or 1.0
            edges += [low - room, high + room]
        return cls(*edges)

    def shaped(self, shape: float) -> "Window":
        """The smallest window round this one whose width is `shape` times its height."""
        width, height = self.right - self.left, self.top - self.bottom
        wider, higher = max(shape * height - width, 0) / 2, max(width / shape - height, 0) / 2
        return Window(
            self.left - wider, self.right + wider, self.bottom - higher, self.top + higher
        )

    def closer(self, centre: FloatArray, others: FloatArray) -> "Window":
        """A part of this window, of the same shape, round `centre` and most of the `others`."""
        size = np.array([self.right - self.left, self.top - self.bottom])
        reach = np.quantile((np.abs(others - centre)[:, :2] / size).max(axis=1), 0.7)
        half = size * np.clip(2 * reach, 0.05, 0.3)
        (left, bottom), (right, top) = (centre[:2] - half).tolist(), (centre[:2] + half).tolist()
        return Window(left, right, bottom, top)

    def fractions(self, places: FloatArray) -> tuple[FloatArray, FloatArray]:
        """How far across and how far up each place is: from 0 to 1, if it is in view."""
        across = (places[:, 0] - self.left) / (self.right - self.left)
        return across, (places[:, 1] - self.bottom) / (self.top - self.bottom)

    def holds(self, places: FloatArray) -> BoolArray:
        across, up = self.fractions(places)
        return (across >= 0) & (across < 1) & (up >= 0) & (up < 1)

    def counts(self, places: FloatArray, bins: int, wanted: BoolArray | bool = True) -> IntArray:
        """A histogram of the `wanted` places that are in view: (up, across)."""
        across, up = (np.floor(each * bins) for each in self.fractions(places))
        counted = (np.minimum(across, up) >= 0) & (np.maximum(across, up) < bins) & wanted
        cells = (up * bins + across)[counted].astype(int)
        return np.bincount(cells, minlength=bins**2).reshape(bins, bins)


@dataclass(frozen=True)
class Label:
    text: str
    row: int  # it stands at this row's place
    group: int | None = None  # None for a row's own name


def drawn_rows(in_view: BoolArray, entries: IntArray, marked: BoolArray | None = None) -> IntArray:
    """A sample of the rows in view. Rows queue in one order, so zooming in only adds to them."""
    if len(in_view) <= MAX_POINTS:
        return np.arange(len(in_view))
    queue = _queue(len(in_view))
    inside = queue.compress(in_view[queue])
    chosen = [inside[:MAX_POINTS], queue[:AROUND]]
    chosen += _first_of_each_entry(inside, entries)
    if marked is not None:
        lit = inside.compress(marked[inside])
        chosen += [lit[: MAX_POINTS // 2], *_first_of_each_entry(lit, entries)]
    return np.flatnonzero(np.bincount(np.concatenate(chosen)))


def _first_of_each_entry(rows: IntArray, entries: IntArray) -> list[IntArray]:
    entry_of = entries.astype(np.int8)[rows]
    return [rows[np.flatnonzero(entry_of == entry)[:EACH_ENTRY]] for entry in range(IN_LEGEND)]


def group_labels(
    places: FloatArray, groups: Groups, rows: IntArray, window: Window
) -> Iterator[Label]:
    """The groups among `rows`, each at the spot where it is both thick and unmixed."""
    codes = groups.codes[rows]
    sizes = np.bincount(codes[codes >= 0])
    everyone = gaussian_filter(window.counts(places[rows], GRID), 0.7, output=float) + 1e-9
    for code in np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]:
        members = rows[codes == code]
        own = gaussian_filter(window.counts(places[members], GRID), 0.7, output=float)
        peak = np.unravel_index((own**2 / everyone).argmax(), own.shape)
        if own[peak] >= MIN_PURITY * everyone[peak]:
            across, up = window.fractions(places[members])
            apart = np.hypot(up * GRID - 0.5 - peak[0], across * GRID - 0.5 - peak[1])
            yield Label(groups.labels[code], int(members[apart.argmin()]), int(code))


def without_overlap(
    labels: Iterable[Label], places: FloatArray, window: Window, pixels: tuple[int, int]
) -> list[Label]:
    """Leave out each label that would cover an earlier one."""
    kept: dict[Label, tuple[float, float, float]] = {}
    for label in labels:
        across, up = window.fractions(places[[label.row]])
        half = LETTER * len(label.text) / 2 + 7
        x = float(np.clip(across[0] * pixels[0], half, pixels[0] - half))
        y = up[0] * pixels[1] + (LINE * 0.7 if label.group is None else 0)
        if all(abs(x - x0) > half + half0 or abs(y - y0) > LINE for x0, y0, half0 in kept.values()):
            kept[label] = x, y, half
    return list(kept)


@bounded_cache(4)
def _queue(rows: int) -> IntArray:
    return np.random.default_rng(0).permutation(rows)
