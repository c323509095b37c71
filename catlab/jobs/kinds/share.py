"""What a shared link leads to. It is stored as a finished job, whose random id is the link."""

from dataclasses import dataclass
from typing import Any

from catlab.jobs.record import Entry, TableRef
from catlab.jobs.spec import Job
from catlab.stored import stored


@stored("share")
@dataclass(frozen=True, kw_only=True)
class Share(Job):
    page: str
    table: TableRef
    entries: list[Entry]  # the run, if there is one, and then its maps and segments
    choices: dict[str, dict[str, Any]]  # as they were when the link was made
