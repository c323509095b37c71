"""Why a score may be too good: an input that gives the target away, or one that others lacked."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray, IntArray
from catlab.comparison.problem import Problem
from catlab.encoders.arms import ARMS
from catlab.encoders.means import cross_fitted_means
from catlab.tables.table import Table
from catlab.wording import count, listing, quote

GIVEAWAY = 0.98  # a column that scores this much alone all but equals the target
MAX_BINS = 200


def giveaways(problem: Problem) -> list[str]:
    """Warn of inputs that predict the target almost perfectly, alone and on rows held out."""
    rows, by = problem.rows, problem.training(problem.rows)
    warnings = []
    for name, codes in _inputs_as_codes(problem):
        means = cross_fitted_means(codes, by.y, by.folds, 1.0)
        reached = ~np.isnan(means[:, 0])
        if (score := problem.target.score(rows[reached], means[reached])) >= GIVEAWAY:
            warnings.append(
                f"{name} all but equals the target: alone, it scores {score:.3f}. "
                "Leave it out, unless it would truly be known when you predict."
            )
    return warnings


def given_besides(problem: Problem, arm: str) -> list[str]:
    """What an arm reads beyond the category columns and the features, in words."""
    sides = [side for side in ARMS[arm].reads if side in problem.joins]
    given = ["the embedding"] if "embedding" in sides else []
    shared = (*problem.columns, *problem.features)
    own = [name for name in problem.entities.roles if name not in shared]
    if "attributes" in sides and own:
        names = listing(map(quote, own), at_most=3)
        given.append(f"{count(len(own), 'column')} of the attributes ({names})")
    return given


def is_joined_by_row(problem: Problem) -> bool:
    """Whether nearly every row has an entity to itself: then the join adds to the row."""
    return bool(problem.joins) and (problem.keys.counts == 1).sum() > 0.95 * len(problem.table)


def _inputs_as_codes(problem: Problem) -> Iterator[tuple[str, IntArray]]:
    rows = problem.rows
    for name in dict.fromkeys([*problem.columns, *problem.features]):
        yield quote(name), _codes(problem.table, name, rows)
    if problem.attributes is not None and (join := problem.joins.get("attributes")):
        for name in problem.entities.roles:
            codes = _codes(problem.attributes, name, join.positions[rows])
            yield f"The attribute {quote(name)}", codes


def _codes(table: Table, name: str, positions: IntArray) -> IntArray:
    """A column's levels, or a quantity's bins, at these positions. 0 is missing, as is −1 there."""
    if table.is_quantity(name):
        return _bins(np.append(table.quantity(name), np.nan)[positions])
    return np.append(table[name].levels.codes + np.intp(1), 0)[positions]


def _bins(values: FloatArray) -> IntArray:
    ranks = pd.Series(values).rank(pct=True).fillna(0).to_numpy()
    return np.asarray(np.ceil(ranks * min(MAX_BINS, len(values) // 10)), int)
