"""Any table as numbers for a model, in one scikit-learn transformer."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from catlab.api import encoder_input
from catlab.api.encoder_input import Rows
from catlab.api.fitted_table import FittedTable, Quantity
from catlab.archive import TABLE_ENCODER_FILE
from catlab.arrays import FloatArray
from catlab.columns.kind import Holds
from catlab.columns.kinds import numeric
from catlab.encoders.dataset import Dataset
from catlab.encoders.encoder import Encoder, dense
from catlab.encoders.entities import Entities
from catlab.encoders.fitted_encoder import FittedEncoder
from catlab.encoders.parts import Lookup, Matrix, Part
from catlab.encoders.saving import check_encoder
from catlab.encoders.sentence_model import DEFAULT_MODEL, model_name
from catlab.encoders.settings import EncoderSettings
from catlab.encoders.splits import RandomSplit
from catlab.encoders.targets import Target
from catlab.encoders.training import MISSING, Categories
from catlab.errors import CatlabError
from catlab.files import write_bytes
from catlab.stored import pack, unpack
from catlab.tables.reading import load_table
from catlab.tables.review import reviewed, warn
from catlab.tables.table import Table
from catlab.wording import listing, quote

FEW_LEVELS = 10  # a column with no more, a blank included, becomes one-hot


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
    and why. See docs/table-encoder.md.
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
            inputs = fitted.inputs(encoder_input.read_later_file(X).cells)
        else:
            layout = list(saved.roles)
            inputs = fitted.inputs(encoder_input.named_by(X, layout, saved.headers, "TableEncoder"))
        encoded: list[Matrix] = []
        for encoder, table in fitted.categories(inputs):
            if encoder.is_supervised and encoder.trained_on.are_all_of(table):
                warnings.warn(encoder_input.WERE_IN_TRAINING, stacklevel=3)
            encoded.append(encoder.transform(table))
        return dense(fitted.beside_quantities(encoded, inputs, tell=warn))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        check_is_fitted(self)
        saved = self._saved
        return encoder_input.names_out(
            saved.table.names, list(saved.roles), saved.headers, input_features
        )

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
        y = encoder_input.per_row(y, "y", len(frame))
        split = encoder_input.read_split(settings.seed, groups, times, len(frame))
        weights = encoder_input.read_weights(sample_weight, len(frame))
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
            table, headers = encoder_input.read_training_table(X)
            return table.cells, headers, table.with_roles(self._given_roles(headers))
        frame, headers = encoder_input.training_frame(X)
        given = self._given_roles(list(frame.columns))
        judged = [
            name for name, cells in frame.items() if name in given or not _has_fractions(cells)
        ]
        return frame, headers, load_table(frame[judged], roles=given) if judged else Table({}, {})

    def _given_roles(self, layout: list[str]) -> dict[str, str]:
        roles = self.roles or {}
        if not isinstance(roles, Mapping):
            raise CatlabError('roles must give a role for each of some columns: {"zip": "text"}.')
        return {encoder_input.column_name(name, layout): role for name, role in roles.items()}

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
    target = _no_target(table) if y is None else encoder_input.read_y(y, settings)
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
