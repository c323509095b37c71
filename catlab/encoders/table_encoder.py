"""Any table as numbers for a model, in one scikit-learn transformer."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.types import is_any_real_numeric_dtype
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from catlab.archive import TABLE_ENCODER_FILE
from catlab.arrays import FloatArray
from catlab.encoders.arguments import (
    WERE_IN_TRAINING,
    Rows,
    column_name,
    named_by,
    names_out,
    per_row,
    read_later_file,
    read_split,
    read_training_table,
    read_weights,
    read_y,
    table_of_categories,
    training_frame,
)
from catlab.encoders.dataset import Dataset
from catlab.encoders.entities import Entities
from catlab.encoders.fitted import FittedEncoder, check_encoder
from catlab.encoders.parts import Encoder, Lookup, Matrix, Part, beside, dense
from catlab.encoders.sentence_model import DEFAULT_MODEL, model_name
from catlab.encoders.settings import EncoderSettings
from catlab.encoders.splits import RandomSplit
from catlab.encoders.targets import Target
from catlab.encoders.training import MISSING, Categories
from catlab.errors import CatlabError
from catlab.files import write_bytes
from catlab.stored import pack, unpack
from catlab.table.columns.column import Conventions
from catlab.table.columns.kind import Holds, Novelty, tally
from catlab.table.formats.layout import match_names, unique_names
from catlab.table.kinds import KINDS, numeric
from catlab.table.reading import load_table
from catlab.table.review import reviewed, warn
from catlab.table.table import Table
from catlab.wording import listing, quote

DATE_PARTS = ("year", "month", "day", "day_of_week", "day_of_year", "hour", "minute")
Tell = Callable[[list[Novelty]], object]

FEW_LEVELS = 10  # a column with no more, a blank included, becomes one-hot


@dataclass(frozen=True)
class Quantity:
    """A number as it is; or a date as seconds since 1970, and then as its `parts`."""

    column: str
    role: str = numeric.KIND.role
    conventions: Conventions = field(default_factory=Conventions)
    parts: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.role not in KINDS or not set(self.parts) <= set(DATE_PARTS):
            raise ValueError("there is no such role, or a date has no such part")

    @classmethod
    def fit(cls, table: Table, name: str, with_parts: bool) -> Self:
        """A date keeps the parts that vary in the table."""
        parts: tuple[str, ...] = ()
        if with_parts and table.kinds[name].is_time:
            moments = _moments(table[name].local_seconds())
            parts = tuple(part for part in DATE_PARTS if getattr(moments, part).nunique() > 1)
        return cls(name, table.roles[name], table.conventions(name), parts)

    @property
    def names(self) -> list[str]:
        if not KINDS[self.role].is_time:
            return [self.column]
        return [f"{self.column}_{part}" for part in ("seconds", *self.parts)]

    def transform(self, cells: pd.Series, tell: Tell) -> FloatArray:
        """(rows, names). A cell that is blank or cannot be read gives NaN."""
        kind = KINDS[self.role]
        if is_any_real_numeric_dtype(cells) and not kind.is_time:
            return cells.to_numpy(float, na_value=np.nan)[:, None]
        column = table_of_categories(cells.to_frame())[self.column].read_by(self.conventions)
        report = tally(self.column, column.texts, column.counts)
        tell(report(kind.unreadable(column), f"an unreadable {kind.noun}", "Counted as missing"))
        parts = (getattr(_moments(column.local_seconds()), each) for each in self.parts)
        return np.column_stack([kind.quantity(column), *parts])


@dataclass(frozen=True, eq=False)
class FittedTable:
    encoders: list[FittedEncoder]
    quantities: list[Quantity]
    output: list[int]  # which of all their columns are given, and in which order

    @property
    def names(self) -> list[str]:
        sources: list[Any] = [*self.encoders, *self.quantities]
        names = [name for source in sources for name in source.names]
        return unique_names(names[at] for at in self.output)

    def inputs(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The columns that it reads, under the names that they had in training."""
        encoded = (name for encoder in self.encoders for name in encoder.levels)
        wanted = list(dict.fromkeys([*encoded, *(each.column for each in self.quantities)]))
        found = match_names(wanted, frame.columns)
        if absent := [quote(name) for name in wanted if name not in found]:
            raise CatlabError(f"The table lacks {listing(absent)}, which it had in training.")
        return frame[list(found.values())].set_axis(list(found), axis="columns")

    def categories(self, inputs: pd.DataFrame) -> list[tuple[FittedEncoder, Table]]:
        """Each encoder, with its own columns read as they were in training."""
        return [
            (encoder, encoder.adopt(table_of_categories(inputs[list(encoder.levels)])))
            for encoder in self.encoders
        ]

    def beside_quantities(
        self, encoded: list[Matrix], inputs: pd.DataFrame, tell: Tell = lambda novelties: None
    ) -> Matrix:
        """(rows, names), given what each encoder makes of these rows."""
        numbers = [each.transform(inputs[each.column], tell) for each in self.quantities]
        return beside([*encoded, *numbers], len(inputs)).astype(float, copy=False)[:, self.output]


