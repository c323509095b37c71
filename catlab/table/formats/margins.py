"""Rows that are not data: units under the header, and totals and footnotes at the end.

A file's are left out. Those of a table in memory are only pointed out, as its rows must stay in
step with whatever else its owner holds.
"""

import re
from collections.abc import Iterator
from itertools import takewhile

import numpy as np
import pandas as pd

from catlab.arrays import BoolArray
from catlab.table.formats.layout import FENCE, FIGURE
from catlab.table.parsing.numbers import CURRENCY, NO_VALUE, means_no_value, parse_numbers
from catlab.table.parsing.patterns import shaped
from catlab.wording import listing

EXAMPLES = 200  # rows that show what a column holds
MAX_FOOTNOTES = 50
QUALTRICS = re.compile(r'\{"ImportId":.*')
RULE = re.compile(r":?[-=]{3,}:?")
UNIT = re.compile(
    rf"[(\[].*[)\]]|\S{{1,8}}/\S{{1,8}}|(?:in )?(?:{CURRENCY}|%|°.?|[µμkcmn]?[gmlsLVAWJ][23²³]?)"
    r"|(?i:per .*|(?:year|yr|month|day|hour|min|sec|lb|unit|count|pc)s?|h|ft|kwh|ppm|percent)"
)
TOTAL = r"(?:grand |sub-?)?(?:total[se]?|totaal|sum|summe|gesamt\w*|soma|итого|[合总][计計])"
SUMMARY = re.compile(rf"{TOTAL}\b.{{0,30}}|(?:all|overall|average|mean)\b.{{0,20}}", re.IGNORECASE)
ONLY_TOTAL = re.compile(rf"{TOTAL}(?: general| geral)?:?", re.IGNORECASE)
FOOTNOTE = re.compile(
    r"(?:sources?|notes?|quelle|fonte|fuente)\s*:.*|[*†©].* .*|\(\d+ rows?.*\)", re.I | re.DOTALL
)


def without_margins(frame: pd.DataFrame, names: list[str]) -> tuple[pd.DataFrame, list[str]]:
    """A file's cells by line, without the rows that are not data, and a note on each kind."""
    notes = []
    for what, find in [
        ("text under the table", _footnotes),
        ("units or descriptions of the columns", _subheadings if any(names) else _none),
        ("the header again", lambda rows: _headers(rows, names)),
        ("totals", _totals),
    ]:
        if len(frame) > 1 and 0 < len(lines := find(frame)) < len(frame):
            kept = frame.drop(lines).items()
            frame = pd.DataFrame({name: each.cat.remove_unused_categories() for name, each in kept})
            are = f"Line {lines[0]} is" if len(lines) == 1 else f"Lines {listing(lines)} are"
            notes.append(f"{are} left out, as {what}.")
    return frame, notes


def margin_notes(frame: pd.DataFrame) -> Iterator[str]:
    """On the rows that may be no data, and are kept."""
    if len(frame) < 4:
        return
    is_labelled = any(map(ONLY_TOTAL.fullmatch, _labels(frame)))
    totals = frame.index[-1:] if is_labelled else _totals(frame)
    for what, lines in [("units", _subheadings(frame)), ("totals", totals)]:
        for line in lines:
            yield f"Line {line} looks like a row of {what}. It is kept: remove it if it is no data."


def _none(frame: pd.DataFrame) -> pd.Index:
    return frame.index[:0]


def _row(frame: pd.DataFrame, position: int) -> list[str]:
    cells = (column.array[position] for _, column in frame.items())
    return [cell if isinstance(cell, str) else "" for cell in cells]


def _holds_figures(frame: pd.DataFrame) -> BoolArray:
    """For each column, whether its first rows are mostly numbers or dates."""
    found = []
    for _, column in frame.iloc[:EXAMPLES].items():
        texts = pd.Index(column.dropna().astype("str"))
        texts = texts[~means_no_value(texts)]
        found.append(len(texts) > 0 and shaped(texts, FIGURE.pattern).mean() > 0.6)
    return np.array(found)


