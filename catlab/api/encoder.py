"""The category encoders as one scikit-learn transformer."""

import re
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags, check_array
from sklearn.utils.validation import check_is_fitted

from catlab.arrays import FloatArray
from catlab.embedding.vectors import Embedding, load_embedding
from catlab.encoders import labelled
from catlab.encoders.arms import ARMS
from catlab.encoders.portable import Portable
from catlab.encoders.saving import dump_encoder, load_encoder
from catlab.encoders.why import Why, why
from catlab.errors import CatlabError
from catlab.files import write_bytes
from catlab.tables.cells import cells_of_frame
from catlab.tables.frames import as_frame, with_named_index
from catlab.tables.judgement import Judgement
from catlab.tables.layout import match_names
from catlab.tables.reading import TableLike, load_table, table_of
from catlab.tables.table import Table
from catlab.wording import listing, quote

Rows: TypeAlias = TableLike | ArrayLike


class CategoryEncoder(TransformerMixin, BaseEstimator):
    """Turn categories into numbers for a model, also those that it has never seen.

    `method` is an arm of the comparison. The default shrinks each category's mean of the target
    toward a prior learnt from its name, or from the `attributes` or `embedding` joined `on` a
    column. `smoothing` (M) and `ridge` are estimated unless given. See docs/encoder.md.

    Every column of `X` is encoded, unless `columns` picks some. After `fit`, `smoothing_` has
    each column's M, and `notes_` says how many rows found their entity or had no target.
    """

    _portable: Portable

    def __init__(
        self,
        method: str = "informed",
        columns: Sequence[str | int] | None = None,
        attributes: TableLike | None = None,
        embedding: TableLike | None = None,
        on: str | int | None = None,
        smoothing: float | None = None,
        seed: int = 0,
        *,
        ridge: float | None = None,
        attribute_roles: Mapping[str, str] | None = None,
    ) -> None:
        self.method = method
        self.columns = columns
        self.attributes = attributes
        self.embedding = embedding
        self.on = on
        self.smoothing = smoothing
        self.seed = seed
        self.ridge = ridge
        self.attribute_roles = attribute_roles

    def fit(self, X: Rows, y: Any = None, groups: Any = None, times: Any = None) -> Self:
        """Learn from `X`. To encode these same rows, use `fit_transform`."""
        self._fit(X, y, groups, times)
        return self

    def fit_transform(
        self, X: Rows, y: Any = None, groups: Any = None, times: Any = None
    ) -> FloatArray:
        """Learn from `X`, and encode each row from the other folds, without its own label.

        Rows that share one of `groups` stay in one fold. With `times`, a row is encoded from
        earlier ones only, so the means of the earliest sixth are NaN.
        """
        return self._fit(X, y, groups, times)

    def transform(self, X: Rows) -> FloatArray:
        """Encode rows that were not trained on: (rows, features). Columns are matched by name."""
        table, portable = self._read(X), self._portable
        for message in portable.absences(table):
            warnings.warn(message, stacklevel=3)
        if ARMS[portable.encoder.arm].supervised and portable.trained_on.are_all_of(table):
            warnings.warn(
                "These rows were in training, so their encoding holds their own labels. "
                "To train a model on them, use what fit_transform returns.",
                stacklevel=3,
            )
        return portable.transform(table)

    def notes(self, X: Rows) -> list[str]:
        """What `catlab encode` would say of these rows: new levels, training rows and so on."""
        table = self._read(X, whole=True)
        return self._portable.surprises(table)

    def why(self, category: object, column: str | int | None = None, of_class: Any = None) -> Why:
        """The formula behind any category's encoding, old or new. Print it, or read its fields."""
        check_is_fitted(self)
        if column is None:
            if len(names := list(self._portable.levels)) > 1:
                raise CatlabError(f"Say which column: {listing(map(quote, names), 20)}.")
            column = names[0]
        return why(self._portable, _name(column, self._portable.layout), category, of_class)

    def add_entities(
        self, attributes: TableLike | None = None, embedding: TableLike | None = None
    ) -> Self:
        """Take in entities that were not known at `fit`. Nothing is fitted again."""
        check_is_fitted(self)
        key = self._portable.encoder.entities.key
        self._portable, notes = self._portable.knowing(
            _attributes(attributes), _embedding(embedding, key)
        )
        for message in notes:
            warnings.warn(message, stacklevel=2)
        return self

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        check_is_fitted(self)
        names = self._portable.names
        if input_features is not None:
            given, own = list(input_features), getattr(self, "feature_names_in_", None)
            if len(given) != self.n_features_in_:
                raise CatlabError(
                    f"input_features should have length equal to {self.n_features_in_}."
                )
            if own is None:
                names = [
                    re.sub(r"(?:^|(?<=_and_))x(\d+)(?=_)", lambda x: given[int(x[1])], name)
                    for name in names
                ]
            elif given != list(own):
                raise CatlabError("input_features is not equal to feature_names_in_.")
        return np.array(names, dtype=object)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the encoder as one file, with its entities. `catlab encode` also reads it."""
        check_is_fitted(self)
        write_bytes(Path(path), dump_encoder(self._portable))

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read a saved encoder, ready to `transform`. This runs no code from the file."""
        return cls.of(load_encoder(Path(path)))

    @classmethod
    def of(cls, portable: Portable) -> Self:
        """Wrap an encoder that is already fitted."""
        entities = portable.encoder.entities
        on = entities.key if entities.sides else None
        encoder = cls(portable.encoder.arm, list(portable.levels), on=on)
        encoder._keep(portable, [])
        return encoder

    def _fit(self, X: Rows, y: Any, groups: Any, times: Any) -> FloatArray:
        settings = labelled.EncoderSettings(self.method, self.smoothing, self.ridge, self.seed)
        arm = ARMS[self.method]
        table = load_table(X) if isinstance(X, str | PathLike) else _table(_frame(X))
        if len(table) < 2:
            raise CatlabError(f"X has {len(table)} sample(s); at least 2 are needed.")
        if arm.supervised and y is None:
            raise CatlabError(
                f"{quote(self.method)} requires y to be passed, but the target y is None."
            )
        layout = list(table.columns)
        wanted = [self.columns] if isinstance(self.columns, str) else self.columns
        columns = layout if wanted is None else [_name(each, layout) for each in wanted]
        if not columns:
            raise CatlabError("There is no category column to encode. Choose at least one.")
        y, groups, times = (
            _per_row(values, what, len(table))
            for values, what in [(y, "y"), (groups, "groups"), (times, "times")]
        )
        labels = labelled.read_labels(y) if arm.supervised else None
        on = None if self.on is None else _name(self.on, layout)
        entities, notes = labelled.join_entities(
            table,
            on,
            _attributes(self.attributes, self.attribute_roles)
            if "attributes" in arm.reads
            else None,
            _embedding(self.embedding, on) if "embedding" in arm.reads else None,
            target="" if y is None or y.name is None else str(y.name),
        )
        split = labelled.split_by(self.seed, groups, times)
        portable, encoded = labelled.fit_portable(table, columns, labels, split, entities, settings)
        self._keep(replace(portable, layout=layout), notes + labelled.left_out(labels))
        if isinstance(X, pd.DataFrame) and hasattr(self, "feature_names_in_"):
            self.feature_names_in_ = np.array(X.columns, dtype=object)  # spaces and all
        return encoded

    def _keep(self, portable: Portable, notes: list[str]) -> None:
        self._portable, self.notes_ = portable, notes
        self.smoothing_ = portable.encoder.smoothing
        self.n_features_in_ = len(portable.layout)
        self.__dict__.pop("feature_names_in_", None)
        if portable.layout != _positions(self.n_features_in_):
            self.feature_names_in_ = np.array(portable.layout, dtype=object)

    def _read(self, X: Rows, whole: bool = False) -> Table:
        """Columns that are not encoded are read only where they may show training rows."""
        check_is_fitted(self)
        portable = self._portable
        if isinstance(X, str | PathLike):
            return portable.adopt(load_table(X))
        frame = _frame(X, at_least=0)
        width = frame.shape[1]
        if list(frame) == _positions(width) or not hasattr(self, "feature_names_in_"):
            if width != self.n_features_in_:
                raise CatlabError(
                    f"X has {width} features, but {type(self).__name__} is expecting "
                    f"{self.n_features_in_} features as input."
                )
            frame = frame.set_axis(portable.layout, axis="columns")
        needed = list(match_names(portable.levels, frame.columns).values())
        whole = (
            whole
            or len(needed) < len(portable.levels)
            or len(frame) == len(portable.trained_on.hashes)
        )
        return portable.adopt(_table(frame if whole else frame[needed]))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_portable")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.categorical = tags.input_tags.string = True
        tags.target_tags.required = self.method not in ARMS or ARMS[self.method].supervised
        return tags


