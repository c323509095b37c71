"""What a user should know about a table: a summary of each column, and notes on its dirt."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from catlab.tables.column import Column
from catlab.tables.judgement import Judgement
from catlab.tables.lookalikes import look_alikes
from catlab.tables.number_roles import may_be_either
from catlab.tables.table import Table
from catlab.wording import count, listing, on_lines, quote

TOTAL = re.compile(r"(grand |sub-?)?(totals?|sum|summe|gesamt|soma)\b.{0,20}", re.IGNORECASE)


@dataclass(frozen=True)
class ColumnSummary:
    name: str
    role: str
    levels: int  # distinct values or tags, not counting missing
    missing: int
    reason: str


def summarise(table: Table) -> list[ColumnSummary]:
    summaries = []
    for name, (role, reason) in table.judgements.items():
        if table.is_quantity(name):
            values = table.quantity(name)
            missing = np.isnan(values)
            levels = len(np.unique(values[~missing]))
        elif role == "tags":
            tags = table[name].tags
            missing, levels = tags.sizes[tags.cells] == 0, len(tags.names)
        else:
            missing, levels = table[name].levels.isna(), len(table[name].levels.categories)
        summaries.append(ColumnSummary(name, role, levels, int(missing.sum()), reason))
    return summaries


def review(table: Table) -> list[str]:
    """Everything odd that was found and what is done about it. No row is ever dropped."""
    notes = [*table.notes, *_odd_rows(table)]
    for name, role in table.roles.items():
        notes += CHECKS[role](table[name]) if role in CHECKS else []
    notes += _doubts(table)

    numeric = table.named("numeric")
    if infinite := [name for name in numeric if np.isinf(table[name].as_numbers.values).any()]:
        cells = sum(int(np.isinf(table[name].numbers()).sum()) for name in infinite)
        notes.append(
            f"inf occurs in {count(cells, 'cell')} of {listing(map(quote, infinite))}. "
            "The standard preset ranks it beyond every other value; classic sets it to 0."
        )
    return notes


def _doubts(table: Table) -> Iterator[str]:
    for role, taken, other in [
        ("categorical", "codes", "numeric"),
        ("numeric", "amounts", "categorical"),
    ]:
        judged = [
            name for name in table.named(role) if table.judgements[name] != Judgement.chosen(role)
        ]
        if unsure := [name for name in judged if may_be_either(table[name])]:
            yield (
                f"The numbers in {listing(map(quote, unsure))} could be codes or amounts. "
                f"They are taken for {taken}. If that is wrong, set the role to {other}."
            )


def _id_notes(column: Column) -> Iterator[str]:
    name = quote(column.name)
    if repeats := int((column.counts - 1).sum()):
        example = quote(column.texts[column.counts.argmax()])
        yield (
            f"An earlier {name} is repeated in {count(repeats, 'row')}, such as {example}. "
            "Every row is kept and gets its own vector."
        )
    if blank := len(column.cells) - int(column.counts.sum()):
        yield f"Column {name} is blank in {count(blank, 'row')}. They are kept."


def _level_notes(column: Column) -> Iterator[str]:
    if groups := look_alikes(column, slips=False):
        yield (
            f"Column {quote(column.name)} has levels that look alike, such as "
            f"{listing(map(quote, groups[0].counts), at_most=4)}. They are kept apart, unless you "
            "merge them on the Data page or make them equal in the file."
        )


def _number_notes(column: Column) -> Iterator[str]:
    numbers = column.as_numbers
    yield from _strays(column, np.isnan(numbers.values), "is numeric")
    if text := numbers.guessed:
        mark = "," if "," in text else "."
        if mark == "," or numbers.thousands != ",":
            reading = "groups thousands" if mark == numbers.thousands else "is the decimal mark"
            yield (
                f"In column {quote(column.name)}, {quote(text)} can be read two ways. catlab "
                f'assumes that "{mark}" {reading}. If not, set the decimal mark.'
            )


def _date_notes(column: Column) -> Iterator[str]:
    yield from _strays(column, np.isnan(column.as_dates.seconds), "holds dates")
    if text := column.as_dates.guessed:
        yield (
            f"In column {quote(column.name)}, dates such as {quote(text)} do not show whether the "
            "day or the month comes first. They are read day first; write them as 2024-12-31 "
            "to be sure."
        )


CHECKS = {
    "id": _id_notes,
    "categorical": _level_notes,
    "numeric": _number_notes,
    "date": _date_notes,
}


def _strays(column: Column, unread: np.ndarray, kind: str) -> Iterator[str]:
    if unread.any():
        lines = column.lines_of(unread)
        yield (
            f"Column {quote(column.name)} {kind} except for {count(len(lines), 'cell')}, such as "
            f"{quote(column.texts[unread][0])}, on {on_lines(lines)}. They count as missing. "
            "To keep them as levels, set its role to categorical."
        )


def _odd_rows(table: Table) -> Iterator[str]:
    """Point out a first row of units and a last row of totals."""
    numeric = [table[name] for name in table.named("numeric")]
    if len(table) < 4 or not numeric:
        return
    lines = numeric[0].lines
    first = [column for column in numeric if column.cells.codes[0] >= 0]
    unread = [np.isnan(column.as_numbers.values[column.cells.codes[0]]) for column in first]
    if any(not column.no_value[column.cells.codes[0]] for column in first) and all(unread):
        yield f"Line {lines[0]} looks like a row of units. It is kept: remove it if it is not data."

    labelled = any(
        code >= 0 and column.counts[code] == 1 and TOTAL.fullmatch(column.texts[code])
        for column in table.columns.values()
        for code in column.cells.codes[-1:]
    )
    sums = [_ends_in_sum(column) for column in numeric]
    if labelled or (len(table) > 10 and sum(sums) > len(sums) / 2):
        yield (
            f"Line {lines[-1]} looks like a row of totals. It is kept: remove it if it is not data."
        )


def _ends_in_sum(column: Column) -> bool:
    values = np.nan_to_num(column.numbers(), posinf=0, neginf=0)
    with np.errstate(over="ignore", invalid="ignore"):  # a sum that overflows is no total
        return bool(np.count_nonzero(values) > 3 and np.isclose(values[-1], values[:-1].sum()))
