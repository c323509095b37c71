"""What the page shows at every stop of its sliders, made ready for the browser.

A move then only picks another frame, as in a flip book, and does not wait for the server.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from typing import Any

from catlab.cache import bounded_cache
from catlab.simulation import charts
from catlab.simulation.cells import Simulation
from catlab.simulation.links import Screen, Topic
from catlab.simulation.rows import rows_table
from catlab.simulation.scenario import SLIDERS, Scenario, Stops
from catlab.simulation.sentences import caption, csv_lines, table, takeaways, why_undefined
from catlab.simulation.shrinkage import shrinkage
from catlab.simulation.simulator import Simulator
from catlab.theme.figures import Figure, guide, to_json

Frame = dict[str, Any]
Peek = Callable[[Scenario], Simulation | None]  # gives a result if it is known
SUBSETS = {"unseen": ("seen", "unseen"), "train": ("all", "train")}
CURVES = {"share": "unseen_share", "smoothing": "smoothing"}  # the slider that a view runs along


@dataclass(frozen=True)
class Book:
    """What decides the frames: a screen but for its sliders, and where those can stop."""

    screen: Screen
    stops: Stops

    @classmethod
    def around(cls, screen: Screen, stops: Stops) -> "Book":
        scenario = screen.scenario.changed(dict.fromkeys(SLIDERS, 0))
        return cls(replace(screen, scenario=scenario, cell=None), stops)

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


@bounded_cache(100_000_000, size=len)
def _frames_json(book: Book, simulator: Simulator, version: object) -> bytes:
    pinned = simulator.get(book.screen.pinned) if book.screen.pinned else None
    return json.dumps(make_frames(book, simulator.peek, pinned)).encode()


def make_frames(book: Book, peek: Peek, pinned: Simulation | None = None) -> dict[str, Any]:
    screen = book.screen
    picture = _picture_maker(screen, pinned, peek)
    parts: dict[str, int] = {}
    frames = {}
    for at, scenario in book.scenarios().items():
        if result := peek(scenario):
            frame = picture(result) | _words(
                result, pinned, screen.focus, screen.encodings, screen.subsets
            )
            frames[at] = {name: parts.setdefault(part, len(parts)) for name, part in frame.items()}
    pinned_csv = csv_lines(pinned, pinned=True) if pinned else ""
    return {"frames": frames, "parts": list(parts), "pinnedCsv": pinned_csv}


@bounded_cache(3_000)
def _words(
    result: Simulation,
    pinned: Simulation | None,
    topic: Topic | None,
    encodings: tuple[str, ...],
    subsets: tuple[str, ...],
) -> Frame:
    sentences = topic.sentences(result) if topic else takeaways(result)
    return _as_json(
        sentences=sentences + (why_undefined(result) if "unseen" in subsets else []),
        caption=caption(result),
        table=table(result, pinned, encodings, subsets),
        csv=csv_lines(result),
    )


def _picture_maker(
    screen: Screen, pinned: Simulation | None, peek: Peek
) -> Callable[[Simulation], Frame]:
    """Rows, curves and shrinkage stay the same along one slider, so they are made once for it."""
    encodings = screen.encodings

    @cache
    def rows(smoothing: float) -> Frame:
        return _as_json(rows=rows_table(replace(screen.scenario, smoothing=smoothing), encodings))

    @cache
    def shrunk(smoothing: float) -> Frame:
        found = shrinkage(screen.scenario.data, smoothing)
        return _picture(charts.shrinkage_picture(found), formula=found.formula)

    @cache
    def curves(start: Scenario, name: str) -> tuple[Frame, list[float]]:
        slider, points = SLIDERS[name], start.along(name)
        steps = {slider.text(step): peek(scenario) for step, scenario in points.items()}
        figure = charts.curves(encodings, steps, slider.label, screen.scale == "gain")
        return _picture(figure, has_gaps=None in steps.values()), list(points)

    def picture(result: Simulation) -> Frame:
        if name := CURVES.get(screen.view):
            now = getattr(result.scenario, name)
            start = result.scenario.changed({name: 0 if now in SLIDERS[name].steps else now})
            frame, steps = curves(start, name)
            return frame | _as_json(shapes=[guide("now", x=steps.index(now))])
        if screen.view == "rows":
            return rows(result.scenario.smoothing)
        if screen.view == "shrinkage":
            return shrunk(result.scenario.smoothing)
        if screen.view in SUBSETS:
            return _picture(charts.auc_by_subset(result, encodings, SUBSETS[screen.view]))
        return _picture(charts.auc_by_encoding(result, encodings, pinned))

    return picture


def _picture(figure: Figure, **rest: object) -> Frame:
    layout = dict(figure["layout"])
    return _as_json(shapes=layout.pop("shapes", []), data=figure["data"], layout=layout, **rest)


def _as_json(**parts: object) -> Frame:
    return {name: to_json(part) for name, part in parts.items()}
