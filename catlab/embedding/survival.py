"""The former name of `Kind.preservation`."""

from catlab.arrays import IntArray
from catlab.columns.kinds import KINDS
from catlab.columns.preservation import Scorer
from catlab.tables.column import Column


def scorer(column: Column, role: str, rows: IntArray) -> Scorer:
    return KINDS[role].preservation(column, rows)
