"""Notes that more than one kind of column gives."""

from collections.abc import Iterator

from catlab.arrays import BoolArray
from catlab.columns.column import Column
from catlab.columns.number_roles import may_be_either
from catlab.wording import count, listing, on_lines, quote


def stray_cells(column: Column, unread: BoolArray, is_what: str) -> Iterator[str]:
    """On those of a column's distinct texts that could not be read."""
    if unread.any():
        lines = column.lines_of(unread)
        yield (
            f"Column {quote(column.name)} {is_what} except for {count(len(lines), 'cell')}, such "
            f"as {quote(column.texts[unread][0])}, on {on_lines(lines)}. They count as missing. "
            "To keep them as levels, set its role to categorical."
        )


def codes_or_amounts(columns: list[Column], taken_for: str, other_role: str) -> Iterator[str]:
    if unsure := [quote(column.name) for column in columns if may_be_either(column)]:
        yield (
            f"The numbers in {listing(unsure)} could be codes or amounts. "
            f"They are taken for {taken_for}. If that is wrong, set the role to {other_role}."
        )
