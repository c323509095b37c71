"""Reading lessons from their TOML files: catlab's own, and those in the folder CATLAB_LESSONS."""

import os
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import MISSING, fields
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

from catlab.errors import CatlabError
from catlab.glossary import GLOSSARY
from catlab.lessons.lesson import Goal, Lesson, Parameters, Prediction, Step, Task
from catlab.lessons.pages import PAGES, check_run
from catlab.lessons.templates import as_template, check_names
from catlab.settings import BAD_VALUE, Link, Spec
from catlab.simulation.scenario import SLIDERS
from catlab.wording import listing, quote

T = TypeVar("T")
VAE, ENCODING = (Path(__file__).parent / "files" / f"{name}.toml" for name in ("vae", "encoding"))
KINDS: dict[Any, str] = {  # of a field, as a message names them
    str: "a text in quotes",
    int: "a whole number",
    list[str]: "a list of texts",
    Parameters: 'a table, as in { view = "rows" }',
}


def lesson_files() -> dict[str, Path]:
    """By the lesson's name. A lecturer's file takes the place of a built-in one of its name."""
    folder = os.environ.get("CATLAB_LESSONS")
    own = sorted(Path(folder).glob("*.toml")) if folder else []
    return {path.stem: path for path in [VAE, ENCODING, *own]}


def all_lessons() -> tuple[list[Lesson], list[str]]:
    """The lessons, and a message for each file that is faulty."""
    lessons, faults = [], []
    if (folder := os.environ.get("CATLAB_LESSONS")) and not Path(folder).is_dir():
        faults.append(f"CATLAB_LESSONS must be a folder of lessons, and {quote(folder)} is none.")
    for path in lesson_files().values():
        try:
            lessons.append(read_lesson(path))
        except CatlabError as error:
            faults.append(str(error))
    return lessons, faults


def find_step(name: str) -> tuple[Lesson, Step]:
    """The step that a link names, as in "vae-3"."""
    path = lesson_files().get(name.rpartition("-")[0])
    lesson = read_lesson(path) if path else None
    for step in lesson.in_order if lesson else []:
        if lesson and step.name == name:
            return lesson, step
    raise CatlabError(f"No lesson has a step {quote(name)}. The Lessons page lists them all.")


@cache
def topics() -> dict[str, Step]:
    """The steps of catlab's own lessons that set Simulate up with one click, by their topics."""
    return {step.topic: step for step in read_lesson(ENCODING).steps if step.topic}


def with_topic(parameters: Parameters) -> tuple[Parameters, list[str]]:
    """A link to Simulate, filled in from the step that `lesson` names, and a notice if none is.

    A link that sets both sliders is complete, but for the step's encodings.
    """
    if "lesson" not in parameters:
        return parameters, []
    link = Link(parameters)
    if (name := link.value("lesson", Spec("Lesson", str, choices=tuple(topics())))) is None:
        return {key: value for key, value in parameters.items() if key != "lesson"}, link.notices
    set_up = topics()[name].set_up
    extra = ",".join(filter(None, (each.get("extra_arms") for each in (set_up, parameters))))
    if all(slider in parameters for slider in SLIDERS):
        set_up = {key: value for key, value in set_up.items() if key == "arms"}
    return set_up | parameters | ({"extra_arms": extra} if extra else {}), []


