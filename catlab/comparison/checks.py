"""Why a score may be too good: an input that gives the target away, or one that others lacked."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray, IntArray
from catlab.comparison.problem import Problem
from catlab.comparison.targets import score
from catlab.encoders.means import cross_fitted_means
from catlab.encoders.registry import ENCODINGS
from catlab.tables.table import Table
from catlab.wording import count, listing, quote

GIVEAWAY = 0.98  # a column that scores this much alone all but equals the target
MAX_BINS = 200


def giveaways(problem: Problem) -> list[str]:
    """Warn of inputs that predict the target almost perfectly, alone and on rows held out."""
    rows, training = problem.rows, problem.training(problem.rows)
    warnings = []
    for name, codes in _inputs_as_codes(problem):
        means = cross_fitted_means(codes, training.y, training.folds, 1.0)
        reached = ~np.isnan(means[:, 0])
        if (alone := score(problem.target, rows[reached], means[reached])) >= GIVEAWAY:
            warnings.append(
                f"{name} all but equals the target: alone, it scores {alone:.3f}. "
                "Leave it out, unless it would truly be known when you predict."
            )
    return warnings


def given_besides(problem: Problem, encoding: str) -> list[str]:
    """What an encoding reads beyond the category columns and the features, in words."""
    sides = [side for side in ENCODINGS[encoding].reads if side in problem.joins]
    given = ["the embedding"] if "embedding" in sides else []
    shared = (*problem.columns, *problem.features)
    own = [name for name in _attribute_names(problem) if name not in shared]
    if "attributes" in sides and own:
        names = listing(map(quote, own), at_most=3)
        given.append(f"{count(len(own), 'column')} of the attributes ({names})")
    return given


def is_joined_by_row(problem: Problem) -> bool:
    """Whether nearly every row has an entity to itself: then the join adds to the row."""
    joined = problem.data.joined
    return joined is not None and bool((joined.keys.counts == 1).sum() > 0.95 * len(problem.table))


def _attribute_names(problem: Problem) -> list[str]:
    return list(problem.data.joined.entities.roles) if problem.data.joined else []


def _inputs_as_codes(problem: Problem) -> Iterator[tuple[str, IntArray]]:
    rows = problem.rows
    for name in dict.fromkeys([*problem.columns, *problem.features]):
        yield quote(name), _codes(problem.table, name, rows)
    if problem.attributes is not None and (join := problem.joins.get("attributes")):
        for name in _attribute_names(problem):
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
