"""What the user leaves a comparison with: the encoded table, and an encoder for other rows."""

from collections.abc import Collection

import numpy as np
import pandas as pd
from scipy import sparse

from catlab.comparison.problem import MAX_CELLS, Problem
from catlab.comparison.results import Results
from catlab.encoders.arms import ARMS, TooWide
from catlab.errors import CatlabError
from catlab.tables.export import side_by_side
from catlab.wording import listing, quote


def savable_arms(results: Results) -> list[str]:
    """The arms that can be saved: the best first, but one that leaks last, whatever it scored."""
    ranked = dict.fromkeys([*results.ranked, *results.arms])
    return sorted((arm for arm in ranked if ARMS[arm].deployable), key=lambda arm: ARMS[arm].leaks)


def winner(results: Results) -> str:
    """The arm to save when none is named."""
    check_one_can_win(results.arms)
    return savable_arms(results)[0]


def check_one_can_win(arms: Collection[str]) -> None:
    if not any(ARMS[arm].deployable and not ARMS[arm].leaks for arm in arms):
        raise CatlabError(
            f"None of the arms compared ({listing(arms)}) is fit to be saved as the winner. "
            "Add another, such as informed."
        )


def check_savable(problem: Problem, arm: str) -> None:
    _check_compared(problem, arm)
    if not ARMS[arm].deployable:
        others = listing((each for each in problem.arms if ARMS[each].deployable), at_most=20)
        way_out = f"These can: {others}." if others else "Compare another, such as informed."
        raise CatlabError(
            f"The arm {quote(arm)} gives no encoding that another model could use, so it cannot "
            f"be saved. {way_out}"
        )


def encoded_table(problem: Problem, arm: str, own: pd.DataFrame) -> pd.DataFrame:
    """`own`, which has the table's rows, with the arm's columns added and its index kept.

    A row that has a target is cross-fitted. One that has none is encoded as a new row.
    """
    _check_compared(problem, arm)
    others = np.setdiff1d(np.arange(len(problem.table)), problem.rows)
    train, other, encoder = problem.encode(arm, problem.rows, others)
    names = encoder.names if encoder else []
    if len(own) * len(names) > MAX_CELLS:
        raise TooWide(
            f"The table would get {len(names):,} more columns, which is too many to write out. "
            "Choose another encoding."
        )
    dense = [
        part.toarray() if isinstance(part, sparse.csr_array) else part for part in (train, other)
    ]
    values = np.vstack(dense)[np.argsort(np.r_[problem.rows, others])]
    frame = side_by_side(own, pd.DataFrame(values, columns=names), keep=0)
    labels = [*own.columns, *frame.columns[own.shape[1] :]]
    return frame.set_axis(labels, axis="columns").set_axis(own.index)


def _check_compared(problem: Problem, arm: str) -> None:
    if arm not in problem.arms:
        raise CatlabError(
            f"{quote(arm)} is not among the arms compared: {listing(problem.arms, 20)}."
        )
