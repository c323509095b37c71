"""Links that give whoever opens them a copy of a table, a run and a view.

A finished job never changes, so a copy is only one more record that names it.
"""

from collections.abc import Mapping
from typing import Any

from catlab.errors import CatlabError
from catlab.server.job import Job, RunJob, job_exists
from catlab.server.store import ID
from catlab.vae.jobs import TrainJob
from catlab.workspace.jobs import Share
from catlab.workspace.record import Entry, TableRef
from catlab.workspace.workspace import Workspace

NAMED = ("regions", "segment_names")  # choices that were typed, which a link only adds to
DEAD_LINK = (
    "This link leads to nothing. Whoever made it has withdrawn it, their work has expired, "
    "or the link is cut short. Ask them for a new one."
)


def plan_share(workspace: Workspace, page: str, run: Entry | None) -> Share:
    """All that a link would reveal: the run with its table, or else the table in use."""
    table = _table_of(workspace, run) if run else workspace.table_ref()
    entries = [run, *_made_from(workspace, run)] if run else []
    jobs = {entry.job for entry in entries}
    choices = {
        key: values
        for key, values in workspace.record.choices.items()
        if key == page or jobs & set(ID.findall(key))
        if set(ID.findall(f"{key} {values}")) <= {table.id, *jobs}
    }
    return Share(page=page, table=table, entries=entries, choices=choices)


def make_link(workspace: Workspace, share: Share) -> Entry:
    """The same view, shared twice, has one link."""
    table = share.table
    return workspace.find(share) or workspace.add_finished(share, table.name, table.synthetic)


def open_link(workspace: Workspace, link: str) -> Share:
    """Add a copy to the visitor's own work."""
    store = workspace.store
    with store.lock:  # so that it cannot be withdrawn halfway
        share = Job.load(store, link) if ID.fullmatch(link) and job_exists(store, link) else None
        if not isinstance(share, Share):
            raise CatlabError(DEAD_LINK)
        choices = {key: _joined(workspace.recall(key), each) for key, each in share.choices.items()}
        workspace.take_copy(share.table, share.entries, choices)
    return share


def _table_of(workspace: Workspace, run: Entry) -> TableRef:
    """The table as the run saw it."""
    spec = workspace.spec(run, TrainJob)
    roles = spec.changed_roles(workspace.store)
    return TableRef(spec.table, run.table_name, roles, run.synthetic, spec.merges)


def _made_from(workspace: Workspace, run: Entry) -> list[Entry]:
    """The finished jobs that only show the run in another way."""
    return [
        entry
        for entry in workspace.record.entries
        if job_exists(workspace.store, entry.job)
        and workspace.status(entry).state == "done"
        and isinstance(spec := workspace.spec(entry, Job), RunJob)
        and spec.run == run.job
    ]


def _joined(own: Mapping[str, Any], shared: Mapping[str, Any]) -> dict[str, Any]:
    names = {key: shared.get(key, {}) | own[key] for key in NAMED if key in own}
    return {**own, **shared, **names}
