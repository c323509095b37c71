"""The comparison of encodings, from Python."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from catlab.comparison.problem import Problem
from catlab.comparison.question import Question
from catlab.comparison.results import Results
from catlab.comparison.run import encoded_table, run_comparison
from catlab.comparison.verdict import remarks, verdict
from catlab.embedding.vectors import load_embedding
from catlab.tables.reading import TableLike, load_table


class Comparison:
    """What `compare` found.

    `scores` has a row per arm: score, sd, seen, unseen, train, seen_sd, unseen_sd and seconds.
    `verdict` says who won, and `notes` lists warnings, rows left out and the share matched.
    """

    def __init__(self, problem: Problem, results: Results) -> None:
        self._problem = problem
        self.scores = results.to_frame()
        self.verdict = " ".join(verdict(results))
        self.notes = results.warnings + remarks(results)

    def encode(self, arm: str) -> pd.DataFrame:
        """The table's cells, as text, with the arm's columns added; cross-fitted where it is."""
        return encoded_table(self._problem, arm)


def compare(
    table: TableLike,
    *,
    target: str,
    positive: object = None,
    above: float | None = None,
    columns: Sequence[str] | None = None,
    features: Sequence[str] = (),
    group: str | None = None,
    time: str | None = None,
    hold_out: float | None = None,
    embedding: TableLike | None = None,
    attributes: TableLike | None = None,
    on: str | None = None,
    arms: Sequence[str] | None = None,
    smoothing: float | None = 10.0,
    folds: int = 5,
    seed: int = 0,
    roles: Mapping[str, str] | None = None,
    attribute_roles: Mapping[str, str] | None = None,
) -> Comparison:
    """Cross-validate encodings of `columns` on a DataFrame or file, as `catlab compare` does.

    `smoothing=None` estimates M from the data. See docs/compare.md for the rest.
    """
    asked: dict[str, Any] = {
        **{"target": target, "positive": positive, "above": above},
        **{"columns": columns, "features": features, "on": on, "arms": arms},
        **{"group": group, "time": time, "hold_out": hold_out},
        **{"smoothing": smoothing, "folds": folds, "seed": seed},
    }
    problem = Problem(
        load_table(table, roles=roles),
        Question(**asked),
        None if embedding is None else load_embedding(embedding),
        None if attributes is None else load_table(attributes, roles=attribute_roles),
    )
    return Comparison(problem, run_comparison(problem))
