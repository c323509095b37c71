"""A visitor's sweep, and the table of all their runs.

A sweep is a list of ordinary runs. Each joins the queue only when the one before it has been
scored, so a sweep takes its turns like anybody's runs, and a run that exists is not trained again.
"""

from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from catlab.arrays import sample_rows
from catlab.cache import bounded_cache
from catlab.errors import CatlabError
from catlab.maps.sweeps import PLACES, SCORES, VARIATIONS, Result, Scores, ScoresJob, aligned
from catlab.server.job import Job
from catlab.server.progress import DAMAGED, load_array
from catlab.server.store import Store, content_id, read_record
from catlab.settings import specs
from catlab.stored import pack, unpack
from catlab.vae.jobs import TrainJob
from catlab.vae.settings import VAESettings
from catlab.workspace.record import Entry, TableRef
from catlab.workspace.runs import Run, usable_runs
from catlab.workspace.workspace import Workspace, planned_inputs

SWEEP = "sweep"  # among the choices
MAX_ROWS = 10_000  # a larger table is sampled


@dataclass(frozen=True)
class Sweep:
    setting: str  # a key of `VARIATIONS`
    runs: list[TrainJob]
    table_name: str
    synthetic: bool
    table_rows: int  # of the whole table, which may be more than the runs have
    is_running: bool = True
    is_shown: bool = True

    @property
    def values(self) -> list[Any]:
        return [getattr(run.settings, self.setting) for run in self.runs]


def current_sweep(workspace: Workspace) -> Sweep | None:
    saved = workspace.recall(SWEEP)
    return unpack(Sweep, saved) if "runs" in saved else None


def start_sweep(workspace: Workspace, ref: TableRef, settings: VAESettings, setting: str) -> None:
    """It takes the place of an earlier sweep, whose runs stay."""
    whole = workspace.table(ref)
    whole.check_usable()
    given = settings.for_table(len(whole), whole.roles).without_defaults(len(whole), whole.roles)
    ref = _sampled(workspace, ref) if len(whole) > MAX_ROWS else ref
    table, runs = workspace.table(ref), []
    for each in VARIATIONS[setting].runs(given):
        planned_inputs(ref, table, each)  # may refuse at once
        each = each.for_table(len(table), table.roles)
        runs.append(TrainJob(**asdict(workspace.keep(ref)), settings=each))
    workspace.remember(SWEEP, pack(Sweep(setting, runs, ref.name, ref.synthetic, len(whole))))
    resume(workspace)
    show_sweep(workspace, True)


def resume(workspace: Workspace) -> None:
    """Go on from the first value that has no result. A run that was cut short starts again."""
    if sweep := current_sweep(workspace):
        for spec in sweep.runs:
            run = workspace.find(spec)
            for job in filter(None, [run and workspace.find(ScoresJob(run=run.job)), run]):
                if (status := workspace.status(job)).state != "done" and not status.is_live:
                    workspace.delete(job)
        workspace.remember(SWEEP, {"is_running": True})
        advance(workspace)


def advance(workspace: Workspace) -> Entry | None:
    """The job that the sweep is waiting for, which is started if its turn has come."""
    with workspace.store.lock:
        if (sweep := current_sweep(workspace)) is None:
            return None

        def job_of(spec: Job) -> Entry | None:
            if (job := workspace.find(spec)) or not sweep.is_running:
                return job
            return workspace.start(spec, sweep.table_name, sweep.synthetic, then=go_on)

        def go_on(job: str) -> None:
            advance(workspace)

        for spec in sweep.runs:
            job = job_of(spec)
            if job and workspace.status(job).state == "done":
                job = job_of(ScoresJob(run=job.job))
            if not job or workspace.status(job).state != "done":
                if not (job and workspace.status(job).is_live):
                    workspace.remember(SWEEP, {"is_running": False})
                return job
        workspace.remember(SWEEP, {"is_running": False})
        return None


def results(workspace: Workspace, sweep: Sweep) -> list[tuple[Entry, Result]]:
    """Each run that has been scored, with its map aligned to the others'."""
    runs, found = [], []
    for spec, value in zip(sweep.runs, sweep.values, strict=True):
        run = workspace.find(spec)
        job = run and workspace.find(ScoresJob(run=run.job))
        if run and job and workspace.status(job).state == "done":
            runs.append(run)
            found.append(_result(workspace.store, job.job)._replace(value=value))
    return list(zip(runs, aligned(found), strict=True))


def shown_sweep(workspace: Workspace) -> Sweep | None:
    """The Train page shows the sweep until the visitor opens one run, or trains another."""
    sweep, latest = current_sweep(workspace), workspace.entries(TrainJob.kind())[:1]
    if sweep is None or not sweep.is_shown or not latest:
        return None
    return sweep if sweep.is_running or workspace.spec(latest[0], TrainJob) in sweep.runs else None


def show_sweep(workspace: Workspace, is_shown: bool) -> None:
    if sweep := current_sweep(workspace):
        workspace.remember(SWEEP, {"is_shown": is_shown})
        if is_shown and (run := next(filter(None, map(workspace.find, sweep.runs)), None)):
            workspace.choose(run)


@bounded_cache(256)
def _result(store: Store, job: str) -> Result:
    folder = store.job_folder(job)
    if (scores := read_record(folder / SCORES, partial(unpack, Scores))) is None:
        raise CatlabError(DAMAGED)
    places, sigma = np.hsplit(load_array(folder / PLACES), 2)
    return Result(None, scores, places, sigma)


def _sampled(workspace: Workspace, ref: TableRef) -> TableRef:
    """A stored table of some of the rows, which an ordinary run can name."""
    table = workspace.table(TableRef(ref.id, ref.name))
    rows = sample_rows(len(table), MAX_ROWS)
    columns = {
        name: column.holding(
            pd.Series(column.cells[rows].remove_unused_categories(), column.lines[rows], name=name)
        )
        for name, column in table.columns.items()
    }
    facts: dict[str, str] = {
        key: table.facts[key] for key in ("decimal", "missing") if key in table.facts
    }
    sample = content_id(f"{MAX_ROWS} rows of {ref.id}".encode())
    workspace.store.put_table(sample, replace(table, columns=columns, facts=facts, notes=()))
    return replace(ref, id=sample, name=f"{MAX_ROWS:,} rows of {ref.name}")


def runs_table(workspace: Workspace) -> tuple[list[Entry], pd.DataFrame]:
    """A line for each run that has a model: whatever differs between them, and its quality."""
    entries = sorted(usable_runs(workspace), key=lambda each: -each.number)
    lines = []
    for entry in entries:
        run = Run(workspace.store, entry.job)
        weights = ", ".join(f"{name} ×{each:g}" for name, each in run.settings.weights.items())
        own = {spec.label: getattr(run.settings, name) for name, spec in specs(VAESettings).items()}
        lines.append({"Table": entry.table_name} | own | {"Weights": weights})
    settings = pd.DataFrame(lines)
    qualities = [Run(workspace.store, entry.job).quality() for entry in entries]
    scores = {
        label: [np.nan if each.scores.empty else each.mean(method) for each in qualities]
        for method, label in [("vae", "VAE"), ("pca", "PCA")]
    }
    numbers = pd.DataFrame({"Run": [entry.number for entry in entries]})
    return entries, numbers.join(settings.loc[:, settings.nunique() > 1]).assign(**scores)
