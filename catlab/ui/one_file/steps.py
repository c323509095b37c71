"""The lessons that the file can hold, with their sentences worked out at every pair of stops."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from markdown_it import MarkdownIt

from catlab.lessons.lesson import NO_GUESS, Lesson, Parameters, Prediction, Step, Task
from catlab.lessons.reading import within_step
from catlab.lessons.simulate_figures import SimulateFigures
from catlab.lessons.templates import fill, holds
from catlab.simulation.links import from_link
from catlab.simulation.scenario import Scenario
from catlab.simulation.simulator import Simulator
from catlab.ui import terms
from catlab.ui.lessons.panel import MOVED_ON
from catlab.ui.simulate.frames import Book

MARKDOWN = MarkdownIt("js-default")  # which, like Streamlit, shows HTML as text
WORDS = {"noGuess": NO_GUESS, "movedOn": MOVED_ON}


def packed_lessons(
    lessons: Sequence[Lesson], whole: Scenario, simulator: Simulator
) -> list[dict[str, Any]]:
    return [
        {
            "title": lesson.title,
            "minutes": lesson.minutes,
            "steps": [_packed(lesson, step, whole, simulator) for step in lesson.in_order],
        }
        for lesson in lessons
        if fits_in_file(lesson, whole)
    ]


def fits_in_file(lesson: Lesson, whole: Scenario) -> bool:
    """Whether every step opens on the Simulate page, at one of the file's results."""
    return all(step.page == "simulate" and _is_held(step.set_up, whole) for step in lesson.in_order)


@lru_cache(maxsize=1_000)
def as_html(markdown: str) -> str:
    return str(MARKDOWN.render(terms.explained(markdown)))


def _is_held(link: Parameters, whole: Scenario) -> bool:
    screen = from_link(link)[0]
    scenario = screen.scenario
    is_same_data = (scenario.data, scenario.attribute_signal) == (
        whole.data,
        whole.attribute_signal,
    )
    return is_same_data and scenario.stops == whole.stops and not (screen.pinned or screen.column)


def _packed(lesson: Lesson, step: Step, whole: Scenario, simulator: Simulator) -> dict[str, Any]:
    def say(markdown: str) -> str:
        return as_html(markdown)

    screen = from_link(step.set_up)[0]
    figures = {
        at: SimulateFigures(replace(screen, scenario=each), simulator.get(each), step.set_up)
        for at, each in Book.around(screen, whole.stops).scenarios().items()
    }
    packed: dict[str, Any] = {"name": step.name, "position": lesson.position(step)}
    packed |= {"title": step.title, "setUp": step.set_up, "intro": say(step.intro)}
    with within_step(lesson, step):
        if isinstance(step, Prediction):
            packed |= {"question": step.question, "answer": step.answer, "look": say(step.look)}
            choices = [*step.choices, NO_GUESS]
            packed["verdicts"] = [[choice, as_html(step.verdict(choice))] for choice in choices]
            packed["explanations"] = {
                at: say(fill(step.explanation, each))
                for at, each in figures.items()
                if holds(step.finding, each)
            }
        elif isinstance(step, Task) and _is_held(step.set_up | step.solution, whole):
            packed |= {"hint": as_html(step.hint), "why": as_html(f"**Solved.** {step.why}")}
            packed["goals"] = {
                at: [
                    [holds(goal.holds, each), as_html(fill(goal.text, each))] for goal in step.goals
                ]
                for at, each in figures.items()
            }
    return packed
