"""What is stored about one visitor: their tables and their jobs."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any

import pandas as pd

from catlab.files import fingerprint
from catlab.tables.example import synthetic_merchants, synthetic_transactions
from catlab.tables.reading import load_table
from catlab.tables.table import Table


@dataclass(frozen=True)
class TableRef:
    id: str
    name: str  # kept here and not with the table, which visitors with the same file share
    roles: dict[str, str] = field(default_factory=dict)  # those that the visitor changed
    synthetic: bool = False


@dataclass(frozen=True)
class Upload:
    id: str
    name: str
    options: dict[str, Any] = field(default_factory=dict)
    table_id: str = ""  # of the table that these options give, if the file can be read with them


@dataclass(frozen=True)
class Entry:
    job: str
    kind: str
    table_name: str
    synthetic: bool
    number: int  # among the visitor's jobs of this kind


@dataclass
class Record:
    # Both by slot: "main" is the Data page's; "second" and "embedding" are the Compare page's.
    tables: dict[str, TableRef] = field(default_factory=dict)
    uploads: dict[str, Upload] = field(default_factory=dict)
    entries: list[Entry] = field(default_factory=list)  # the most recently used comes last

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> "Record":
        return cls(
            {slot: TableRef(**each) for slot, each in saved["tables"].items()},
            {slot: Upload(**each) for slot, each in saved["uploads"].items()},
            [Entry(**each) for each in saved["entries"]],
        )


@cache
def examples() -> dict[str, tuple[TableRef, Table]]:
    """The built-in table for each slot. They live in memory until a job needs them on disk."""
    shops = synthetic_merchants()
    frames = {"main": ("merchants", shops), "second": ("purchases", synthetic_transactions(shops))}
    return {
        slot: (TableRef(_content_id(frame), f"synthetic {name}", synthetic=True), load_table(frame))
        for slot, (name, frame) in frames.items()
    }


def _content_id(frame: pd.DataFrame) -> str:
    return fingerprint(list(frame), pd.util.hash_pandas_object(frame).tolist())[:32]
