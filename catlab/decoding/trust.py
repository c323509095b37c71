"""Which columns a model can guess, measured on cells that training never saw."""

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray
from catlab.decoding.columns import Decoded, DecodedLevel
from catlab.decoding.decoder import Guesser
from catlab.embedding.inputs import UNKNOWN
from catlab.embedding.split import split_rows

MAX_ROWS = 3_000
MIN_CELLS = 10
GOOD = 0.5  # of the plain guess's error removed
FIELDS = ["column", "measure", "cells", "model", "plain", "gain", "trust"]
RIGHT, MISS = "share right", "miss in percentiles"


def trust_report(guesser: Guesser) -> pd.DataFrame:
    """Hide each cell of the held-out rows in turn, and guess it.

    `plain` is the score of the most common level, or of the median. A number's miss is the root
    mean square of the distance in percentiles, which one outlier cannot swamp. `gain` is the share
    of the plain guess's error that the model removes.
    """
    _, held_out = split_rows(len(guesser.table), guesser.model.settings)
    records = []
    for column in guesser.columns:
        own = guesser.table[column.name]
        is_known = ~guesser.blanks[:, column.position]
        if not isinstance(column, DecodedLevel):  # a level that is new to the model counts as missed
            is_known &= column.choices(own) != UNKNOWN
        rows = held_out[is_known[held_out]][:MAX_ROWS]
        guessed, _ = column.commit(guesser.guess(column, rows))
        errors = column.errors(guessed, own, rows)
        plain = column.errors(np.full(len(rows), column.usual), own, rows)
        records.append(_record(column, errors, plain))
    return pd.DataFrame(records, columns=FIELDS)


def trusted(report: pd.DataFrame) -> list[str]:
    """The columns that the model guesses better than the plain guess does."""
    return report["column"][report["trust"].isin(["good", "some"])].tolist()


def _record(column: Decoded, errors: FloatArray, plain: FloatArray) -> tuple[object, ...]:
    is_level, cells = isinstance(column, DecodedLevel), len(errors)
    measure = RIGHT if is_level else MISS
    if not cells:
        return column.name, measure, 0, np.nan, np.nan, np.nan, "too few cells"
    means = np.array([errors.mean(), plain.mean()])
    losses = means if is_level else 100 * np.sqrt(means)
    gain = 1 - losses[0] / losses[1] if losses[1] else np.nan
    saved = plain - errors
    if cells < MIN_CELLS:
        trust = "too few cells"
    elif saved.mean() <= 2 * saved.std() / np.sqrt(cells):
        trust = "no better"
    else:
        trust = "good" if gain >= GOOD else "some"
    return column.name, measure, cells, *(1 - losses if is_level else losses), gain, trust
