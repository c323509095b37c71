"""Which columns a model can guess, measured on cells that training never saw."""

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray
from catlab.table.columns.levels import UNKNOWN
from catlab.theme import palette
from catlab.theme.figures import Figure, figure, name_axis
from catlab.vae.decoding.columns import Decoded, DecodedLevel
from catlab.vae.decoding.decoder import Imputer
from catlab.wording import listing, quote

MAX_ROWS = 3_000
MIN_CELLS = 10
GOOD = 0.5  # of the plain guess's error removed
UNKNOWN_ROWS = "training rows unknown"
CANNOT_TELL = (
    "The model cannot tell which of these rows it was trained on, so its guesses are not scored, "
    "and the ranking of suspects is less sure. Either an earlier catlab saved it, or the table "
    "lacks some of its columns. To get scores, train a model on this table."
)
FIELDS = ["column", "is_level", "cells", "model", "plain", "gain", "trust"]

RATING_COLOURS = {"good": palette.GREEN, "some": palette.SKY, "unproven": palette.GREY}


def validation_scores(imputer: Imputer) -> pd.DataFrame:
    """Hide each cell of the held-out rows in turn, and guess it.

    A level's score is the share guessed right. A number's is the root mean square of the miss in
    percentiles, which one outlier cannot swamp. `plain` is the score of the most common level or
    the median, and `gain` the share of its error that the model removes.
    """
    if (held_out := imputer.held_out) is None:
        unscored = [_unscored(column, UNKNOWN_ROWS) for column in imputer.columns]
        return pd.DataFrame(unscored, columns=FIELDS)
    records = []
    for column in imputer.columns:
        own = imputer.table[column.name]
        is_known = ~imputer.blanks[:, column.position]
        if not isinstance(column, DecodedLevel):  # a new level counts as missed
            is_known &= column.choices(own) != UNKNOWN
        rows = held_out[is_known[held_out]][:MAX_ROWS]
        guessed, _ = column.commit(imputer.guess(column, rows))
        errors = column.errors(guessed, own, rows)
        plain = column.errors(np.full(len(rows), column.usual), own, rows)
        records.append(_record(column, errors, plain))
    return pd.DataFrame(records, columns=FIELDS)


def scores_text(report: pd.DataFrame) -> pd.DataFrame:
    """The report in words, for a terminal or a page."""

    def scores(name: str) -> list[str]:
        return [
            "" if np.isnan(score) else f"{score:.1%} right" if is_level else f"off by {score:.1f}"
            for score, is_level in zip(report[name], report["is_level"], strict=True)
        ]

    words = {"model": scores("model"), "most common or median": scores("plain")}
    return report[["column", "cells"]].assign(**words, rating=report["trust"])


def advice(report: pd.DataFrame) -> list[str]:
    if (report["trust"] == UNKNOWN_ROWS).any():
        return [CANNOT_TELL]
    if not report["cells"].any():
        return ["No cell can be scored, as the table has none that was kept out of training."]
    said = []
    if not report["is_level"].all():
        said.append("How far off a number or a date is, is counted in percentiles of its column.")
    if weak := [quote(name) for name in report["column"][report["trust"] == "unproven"]]:
        said.append(
            f"For {listing(weak, 10)}, the model is not clearly better than the most common value "
            "or the median."
        )
    return said


def _unscored(column: Decoded, reason: str) -> tuple[object, ...]:
    return column.name, isinstance(column, DecodedLevel), 0, np.nan, np.nan, np.nan, reason


def _record(column: Decoded, errors: FloatArray, plain: FloatArray) -> tuple[object, ...]:
    is_level, cells = isinstance(column, DecodedLevel), len(errors)
    if not cells:
        return _unscored(column, "too few cells")
    means = np.array([errors.mean(), plain.mean()])
    losses = means if is_level else 100 * np.sqrt(means)
    gain = 1 - losses[0] / losses[1] if losses[1] else np.nan
    saved = plain - errors
    if cells < MIN_CELLS:
        rating = "too few cells"
    elif saved.mean() <= 2 * saved.std() / np.sqrt(cells):
        rating = "unproven"
    else:
        rating = "good" if gain >= GOOD else "some"
    return column.name, is_level, cells, *(1 - losses if is_level else losses), gain, rating


def validation_bars(report: pd.DataFrame) -> Figure:
    """From `validation_scores`: how much of the plain guess's error the model removes."""
    report = report[report["trust"].isin(RATING_COLOURS)].fillna({"gain": 0})
    report = report.sort_values("gain", ascending=False, ignore_index=True)
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "name": rating.capitalize(),
            "x": own["gain"].clip(lower=-0.25).tolist(),
            "y": own.index.tolist(),
            "customdata": own["gain"].tolist(),
            "marker": {"color": colour},
            "hovertemplate": "%{customdata:.0%}<extra></extra>",
        }
        for rating, colour in RATING_COLOURS.items()
        if len(own := report[report["trust"] == rating])
    ]
    title = {"text": "Error removed, against the most<br>common value or the median"}
    return figure(
        bars,
        120 + 20 * len(report),
        barmode="overlay",
        showlegend=True,
        xaxis={"title": title, "tickformat": ".0%", "zeroline": True},
        yaxis=name_axis(list(report["column"])) | {"showgrid": False},
        dragmode=False,
    )
