"""The step that the address names, and setting its page up.

A lesson is on for as long as `step` is in the address. It then has a workspace of its own, and the
Simulate page has a screen for each step, so nothing of the visitor's is changed.
"""

from dataclasses import dataclass
from typing import Any, NoReturn

import streamlit as st

from catlab.errors import CatlabError
from catlab.lessons.lesson import Lesson, Parameters, Progress, Step
from catlab.lessons.pages import PAGES, planned_run
from catlab.lessons.reading import find_step
from catlab.lessons.run_figures import NotOnScreen, NotReady
from catlab.lessons.simulate_figures import SimulateFigures
from catlab.ui.jobs import watch
from catlab.ui.runs import SHOWN
from catlab.ui.simulate import controls
from catlab.ui.text import deferring_errors
from catlab.ui.widgets import STEP
from catlab.vae.support import NO_TENSORFLOW, has_tensorflow
from catlab.workspace.runs import Run, usable_runs
from catlab.workspace.services import start_services
from catlab.workspace.workspace import Workspace

SET_UP = "lesson.set_up"  # in the lessons' workspace: the steps that it was last made ready for


@dataclass(frozen=True)
class Visit:
    lesson: Lesson
    step: Step
    workspace: Workspace  # the lessons' own

    @property
    def progress(self) -> Progress:
        return Progress(self.workspace)

    def set_up(self) -> None:
        """Put the step's parameters in the address, where the page finds them as it would a link's.

        That is done once, so a reload keeps what the student has changed.
        """
        if PAGES[self.step.page].shows_run:
            self._set_up_run()
        elif not controls.has_screen():
            st.query_params.update(self.step.set_up | st.query_params.to_dict())

    def set_up_again(self) -> NoReturn:
        controls.forget_screen()
        self.workspace.remember(SET_UP, {"run": None, "page": None})
        go_to(self.step)

    def figures(self) -> Any:
        """Those of the page as it has just been drawn."""
        page = PAGES[self.step.page]
        if not page.shows_run:
            screen, curve = controls.shown().screen, controls.shown().curve
            result = curve if screen.column else start_services().simulator.get(screen.scenario)
            if result is None:
                raise NotOnScreen
            return SimulateFigures(screen, result, self.step.set_up)
        entries, number = self.workspace.entries("train"), st.query_params.get(SHOWN)
        entry = next((each for each in entries if str(each.number) == number), None)
        if not (entry := entry or next(iter(entries), None)):
            raise NotOnScreen
        if entry not in usable_runs(self.workspace):
            raise NotReady if self.workspace.status(entry).is_live else NotOnScreen
        example, settings = planned_run(self.step.run)
        if Run(self.workspace.store, entry.job).spec.table != example.ref.id:
            raise NotOnScreen
        return page.figures(self.workspace, entry, settings)

    def _set_up_run(self) -> None:
        step, workspace = self.step, self.workspace
        done = workspace.recall(SET_UP)
        if done.get("page") == step.name:
            return
        if not has_tensorflow():
            raise CatlabError(NO_TENSORFLOW)
        example, settings = planned_run(step.run)
        ref = workspace.choose_example(example.name)
        if step.page != "train":  # which starts its run itself, and shows it learning
            if done.get("run") != step.name:
                workspace.train(ref, settings)
                workspace.remember(SET_UP, {"run": step.name})
            if not watch(workspace, workspace.entries("train")[0]):
                st.stop()
        st.query_params.update(link_of(step) | st.query_params.to_dict())
        workspace.remember(SET_UP, {"run": step.name, "page": step.name})


def link_of(step: Step) -> Parameters:
    """The parameters that set the step's page up."""
    if step.page != "train":
        return step.set_up
    settings = {key: value for key, value in step.run.items() if key != "table"}
    return settings | step.set_up | {"start": "1"}


def current_visit(own: Workspace, page: str) -> Visit | None:
    """A step's link works on any page, and leads to the step's own."""
    if STEP not in st.query_params:
        return None
    with deferring_errors():
        name = st.query_params[STEP]
        try:
            lesson, step = find_step(name)
            visit = Visit(lesson, step, own.for_lessons())
        except CatlabError:
            del st.query_params[STEP]
            raise
        if step.page != page:
            go_to(step)
        return visit
    return None


def go_to(step: Step) -> NoReturn:
    st.switch_page(f"pages/{step.page}.py", query_params={STEP: step.name})
