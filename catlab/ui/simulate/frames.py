"""What the page shows at every stop of its sliders, made ready for the browser.

A move then only picks another frame, as in a flip book, and does not wait for the server.
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from catlab.cache import MB, bounded_cache
from catlab.simulation import charts, sentences
from catlab.simulation.cells import Simulation
from catlab.simulation.links import Screen
from catlab.simulation.own_column import ColumnResult, OwnColumn
from catlab.simulation.rows import rows_table
from catlab.simulation.scenario import SLIDERS, DataSettings, Scenario, Stops, make_data
from catlab.simulation.simulator import Simulator
from catlab.simulation.smoothing import ErrorCurve, category_means, error_curve
from catlab.theme.figures import to_json

Frame = dict[str, str]  # its parts as JSON, by the names that picture.js has for them
Peek = Callable[[Scenario], Simulation | None]  # gives a result if it is known
Along = tuple[Simulation | None, ...]  # the results at the stops of one slider
BY_SUBSET = {  # the views that split the rows, and their sentences
    "unseen": (("seen", "unseen"), sentences.on_unseen_rows),
    "train": (("all", "train"), sentences.on_leakage),
}


@dataclass(frozen=True)
class Book:
    """What decides the frames: a screen but for its sliders, and where those can stop."""

    screen: Screen
    stops: Stops

    @classmethod
    def around(cls, screen: Screen, stops: Stops) -> "Book":
        scenario = screen.scenario.changed(dict.fromkeys(SLIDERS, 0))
        return cls(replace(screen, scenario=scenario, cell=None, topic=None), stops)

    def scenarios(self) -> dict[str, Scenario]:
        """By the name that the browser has for a pair of stops."""
        return {
            f"{i},{j}": replace(self.screen.scenario, unseen_share=share, smoothing=smoothing)
            for (i, share), (j, smoothing) in product(*map(enumerate, self.stops))
        }


def frames_json(book: Book, simulator: Simulator) -> bytes:
    """A frame for each pair of stops that is known so far. Parts that repeat are sent once.

    Streamlit passes bytes on as they are, but would encode a text twice on every run.
    """
    return _frames_json(book, simulator, simulator.version(book.screen.scenario.data))


@bounded_cache(100 * MB, size=len)
def _frames_json(book: Book, simulator: Simulator, version: object) -> bytes:
    pinned = simulator.get(book.screen.pinned) if book.screen.pinned else None
    return json.dumps(make_frames(book, simulator.peek, pinned)).encode()


def make_frames(book: Book, peek: Peek, pinned: Simulation | None = None) -> dict[str, Any]:
    """What M does needs no model, so its pictures are there before the scores are."""
    screen, scenarios = book.screen, book.scenarios()
    results = {at: peek(scenario) for at, scenario in scenarios.items()}
    frames: dict[str, Frame] = {at: {} for at in scenarios}
    if screen.view == "curves":
        frames = _curve_frames(book, list(results.values()), pinned)
    for at, result in results.items():
        if result:
            frames[at] |= _figures(result, pinned, screen.encodings)
            frames[at] |= _other_view(result, screen.view, screen.encodings)
    return _packed(frames) | {"pinnedCsv": sentences.csv_lines(pinned, True) if pinned else ""}


def column_frames(column: OwnColumn, result: ColumnResult, stops: Stops) -> bytes:
    """As `frames_json`, for a real column."""
    (shares, smoothings), metric, frames = stops, column.metric, {}
    errors = _as_json(errors=charts.errors_by_smoothing(result.curve))
    for j, smoothing in enumerate(smoothings):
        scores = {encoding: each[:, None] for encoding, each in result.scores[smoothing].items()}
        along_share = errors | _as_json(
            scores=charts.scores_by_share(shares, scores, metric),
            means=charts.means_against_truth(result.means, smoothing, "Held-out mean", True),
        )
        for i, share in enumerate(shares):
            now = {encoding: float(each[i, 0]) for encoding, each in scores.items()}
            by_m = [each["target_prior"][i] for each in result.scores.values()]
            frames[f"{i},{j}"] = (
                along_share
                | _at_share(share, now, metric)
                | _at_smoothing(smoothing, result.curve, by_m, metric)
            )
    return json.dumps(_packed(frames)).encode()


def _curve_frames(
    book: Book, results: list[Simulation | None], pinned: Simulation | None
) -> dict[str, Frame]:
    """`results` has those of every M at the first share, then at the second, and so on.

    A book is made again whenever a result comes in, so its parts are kept from one to the next.
    """
    screen, (shares, smoothings) = book.screen, book.stops
    data, encodings, width = screen.scenario.data, screen.encodings, len(smoothings)
    before = pinned.scenario if pinned else None
    at_shares = [
        _of_smoothing(data, share, smoothings, before, tuple(results[i * width :][:width]))
        for i, share in enumerate(shares)
    ]
    frames: dict[str, Frame] = {}
    for j in range(width):
        at_smoothing = _of_share(shares, encodings, screen.scale, tuple(results[j::width]))
        frames |= {f"{i},{j}": at_shares[i][j] | each for i, each in enumerate(at_smoothing)}
    return frames


@bounded_cache(300)
def _of_share(
    shares: tuple[float, ...], encodings: tuple[str, ...], scale: str, along: Along
) -> list[Frame]:
    """The picture of the share at each of its stops, for one M."""
    if not (known := next(filter(None, along), None)):
        return [{} for _ in shares]
    unknown = np.full(known.scenario.data.datasets, np.nan)
    scores = {
        encoding: np.array([each.per_dataset(encoding) if each else unknown for each in along])
        for encoding in encodings
    }
    figure = charts.scores_by_share(shares, scores, "AUC", scale == "gain")
    curves = _as_json(scores=figure, has_gaps=None in along)
    return [
        curves | _at_share(share, {each: result.auc(each) for each in encodings}, "AUC")
        if result
        else {}
        for share, result in zip(shares, along, strict=True)
    ]


@bounded_cache(500)
def _of_smoothing(
    data: DataSettings,
    share: float,
    smoothings: tuple[float, ...],
    pinned: Scenario | None,
    along: Along,
) -> list[Frame]:
    """The pictures of M at each of its stops, for one share."""
    curve = error_curve(data, share, smoothings)
    before = error_curve(pinned.data, pinned.unseen_share, smoothings) if pinned else None
    errors = _as_json(errors=charts.errors_by_smoothing(curve, before))
    by_m = [each.auc("target_prior") if each else np.nan for each in along]
    return [
        errors | _means(data, each) | _at_smoothing(each, curve, by_m, "AUC") for each in smoothings
    ]


@bounded_cache(200)
def _means(data: DataSettings, smoothing: float) -> Frame:
    means = category_means(make_data(data, 0))
    return _as_json(means=charts.means_against_truth(means, smoothing, "True rate"))


def _at_share(share: float, scores: Mapping[str, float], metric: str) -> Frame:
    return _as_json(
        scores_marks=charts.share_marks(share, scores),
        scores_words=[sentences.on_the_share(scores, share, metric)],
    )


def _at_smoothing(smoothing: float, curve: ErrorCurve, by_m: list[float], metric: str) -> Frame:
    words = [sentences.on_smoothing(curve, smoothing), sentences.why_scores_stay(by_m, metric)]
    marks = charts.smoothing_marks(list(curve.errors), smoothing)
    return _as_json(errors_marks=marks, errors_words=words)


@bounded_cache(3_000)
def _figures(result: Simulation, pinned: Simulation | None, encodings: tuple[str, ...]) -> Frame:
    return _as_json(
        caption=sentences.caption(result),
        table=sentences.table(result, pinned, encodings),
        csv=sentences.csv_lines(result),
    )


def _other_view(result: Simulation, view: str, encodings: tuple[str, ...]) -> Frame:
    if view == "rows":
        return _rows(replace(result.scenario, unseen_share=0), encodings)
    if view not in BY_SUBSET:
        return {}
    subsets, sentence = BY_SUBSET[view]
    figure = charts.auc_by_subset(result, encodings, subsets)
    return _as_json(scores=figure, scores_words=[sentence(result, encodings)])


@bounded_cache(100)
def _rows(scenario: Scenario, encodings: tuple[str, ...]) -> Frame:
    return _as_json(rows=rows_table(scenario, encodings))


def _packed(frames: Mapping[str, Frame]) -> dict[str, Any]:
    """Each frame names its parts by their places in one list."""
    parts: dict[str, int] = {}
    places = {
        at: {name: parts.setdefault(part, len(parts)) for name, part in frame.items()}
        for at, frame in frames.items()
    }
    return {"frames": places, "parts": list(parts)}


def _as_json(**parts: object) -> Frame:
    return {name: to_json(part) for name, part in parts.items()}
