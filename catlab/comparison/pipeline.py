"""A comparison's winner as a scikit-learn pipeline: the encoding, the features and the model."""

import warnings
from dataclasses import replace
from functools import partial
from os import PathLike
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.compose import TransformedTargetRegressor
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from catlab.comparison.learners import MODELS, Examples
from catlab.comparison.problem import LARGEST, Problem
from catlab.comparison.question import Question
from catlab.comparison.run import columns_with_values
from catlab.encoders.arguments import names_of, per_row, read_later_file
from catlab.encoders.category_encoder import with_entities
from catlab.encoders.fitted import FittedEncoder
from catlab.encoders.parts import Matrix, beside
from catlab.encoders.table_encoder import FittedTable, Quantity
from catlab.errors import CatlabError
from catlab.table.formats.frames import as_frame
from catlab.table.reading import TableLike, load_table
from catlab.table.table import Table
from catlab.vae.embedder import VAEEmbedder
from catlab.vae.vectors import Embedding


class ComparedInputs(TransformerMixin, BaseEstimator):
    """The pipeline's first step. It gives the model what it got in the comparison."""

    def __init__(
        self,
        question: Question,
        encoding: str,
        roles: dict[str, str],
        embedding: Embedding | None = None,
        attributes: Table | None = None,
    ) -> None:
        self.question = question
        self.encoding = encoding
        self.roles = roles
        self.embedding = embedding
        self.attributes = attributes

    def fit(self, X: TableLike, y: Any) -> Self:
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: TableLike, y: Any) -> Matrix:
        """Fit on other rows. They are cross-fitted, and `y` is what the pipeline is to predict."""
        frame = _frame(X)
        labels = per_row(y, "y", len(frame)).array
        frame = frame.assign(**{self.question.target: labels})
        roles = {name: role for name, role in self.roles.items() if name in frame.columns}
        table = load_table(frame, roles=roles)
        problem = Problem(table, self.question, self.embedding, self.attributes)
        if len(problem.rows) < len(table):
            raise CatlabError("To fit the pipeline, leave out the rows with no target or no time.")
        return self.fit_problem(problem).x

    def fit_problem(self, problem: Problem) -> Examples:
        """Fit on all of a comparison's rows, and give them as the model is to learn from them."""
        table, rows, target = problem.table, problem.rows, problem.target
        own = problem.encode(self.encoding, rows, rows[:1])
        # The encoding comes first, so that the positions of any codes are the same in every fit.
        blocks = [own, *problem.common_inputs(rows, rows[:1])]
        blocks.sort(key=lambda block: block.encoder is None)
        x = beside([block.train for block in blocks], len(rows)).astype(float, copy=False)
        if not len(kept := columns_with_values(x)):
            raise CatlabError("The model would have no inputs. Choose another encoding.")
        settings = problem.settings(self.encoding)
        self.fitted_ = FittedTable(
            encoders=[
                FittedEncoder.of(block.encoder, table, rows, target, settings)
                for block in blocks
                if block.encoder and block.encoder.parts
            ],
            quantities=[
                Quantity.fit(table, name, with_parts=False)
                for name in problem.features
                if table.is_quantity(name)
            ],
            output=kept.tolist(),
        )
        categorical = np.array([code for block in blocks for code in block.categorical], bool)
        y, folds = target.values[rows], problem.split.inner(rows)
        return Examples(x[:, kept], y, not target.classes, categorical[kept], folds)

    def transform(self, X: TableLike) -> Matrix:
        check_is_fitted(self)
        inputs = self.fitted_.inputs(_frame(X))
        encoded = []
        for encoder, table in self.fitted_.categories(inputs):
            for message in encoder.unknown_entities(table):
                warnings.warn(message, stacklevel=3)
            encoded.append(encoder.matrix(table))
        x = self.fitted_.beside_quantities(encoded, inputs)
        values = x.data if isinstance(x, sparse.csr_array) else x
        np.clip(values, -LARGEST, LARGEST, out=values)
        return x

    def add_entities(
        self, attributes: TableLike | None = None, embedding: TableLike | VAEEmbedder | None = None
    ) -> Self:
        """As `CategoryEncoder.add_entities`."""
        check_is_fitted(self)
        encoders = self.fitted_.encoders
        if not encoders or not encoders[0].encoder.entities.sides:
            raise CatlabError("The pipeline's encoding reads no attributes and no embedding.")
        own = with_entities(encoders[0], attributes, embedding)
        self.fitted_ = replace(self.fitted_, encoders=[own, *encoders[1:]])
        return self

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array(self.fitted_.names, dtype=object)


class ComparedPipeline(Pipeline):
    """`ComparedInputs`, and then the model."""

    def add_entities(
        self, attributes: TableLike | None = None, embedding: TableLike | VAEEmbedder | None = None
    ) -> Self:
        """Take in entities that were not known at `fit`. Nothing is fitted again."""
        self[0].add_entities(attributes, embedding)
        return self


def fit_pipeline(problem: Problem, encoding: str, own_target: pd.Series) -> ComparedPipeline:
    """`own_target` is the target's column as the user has it, whose values `predict` gives."""
    question, table = problem.question, problem.table
    again = replace(
        question,
        columns=problem.data.names,
        encodings=(encoding,),
        target_type=problem.target.target_type,
        on=problem.key if problem.joins else None,
        positive=None,
        above=None,
        hold_out=None,
        folds=2,
    )
    roles = {name: role for name, role in table.roles.items() if name != question.target}
    inputs = ComparedInputs(again, encoding, roles, problem.embedding, problem.attributes)
    examples = inputs.fit_problem(problem)
    model = MODELS[question.learner](examples)
    if problem.unit != 1:
        scale, back = (partial(np.multiply, each) for each in (1 / problem.unit, problem.unit))
        model = TransformedTargetRegressor(model, func=scale, inverse_func=back)
    model.fit(examples.x, _labels(problem, own_target))
    return ComparedPipeline([("encode", inputs), ("model", model)])


def _labels(problem: Problem, own_target: pd.Series) -> np.ndarray:
    """For each row, the quantity, its class as the user wrote it, or the answer to a question."""
    target, values = problem.target, problem.data.target.values[problem.rows]
    if not target.classes:
        return values
    if (problem.question.positive, problem.question.above) != (None, None):
        return np.asarray(values == 1)
    _, first, classes = np.unique(values, return_index=True, return_inverse=True)
    labels = np.array(own_target.iloc[problem.rows[first]].tolist())
    if labels.dtype.kind == "f" and (labels % 1).any():  # scikit-learn takes no fraction as a class
        labels = labels.astype(str)
    return np.asarray(labels[classes])


def _frame(X: TableLike) -> pd.DataFrame:
    frame = read_later_file(X).cells if isinstance(X, str | PathLike) else as_frame(X)
    return frame.set_axis(names_of(frame.columns), axis="columns")
