"""A step's panel: the question, and once that is answered, the explanation beside the page."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from urllib.parse import urlencode, urljoin

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from catlab.lessons.lesson import NO_GUESS, SOLVED, Lesson, Prediction, Step, Task
from catlab.lessons.reading import within_step
from catlab.lessons.run_figures import NotOnScreen, NotReady
from catlab.lessons.templates import fill, holds
from catlab.theme.scripts import packaged_text
from catlab.ui import plot, terms
from catlab.ui.lessons.visit import Visit, go_to
from catlab.ui.text import showing_errors
from catlab.ui.widgets import STEP, action

STYLE = packaged_text("ui/lessons/panel.css")
MOVED_ON = "The page has changed since, so these figures are from before."
LAST_STEP, RESULT, EXPLAINED = "lesson.last_step", "lesson.result", "lesson.explained"
DONE, TO_DO = ":green[:material/check_circle:]", ":gray[:material/radio_button_unchecked:]"


def guide(visit: Visit | None, header: DeltaGenerator) -> None:
    """Called before the page's body, which is not drawn until the student has predicted."""
    st.session_state.pop(RESULT, None)
    if visit is None:
        if name := st.session_state.get(LAST_STEP):
            label, icon = "Back to the lesson", ":material/school:"
            header.page_link("pages/lessons.py", label=label, icon=icon, query_params={STEP: name})
        return
    step = visit.step
    st.session_state[LAST_STEP] = step.name
    is_asking = isinstance(step, Prediction) and visit.progress.answer(step) is None
    st.html(f"<style>{STYLE}</style>")
    with header:
        plot.mount("ui/lessons/panel.js", f"{step.name} {is_asking}", "lesson.top", width=1)
    if isinstance(step, Prediction) and is_asking:
        with _panel(visit, "lesson-question"):
            _question(visit, step)
        st.stop()
    with _panel(visit, "lesson"):
        if isinstance(step, Prediction):
            with st.expander(step.question):
                _say(visit.lesson, step.intro)
            with st.container(key="lesson-look"):
                _say(visit.lesson, f":material/visibility: {step.look}")
            st.session_state[RESULT] = partial(_result, visit, st.container(), _explain)
        elif isinstance(step, Task):
            _say(visit.lesson, step.intro)
            st.session_state[RESULT] = partial(_result, visit, st.container(), _check)
            st.expander("A hint").markdown(step.hint)
    visit.set_up()


def finish() -> None:
    """Called after the page's body, so that the panel's figures are those that it has drawn."""
    if show := st.session_state.pop(RESULT, None):
        show()


def address_of(step: Step) -> str:
    """It holds no token, so it is safe to share."""
    return urljoin(st.context.url or "", f"lessons?{urlencode({STEP: step.name})}")


@contextmanager
def _panel(visit: Visit, key: str) -> Iterator[None]:
    lesson, step = visit.lesson, visit.step
    with st.container(key=key, border=True, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", gap="xxsmall", wrap=False):
            title = terms.explained(lesson.title)
            st.caption(f"{title} · {lesson.position(step)}", width="stretch")
            with st.popover("Link", type="tertiary", icon=":material/link:"):
                st.caption("This step's link. It reveals nothing of your work.")
                st.code(address_of(step), language=None, wrap_lines=True)
        st.subheader(step.title, anchor=False)
        yield
        _navigation(visit, can_go_on=key == "lesson")


def _navigation(visit: Visit, can_go_on: bool) -> None:
    steps, at = visit.lesson.in_order, visit.step.number - 1
    with st.container(horizontal=True, gap="xsmall", key="lesson-buttons"):
        if st.button("Back", icon=":material/arrow_back:", disabled=at == 0):
            go_to(steps[at - 1])
        is_last = at + 1 == len(steps)
        goes_on = st.button(
            "Finish" if is_last else "Next",
            icon=":material/arrow_forward:",
            type="primary" if can_go_on else "secondary",
        )
        leaves = st.button("Leave", type="tertiary", help="Your own work is as you left it.")
    if leaves or (goes_on and is_last):
        del st.session_state[LAST_STEP]
        st.switch_page("pages/lessons.py")
    if goes_on:
        go_to(steps[at + 1])


def _question(visit: Visit, step: Prediction) -> None:
    _say(visit.lesson, step.intro)
    st.markdown(f"**{step.question}**")
    for number, choice in enumerate([*step.choices, NO_GUESS]):
        kind = "tertiary" if choice == NO_GUESS else "secondary"
        choose = partial(visit.progress.give, step, choice)
        action(choice, choose, key=f"lesson.{step.name}.{number}", type=kind, width="stretch")


def _result(visit: Visit, place: DeltaGenerator, show: Callable[..., None]) -> None:
    with place, showing_errors():
        try:
            with within_step(visit.lesson, visit.step):
                show(visit, visit.step, visit.figures())
        except NotReady:
            st.info("Watch it learn. The result will be here when the training has ended.")
        except NotOnScreen:
            if isinstance(visit.step, Prediction):
                _answer(visit, visit.step)
            was_explained = visit.step.name in st.session_state.get(EXPLAINED, {})
            st.caption(MOVED_ON if was_explained else "The page does not show this step's result.")
            _set_up_again(visit)


def _explain(visit: Visit, step: Prediction, figures: object) -> None:
    """The explanation follows the page for as long as its finding holds, and then stands still."""
    if not holds(step.finding, figures):
        raise NotOnScreen
    st.session_state[EXPLAINED] = {step.name: fill(step.explanation, figures)}
    _answer(visit, step)


def _answer(visit: Visit, step: Prediction) -> None:
    choice = visit.progress.answer(step)
    (st.success if choice == step.answer else st.info)(step.verdict(choice))
    _say(visit.lesson, st.session_state.get(EXPLAINED, {}).get(step.name, ""))


def _check(visit: Visit, task: Task, figures: object) -> None:
    reached = [holds(goal.holds, figures) for goal in task.goals]
    for goal, is_reached in zip(task.goals, reached, strict=True):
        st.markdown(f"{DONE if is_reached else TO_DO} {fill(goal.text, figures)}")
    if all(reached):
        visit.progress.give(task, SOLVED)
        st.success(f"**Solved.** {task.why}")
        return
    if visit.progress.answer(task) == SOLVED:
        st.caption("You have solved this task before.")
    _set_up_again(visit)


def _set_up_again(visit: Visit) -> None:
    if st.button("Set the page up again", icon=":material/replay:"):
        visit.set_up_again()


def _say(lesson: Lesson, markdown: str) -> None:
    st.markdown(terms.explained(markdown))
