"""A job's spec: frozen data that says what to compute, and that can compute it in a worker."""

from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Any, TypeVar

from catlab import __version__
from catlab.errors import CatlabError
from catlab.files import fingerprint
from catlab.jobs import kinds
from catlab.jobs.store import Store
from catlab.stored import TYPE, pack, stored_name, unpack
from catlab.tables.table import Table

J = TypeVar("J", bound="Job")


@dataclass(frozen=True, kw_only=True)
class Job:
    """Subclasses live in `kinds`, each under a stored name. A new field needs a default."""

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
        saved = store.job(job)
        if saved["kind"] not in _known_kinds():
            raise CatlabError("This job is of a kind that only a newer catlab knows.")
        return unpack(cls, saved["spec"] | {TYPE: saved["kind"]})

    def work(self, store: Store, folder: Path) -> None:
        """Leave the results in `folder`, calling `progress.report` on the way."""
        raise NotImplementedError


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


@cache
def _known_kinds() -> set[str]:
    """Importing a kind's module declares its stored name."""
    for module in iter_modules(kinds.__path__):
        import_module(f"{kinds.__name__}.{module.name}")
    return {each.kind() for each in Job.__subclasses__()}