def _frame(X: Any, at_least: int = 1) -> pd.DataFrame:
    """Columns that have no names are x0, x1, …, as elsewhere in scikit-learn."""
    if not hasattr(X, "__arrow_c_stream__"):
        kind = object if isinstance(X, list | tuple) else None  # or None would become "None"
        try:
            X = check_array(X, dtype=kind, ensure_all_finite=False, ensure_min_samples=at_least)
        except ValueError as error:
            raise CatlabError(str(error)) from error
    frame = as_frame(X)
    if list(frame.columns) == list(range(frame.shape[1])):
        return frame.set_axis(_positions(frame.shape[1]), axis="columns")
    return frame.rename(columns=str)


def _positions(width: int) -> list[str]:
    return [f"x{position}" for position in range(width)]


def _table(frame: pd.DataFrame) -> Table:
    cells = cells_of_frame(frame)
    return table_of(cells, dict.fromkeys(cells.frame, Judgement("categorical", "to be encoded")))


def _name(column: str | int, layout: list[str]) -> str:
    """A column given by its name or its position."""
    if (name := str(column).strip()) in layout:
        return name
    if isinstance(column, int | np.integer) and -len(layout) <= column < len(layout):
        return layout[column]
    raise CatlabError(f"X has no column {quote(column)}. It has {listing(map(quote, layout), 30)}.")


def _per_row(values: Any, what: str, rows: int) -> Any:
    """`values` as a Series, by position; None stays None."""
    if values is None:
        return None
    is_named = hasattr(values, "__arrow_c_stream__")
    frame = as_frame(values if is_named or isinstance(values, list) else np.asarray(values))
    if frame.shape != (rows, 1):
        raise CatlabError(f"{what} needs one value for each of {rows:,} rows, not {frame.shape}.")
    return frame.iloc[:, 0].rename(frame.columns[0] or None)


def _attributes(source: TableLike | None, roles: Mapping[str, str] | None = None) -> Table | None:
    if isinstance(source, pd.DataFrame):
        source = with_named_index(source)
    return None if source is None else load_table(source, roles=roles)


def _embedding(source: TableLike | None, key: str | None) -> Embedding | None:
    return None if source is None else load_embedding(source, id_name=key)
