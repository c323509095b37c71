"""The one list of jobs. Importing a job's class is what lets the runs folder name it."""

from dataclasses import dataclass
from typing import Any

from catlab.clean.jobs import CleanJob
from catlab.comparison.jobs import ApplyJob, CompareJob, EncodeJob, FitJob
from catlab.maps.jobs import SegmentJob, TSNEJob
from catlab.maps.sweeps import ScoresJob
from catlab.server.job import Job
from catlab.stored import stored
from catlab.vae.jobs import TrainJob
from catlab.workspace.record import Entry, TableRef

__all__ = [
    "ApplyJob",
    "CleanJob",
    "CompareJob",
    "EncodeJob",
    "FitJob",
    "ScoresJob",
    "SegmentJob",
    "Share",
    "TSNEJob",
    "TrainJob",
]


@stored("share")
@dataclass(frozen=True, kw_only=True)
class Share(Job):
    page: str
    table: TableRef
    entries: list[Entry]  # the run, if there is one, and then its maps and segments
    choices: dict[str, dict[str, Any]]  # as they were when the link was made
