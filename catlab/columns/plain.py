"""Judging a column by how its cells repeat, whatever they spell."""

import numpy as np

from catlab.columns.column import Column
from catlab.columns.judgement import ENOUGH_ROWS, Judgement, id_or_category


def judge_plainly(column: Column) -> Judgement:
    """The role of a column that no kind takes, or of tags and text if a model reads neither."""
    if is_free_text(column):
        return Judgement("ignored", "free text")
    repeats = len(column.texts) < column.counts.sum()
    return id_or_category(column, "text that repeats" if repeats else "text")


def is_varied(column: Column) -> bool:
    rows = column.counts.sum()
    return bool(rows >= ENOUGH_ROWS and len(column.texts) > rows / 2)


def is_free_text(column: Column) -> bool:
    return is_varied(column) and bool(np.mean(column.glimpse.str.count(" ")) + 1 >= 4)
