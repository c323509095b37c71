"""Notes that more than one kind of column gives."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from catlab.arrays import BoolArray
from catlab.table.columns.column import Column
from catlab.table.columns.number_roles import may_be_either
from catlab.table.parsing.numbers import CURRENCY
from catlab.table.parsing.patterns import replaced, shaped
from catlab.table.parsing.units import MARKED
from catlab.wording import count, listing, on_lines, quote

MAX_UNITS = 6  # more suffixes than that are words


def stray_cells(column: Column, unread: BoolArray, is_what: str) -> Iterator[str]:
    """On those of a column's distinct texts that could not be read."""
    if unread.any():
        lines = column.lines_of(unread)
        yield (
            f"Column {quote(column.name)} {is_what} except for {count(len(lines), 'cell')}, such "
            f"as {quote(column.texts[unread][0])}, on {on_lines(lines)}. They count as missing. "
            "To keep them as levels, set its role to categorical."
        )


def marked_numbers(column: Column) -> Iterator[str]:
    """On the numbers that came with a unit, a bound or a flag, with an example of each."""
    values = column.as_numbers.values
    marked = np.flatnonzero(np.isnan(column.bare_numbers.values) & ~np.isnan(values))
    if len(marked):
        marks = replaced(column.texts[marked], r"[-\d., ]+", "")
        examples = (
            f"{quote(column.texts[at])} as {values[at]:.12g}" for at in marked[~marks.duplicated()]
        )
        yield (
            f"Column {quote(column.name)} has a unit, a bound or a flag in "
            f"{count(column.counts[marked].sum(), 'cell')}. Only the number is read: "
            f"{listing(examples, 3)}. To keep the cells as levels, set its role to categorical."
        )


def day_numbers(column: Column) -> Iterator[str]:
    """A date that lost its format in a spreadsheet is its count of days since 1899."""
    values = column.as_numbers.values[~column.no_value]
    are_days = len(values) >= 10 and values.min() > 36_525 and values.max() < 49_310
    if are_days and (values % 1 == 0).all() and (values % 5).any():
        yield (
            f"The numbers in {quote(column.name)} could be a spreadsheet's dates, between 2000 and "
            "2035. They are taken for amounts. If that is wrong, set the role to date."
        )


def mixed_units(column: Column) -> Iterator[str]:
    """12 kg and 30 lb cannot be ranked. 12A and 30B are seats, and 1st and 2nd places."""
    if shaped(column.glimpse, MARKED).mean() < 0.5 or shaped(column.texts, r"[-\d.,]+").all():
        return
    texts, marks = column.texts, column.marks
    units = marks.unit_rows(column.counts).index.difference(["st", "nd", "rd", "th"], sort=False)
    is_plain = shaped(marks.suffixes, "[A-Za-z]?").all() or not 1 < len(units) <= MAX_UNITS
    is_read = column.as_numbers.values[marks.units.isin(units)]
    priced = texts[shaped(texts, f".*{CURRENCY}.*")]
    kinds = replaced(priced, f"^.*?({CURRENCY}).*$", r"\1")
    if not is_plain and np.isnan(is_read).any():
        examples = pd.Index([texts[marks.units == unit][0] for unit in units])
    else:
        examples = priced[~kinds.duplicated()]
    if len(examples) > 1:
        yield (
            f"Column {quote(column.name)} mixes units, as in {listing(map(quote, examples), 3)}, "
            "and catlab does not convert them. Convert the column to one unit."
        )


def codes_or_amounts(columns: list[Column], taken_for: str, other_role: str) -> Iterator[str]:
    if unsure := [quote(column.name) for column in columns if may_be_either(column)]:
        yield (
            f"The numbers in {listing(unsure)} could be codes or amounts. "
            f"They are taken for {taken_for}. If that is wrong, set the role to {other_role}."
        )
