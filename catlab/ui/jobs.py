"""Watching a background job: its place in the queue, its progress, Stop, and how it ended."""

from collections.abc import Callable

import streamlit as st

from catlab.server.job import Job
from catlab.ui.text import show_error, showing_errors
from catlab.workspace.record import Entry
from catlab.workspace.workspace import Workspace

POLL_SECONDS = 0.5
POLLS_A_SECOND = 15  # by all visitors together, or watching would slow the jobs down


def watch(
    workspace: Workspace,
    entry: Entry,
    draw: Callable[[], None] = lambda: None,
    again: Callable[[], object] | None = None,
) -> bool:
    """Show a job that is live, or that ended with no result. True, showing nothing, if it has one.

    While it is live, `draw` shows the work so far. "Start again" calls `again`, or else repeats
    the job as it was.
    """
    status = workspace.status(entry)
    is_stopped = status.state == "stopped"
    if status.state == "done" or (is_stopped and workspace.spec(entry, Job).useful_if_stopped):
        return True
    if status.is_live:
        seconds = _poll_seconds(workspace)
        st.fragment(_poll, run_every=seconds)(workspace, entry, draw, seconds)
        return False
    if is_stopped:
        st.info("This was stopped before it had a result.")
    else:
        show_error(status.message)
    if st.button("Start again", key=f"again.{entry.job}"):  # after the form's last change
        with showing_errors():
            again() if again else workspace.start_again(entry)
            st.rerun()
    return False


def finished(workspace: Workspace, source: Entry, spec: Job) -> Entry | None:
    """The job with this spec, once it has a result. It is started if need be, and watched."""
    with showing_errors():
        job = workspace.find(spec) or workspace.start(spec, source.table_name, source.synthetic)
        return job if watch(workspace, job) else None
    return None


def _poll_seconds(workspace: Workspace) -> float:
    return max(POLL_SECONDS, workspace.queue.audience / POLLS_A_SECOND)


def _poll(workspace: Workspace, entry: Entry, draw: Callable[[], None], seconds: float) -> None:
    status = workspace.status(entry)
    if not status.is_live or entry not in workspace.record.entries:
        st.rerun()  # the whole page, which then stops polling
    if not 1 / 4 < _poll_seconds(workspace) / seconds < 4:
        st.rerun()  # to poll at another pace
    with showing_errors():
        done, text = workspace.spec(entry, Job).progress(workspace.progress(entry))
        if status.state == "waiting":
            done, text = 0.0, f"Waiting, as {status.message}: number {status.position} in the queue"
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.progress(min(done, 1.0), text)
            if st.button("Stop", icon=":material/stop:", key=f"stop.{entry.job}"):
                workspace.stop(entry)
                st.rerun()
        draw()
