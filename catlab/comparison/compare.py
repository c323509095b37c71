"""The comparison of encodings, from Python."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

import pandas as pd

from catlab.comparison.display import comparison_html
from catlab.comparison.export import encoded_table, fit_encoder, pipeline_encoding, winner
from catlab.comparison.pipeline import ComparedPipeline, fit_pipeline
from catlab.comparison.problem import Problem
from catlab.comparison.question import Question
from catlab.comparison.results import Results
from catlab.comparison.run import run_comparison
from catlab.comparison.verdict import remarks, verdict
from catlab.encoders.arguments import read_attributes, read_embedding_argument, type_of
from catlab.encoders.category_encoder import CategoryEncoder
from catlab.encoders.sentence_model import model_name
from catlab.encoders.settings import smoothing_settings
from catlab.errors import CatlabError
from catlab.table.formats.frames import as_frame
from catlab.table.reading import TableLike, load_table
from catlab.table.review import reviewed
from catlab.vae.embedder import VAEEmbedder
from catlab.wording import listing, quote


class Comparison:
    """What `compare` found.

    `scores` has a row per encoding: score, sd, seen, unseen, train, seen_sd, unseen_sd and seconds.
    `fold_scores` has each encoding's score on each fold, which `difference` compares.
    `verdict` says which to use, and `notes` lists warnings, rows left out and the share matched.
    In a notebook it shows its verdict and a chart.
    """

    def __init__(self, problem: Problem, results: Results, given: pd.DataFrame | None) -> None:
        self._problem, self._results, self._given = problem, results, given
        self.scores = results.to_frame()
        self.fold_scores = results.fold_frame()
        self.verdict = " ".join(verdict(results))
        self.notes = results.warnings + remarks(results)

    def difference(self, arm: str, other: str) -> pd.DataFrame:
        """By how much `arm` leads `other` on all, seen and unseen test rows.

        The columns are difference, the low and high ends of its 95% interval, and is_clear.
        """
        for each in (arm, other):
            if not self._results.was_run(each):
                scored = listing(self._results.encodings, 20)
                raise CatlabError(f"{quote(each)} is not among the encodings scored: {scored}.")
        return self._results.differences(arm, other)

    def encode(self, arm: str, as_text: bool = True) -> pd.DataFrame:
        """The table with the encoding's columns added, cross-fitted where it is. The index is kept.

        The table's own cells are text. With `as_text=False` they are as they came, or, if they
        came in a file, numbers and dates are numbers and dates.
        """
        table, given = self._problem.table, self._given
        if as_text:
            own = table.cells if given is None else table.cells.set_axis(given.index)
        else:
            own = table.typed if given is None else given
        return encoded_table(self._problem, arm, own)

    def encoder(self, arm: str | None = None) -> CategoryEncoder:
        """This encoding, fitted on all rows. By default it is the best that can be deployed.

        That is never `target_naive`, nor `none` or `native`, which give a model nothing to use.
        """
        arm = winner(self._results) if arm is None else arm
        return CategoryEncoder.of(fit_encoder(self._problem, arm))

    def pipeline(self, arm: str | None = None) -> ComparedPipeline:
        """This encoding, the other features and the model, fitted on all rows, ready to `predict`.

        By default the encoding is the winner. With `positive` or `above` it predicts True or False.
        Its `add_entities` takes in entities that came later, as the encoder's does.
        """
        problem, name = self._problem, self._problem.question.target
        own = problem.table.typed if self._given is None else self._given
        target = own.iloc[:, list(problem.table.columns).index(name)]
        return fit_pipeline(problem, pipeline_encoding(problem, self._results, arm), target)

    def __repr__(self) -> str:
        scores = self.scores.to_string(float_format="{:.3f}".format)
        return "\n".join([scores, "", *verdict(self._results)])

    def _repr_html_(self) -> str:
        return comparison_html(self._results)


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
    embedding: TableLike | VAEEmbedder | None = None,
    attributes: TableLike | None = None,
    on: str | None = None,
    arms: Sequence[str] | None = None,
    smoothing: float | Mapping[str, float] | None = None,
    folds: int = 5,
    seed: int = 0,
    learner: str = "trees",
    target_type: str = "auto",
    roles: Mapping[str, str] | None = None,
    attribute_roles: Mapping[str, str] | None = None,
    meaning: bool | str = False,
) -> Comparison:
    """Cross-validate encodings of `columns` on a DataFrame or file, as `catlab compare` does.

    `smoothing` is one M, or a dict with an M for each column. Any that is not given is chosen by
    cross-validation. With `meaning`, the informed encoding has a pretrained model read the names.
    `embedding` may be a fitted `VAEEmbedder`, which then embeds the `attributes`.
    See docs/compare.md for the rest.
    """
    asked: dict[str, Any] = {
        **{"target": target, "positive": positive, "above": above, "target_type": target_type},
        **{"columns": columns, "features": features, "on": on, "encodings": arms},
        **{"group": group, "time": time, "hold_out": hold_out},
        **{"folds": folds, "seed": seed, "learner": learner, "meaning": model_name(meaning)},
        **smoothing_settings(smoothing),
    }
    given = None if isinstance(table, str | PathLike) else as_frame(table)
    own = reviewed(load_table(table if given is None else given, roles=roles))
    question = Question(**asked)
    if given is not None and (target_type, positive, above) == ("auto", None, None):
        y = given.iloc[:, list(own.columns).index(own[target].name)]
        question = replace(question, target_type=type_of(y, own, target))
    entities = read_attributes(attributes, attribute_roles)
    problem = Problem(own, question, read_embedding_argument(embedding, entities, on), entities)
    return Comparison(problem, run_comparison(problem), given)
