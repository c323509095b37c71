"""Which columns a model can guess, measured on cells that training never saw."""

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray
from catlab.decoding.columns import Decoded, DecodedLevel
from catlab.decoding.decoder import Guesser
from catlab.embedding.inputs import UNKNOWN
from catlab.embedding.split import split_rows
from catlab.wording import listing, quote

MAX_ROWS = 3_000
MIN_CELLS = 10
GOOD = 0.5  # of the plain guess's error removed
FIELDS = ["column", "is_level", "cells", "model", "plain", "gain", "trust"]


def trust_report(guesser: Guesser) -> pd.DataFrame:
    """Hide each cell of the held-out rows in turn, and guess it.

    A level's score is the share guessed right. A number's is the root mean square of the miss in
    percentiles, which one outlier cannot swamp. `plain` is the score of the most common level or
    the median, and `gain` the share of its error that the model removes.
    """
    _, held_out = split_rows(len(guesser.table), guesser.model.settings)
    records = []
    for column in guesser.columns:
        own = guesser.table[column.name]
        is_known = ~guesser.blanks[:, column.position]
        if not isinstance(
            column, DecodedLevel
        ):  # a level that is new to the model counts as missed
            is_known &= column.choices(own) != UNKNOWN
        rows = held_out[is_known[held_out]][:MAX_ROWS]
        guessed, _ = column.commit(guesser.guess(column, rows))
        errors = column.errors(guessed, own, rows)
        plain = column.errors(np.full(len(rows), column.usual), own, rows)
        records.append(_record(column, errors, plain))
    return pd.DataFrame(records, columns=FIELDS)


def trust_text(report: pd.DataFrame) -> pd.DataFrame:
    """The report in words, for a terminal or a page."""

    def scores(name: str) -> list[str]:
        return [
            "" if np.isnan(score) else f"{score:.1%} right" if is_level else f"off by {score:.1f}"
            for score, is_level in zip(report[name], report["is_level"], strict=True)
        ]

    words = {"model": scores("model"), "most common or median": scores("plain")}
    return report[["column", "cells"]].assign(**words, trust=report["trust"])


def advice(report: pd.DataFrame) -> list[str]:
    said = []
    if not report["is_level"].all():
        said.append("How far off a number or a date is, is counted in percentiles of its column.")
    if weak := [quote(name) for name in report["column"][report["trust"] == "unproven"]]:
        said.append(
            f"For {listing(weak, 10)}, the model is not clearly better than the most common value "
            "or the median."
        )
    return said


def _record(column: Decoded, errors: FloatArray, plain: FloatArray) -> tuple[object, ...]:
    is_level, cells = isinstance(column, DecodedLevel), len(errors)
    if not cells:
        return column.name, is_level, 0, np.nan, np.nan, np.nan, "too few cells"
    means = np.array([errors.mean(), plain.mean()])
    losses = means if is_level else 100 * np.sqrt(means)
    gain = 1 - losses[0] / losses[1] if losses[1] else np.nan
    saved = plain - errors
    if cells < MIN_CELLS:
        trust = "too few cells"
    elif saved.mean() <= 2 * saved.std() / np.sqrt(cells):
        trust = "unproven"
    else:
        trust = "good" if gain >= GOOD else "some"
    return column.name, is_level, cells, *(1 - losses if is_level else losses), gain, trust
