"""The list of lessons, and the lecturers' page of solutions."""

from functools import partial

import streamlit as st

from catlab.lessons.lesson import Lesson, Progress, Task
from catlab.lessons.reading import all_lessons
from catlab.ui import terms
from catlab.ui.lessons.visit import go_to, link_of
from catlab.ui.text import show_error
from catlab.ui.widgets import STEP, confirm
from catlab.workspace.workspace import Workspace


def lessons(own: Workspace) -> None:
    st.markdown(
        "Each step asks you to predict, and then shows you what really happens. A lesson has its "
        "own tables and runs, so yours stay as they are."
    )
    found = _readable_lessons()
    progress = Progress(own.for_lessons()) if own.has_begun_lessons else None
    with st.grid(2):
        for lesson in found:
            with st.container(border=True):
                _card(lesson, progress)


def solutions() -> None:
    st.markdown("This page is for lecturers. It gives away every prediction and every task.")
    found = _readable_lessons()
    for tab, lesson in zip(st.tabs([each.title for each in found]), found, strict=True):
        with tab:
            rows = [
                {
                    "Step": f"{step.number}: {step.title}",
                    "Question": step.question,
                    "Answer": step.answer,
                }
                for step in lesson.steps
            ]
            st.table(rows, border="horizontal", hide_index=True)
            st.caption(terms.explained(" · ".join(lesson.terms)))
            for task in lesson.tasks:
                _solution(lesson, task)


def _readable_lessons() -> list[Lesson]:
    found, faults = all_lessons()
    for fault in faults:
        show_error(fault)
    return found


def _card(lesson: Lesson, progress: Progress | None) -> None:
    done = [step for step in lesson.in_order if progress and progress.answer(step) is not None]
    st.subheader(terms.explained(lesson.title), anchor=False)
    st.markdown(terms.explained(lesson.about))
    with st.container(horizontal=True, vertical_alignment="center"):
        following = next((step for step in lesson.in_order if step not in done), lesson.steps[0])
        label = "Start" if following is lesson.steps[0] else "Go on"
        if st.button(label, key=f"start.{lesson.name}", type="primary"):
            go_to(following)
        st.caption(progress.summary(lesson) if progress and done else f"{lesson.minutes} minutes")
    with st.expander("The steps and tasks"), st.container(gap=None):
        for step in lesson.in_order:
            st.page_link(
                f"pages/{step.page}.py",
                label=f"{lesson.position(step).partition(' of ')[0]}: {step.title}",
                icon=f":material/{'check_circle' if step in done else 'radio_button_unchecked'}:",
                query_params={STEP: step.name},
            )
        if progress and done:
            question = "Your predictions and solved tasks in this lesson will be forgotten."
            confirm(
                "Start afresh", question, partial(progress.forget, lesson), f"afresh.{lesson.name}"
            )


def _solution(lesson: Lesson, task: Task) -> None:
    st.subheader(f"{lesson.position(task)}: {task.title}", anchor=False)
    st.markdown(terms.explained(task.intro))
    settings = ", ".join(f"`{key} = {value}`" for key, value in task.solution.items())
    st.markdown(terms.explained(f"**One solution:** {settings}. {task.why}"))
    st.page_link(
        f"pages/{task.page}.py",
        label="Open the task, solved",
        icon=":material/arrow_forward:",
        query_params={STEP: task.name} | link_of(task) | task.solution,
    )
