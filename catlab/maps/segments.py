"""Segments: how many a table has, how far each can be trusted, and what each is."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from catlab.arrays import FloatArray, IntArray, sample_rows
from catlab.errors import CatlabError
from catlab.maps.colours import group_colour
from catlab.maps.partitions import Cut, fit_cuts, gains, indicators
from catlab.maps.rules import Rule, Rulebook, name_segments
from catlab.table.columns.colours import IN_LEGEND, LARGEST
from catlab.table.columns.facets import LevelFacet
from catlab.table.export import side_by_side
from catlab.table.reading import TableLike, in_memory, load_table
from catlab.table.review import reviewed
from catlab.table.table import Table
from catlab.theme import palette
from catlab.vae.embedder import ModelLike, given_or_trained
from catlab.vae.settings import VAESettings
from catlab.wording import count, listing, quote

MAX_SEGMENTS, MAX_SUGGESTED = 20, 12
FITTED_ROWS, FITTED_CELLS = 4_000, 300_000
RESAMPLES, RESAMPLED_SHARE = 7, 0.7
STABLE, UNSTABLE = 0.75, 0.6
LEAST_GAIN = 0.02  # nats per row
PRICE = 0.025  # the share of the best gain that one more segment must add
PROFILE_RULES, TYPICAL_ROWS = 8, 5


@dataclass(frozen=True)
class Segment:
    number: int  # 1 is the largest
    name: str
    size: int
    share: float
    stability: float  # its mean Jaccard overlap with its best match in each resample
    profile: list[Rule]
    typical: list[int]  # the rows nearest its centre

    @property
    def label(self) -> str:
        """For legends and lists. The number comes first, so that it survives being cut short."""
        return f"{self.number}. {self.name}"

    @property
    def rating(self) -> str:
        if self.stability >= STABLE:
            return "stable"
        return "fairly stable" if self.stability >= UNSTABLE else "unstable"


@dataclass(frozen=True, eq=False)
class Segments:
    numbers: IntArray  # each row's segment
    segments: list[Segment]
    suggested: int  # 1 for a table with no structure
    fitted_rows: int

    @property
    def has_structure(self) -> bool:
        return self.suggested > 1

    @property
    def verdict(self) -> str:
        shown = len(self.segments)
        if not self.has_structure:
            cut = f" These {shown} segments only cut it into parts." if shown > 1 else ""
            return (
                "No structure was found: the columns agree on no grouping of the rows, any more "
                f"than shuffled columns would.{cut}"
            )
        asked = f"; here are {shown}" if shown != self.suggested else ""
        weak = [each.number for each in self.segments if each.stability < STABLE]
        rating = "All come back when the rows are resampled."
        if weak:
            which = "Segment {} changes" if len(weak) == 1 else "Segments {} change"
            rating = f"{which.format(listing(weak))} when the rows are resampled."
        return f"catlab suggests {count(self.suggested, 'segment')}{asked}. {rating}"

    def facet(self, title: str) -> LevelFacet:
        """For colouring and filtering. A segment's name there is its number."""
        labels = {str(each.number): each.label for each in self.segments}
        return LevelFacet(title, pd.Index(list(labels)), self.numbers - 1, labels)

    def colour_of(self, segment: Segment) -> str:
        """As on the map, where the smallest of many segments are grey."""
        is_coloured = len(self.segments) <= IN_LEGEND or segment.number <= LARGEST
        return group_colour(segment.number - 1) if is_coloured else palette.PALE

    def renamed(self, names: Mapping[int, str]) -> "Segments":
        segments = [replace(each, name=names.get(each.number, each.name)) for each in self.segments]
        given = pd.Index([each.name for each in segments])
        if given.has_duplicates:
            repeated = quote(given[given.duplicated()][0])
            raise CatlabError(f"Another segment is called {repeated}. Choose a name of its own.")
        return replace(self, segments=segments)

    def to_frame(self, table: Table) -> pd.DataFrame:
        """Every row in order: its id, `segment` and `name`."""
        names = pd.Categorical.from_codes(self.numbers - 1, [each.name for each in self.segments])
        return side_by_side(table.ids, pd.DataFrame({"segment": self.numbers, "name": names}))


@dataclass(frozen=True, eq=False)
class Trial:
    """A cut, and how the same number of segments fared on resampled rows."""

    cut: Cut
    stability: FloatArray  # per segment; NaN for one that holds no row
    gain: float  # on the rows left out of each resample
    error: float


def check_wanted(wanted: int | None) -> None:
    if wanted is not None and not 1 <= wanted <= MAX_SEGMENTS:
        raise CatlabError(f"The number of segments must be 1 to {MAX_SEGMENTS}, not {wanted}.")


