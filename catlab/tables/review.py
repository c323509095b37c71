"""What a user should know about a table: a summary of each column, and notes on its dirt."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from catlab.arrays import FloatArray
from catlab.columns.column import Column
from catlab.columns.judgement import Judgement
from catlab.columns.kind import Holds
from catlab.columns.kinds import KINDS
from catlab.tables.lookalikes import look_alikes
from catlab.tables.table import Table
from catlab.wording import listing, quote

TOTAL = re.compile(r"(grand |sub-?)?(totals?|sum|summe|gesamt|soma)\b.{0,20}", re.IGNORECASE)


@dataclass(frozen=True)
class ColumnSummary:
    name: str
    role: str
    levels: int  # distinct values or tags, not counting missing
    missing: int
    reason: str


def summarise(table: Table) -> list[ColumnSummary]:
    return [
        ColumnSummary(name, role, *table.kinds[name].count(table[name]), reason)
        for name, (role, reason) in table.judgements.items()
    ]


def review(table: Table) -> list[str]:
    """Everything odd that was found and what is done about it. No row is ever dropped."""
    notes = [*table.notes, *_odd_rows(table)]
    for name, kind in table.kinds.items():
        notes += kind.notes(table[name])
        if kind.holds is Holds.LEVELS:
            notes += _look_alike_notes(table[name])
    for role, kind in KINDS.items():
        columns = [table[name] for name in table.named(role)]
        judged = [each for each in columns if table.judgements[each.name] != Judgement.chosen(role)]
        notes += kind.joint_notes(columns, judged)
    return notes


def _look_alike_notes(column: Column) -> Iterator[str]:
    if groups := look_alikes(column, slips=False):
        yield (
            f"Column {quote(column.name)} has levels that look alike, such as "
            f"{listing(map(quote, groups[0].counts), at_most=4)}. They are kept apart, unless you "
            "merge them on the Data page or make them equal in the file."
        )


def _odd_rows(table: Table) -> Iterator[str]:
    """Point out a first row of units and a last row of totals."""
    numeric = [
        table[name] for name in table.holding(Holds.QUANTITY) if not table.kinds[name].is_time
    ]
    if len(table) < 4 or not numeric:
        return
    lines = numeric[0].lines
    first = [column for column in numeric if column.cells.codes[0] >= 0]
    unread = [np.isnan(table.kinds[each.name].values(each)[each.cells.codes[0]]) for each in first]
    if any(not column.no_value[column.cells.codes[0]] for column in first) and all(unread):
        yield f"Line {lines[0]} looks like a row of units. It is kept: remove it if it is not data."

    labelled = any(
        code >= 0 and column.counts[code] == 1 and TOTAL.fullmatch(column.texts[code])
        for column in table.columns.values()
        for code in column.cells.codes[-1:]
    )
    sums = [_ends_in_sum(table.quantity(column.name)) for column in numeric]
    if labelled or (len(table) > 10 and sum(sums) > len(sums) / 2):
        yield (
            f"Line {lines[-1]} looks like a row of totals. It is kept: remove it if it is not data."
        )


def _ends_in_sum(values: FloatArray) -> bool:
    values = np.nan_to_num(values, posinf=0, neginf=0)
    with np.errstate(over="ignore", invalid="ignore"):  # a sum that overflows is no total
        return bool(np.count_nonzero(values) > 3 and np.isclose(values[-1], values[:-1].sum()))
