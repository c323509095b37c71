"""A job's spec: frozen data that says what to compute, and that can compute it in a worker."""

from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Any, ClassVar, TypeVar

from catlab import __version__
from catlab.cache import bounded_cache
from catlab.errors import CatlabError
from catlab.files import fingerprint
from catlab.jobs import kinds
from catlab.jobs.progress import Progress
from catlab.jobs.store import Store, read_record
from catlab.stored import TYPE, check_format, pack, stored_name, unpack
from catlab.tables.table import Table

J = TypeVar("J", bound="Job")


@dataclass(frozen=True, kw_only=True)
class Job:
    """Subclasses live in `kinds`, each under a stored name. A new field needs a default."""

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
        check_format(saved, "run")
        if saved["kind"] not in _known_kinds():
            raise CatlabError("This job is of a kind that only a newer catlab knows.")
        return unpack(Job, saved["spec"] | {TYPE: saved["kind"]})

    return read_record(store.job_path(job), build)


@cache
def _known_kinds() -> set[str]:
    """Importing a kind's module declares its stored name."""
    for module in iter_modules(kinds.__path__):
        import_module(f"{kinds.__name__}.{module.name}")
    every = [*Job.__subclasses__(), *RunJob.__subclasses__()]
    return {each.kind() for each in every if each is not RunJob}
