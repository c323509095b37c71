"""Watching a background job: its place in the queue, its progress, Stop, and how it ended."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from catlab.jobs.record import Entry
from catlab.jobs.workspace import Workspace
from catlab.ui.text import show_error, showing_errors

POLL_SECONDS = 0.5
POLLS_A_SECOND = 20  # by all visitors together, or watching would slow the jobs down
Progress = tuple[float, str]  # the share done, and a line about it


def watch(
    workspace: Workspace,
    entry: Entry,
    progress: Callable[[], Progress],
    draw: Callable[[], None] = lambda: None,
    again: Callable[[], object] | None = None,
) -> bool:
    """Show a job that is live or went wrong. Returns True, showing nothing, if it ended well.

    "Start again" calls `again`, or else repeats the job as it was.
    """
    status = workspace.status(entry)
    if status.is_live:
        seconds = _poll_seconds(workspace)
        st.fragment(_poll, run_every=seconds)(workspace, entry, progress, draw, seconds)
    elif status.state in ("failed", "interrupted"):
        show_error(status.message)
        again = again or partial(workspace.start_again, entry)
        if st.button("Start again", key=f"again.{entry.job}"):  # after the form's last change
            with showing_errors():
                again()
                st.rerun()
    return status.state in ("done", "stopped")


def _poll_seconds(workspace: Workspace) -> float:
    return max(POLL_SECONDS, workspace.queue.audience / POLLS_A_SECOND)


def _poll(
    workspace: Workspace,
    entry: Entry,
    progress: Callable[[], Progress],
    draw: Callable[[], None],
    seconds: float,
) -> None:
    status = workspace.status(entry)
    if not status.is_live or entry not in workspace.record.entries:
        st.rerun()  # the whole page, which then stops polling
    if not 1 / 4 < _poll_seconds(workspace) / seconds < 4:
        st.rerun()  # to poll at another pace
    with showing_errors():
        done, text = progress()
        if status.state == "waiting":
            done, text = 0.0, f"Waiting, as {status.message}: number {status.position} in the queue"
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.progress(min(done, 1.0), text)
            if st.button("Stop", icon=":material/stop:", key=f"stop.{entry.job}"):
                workspace.stop(entry)
                st.rerun()
        draw()
