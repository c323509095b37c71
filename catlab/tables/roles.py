"""Judging what each column is, with the reason in words."""

from collections.abc import Sequence

import numpy as np

from catlab.columns.column import Column
from catlab.columns.judgement import ID_WORDS, Judgement
from catlab.columns.kinds import KINDS
from catlab.columns.plain import judge_plainly
from catlab.parsing.words import name_words
from catlab.tables import merchants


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
    offers = (kind.judge(column) for kind in KINDS.values())
    return next(filter(None, offers), None) or judge_plainly(column)


def names_rows(column: Column) -> bool:
    """Whether a column's texts could label the rows: they are short, and nearly all differ."""
    return len(column.texts) >= 0.95 * len(column.cells) and np.median(column.texts.str.len()) <= 80
