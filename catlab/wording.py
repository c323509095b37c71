"""Small helpers for the sentences that catlab writes."""

import math
from collections.abc import Iterable


def quote(text: object, at_most: int = 60) -> str:
    """A user's text in quotes, on one line, cut short if it is long."""
    return f'"{shorten(str(text), at_most)}"'


def shorten(text: str, at_most: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= at_most else line[: at_most - 1] + "…"


def count(number: float, noun: str) -> str:
    """`count(1, "row")` is "1 row" and `count(1200, "row")` is "1,200 rows"."""
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def listing(items: Iterable[object], at_most: int = 5) -> str:
    """Join as in "a, b and c" or "a, b and 7 more"."""
    words = [str(item) for item in items]
    if len(words) > at_most:
        words = [*words[:at_most], f"{len(words) - at_most:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def on_lines(lines: Iterable[int]) -> str:
    numbers = list(lines)
    return ("line " if len(numbers) == 1 else "lines ") + listing(numbers)


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    if seconds < 90 * 60:
        return f"{round(seconds / 60)} min"
    return f"{seconds / 3600:.1f} h"


def figure(value: float, sd: float = math.nan) -> str:
    """A score to three places, with its spread if it has one."""
    if math.isnan(value):
        return "undefined"
    return f"{value:z.3f}" if math.isnan(sd) else f"{value:z.3f} ±\u00a0{sd:.3f}"
