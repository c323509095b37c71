"""Making the guesses for a table's blanks keep the dependencies and orders of its other rows."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray, IntArray
from catlab.cleaning.dependencies import Dependency
from catlab.cleaning.rules import Rules
from catlab.cleaning.writing import write_like
from catlab.columns.column import Column

# For a column, some rows and some of its texts, how likely each is: (rows, texts).
Chances = Callable[[str, IntArray, pd.Index], FloatArray]
ROWS_AT_ONCE = 2_000


def keep_rules(rules: Rules, guesses: dict[str, pd.DataFrame], chances: Chances) -> None:
    """Correct each column's `guesses`, which have a `value` and how `sure` it is, by row.

    Cells that the row settles come first. The others are then decided a column at a time, from
    the most levels to the fewest, each to agree with the cells that are decided by then.
    """
    codes = {name: levels.codes.astype(np.int32) for name, levels in rules.levels.items()}
    names = sorted(
        codes.keys() & guesses, key=lambda name: (-len(rules.levels[name].categories), name)
    )
    for name in names:
        _settle(rules, name, guesses[name], codes)
    for name in names:
        _settle(rules, name, guesses[name], codes)
        _choose(rules, name, guesses[name], codes, chances)
    _keep_orders(rules, guesses)


def _settle(rules: Rules, name: str, own: pd.DataFrame, codes: dict[str, IntArray]) -> None:
    """Write the state that the row's city settles."""
    for each in (each for each in rules.dependencies if each.dependent == name):
        rows = own.index[codes[name][own.index] < 0].to_numpy()
        rows = rows[each.expected[codes[each.determinant][rows]] >= 0]
        keys = codes[each.determinant][rows]
        codes[name][rows] = each.expected[keys]
        own.loc[rows, "value"] = each.values.categories[each.expected[keys]]
        sure = 1 - (each.sizes - each.agreeing + np.exp(-each.strength))[keys] / (
            each.sizes[keys] + 1
        )
        is_given = each.keys.codes[rows] >= 0  # if the city is a guess, the state is no surer
        own.loc[rows[is_given], "sure"] = sure[is_given]


def _choose(
    rules: Rules, name: str, own: pd.DataFrame, codes: dict[str, IntArray], chances: Chances
) -> None:
    """Replace a city that lies in another state with the likeliest one that does not."""
    levels = rules.levels[name]
    rows = own.index[codes[name][own.index] < 0].to_numpy()
    codes[name][rows] = levels.categories.get_indexer(own.loc[rows, "value"])
    settles = [each for each in rules.dependencies if each.determinant == name]
    rows = rows[_breaks(settles, codes, rows, codes[name][rows, None])[:, 0] > 0]
    counts = np.bincount(levels.codes[levels.codes >= 0], minlength=len(levels.categories))
    options = np.argsort(-counts, kind="stable")[:ROWS_AT_ONCE]
    for start in range(0, len(rows), ROWS_AT_ONCE):
        some = rows[start : start + ROWS_AT_ONCE]
        likely = chances(name, some, levels.categories[options])
        best = (likely / 2 - _breaks(settles, codes, some, options[None])).argmax(axis=1)
        codes[name][some] = options[best]
        own.loc[some, "value"] = levels.categories[options[best]]
        own.loc[some, "sure"] = likely[np.arange(len(some)), best]


def _breaks(
    dependencies: list[Dependency], codes: dict[str, IntArray], rows: IntArray, keys: IntArray
) -> IntArray:
    """How many rules each row would break with each of these keys: (rows, keys)."""
    broken = np.zeros((len(rows), keys.shape[1]), np.int16)
    for each in dependencies:
        expected, values = each.expected[keys], codes[each.dependent][rows, None]
        broken += (expected >= 0) & (values >= 0) & (expected != values)
    return broken


def _keep_orders(rules: Rules, guesses: dict[str, pd.DataFrame]) -> None:
    """A guess whose gap to the other column is unlike the other rows' moves to a usual gap."""
    table = rules.table
    ordered = dict.fromkeys(name for each in rules.orders for name in (each.first, each.second))
    values = {name: table.quantity(name) for name in ordered}
    values = {name: np.where(np.isinf(each), np.nan, each) for name, each in values.items()}
    for name in (name for name in ordered if name in guesses):
        own, kind = guesses[name], table.kinds[name]
        rows, texts = own.index.to_numpy(), own["value"].astype("category")
        guessed = kind.quantity(Column(texts, fixed=table.conventions(name)))
        # For each row: the lowest value seen, the lowest and highest usual ones, the highest seen.
        bounds = np.tile([-np.inf, -np.inf, np.inf, np.inf], (len(rows), 1))
        for each in rules.orders:
            if name in (each.first, each.second):
                gaps = each.usual_gaps(0.005, 0.25, 0.75, 0.995)
                is_second = name == each.second
                limits = values[each.first if is_second else each.second][rows, None]
                limits = limits + (gaps if is_second else -gaps[::-1])
                bounds[:, :2] = np.fmax(bounds[:, :2], limits[:, :2])
                bounds[:, 2:] = np.fmin(bounds[:, 2:], limits[:, 2:])
        lowest, low, high, highest = bounds.T
        is_off = (guessed < lowest) | (guessed > highest)
        moved = np.clip(np.clip(guessed, low, high), lowest, highest)
        values[name][rows] = np.where(is_off, moved, guessed)
        own.loc[rows[is_off], "value"] = write_like(table[name], kind, moved[is_off])