def find_segments(table: Table, vectors: FloatArray, wanted: int | None = None) -> Segments:
    """`wanted` segments, or the suggested number. There are fewer if too few rows differ."""
    check_wanted(wanted)
    if len(table) < 2:
        raise CatlabError("Segments need at least two rows.")
    budget = np.clip(FITTED_CELLS // len(table.columns), FITTED_ROWS // 5, FITTED_ROWS)
    rows = sample_rows(len(table), budget)
    with threadpool_limits(1):  # the matrices are too small to share out
        trials = _try_cuts(table, vectors, rows, max(MAX_SUGGESTED, wanted or 0))
    suggested = _suggest(trials[:MAX_SUGGESTED])
    trial = trials[(wanted or suggested) - 1]

    labels = trial.cut(vectors)
    sizes = np.bincount(labels)
    by_size = np.argsort(-sizes, kind="stable")
    groups = np.argsort(by_size)[labels]
    rulebook = Rulebook(table)
    profiles = [rulebook.profile(groups == at) for at in range(np.count_nonzero(sizes))]
    names = name_segments(table, rulebook, groups, profiles) if len(profiles) > 1 else ["All rows"]
    segments = [
        Segment(
            number=at + 1,
            name=names[at],
            size=int(sizes[label]),
            share=float(sizes[label] / len(table)),
            stability=float(np.nan_to_num(trial.stability[label])),
            profile=profiles[at][:PROFILE_RULES],
            typical=_typical(vectors, np.flatnonzero(groups == at)),
        )
        for at, label in enumerate(by_size[: len(profiles)])
    ]
    return Segments(groups + 1, segments, suggested, len(rows))


def _try_cuts(table: Table, vectors: FloatArray, rows: IntArray, most: int) -> list[Trial]:
    """A trial for 1, 2, … `most` segments."""
    sample, values = vectors[rows].astype(float), indicators(table, rows)
    kept = [
        sample_rows(len(rows), int(RESAMPLED_SHARE * len(rows)), seed) for seed in range(RESAMPLES)
    ]

    def refit(fitted: IntArray, seed: int) -> list[tuple[IntArray, FloatArray]]:
        """For each number of segments: every row's segment, and the gains of the rows left out."""
        labels = [cut(sample) for cut in fit_cuts(sample[fitted], values[fitted], most, seed)]
        return [(each, np.delete(gains(each, values, fitted), fitted)) for each in labels]

    with ThreadPoolExecutor(2) as threads:
        whole = threads.submit(fit_cuts, sample, values, most, 0)
        refits = threads.map(refit, kept, range(RESAMPLES))
    trials = []
    for cut, *others in zip(whole.result(), *refits, strict=True):
        labels, held_out = cut(sample), np.concatenate([gained for _, gained in others])
        stability = np.mean([_best_overlaps(labels, again) for again, _ in others], axis=0)
        trials.append(Trial(cut, stability, held_out.mean(), held_out.std() / len(rows) ** 0.5))
    return trials


def _best_overlaps(labels: IntArray, others: IntArray) -> FloatArray:
    """For each segment, its Jaccard overlap with the most similar segment of another cut."""
    shared = np.zeros((MAX_SEGMENTS, MAX_SEGMENTS))
    np.add.at(shared, (labels, others), 1)
    either = shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared
    return np.where(shared.any(axis=1), (shared / np.maximum(either, 1)).max(axis=1), np.nan)


def _suggest(trials: list[Trial]) -> int:
    """The most gain for the fewest segments, among the stable cuts if there are any."""
    real = {
        size: trial
        for size, trial in enumerate(trials, start=1)
        if trial.gain > max(LEAST_GAIN, 3 * trial.error)
        and np.isfinite(trial.stability).sum() == size
    }
    if not real:
        return 1
    price = PRICE * max(trial.gain for trial in real.values())
    stable = [size for size, trial in real.items() if np.nanmean(trial.stability) >= STABLE]
    return max(stable or real, key=lambda size: real[size].gain - price * size)


def _typical(vectors: FloatArray, rows: IntArray) -> list[int]:
    """The rows nearest their centre, without repeats of one vector."""
    distances = np.linalg.norm(vectors[rows] - vectors[rows].mean(axis=0), axis=1)
    return rows[np.unique(distances, return_index=True)[1][:TYPICAL_ROWS]].tolist()


def segment(
    table: TableLike,
    segments: int | None = None,
    *,
    model: ModelLike | None = None,
    roles: Mapping[str, str] | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """For every row, under the table's index: its id, its `segment` (from 1) and that one's `name`.

    By default there are as many `segments` as catlab suggests. `attrs["verdict"]` says how stable
    they are, or that the table has no structure.
    """
    check_wanted(segments)
    given = in_memory(table)
    read = reviewed(load_table(table if given is None else given, roles=roles))
    fitted = given_or_trained(model, read, VAESettings(seed=seed))
    read = fitted.adopt(read)
    found = find_segments(read, fitted.embed(read), segments)
    frame = found.to_frame(read) if given is None else found.to_frame(read).set_axis(given.index)
    frame.attrs["verdict"] = found.verdict
    return frame
