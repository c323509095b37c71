"""The jobs that follow from a comparison."""

from catlab.encoders.arms import arm_name
from catlab.jobs.kinds.fit import Fitting
from catlab.jobs.record import Entry
from catlab.jobs.spec import Job
from catlab.jobs.workspace import Workspace
from catlab.ui.jobs import watch
from catlab.ui.text import showing_errors
from catlab.ui.widgets import action


def finished(workspace: Workspace, source: Entry, spec: Job, doing: str) -> Entry | None:
    """The job with this spec, once it is done. It is started if need be, and watched till then."""
    with showing_errors():
        job = workspace.find(spec) or workspace.start(spec, source.table_name, source.synthetic)
        if not watch(workspace, job, lambda: (0.5, doing)):
            return None
        if workspace.status(job).state == "done":
            return job
        action("Start again", lambda: workspace.start_again(job), key=f"again.{job.job}")
    return None


def fitted(workspace: Workspace, comparison: Entry, arm: str) -> Entry | None:
    spec = Fitting(comparison=comparison.job, arm=arm)
    return finished(workspace, comparison, spec, f"Fitting “{arm_name(arm)}” on all rows")