def _moments(seconds: FloatArray) -> pd.DatetimeIndex:
    return pd.to_datetime(np.floor(seconds), unit="s")


@dataclass(frozen=True, eq=False)
class SavedTableEncoder:
    """All that `fit` learns, and the arguments that would fit it again."""

    table: FittedTable
    roles: dict[str, str]  # of every column, in order
    headers: list[str]  # as they were spelt; empty if the columns had no names
    notes: list[str]
    given_roles: dict[str, str]
    meaning: str | None
    seed: int
    target_type: str = "auto"


class TableEncoder(TransformerMixin, BaseEstimator):
    """Turn every column of a table into numbers, in the way that suits its role.

    Numbers pass through, and dates become their parts. A category with few levels becomes one-hot.
    One with many, and tags and text, get the informed encoding of `CategoryEncoder`; with no `y`,
    the components of their spelling. Ids and constant columns are left out.

    `roles` corrects the roles that catlab finds, as in {"zip": "categorical"}. With `meaning`, a
    pretrained model also reads the names: True, or a model's name or folder. `target_type` is as
    in `CategoryEncoder`.

    After `fit`, `roles_` has each column's role, and `notes_` says which columns were left out
    and why. See docs/encoder.md.
    """

    _saved: SavedTableEncoder

    def __init__(
        self,
        roles: Mapping[Any, str] | None = None,
        meaning: bool | str | PathLike[str] = False,
        seed: int = 0,
        *,
        target_type: str = "auto",
    ) -> None:
        self.roles = roles
        self.meaning = meaning
        self.seed = seed
        self.target_type = target_type

    def fit(
        self,
        X: Rows,
        y: Any = None,
        groups: Any = None,
        times: Any = None,
        sample_weight: Any = None,
    ) -> Self:
        """Learn from `X`. To encode these same rows, use `fit_transform`."""
        self._fit(X, y, groups, times, sample_weight)
        return self

    def fit_transform(
        self,
        X: Rows,
        y: Any = None,
        groups: Any = None,
        times: Any = None,
        sample_weight: Any = None,
    ) -> FloatArray:
        """Learn from `X`, and encode each row without its own label, as `CategoryEncoder` does."""
        return self._fit(X, y, groups, times, sample_weight)

    def transform(self, X: Rows) -> FloatArray:
        """Encode rows that were not trained on: (rows, features). Columns are matched by name."""
        check_is_fitted(self)
        saved, fitted = self._saved, self._saved.table
        if isinstance(X, str | PathLike):
            inputs = fitted.inputs(read_later_file(X).cells)
        else:
            layout = list(saved.roles)
            inputs = fitted.inputs(named_by(X, layout, saved.headers, "TableEncoder"))
        encoded: list[Matrix] = []
        for encoder, table in fitted.categories(inputs):
            if encoder.is_supervised and encoder.trained_on.are_all_of(table):
                warnings.warn(WERE_IN_TRAINING, stacklevel=3)
            encoded.append(encoder.transform(table))
        return dense(fitted.beside_quantities(encoded, inputs, tell=warn))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        check_is_fitted(self)
        saved = self._saved
        return names_out(saved.table.names, list(saved.roles), saved.headers, input_features)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the encoder as one file of JSON and plain arrays."""
        check_is_fitted(self)
        arrays: list[np.ndarray] = []
        description = {"encoder": pack(self._saved, arrays)}
        numbered = {str(at): array for at, array in enumerate(arrays)}
        write_bytes(Path(path), TABLE_ENCODER_FILE.dump(description, numbered))

    @classmethod
    def load(cls, path: str | PathLike[str], meaning: bool | str | PathLike[str] = False) -> Self:
        """Read a saved encoder, ready to `transform`. This runs no code from the file.

        `meaning` says where its sentence model may come from, as in `CategoryEncoder.load`.
        """
        saved = TABLE_ENCODER_FILE.open(Path(path), _unpack)
        for each in saved.table.encoders:
            each.fetch_model(meaning)
        model = saved.meaning == DEFAULT_MODEL or saved.meaning or False
        return cls(
            saved.given_roles or None, model, saved.seed, target_type=saved.target_type
        )._keep(saved)

    def _fit(self, X: Rows, y: Any, groups: Any, times: Any, sample_weight: Any) -> FloatArray:
        settings = EncoderSettings(
            seed=self.seed, target_type=self.target_type, meaning=model_name(self.meaning)
        )
        frame, headers, table = self._read(X)
        if table.columns:
            reviewed(table)
        y = per_row(y, "y", len(frame))
        split = read_split(settings.seed, groups, times, len(frame))
        weights = read_weights(sample_weight, len(frame))
        roles = {name: table.roles.get(name, numeric.KIND.role) for name in frame.columns}

        few = [
            name for name in table.holding(Holds.LEVELS) if len(_levels(table, name)) <= FEW_LEVELS
        ]
        many = [
            name
            for name in table.holding(Holds.LEVELS, Holds.MEMBERS, Holds.TEXT)
            if name not in few
        ]
        encodings = [_one_hot(_only(table, few), settings)] if few else []
        if many:
            encodings.append(_informed(_only(table, many), y, split, weights, settings))
        quantities = [
            Quantity.fit(table, name, with_parts=True) if name in table.columns else Quantity(name)
            for name in frame.columns
            if name not in table.columns or table.is_quantity(name)
        ]
        left_out = [
            f"{quote(name)} ({table.judgements[name].reason})"
            for name in table.columns
            if name not in table.inputs
        ]
        if not encodings and not quantities:
            raise CatlabError(
                f"X has no column to encode, only {listing(left_out)}. Give them other roles."
            )

        encoders = [encoder for encoder, _ in encodings]
        fitted = FittedTable(encoders, quantities, _in_order(list(roles), encoders, quantities))
        notes = [f"Left out: {listing(left_out, 20)}."] if left_out else []
        notes += [note for encoder in encoders for note in encoder.class_key]
        given = self._given_roles(list(roles)), settings.meaning, settings.seed, self.target_type
        self._keep(SavedTableEncoder(fitted, roles, headers, notes, *given))
        return dense(fitted.beside_quantities([train for _, train in encodings], frame))

    def _read(self, X: Rows) -> tuple[pd.DataFrame, list[str], Table]:
        """The rows, their headers, and the columns whose roles had to be judged.

        Numbers with fractions are numeric whatever else they are, and it is slow to spell them out.
        """
        if isinstance(X, str | PathLike):
            table, headers = read_training_table(X)
            return table.cells, headers, table.with_roles(self._given_roles(headers))
        frame, headers = training_frame(X)
        given = self._given_roles(list(frame.columns))
        judged = [
            name for name, cells in frame.items() if name in given or not _has_fractions(cells)
        ]
        return frame, headers, load_table(frame[judged], roles=given) if judged else Table({}, {})

    def _given_roles(self, layout: list[str]) -> dict[str, str]:
        roles = self.roles or {}
        if not isinstance(roles, Mapping):
            raise CatlabError('roles must give a role for each of some columns: {"zip": "text"}.')
        return {column_name(name, layout): role for name, role in roles.items()}

    def _keep(self, saved: SavedTableEncoder) -> Self:
        self._saved, self.roles_, self.notes_ = saved, saved.roles, saved.notes
        self.n_features_in_ = len(saved.roles)
        self.__dict__.pop("feature_names_in_", None)
        if saved.headers:
            self.feature_names_in_ = np.array(saved.headers, dtype=object)
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.categorical = tags.input_tags.string = True
        return tags


def _unpack(description: dict[str, Any], arrays: Mapping[str, np.ndarray]) -> SavedTableEncoder:
    saved = unpack(SavedTableEncoder, description["encoder"], lambda at: arrays[str(at)])
    for each in saved.table.encoders:
        check_encoder(each)
    if not saved.table.names:
        raise ValueError("the encoder gives no columns")
    return saved


def _one_hot(table: Table, settings: EncoderSettings) -> tuple[FittedEncoder, Matrix]:
    """A column for each level, named after it; for two levels, one. A new level gives zeros."""
    parts: list[Part] = []
    for name in table.columns:
        labels = _levels(table, name)
        labels = labels[1:] if len(labels) == 2 else labels
        names = [f"{name}_{'missing' if label == MISSING else label}" for label in labels]
        parts.append(Lookup(name, names, labels, np.eye(len(labels) + 1, len(labels))))
    encoder, target = Encoder("one_hot", parts, Entities(MISSING)), _no_target(table)
    fitted = FittedEncoder.of(encoder, table, target.labelled, target, settings)
    return fitted, fitted.transform(table)


def _informed(
    table: Table,
    y: pd.Series | None,
    split: RandomSplit,
    weights: FloatArray | None,
    settings: EncoderSettings,
) -> tuple[FittedEncoder, Matrix]:
    """The encoder, and the rows cross-fitted. With no target, only spelling can be read."""
    if y is None and settings.meaning:
        raise CatlabError("meaning needs y, to learn what a name's meaning says of the target.")
    settings = settings.changed(
        {"columns": tuple(table.columns), "method": "names" if y is None else "informed"}
    )
    target = _no_target(table) if y is None else read_y(y, settings)
    fitted, encoded = Dataset(table, settings.columns, target, split, None, weights).fit(settings)
    return fitted, encoded.to_array()


def _in_order(
    layout: list[str], encoders: list[FittedEncoder], quantities: list[Quantity]
) -> list[int]:
    """The positions that put all their output in the order of the table's own columns."""
    pieces: list[Any] = [*(part for each in encoders for part in each.encoder.parts), *quantities]
    sources = [piece.column for piece in pieces for _ in piece.names]
    return list(map(int, np.argsort(pd.Index(layout).get_indexer(sources), kind="stable")))


def _only(table: Table, names: list[str]) -> Table:
    return Table(
        {name: table[name] for name in names}, {name: table.judgements[name] for name in names}
    )


def _levels(table: Table, name: str) -> pd.Index:
    return Categories.of(table[name].levels).present().labels


def _no_target(table: Table) -> Target:
    return Target("", np.zeros(len(table)), [])


def _has_fractions(cells: pd.Series) -> bool:
    return cells.dtype.kind == "f" and bool((cells % 1 > 0).any())
