"""The built-in tables."""

from functools import cache

import pandas as pd

from catlab.files import fingerprint
from catlab.jobs.record import TableRef
from catlab.tables.example import synthetic_merchants, synthetic_transactions, with_names
from catlab.tables.reading import load_table
from catlab.tables.table import Table


@cache
def examples() -> dict[str, tuple[TableRef, Table]]:
    """The built-in table for each slot. They live in memory until a job needs them on disk."""
    shops = synthetic_merchants()
    purchases = with_names(synthetic_transactions(shops), shops)
    frames = {"main": ("merchants", shops), "second": ("purchases", purchases)}
    return {
        slot: (TableRef(_content_id(frame), f"synthetic {name}", synthetic=True), load_table(frame))
        for slot, (name, frame) in frames.items()
    }


def _content_id(frame: pd.DataFrame) -> str:
    return fingerprint(list(frame), pd.util.hash_pandas_object(frame).tolist())[:32]