def read_lesson(path: Path) -> Lesson:
    """The file is read each time, so a lecturer sees an edit at the next click."""
    with within(f"The lesson file {path.name}"):
        try:
            return _parse(path.stem, path.read_text("utf-8-sig"))
        except (OSError, UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise CatlabError(f"It cannot be read as TOML in UTF-8. {cause}.") from error


@contextmanager
def within(place: str) -> Iterator[None]:
    """Put the place of a fault before its message."""
    try:
        yield
    except CatlabError as error:
        raise CatlabError(f"{place}: {error}") from error


def within_step(lesson: Lesson, step: Step) -> AbstractContextManager[None]:
    """For the faults of a file that show only when its sentences are worked out."""
    return within(f"The lesson file {lesson.name}.toml: {lesson.position(step)}")


@lru_cache(maxsize=64)
def _parse(name: str, text: str) -> Lesson:
    table = tomllib.loads(text)
    listed = {
        kind: _take_tables(table, key) for kind, key in [(Prediction, "steps"), (Task, "tasks")]
    }
    if not listed[Prediction]:
        raise CatlabError("It needs at least one [[steps]] section.")
    steps: dict[type, list[Any]] = {Prediction: [], Task: []}
    lesson = _record(Lesson, table, name=name, steps=steps[Prediction], tasks=steps[Task])
    if unknown := [term for term in lesson.terms if term not in GLOSSARY]:
        raise CatlabError(f"The glossary has no term {quote(unknown[0])}.")
    for kind, word in [(Prediction, "Step"), (Task, "Task")]:
        for number, entries in enumerate(listed[kind], start=1):
            with within(f"{word} {number}"):
                steps[kind].append(_step(kind, entries, lesson))
    return lesson


def _step(kind: type[Step], table: dict[str, Any], lesson: Lesson) -> Step:
    """The lesson's next step."""
    given: dict[str, Any] = {"name": _name(table, lesson), "number": len(lesson.in_order) + 1}
    if kind is Task:
        given["goals"] = [_record(Goal, each) for each in _take_tables(table, "goals")]
    table["run"] = lesson.run | _value("run", table.get("run", {}), Parameters)
    table["set_up"], notices = with_topic(_value("set_up", table.get("set_up", {}), Parameters))
    for notice in notices:
        raise CatlabError(notice.removeprefix(BAD_VALUE))
    step = _record(kind, table, **given)
    if step.page not in PAGES:
        raise CatlabError(f"The page must be one of {listing(PAGES)}, not {quote(step.page)}.")
    page = PAGES[step.page]
    page.check(step.set_up)
    if page.shows_run:
        check_run(step.run)
    templates = []
    if isinstance(step, Prediction):
        if step.answer not in step.choices:
            raise CatlabError(f"The answer {quote(step.answer)} is not among the choices.")
        templates = [as_template(step.finding), step.explanation]
    if isinstance(step, Task):
        if not step.goals:
            raise CatlabError("It needs at least one [[tasks.goals]] section.")
        page.check(step.solution)
        templates = [text for goal in step.goals for text in (as_template(goal.holds), goal.text)]
    for template in templates:
        check_names(template, page.figures)
    return step


def _name(table: dict[str, Any], lesson: Lesson) -> str:
    """A step that has its own name takes no number, so adding it changes no other step's link."""
    taken = [step.name.rpartition("-")[2] for step in lesson.in_order]
    if "name" not in table:
        return f"{lesson.name}-{sum(map(str.isdigit, taken)) + 1}"
    if not (name := _value("name", table.pop("name"), str)).isalpha() or name in taken:
        raise CatlabError(f"The name {quote(name)} must be one word that no other step has.")
    return f"{lesson.name}-{name}"


def _take_tables(table: dict[str, Any], key: str) -> list[dict[str, Any]]:
    tables = table.pop(key, [])
    if not isinstance(tables, list) or not all(isinstance(each, dict) for each in tables):
        raise CatlabError(f"Each of the {key} must be a section in double square brackets.")
    return tables


def _record(kind: type[T], table: Mapping[str, Any], **given: Any) -> T:
    """A dataclass from a table of the file, which has all its fields but those `given`."""
    declared = [each for each in fields(kind) if each.name not in given]  # type: ignore[arg-type]
    names = [each.name for each in declared]
    if unknown := [key for key in table if key not in names]:
        raise CatlabError(f"{quote(unknown[0])} is not one of {listing(names, 20)}.")
    for each in declared:
        if each.name not in table and each.default is each.default_factory is MISSING:
            raise CatlabError(f"{quote(each.name)} is missing.")
    types = get_type_hints(kind)
    return kind(**{key: _value(key, value, types[key]) for key, value in table.items()}, **given)


def _value(key: str, value: Any, kind: Any) -> Any:
    if kind == Parameters and isinstance(value, dict):
        return {name: _parameter(each) for name, each in value.items()}
    if kind == list[str] and isinstance(value, list) and all(type(each) is str for each in value):
        return value
    if type(value) is kind:
        return value.strip() if isinstance(value, str) else value
    raise CatlabError(f"{quote(key)} must be {KINDS[kind]}.")


def _parameter(value: Any) -> str:
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)
