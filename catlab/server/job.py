"""A job: frozen data that says what to compute, and that can compute it in a worker."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from catlab import migrate
from catlab.cache import bounded_cache
from catlab.errors import CatlabError
from catlab.files import fingerprint, write_json
from catlab.server.progress import OUTCOME, Progress, Stopped, flush
from catlab.server.store import Store, read_record
from catlab.stored import TYPE, pack, stored_name, unpack
from catlab.table.table import Table
from catlab.version import __version__

J = TypeVar("J", bound="Job")

WORKER_LOST = (
    "The worker died while running this, most likely for lack of memory. "
    "Start it again, or try a smaller table."
)


@dataclass(frozen=True, kw_only=True)
class Job:
    """A feature declares each of its jobs under a stored name. A new field needs a default."""

    doing: ClassVar[str] = "Getting ready"  # shown until the job reports something else
    useful_if_stopped: ClassVar[bool] = False

    @classmethod
    def kind(cls) -> str:
        return stored_name(cls)

    @property
    def key(self) -> str:
        """Equal for jobs that would give the same result."""
        return fingerprint(__version__, pack(self))

    def to_dict(self) -> dict[str, Any]:
        spec = pack(self)
        return {"kind": spec.pop(TYPE), "key": self.key, "spec": spec}

    @classmethod
    def load(cls: type[J], store: Store, job: str) -> J:
        if (spec := _load(store, job)) is None:
            raise CatlabError("That run is no longer in the runs folder. Start a new one.")
        assert isinstance(spec, cls)
        return spec

    def progress(self, reported: dict[str, Any]) -> Progress:
        """How far the job is, from what it last reported, if anything."""
        return Progress(reported.get("done", 0.0), reported.get("text", self.doing))

    def work(self, store: Store, folder: Path) -> None:
        """Leave the results in `folder`, calling `progress.report` on the way."""
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class RunJob(Job):
    """A job that needs nothing but a training run, and shows it in another way."""

    run: str


@dataclass(frozen=True, kw_only=True)
class TableSpec:
    """How a job names a stored table, and how it is to be seen."""

    table: str
    rows: int
    roles: dict[str, str]
    merges: dict[str, dict[str, str]] = field(default_factory=dict)  # column -> level -> level

    def open(self, store: Store) -> Table:
        return store.table(self.table).with_roles(self.roles).with_merges(self.merges)

    def changed_roles(self, store: Store) -> dict[str, str]:
        first = store.table(self.table).roles
        return {name: role for name, role in self.roles.items() if role != first[name]}


def job_exists(store: Store, job: str) -> bool:
    """False if its description is gone or damaged."""
    return _load(store, job) is not None


@bounded_cache(4_000)
def _load(store: Store, job: str) -> Job | None:
    def build(saved: dict[str, Any]) -> Job:
        saved = migrate.job(saved, store.root / "jobs")
        if saved["kind"] not in _kinds():
            raise CatlabError("This job is of a kind that only a newer catlab knows.")
        return unpack(Job, saved["spec"] | {TYPE: saved["kind"]})

    return read_record(store.job_path(job), build)


def _kinds(base: type[Job] = Job) -> Iterator[str]:
    """The stored names of the jobs that have been imported."""
    for each in base.__subclasses__():
        yield from _kinds(each) if each is RunJob else [each.kind()]


def run_job(kind: type[Job], path: str) -> None:
    """Run the job in a folder, and record how it ended."""
    folder = Path(path)
    if not folder.is_dir():
        raise CatlabError("The worker cannot see the runs folder. All hosts must share it.")
    store = Store(folder.parents[1])
    outcome = {"state": "done", "message": ""}
    try:
        kind.load(store, folder.name).work(store, folder)
        flush(folder)
    except Stopped:
        return
    except CatlabError as error:
        outcome = {"state": "failed", "message": str(error)}
    except MemoryError:
        outcome = {"state": "failed", "message": WORKER_LOST}
    write_json(folder / OUTCOME, outcome)
