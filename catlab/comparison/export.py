"""What the user leaves a comparison with: the encoded table, and an encoder for other rows."""

import pandas as pd

from catlab.comparison.problem import MAX_CELLS, Problem
from catlab.comparison.results import Results
from catlab.encoders.arms import ARMS, TooWide, arm_name
from catlab.encoders.encoded import EncodedRows
from catlab.encoders.portable import Portable
from catlab.errors import CatlabError
from catlab.wording import listing, quote


def unsavable_arms(problem: Problem) -> dict[str, str]:
    """The arms compared that cannot be applied to other rows, each with the reason."""
    reasons = {}
    for arm in problem.arms:
        start = f"“{arm_name(arm)}” cannot be saved"
        is_joined = not problem.joins.keys().isdisjoint(ARMS[arm].reads)
        if not ARMS[arm].deployable:
            reasons[arm] = f"{start}: it gives no encoding that another model could use."
        elif is_joined and problem.key not in problem.table.columns:
            reasons[arm] = (
                f"{start}: it is joined by row number, which means nothing in another table. "
                "Join on a key column, or join nothing."
            )
    return reasons


def savable_arms(results: Results) -> list[str]:
    """The arms that can be saved: the best first, but one that leaks last, whatever it scored."""
    ranked = dict.fromkeys([*results.ranked, *results.arms])
    savable = (arm for arm in ranked if ARMS[arm].deployable and arm not in results.unsavable)
    return sorted(savable, key=lambda arm: ARMS[arm].leaks)


def winner(results: Results) -> str:
    """The arm to save when none is named."""
    return _first_honest(savable_arms(results))


def check_savable(problem: Problem, arm: str | None) -> None:
    """That this arm can be saved or, with none named, that some winner can be."""
    unsavable = unsavable_arms(problem)
    savable = [each for each in problem.arms if each not in unsavable]
    if arm is None:
        _first_honest(savable)
        return
    _check_compared(problem, arm)
    if arm in unsavable:
        others = f" These can be saved: {listing(savable, 20)}." if savable else ""
        raise CatlabError(unsavable[arm] + others)


def fit_encoder(problem: Problem, arm: str) -> Portable:
    """The arm, fitted on all the rows that the comparison used."""
    check_savable(problem, arm)
    return problem.data.fit(problem.settings(arm))[0]


def encoded_rows(problem: Problem, arm: str) -> EncodedRows:
    """A row that has a target is cross-fitted. One that has none is encoded as a new row."""
    _check_compared(problem, arm)
    encoded = problem.data.encode(problem.settings(arm))
    if len(encoded) * encoded.width > MAX_CELLS:
        raise TooWide(
            f"The table would get {encoded.width:,} more columns, which is too many to write out. "
            "Choose another encoding."
        )
    return encoded


def encoded_table(problem: Problem, arm: str, own: pd.DataFrame) -> pd.DataFrame:
    """`own`, which has the table's rows, with the arm's columns added and its index kept."""
    frame = encoded_rows(problem, arm).beside(own)
    labels = [*own.columns, *frame.columns[own.shape[1] :]]
    return frame.set_axis(labels, axis="columns").set_axis(own.index)


def _first_honest(savable: list[str]) -> str:
    if not (honest := [arm for arm in savable if not ARMS[arm].leaks]):
        raise CatlabError(
            "None of the arms compared is fit to be saved as the winner: each leaks, or cannot be "
            "applied to other rows. Add another, such as target_counts."
        )
    return honest[0]


def _check_compared(problem: Problem, arm: str) -> None:
    if arm not in problem.arms:
        raise CatlabError(
            f"{quote(arm)} is not among the arms compared: {listing(problem.arms, 20)}."
        )
