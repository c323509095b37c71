"""Putting the file together. It runs the page's own components, on the page's own frames."""

import base64
import gzip
import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from jinja2 import Environment

from catlab.cache import MB, bounded_cache
from catlab.lessons.lesson import Lesson, Parameters
from catlab.lessons.reading import topics
from catlab.settings import BAD_VALUE, public_specs
from catlab.simulation.links import SAME_VIEW, SCALES, VIEWS, Screen, from_link, to_link
from catlab.simulation.scenario import EXTRA_ENCODINGS, REFERENCE_ENCODINGS, DataSettings, Scenario
from catlab.simulation.simulator import Simulator
from catlab.theme.scripts import embedded, packaged_text
from catlab.ui import plot, terms
from catlab.ui.one_file.steps import WORDS, as_html, fits_in_file, packed_lessons
from catlab.ui.pages import PAGES
from catlab.ui.simulate import controls, results
from catlab.ui.simulate.frames import Book, make_frames

COMPONENTS = ("ui/terms.js", "ui/simulate/sliders.js", "ui/simulate/picture.js")
OWN = ("ui/one_file/steps.js", "ui/one_file/page.js", "ui/one_file/page.css")
FILES = (plot.PLOT_SCRIPT, *controls.NEEDS, *COMPONENTS, "ui/terms.css", *OWN)

Progress = Callable[[float], object]


def compute(around: Scenario, simulator: Simulator, progress: Progress) -> None:
    """Every encoding at every pair of stops. Those of one M share their models, so go together."""
    rows = _everything(around).along("smoothing").values()
    scenarios = [scenario for row in rows for scenario in row.along("unseen_share").values()]
    for done, scenario in enumerate(scenarios, start=1):
        simulator.get(scenario)
        progress(done / len(scenarios))


def one_file(
    around: Scenario,
    simulator: Simulator,
    lessons: Sequence[Lesson],
    progress: Progress,
    opening: Parameters | None = None,
) -> bytes:
    """The page on this scenario's data, with those of the lessons that need no other.

    It starts at the link `opening`, unless its address has parameters of its own.
    """
    whole = _everything(around)
    selections, books = _selections(whole, lessons), {}
    for done, (name, screen) in enumerate(selections.items(), start=1):
        for view in _views(screen):
            book = Book.around(view, whole.stops)
            books[f"{name} {view.view} {view.scale}"] = _packed_frames(book, simulator)
        progress(done / len(selections))
    contents = {
        "opening": opening or {},
        "sliders": controls.described_sliders(whole.stops),
        "usual": to_link(Screen()),
        "encodings": {"usual": REFERENCE_ENCODINGS, "extra": EXTRA_ENCODINGS},
        "topics": {
            name: {"title": step.title, "summary": as_html(step.summary), "setUp": step.set_up}
            for name, step in topics().items()
        },
        "views": VIEWS,
        "sameView": SAME_VIEW,
        "scales": SCALES,
        "fixed": _fixed(whole),
        "books": books,
        "lessons": _compressed(packed_lessons(lessons, whole, simulator)),
        "glossary": terms.entries(),
        "words": WORDS | {"badValue": BAD_VALUE},
    }
    quoted = json.dumps(json.dumps(contents)).replace("<", r"\u003c")  # no </script> can end it
    page = Environment(autoescape=True).from_string(packaged_text("ui/one_file/page.html"))
    return page.render(
        title=PAGES["simulate"].question,
        explanation=as_html(results.how_it_works()),
        scripts=embedded(FILES, before=f"const contents = JSON.parse({quoted})", plotly=True),
    ).encode()


def _everything(around: Scenario) -> Scenario:
    return Scenario(
        extra_encodings=EXTRA_ENCODINGS, attribute_signal=around.attribute_signal, data=around.data
    )


def _selections(whole: Scenario, lessons: Sequence[Lesson]) -> dict[str, Screen]:
    """The encodings that the file can show together: the usual ones, all, and each step's."""
    held = [step for each in lessons if fits_in_file(each, whole) for step in each.in_order]
    screens = [from_link(step.set_up)[0] for step in [*topics().values(), *held]]
    return {
        ",".join(encodings): Screen(whole).showing(list(encodings))
        for encodings in [
            REFERENCE_ENCODINGS,
            whole.encodings,
            *(each.encodings for each in screens),
        ]
    }


def _views(screen: Screen) -> list[Screen]:
    return [
        replace(screen, view=view, scale=scale)
        for view in VIEWS
        for scale in (SCALES if view == "curves" else ["auc"])
    ]


def _fixed(whole: Scenario) -> dict[str, float]:
    """The settings that the file cannot change, by their names in a link."""
    data = {key: getattr(whole.data, name) for name, key, _ in public_specs(DataSettings)}
    return data | {"attribute_signal": whole.attribute_signal}


@bounded_cache(20 * MB, size=len)
def _packed_frames(book: Book, simulator: Simulator) -> str:
    return _compressed(make_frames(book, simulator.get))


def _compressed(value: Any) -> str:
    zipped = gzip.compress(json.dumps(value).encode(), compresslevel=6, mtime=0)
    return base64.b64encode(zipped).decode()
