"""A job's spec: frozen data that says what to compute, and that can compute it in a worker."""

from dataclasses import asdict, dataclass, field
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Any, ClassVar, TypeVar

import dacite

from catlab import __version__
from catlab.errors import CatlabError
from catlab.files import fingerprint
from catlab.jobs import kinds
from catlab.jobs.store import Store
from catlab.tables.table import Table

T = TypeVar("T")
J = TypeVar("J", bound="Job")
KINDS = [module.name for module in iter_modules(kinds.__path__)]


@dataclass(frozen=True, kw_only=True)
class Job:
    """Subclasses live in `kinds`. A new field needs a default, so that stored specs still load."""

    kind: ClassVar[str]
    _classes: ClassVar[dict[str, type["Job"]]] = {}

    def __init_subclass__(cls) -> None:
        cls.kind = cls.__module__.rpartition(".")[2]
        cls._classes[cls.kind] = cls

    @property
    def key(self) -> str:
        """Equal for jobs that would give the same result."""
        return fingerprint(__version__, self.kind, asdict(self))

    def to_dict(self) -> dict[str, Any]:
        return {"kind": self.kind, "key": self.key, "spec": asdict(self)}

    @classmethod
    def load(cls: type[J], store: Store, job: str) -> J:
        saved = store.job(job)
        if saved["kind"] not in KINDS:
            raise CatlabError("This job is of a kind that only a newer catlab knows.")
        import_module(f"{kinds.__name__}.{saved['kind']}")
        spec = from_stored(cls._classes[saved["kind"]], saved["spec"])
        assert isinstance(spec, cls)
        return spec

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


def from_stored(kind: type[T], saved: dict[str, Any]) -> T:
    """Nested dataclasses from their JSON. Settings check their own values."""
    return dacite.from_dict(kind, saved, dacite.Config(check_types=False))
