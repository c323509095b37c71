"""Judging what each column is, with the reason in words."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from catlab.arrays import sample_rows
from catlab.tables import merchants
from catlab.tables.column import Column
from catlab.tables.dates import parse_dates
from catlab.tables.judgement import (
    CODE_WORDS,
    ENOUGH_ROWS,
    ID_WORDS,
    Judgement,
    id_or_category,
    is_mostly_read,
    name_words,
)
from catlab.tables.number_roles import judge_numbers
from catlab.tables.shapes import shaped
from catlab.tables.words import are_bracketed, are_lists, are_records, are_words, may_be_figure

ROLES = ("id", "categorical", "numeric", "date", "tags", "text", "ignored")
INPUT_ROLES = ("categorical", "numeric", "date", "tags", "text")

LIST_MARK = re.compile(r"[|;,[{]")
GLIMPSE_ROWS = 500


def judge_columns(columns: Sequence[Column]) -> dict[str, Judgement]:
    """A role for every column, of which at most one is the id."""
    schema = merchants.recognise(column.name for column in columns)
    known = {own: merchants.ROLES[name] for name, own in schema.items()}
    judged = {
        column.name: Judgement(known[column.name], "known from the merchants schema")
        if column.name in known and len(column.texts)
        else judge(column)
        for column in columns
    }
    ids = [name for name, each in judged.items() if each.role == "id"]
    ids.sort(key=lambda name: (name not in known, not name_words(name) & ID_WORDS))
    for name in ids[1:]:
        judged[name] = Judgement("ignored", "a second id: nearly every row has its own value")
    return judged


def judge(column: Column) -> Judgement:
    if len(column.texts) == 0:
        return Judgement("ignored", "empty")
    if len(column.texts) < 5 and len(column.levels.unique()) == 1:
        return Judgement("ignored", "the same in every row")

    # A sample turns most text away before all of it is parsed.
    glimpse = _glimpse(column)
    if any(map(may_be_figure, glimpse)):
        if column.clock and is_mostly_read(column, column.as_numbers.values):
            return Judgement("numeric", "durations or times of day, in seconds")
        if is_mostly_read(column, column.as_numbers.values):
            return judge_numbers(column)
        has_dates = not np.isnan(parse_dates(glimpse).seconds).all()
        if has_dates and is_mostly_read(column, column.as_dates.seconds):
            return Judgement("date", "dates")
    return _judge_words(column, glimpse)


def _judge_words(column: Column, glimpse: pd.Index) -> Judgement:
    plainly = judge_plainly(column)
    if any(map(LIST_MARK.search, glimpse)):
        if are_records(glimpse):
            repeat = plainly.role == "categorical"
            return Judgement("categorical" if repeat else "ignored", "nested records")
        if are_bracketed(glimpse) or are_lists(column.texts):
            return Judgement("tags", "a list in each cell")
        if shaped(glimpse, r"\[[-+\d.,eE\[\] ]*\]").all() and plainly.role != "categorical":
            return Judgement("ignored", "arrays of numbers")

    rows = column.counts.sum()
    if rows < ENOUGH_ROWS or len(column.texts) <= rows / 2:
        return plainly
    if plainly.role == "ignored" or (
        not name_words(column.name) & CODE_WORDS and are_words(glimpse)
    ):
        return Judgement("text", "words that differ from row to row")
    return plainly


def judge_plainly(column: Column) -> Judgement:
    """The role of a column of words, for a model that reads neither tags nor text."""
    rows = column.counts.sum()
    varied = rows >= ENOUGH_ROWS and len(column.texts) > rows / 2
    if varied and np.mean(_glimpse(column).str.count(" ")) + 1 >= 4:
        return Judgement("ignored", "free text")
    return id_or_category(column, "text that repeats" if len(column.texts) < rows else "text")


def _glimpse(column: Column) -> pd.Index:
    """The distinct texts in a sample of rows."""
    if len(column.texts) <= 50:
        return column.texts
    codes = column.cells.codes[sample_rows(len(column.cells), GLIMPSE_ROWS)]
    codes = pd.unique(codes[codes >= 0])
    return column.texts[codes] if len(codes) else column.texts


def names_rows(column: Column) -> bool:
    """Whether a column's texts could label the rows: they are short, and nearly all differ."""
    return len(column.texts) >= 0.95 * len(column.cells) and np.median(column.texts.str.len()) <= 80
