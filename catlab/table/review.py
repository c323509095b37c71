"""What a user should know about a table: a summary of each column, and notes on its dirt."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from catlab.table.columns.column import Column
from catlab.table.columns.judgement import Judgement
from catlab.table.columns.kind import Holds
from catlab.table.columns.notes import day_numbers, mixed_units
from catlab.table.columns.number_roles import may_be_either
from catlab.table.formats.margins import margin_notes
from catlab.table.kinds import KINDS
from catlab.table.lookalikes import look_alikes
from catlab.table.table import Table
from catlab.wording import listing, quote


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
    """Everything odd that was found and what is done about it."""
    lines = next(iter(table.columns.values())).lines
    notes = [*table.notes, *margin_notes(table.cells.set_axis(lines))]
    for name, kind in table.kinds.items():
        notes += kind.notes(table[name])
        if kind.holds is not Holds.QUANTITY:
            notes += mixed_units(table[name])
        if kind.holds is Holds.LEVELS:
            notes += _look_alike_notes(table[name])
    for role, kind in KINDS.items():
        columns = [table[name] for name in table.named(role)]
        judged = [each for each in columns if table.judgements[each.name] != Judgement.chosen(role)]
        notes += kind.joint_notes(columns, judged)
    return notes


def unsure_columns(table: Table) -> list[str]:
    """The columns whose guessed role may well be wrong: codes for amounts, or amounts for dates."""
    return [
        name
        for name in table.holding(Holds.LEVELS, Holds.QUANTITY)
        if name not in table.schema.values()
        and table.judgements[name] != Judgement.chosen(table.roles[name])
        and (
            may_be_either(table[name])
            or (table.is_quantity(name) and any(day_numbers(table[name])))
        )
    ]


def reviewed(table: Table) -> Table:
    """The table, after a warning of each note: in Python, that is where a user will see them."""
    warn(review(table))
    return table


def warn(notes: Iterable[object]) -> None:
    for note in notes:
        warnings.warn(str(note), stacklevel=4)


def _look_alike_notes(column: Column) -> Iterator[str]:
    if groups := look_alikes(column, slips=False):
        yield (
            f"Column {quote(column.name)} has levels that look alike, such as "
            f"{listing(map(quote, groups[0].counts), at_most=4)}. They are kept apart, unless you "
            "merge them on the Data page or make them equal in the file."
        )
