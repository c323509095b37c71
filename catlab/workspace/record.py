"""What is stored about one visitor: their tables and their jobs."""

from dataclasses import dataclass, field
from typing import Any

TABLE_SLOTS = ("main", "second", "attributes")


@dataclass(frozen=True)
class TableRef:
    id: str
    name: str  # kept here and not with the table, which visitors with the same file share
    roles: dict[str, str] = field(default_factory=dict)  # those that the visitor changed
    synthetic: bool = False
    merges: dict[str, dict[str, str]] = field(default_factory=dict)  # column -> level -> level


@dataclass(frozen=True)
class Upload:
    id: str
    name: str
    options: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Entry:
    job: str
    kind: str
    table_name: str
    synthetic: bool
    number: int  # among the visitor's jobs of this kind


@dataclass(frozen=True)
class KeptTable:
    """A file as it was last read, with all its corrections, also those that do not now apply."""

    table: TableRef
    upload: Upload | None = None  # None for a built-in table, or a copy of a shared one


@dataclass
class Record:
    # By slot: "main" is the Data page's table, and "model" the last saved model that was loaded.
    # The other slots are the Compare page's.
    tables: dict[str, TableRef] = field(default_factory=dict)
    uploads: dict[str, Upload] = field(default_factory=dict)  # the files that are in use
    refused: dict[str, Upload] = field(default_factory=dict)  # kept to try other options on
    # Every table of `TABLE_SLOTS`, now or earlier, by its upload's id or else by its own.
    kept: dict[str, KeptTable] = field(default_factory=dict)
    entries: list[Entry] = field(default_factory=list)  # the most recently used comes last
    choices: dict[str, dict[str, Any]] = field(default_factory=dict)  # what the pages remember
    example: str = "penguins"  # the built-in table that is in "main" while no other is

    def enter(self, job: str, kind: str, table_name: str, synthetic: bool) -> Entry:
        """Make the job the most recently used. If it is here already, it keeps its number."""
        numbers = {each.job: each.number for each in self.entries if each.kind == kind}
        number = numbers.get(job, max(numbers.values(), default=0) + 1)
        entry = Entry(job, kind, table_name, synthetic, number)
        self.entries = [each for each in self.entries if each.job != job] + [entry]
        return entry

    def keep(self, table: TableRef, upload: Upload | None) -> None:
        self.kept[(upload or table).id] = KeptTable(table, upload)

    def empty(self, slot: str) -> None:
        for by_slot in (self.tables, self.uploads, self.refused):
            by_slot.pop(slot, None)
