"""What is stored about one visitor: their tables and their jobs."""

from dataclasses import dataclass, field
from typing import Any

from catlab.stored import unpack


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


@dataclass
class Record:
    # By slot: "main" is the Data page's table, and "model" the last saved model that was loaded.
    # The other slots are the Compare page's.
    tables: dict[str, TableRef] = field(default_factory=dict)
    uploads: dict[str, Upload] = field(default_factory=dict)  # the files that are in use
    refused: dict[str, Upload] = field(default_factory=dict)  # kept to try other options on
    entries: list[Entry] = field(default_factory=list)  # the most recently used comes last
    choices: dict[str, dict[str, Any]] = field(default_factory=dict)  # what the pages remember

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> "Record":
        record = unpack(cls, saved)
        if saved["format"] == 1:  # it kept a refused file among the others, by a table id
            for slot, upload in saved["uploads"].items():
                in_use = record.tables[slot].id if slot in record.tables else ""
                if upload["table_id"] != in_use:
                    record.refused[slot] = record.uploads.pop(slot)
        return record