def _subheadings(frame: pd.DataFrame) -> pd.Index:
    """Words over every column of figures. Qualtrics has each question, and then a row of ids."""
    for position in range(min(2, len(frame))):
        filled = list(filter(None, _row(frame, position)))
        if filled and all(QUALTRICS.match(cell) or RULE.fullmatch(cell) for cell in filled):
            return frame.index[: position + 1]

    cells = np.array(["" if each.lower() in NO_VALUE else each for each in _row(frame, 0)])
    if len(frame) < 4 or any(map(FIGURE.fullmatch, cells)):
        return frame.index[:0]
    is_figure = _holds_figures(frame.iloc[1:])
    over_figures, others = (list(filter(None, cells[each])) for each in (is_figure, ~is_figure))
    recurs = any((frame.iloc[1:, at] == cells[at]).any() for at in np.flatnonzero(cells != ""))
    are_units = sum(bool(UNIT.fullmatch(cell)) for cell in over_figures) > len(over_figures) / 2
    stands_apart = len(set(over_figures)) >= 3 or (not others and not is_figure.all())
    return frame.index[: int(bool(over_figures) and not recurs and (are_units or stands_apart))]


def _headers(frame: pd.DataFrame, names: list[str]) -> pd.Index:
    """As where several files were joined end to end."""
    is_header = np.full(len(frame), len(names) > 1 and any(names))
    for name, (_, column) in zip(names, frame.items(), strict=True):
        if name and is_header.any():
            is_header &= np.append(column.array.categories == name, False)[column.array.codes]
    return frame.index[is_header]


def _footnotes(frame: pd.DataFrame) -> pd.Index:
    """A closing fence and all after it; or lone cells, from one that is marked or after a gap."""
    tail = frame.iloc[-MAX_FOOTNOTES:]
    firsts = tail.iloc[:, 0].astype("str").fillna("").tolist()
    if fences := [at for at, text in enumerate(firsts) if FENCE.fullmatch(text)]:
        return tail.index[fences[0] :]
    is_lone = (tail.notna().sum(axis="columns") == 1).to_numpy()
    lone = len(list(takewhile(bool, is_lone[::-1])))
    for at in range(max(len(tail) - lone, 1), len(tail)):
        [text] = filter(None, _row(tail, at))
        after_gap = tail.index[at] > tail.index[at - 1] + 1 and text.count(" ") > 1
        if FOOTNOTE.fullmatch(text) or (after_gap and tail.shape[1] > 1):
            return tail.index[at:]
    return tail.index[:0]


def _labels(frame: pd.DataFrame) -> list[str]:
    """The words in the last row that no other row has in that column."""
    return [
        cell
        for cell, (_, column) in zip(_row(frame, -1), frame.items(), strict=True)
        if SUMMARY.fullmatch(cell) and (column == cell).sum() == 1
    ]


def _totals(frame: pd.DataFrame) -> pd.Index:
    """The last rows, from one that sums up those above it. "Total Recall" is a film."""
    first = len(frame)
    for end in range(len(frame), 2, -1):
        if _ends_in_summary(frame.iloc[:end]):
            first = end - 1
        elif not _labels(frame.iloc[:end]):
            break
    return frame.index[first:]


def _ends_in_summary(frame: pd.DataFrame) -> bool:
    cells, labels = _row(frame, -1), _labels(frame)
    figures = [at for at, cell in enumerate(cells) if FIGURE.fullmatch(cell)]
    words = [cell for cell in cells if cell.lower() not in NO_VALUE and not FIGURE.fullmatch(cell)]
    if not labels and (words or len(frame) <= 10):
        return False
    sums, means, largest = np.zeros((3, len(figures)), bool)
    for number, at in enumerate(figures):
        column = frame.iloc[:, at].array
        values = np.append(parse_numbers(column.categories).values, np.nan)[column.codes]
        last, above = values[-1], values[:-1][np.isfinite(values[:-1])]
        if np.count_nonzero(above) > (1 if labels else 3):
            with np.errstate(over="ignore", invalid="ignore"):  # a sum that overflows is no total
                sums[number] = np.isclose(last, above.sum(), rtol=0.005 if labels else 1e-6, atol=0)
                means[number] = np.isclose(last, above.mean(), rtol=0.005, atol=0)
            largest[number] = last > above.max()
    if not labels:
        return bool(sums.sum() > max(len(figures) / 2, all(cells)))
    if any(map(ONLY_TOTAL.fullmatch, labels)):
        has_gaps = not all(cells) and len(set(words)) == 1
        return bool(sums.any() or has_gaps or (largest.all() and len(set(words)) == 1))
    return bool(
        sums.sum() > len(figures) / 2 or (means.sum() > len(figures) / 2 and len(words) == 1)
    )
