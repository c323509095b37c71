"""Text among numbers or dates, and cells whose pattern differs from their column's."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from catlab.arrays import BoolArray, sample_rows
from catlab.clean.findings import SUSPECT, Cell, Finding, cells_with, shown
from catlab.clean.writing import write_like
from catlab.table.columns.column import Column
from catlab.table.columns.kind import Kind
from catlab.table.parsing.numbers import CURRENCY
from catlab.table.parsing.patterns import shaped

SAMPLE = 300  # rows, which settle a column's shape
MAX_LENGTH = 80
MIN_DISTINCT = 8  # texts that must share a shape
MAX_MENDED = 500  # texts of a column
LIKE_DIGITS = str.maketrans("oOlI", "0011")
PIECES = re.compile(r"(?P<digits>[0-9]+)|(?P<letters>[^\W\d_]+)|(?P<mark>.)", re.DOTALL)
LETTER = re.compile(r"[^\W\d_]")


class View(NamedTuple):
    """A way to turn a text into a pattern that texts of the same shape fit."""

    digits: Callable[[str], str]
    letters: Callable[[str], str]
    most_odd: float  # the share of the rows that may have other shapes

    def pattern(self, text: str) -> str:
        pieces = PIECES.findall(text)
        return "".join(
            self.digits(digits)
            if digits
            else self.letters(word)
            if word
            else f"\\x{{{ord(mark):x}}}"
            for digits, word, mark in pieces
        )


def _as_long(run: str) -> str:
    return r"[\pL\d]" * len(run)


TEMPLATE = View(lambda _: r"\d+", str, 0.08)  # "12 patients" is like "305 patients"
RUNS = View(lambda _: r"\d+", lambda _: r"\pL+", 0.08)  # "AB-12" is like "C-305"
LENGTHS = View(_as_long, _as_long, 0.04)  # "7f-12" is like "a0-b3"
NUMBER_WITH_SUFFIX = r"\d+[ /-]?[^\PLoOlI]"  # as house 12B has, among numbers of any length
EMAIL = r"[^@\s]+@[^@\s]+\.[^@\s]+"


def stray_texts(column: Column, kind: Kind, is_certain: bool) -> Iterator[tuple[Cell, Finding]]:
    """Unless it `is_certain` that the column holds quantities, a text that recurs is a level."""
    values = kind.values(column)
    found: dict[int, Finding] = {}
    reason = f"{column.counts[~np.isnan(values)].sum():,} cells of the column are {kind.noun}s"
    for at in np.flatnonzero(kind.unreadable(column)).tolist():
        score = (12 if is_certain else 8) - 2.5 * np.log(column.counts[at])
        if is_certain or score >= SUSPECT:
            mended = (
                _with_digits(column, at, ~np.isnan(values)) if len(found) < MAX_MENDED else None
            )
            found[at] = Finding("stray text", max(score, SUSPECT), reason, mended)
    yield from cells_with(column.name, column.cells.codes, found)


def stray_signs(column: Column, kind: Kind) -> Iterator[tuple[Cell, Finding]]:
    """A few numbers with a sign such as % or $, where nearly all others are plain."""
    values = kind.values(column)
    is_signed = shaped(column.texts, f".*(?:%|{CURRENCY}).*") & np.isfinite(values)
    is_plain = np.isfinite(values) & ~is_signed
    signed, plain = column.counts[is_signed].sum(), column.counts[is_plain].sum()
    if not signed or signed > max(1, plain / 20) or plain < MIN_DISTINCT:
        return
    plainly = column.holding(pd.Series(column.texts[is_plain], dtype="category"))
    reason, found = f"{plain:,} cells of the column are plain numbers", {}
    for at in np.flatnonzero(is_signed)[:MAX_MENDED].tolist():
        is_share = "%" in column.texts[at] and abs(values[is_plain]).max() <= 1
        [mended] = write_like(plainly, kind, values[[at]] / (100 if is_share else 1))
        found[at] = Finding("stray text", max(10 - np.log(signed), SUSPECT), reason, mended)
    yield from cells_with(column.name, column.cells.codes, found)


def odd_shapes(column: Column) -> Iterator[tuple[Cell, Finding]]:
    codes = column.cells.codes[column.cells.codes >= 0]
    sample = column.texts[codes[sample_rows(len(codes), SAMPLE)]].tolist()
    if len(column.texts) < MIN_DISTINCT or np.median(list(map(len, sample))) > MAX_LENGTH:
        return
    has_digits = np.mean([any(map(str.isdigit, text)) for text in sample]) > 0.5
    found: dict[int, Finding] = {}
    for view in [LENGTHS, RUNS, TEMPLATE] if has_digits else [LENGTHS]:
        pattern, rows = Counter(map(view.pattern, sample)).most_common(1)[0]
        if rows > len(sample) / 2:
            _keep_best(found, _misfits(column, pattern, view))
    if sum("@" in text for text in sample) > len(sample) / 2:
        _keep_best(found, _misfits(column, EMAIL, RUNS))
    yield from cells_with(column.name, column.cells.codes, found)


def _keep_best(found: dict[int, Finding], more: Iterator[tuple[int, Finding]]) -> None:
    for at, finding in more:
        if at not in found or finding.score >= found[at].score:
            found[at] = finding


def _misfits(column: Column, pattern: str, view: View) -> Iterator[tuple[int, Finding]]:
    """The texts that do not fit, if they are few. One that recurs, like "none", is meant."""
    fits, counts = shaped(column.texts, pattern), column.counts
    fitting = counts[fits].sum()
    odd = np.flatnonzero(~fits & ~column.no_value & (counts <= max(2, fitting / 100)))
    if fits.sum() < MIN_DISTINCT:
        return
    example = column.texts[(counts * fits).argmax()]
    if view is LENGTHS and 0 < sum(map(str.isdigit, example)) <= 3:  # 3% is like 98%
        odd = odd[~shaped(column.texts[odd], RUNS.pattern(example))]
    if pattern == r"\d+" and np.ptp(np.percentile(column.texts[fits].str.len(), [10, 90])):
        odd = odd[~shaped(column.texts[odd], NUMBER_WITH_SUFFIX)]
    if counts[odd].sum() > max(2, view.most_odd * fitting):
        return
    reason = f"{fitting:,} cells of the column are shaped like {shown(example)}"
    texts = column.texts[odd]
    # Texts that share another shape are more likely a second family than so many mistakes.
    shapes = [view.pattern(text) for text in texts.tolist()]
    family = Counter(np.repeat(shapes, counts[odd]).tolist())
    for number, (at, shape) in enumerate(zip(odd.tolist(), shapes, strict=True)):
        score = min(np.log(fitting) + 1.5, 7) - 2 * np.log(family[shape])
        mended = _with_digits(column, at, fits) if number < MAX_MENDED else None
        if mended:
            yield at, Finding("stray text", score + 4, reason, mended)
        elif score >= SUSPECT:
            mended = _in_template(column.texts[at], example) if view is TEMPLATE else None
            yield at, Finding("shape", score, reason, mended)


def _with_digits(column: Column, at: int, is_sound: BoolArray) -> str | None:
    """The commonest sound text with digits or marks where this one has letters: 40 for "4o"."""
    text = column.texts[at]
    if len(text) > MAX_LENGTH or text.isalpha():
        return None
    plain = text.translate(LIKE_DIGITS)
    if plain != text and re.fullmatch(r"[-\d.,/:]+", plain):
        return str(plain)
    pattern = "".join(
        f"[{each}\\PL]" if each.isalpha() else f"\\x{{{ord(each):x}}}" for each in text
    )
    alike = is_sound & shaped(column.texts, pattern)
    return str(column.texts[(column.counts * alike).argmax()]) if alike.any() else None


def _in_template(text: str, example: str) -> str | None:
    """The text's numbers among the example's words and marks: "205.5551" as "205-5551"."""
    numbers, words = re.findall(r"[0-9]+", text), re.split(r"[0-9]+", example)
    if len(numbers) != len(words) - 1:
        return None
    return "".join(word + number for word, number in zip(words, [*numbers, ""], strict=True))
