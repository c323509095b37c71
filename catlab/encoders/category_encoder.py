"""The category encoders as one scikit-learn transformer."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from catlab.arrays import FloatArray
from catlab.encoders.arguments import (
    WERE_IN_TRAINING,
    Rows,
    class_values,
    column_name,
    headers_of,
    named_as_in_training,
    names_out,
    per_row,
    quantities_in,
    read_attributes,
    read_embedding_argument,
    read_later_file,
    read_split,
    read_training_table,
    read_weights,
    read_y,
    table_of_categories,
)
from catlab.encoders.counting import OneHot
from catlab.encoders.dataset import Dataset, JoinedEntities, check_no_leak, join_entities
from catlab.encoders.encodings import ENCODINGS, check_deployable
from catlab.encoders.entities import Entities, no_id
from catlab.encoders.explanation import Explanation, explain
from catlab.encoders.fitted import EncodedRows, FittedEncoder, dump_encoder, load_encoder
from catlab.encoders.sentence_model import DEFAULT_MODEL, model_name
from catlab.encoders.settings import EncoderSettings, smoothing_settings
from catlab.encoders.targets import Target
from catlab.errors import CatlabError
from catlab.files import write_bytes
from catlab.table.formats.layout import match_names
from catlab.table.reading import TableLike
from catlab.table.review import reviewed
from catlab.table.table import ROW, Table
from catlab.vae.embedder import VAEEmbedder
from catlab.vae.vectors import Embedding
from catlab.wording import listing, quote

NOT_SHOWN_BY_THE_FIT = ("smoothing", "ridge", "seed")


class CategoryEncoder(TransformerMixin, BaseEstimator):
    """Turn categories into numbers for a model, also those that it has never seen.

    `method` names one of the encodings. The default shrinks each category's mean of the target
    toward a prior learnt from its name, or from the `attributes` or `embedding` joined `on` a
    column. `embedding` may be a fitted `VAEEmbedder`, which then embeds the `attributes`.
    `smoothing` (M) and `ridge` are estimated unless given. `smoothing` may also be a dict with an
    M for each column. See docs/encoder.md.

    `target_type` is "continuous", "binary" or "multiclass". With "auto", the target's name and
    values decide, much as for a column's role. Of two numbers the greater is the positive class,
    unless `positive` names a level or `above` a value. `all_levels` gives every level a one-hot
    column of its own.

    With `meaning`, the prior also reads each name's sentence embedding. It is True, or a model's
    name on the Hugging Face hub, or its folder, and needs catlab's extra `meaning`.

    Every column of `X` is encoded, unless `columns` picks some. After `fit`, `smoothing_` has each
    column's M, `classes_` the target's classes in the order of their numbered columns, and
    `notes_` says how many rows found their entity or had no target.
    """

    _fitted: FittedEncoder
    _unknown_params: tuple[str, ...] = ()  # those that the file it was loaded from did not keep

    def __init__(
        self,
        method: str = "informed",
        columns: Sequence[str | int] | None = None,
        attributes: TableLike | Entities | None = None,
        embedding: TableLike | VAEEmbedder | Embedding | None = None,
        on: str | int | None = None,
        smoothing: float | Mapping[str, float] | None = None,
        seed: int = 0,
        *,
        ridge: float | None = None,
        attribute_roles: Mapping[str, str] | None = None,
        target_type: str = "auto",
        positive: object = None,
        above: float | None = None,
        all_levels: bool = False,
        meaning: bool | str | PathLike[str] = False,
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
        self.target_type = target_type
        self.positive = positive
        self.above = above
        self.all_levels = all_levels
        self.meaning = meaning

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
        """Learn from `X`, and encode each row from the other folds, without its own label.

        Rows that share one of `groups` stay in one fold. With `times`, a row is encoded from
        earlier ones only, so the means of the earliest sixth are NaN. A row with a
        `sample_weight` of 2 counts as two rows.
        """
        return self._fit(X, y, groups, times, sample_weight).to_array()

    def transform(self, X: Rows) -> FloatArray:
        """Encode rows that were not trained on: (rows, features). Columns are matched by name."""
        table, fitted = self._read(X), self._fitted
        if absent := fitted.absent(table):
            raise CatlabError(f"The table lacks {absent}, which it had in training.")
        if ENCODINGS[fitted.encoder.encoding].needs:  # any other has a prior to fall back on
            for message in fitted.unknown_entities(table):
                warnings.warn(message, stacklevel=3)
        if fitted.is_supervised and fitted.trained_on.are_all_of(table):
            warnings.warn(WERE_IN_TRAINING, stacklevel=3)
        return fitted.transform(table)

    def notes(self, X: Rows) -> list[str]:
        """What `catlab encode` would say of these rows: new levels, training rows and so on."""
        table = self._read(X, whole=True)
        return self._fitted.novelties(table)

    def why(
        self, category: object, column: str | int | None = None, of_class: Any = None
    ) -> Explanation:
        """The formula behind any category's encoding, old or new. Print it, or read its fields."""
        check_is_fitted(self)
        if column is None:
            if len(names := list(self._fitted.levels)) > 1:
                raise CatlabError(f"Say which column: {listing(map(quote, names), 20)}.")
            column = names[0]
        return explain(
            self._fitted,
            column_name(column, self._fitted.layout),
            category,
            of_class,
        )

    def add_entities(
        self, attributes: TableLike | None = None, embedding: TableLike | VAEEmbedder | None = None
    ) -> Self:
        """Take in entities that were not known at `fit`. Nothing is fitted again.

        If the embedding was a `VAEEmbedder`, their attributes are enough. Vectors from another
        model are refused.
        """
        check_is_fitted(self)
        self._fitted = with_entities(self._fitted, attributes, embedding)
        return self

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        check_is_fitted(self)
        fitted, headers = self._fitted, headers_of(self._fitted)
        return names_out(fitted.names, fitted.layout, headers, input_features)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the encoder as one file, with its entities. `catlab encode` also reads it."""
        check_is_fitted(self)
        write_bytes(Path(path), dump_encoder(self._fitted))

    @classmethod
    def load(cls, path: str | PathLike[str], meaning: bool | str | PathLike[str] = False) -> Self:
        """Read a saved encoder, ready to `transform`. This runs no code from the file.

        Nor does it download the sentence model that the file names, unless `meaning` is True. To
        use a copy of that model, give its folder as `meaning`.
        """
        fitted = load_encoder(Path(path))
        fitted.fetch_model(meaning)
        return cls.of(fitted)

    @classmethod
    def of(cls, fitted: FittedEncoder) -> Self:
        """Wrap an encoder that is already fitted, with the parameters that would fit it again."""
        entities, settings = fitted.encoder.entities, fitted.settings
        parameters = asdict(settings or _evident_settings(fitted))
        parameters["smoothing"] = parameters.pop("column_smoothing") or parameters["smoothing"]
        encoder = cls(**parameters)
        encoder.columns = list(encoder.columns or ())
        encoder.meaning = encoder.meaning == DEFAULT_MODEL or encoder.meaning or False
        encoder.on = entities.key if entities.sides else None
        if "attributes" in entities.sides:
            encoder.attributes = entities.only(["attributes"])
        if "embedding" in entities.sides:
            encoder.embedding = entities.embedding
        if settings is None:
            encoder._unknown_params = NOT_SHOWN_BY_THE_FIT
        encoder._keep(fitted, [])
        return encoder

    def set_params(self, **params: Any) -> Self:
        super().set_params(**params)
        if self._unknown_params:
            self._unknown_params = tuple(
                each for each in self._unknown_params if each not in params
            )
        return self

    def _fit(self, X: Rows, y: Any, groups: Any, times: Any, sample_weight: Any) -> EncodedRows:
        check_deployable(self.method)
        if self._unknown_params:
            used = listing(f"{name}={getattr(self, name)}" for name in self._unknown_params)
            warnings.warn(
                "This encoder was loaded from an older file, which does not say with what "
                f"{listing(self._unknown_params)} it was fitted. It is now fitted with {used}, "
                "so its numbers may change. Give them with set_params.",
                stacklevel=3,
            )
        table, headers = read_training_table(X)
        layout = list(reviewed(table).columns)
        settings, y = self._settings(layout), per_row(y, "y", len(table))
        joined = self._join(table, y)
        key = joined.entities.key if joined else ""
        supervised = ENCODINGS[self.method].reads_target(settings.columns, key)
        if y is None and supervised:
            hint = f" To encode only the key, give columns=[{key!r}]." if joined else ""
            raise CatlabError(
                f"{quote(self.method)} requires y to be passed, but the target y is None."
                + hint * (not ENCODINGS[self.method].supervised)
            )
        if y is not None and (supervised or settings.describes_target):
            target = read_y(y, settings)
            values = class_values(y, target, settings)
        else:
            target, values = Target("", np.zeros(len(table)), []), None
        split = read_split(settings.seed, groups, times, len(table))
        weights = read_weights(sample_weight, len(table))
        data = Dataset(table, settings.columns, target, split, joined, weights)
        fitted, encoded = data.fit(settings)
        notes = data.notes + data.note_on_blanks(encoded) + fitted.class_key
        self._keep(replace(fitted, layout=layout, headers=headers, class_values=values), notes)
        if self.columns is None:
            _warn_of_quantities(X, key=fitted.encoder.entities.key)
        return encoded

    def _settings(self, layout: list[str]) -> EncoderSettings:
        wanted = [self.columns] if isinstance(self.columns, str) else self.columns
        columns = layout if wanted is None else [column_name(c, layout) for c in wanted]
        if not columns:
            raise CatlabError("There is no category column to encode. Choose at least one.")
        return EncoderSettings(
            method=self.method,
            columns=tuple(columns),
            **smoothing_settings(self.smoothing),
            ridge=self.ridge,
            seed=self.seed,
            target_type=self.target_type,
            positive=None if self.positive is None else str(self.positive),
            above=self.above,
            all_levels=bool(self.all_levels),
            attribute_roles=dict(self.attribute_roles) if self.attribute_roles else None,
            meaning=model_name(self.meaning),
        )

    def _join(self, table: Table, y: pd.Series | None) -> JoinedEntities | None:
        """Only what the method reads is joined."""
        on = None if self.on is None else column_name(self.on, list(table.columns))
        reads = ENCODINGS[self.method].reads
        attributes = self._read_attributes() if reads else None
        own = attributes if isinstance(attributes, Table) else None
        if on is None and own is not None and isinstance(self.embedding, VAEEmbedder):
            on = _guess_key(table, own, None)
        embedding = (
            read_embedding_argument(self.embedding, own, on) if "embedding" in reads else None
        )
        attributes = attributes if "attributes" in reads else None
        if attributes is None and embedding is None:
            return None
        key = _guess_key(table, attributes, embedding) if on is None else on
        if embedding is not None and y is not None:
            check_no_leak(embedding, y, table, key, own)
        target = "" if y is None or y.name is None else str(y.name)
        return join_entities(table, key, attributes, embedding, target)

    def _read_attributes(self) -> Table | Entities | None:
        """A loaded encoder has its attributes as it read them, with their roles settled."""
        if not isinstance(self.attributes, Entities):
            return read_attributes(self.attributes, self.attribute_roles)
        for name, role in (self.attribute_roles or {}).items():
            if (saved := self.attributes.roles.get(name, role)) != role:
                raise CatlabError(
                    f"The attribute {quote(name)} was saved as {saved}. To make it {role}, give "
                    "the attributes again, as a table."
                )
        return self.attributes

    def _keep(self, fitted: FittedEncoder, notes: list[str]) -> None:
        self._fitted, self.notes_ = fitted, notes
        self.smoothing_ = fitted.encoder.smoothing
        self.classes_ = np.array(fitted.class_values or fitted.classes) if fitted.classes else None
        self.n_features_in_ = len(fitted.layout)
        self.__dict__.pop("feature_names_in_", None)
        if headers := headers_of(fitted):
            self.feature_names_in_ = np.array(headers, dtype=object)

    def _read(self, X: Rows, whole: bool = False) -> Table:
        """Columns that are not encoded are read only where they may show training rows."""
        check_is_fitted(self)
        fitted = self._fitted
        if isinstance(X, str | PathLike):
            return fitted.adopt(read_later_file(X))
        frame = named_as_in_training(X, fitted)
        needed = list(match_names(fitted.levels, frame.columns).values())
        whole = (
            whole or len(needed) < len(fitted.levels) or len(frame) == len(fitted.trained_on.hashes)
        )
        return fitted.adopt(table_of_categories(frame if whole else frame[needed]))

    def __sklearn_clone__(self) -> Self:
        clone: Self = super().__sklearn_clone__()
        if isinstance(self.embedding, VAEEmbedder):
            clone.embedding = self.embedding  # its clone would not be fitted
        if self._unknown_params:
            clone._unknown_params = self._unknown_params
        return clone

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fitted")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.categorical = tags.input_tags.string = True
        tags.target_tags.required = (
            self.method not in ENCODINGS or ENCODINGS[self.method].supervised
        )
        return tags


def with_entities(
    fitted: FittedEncoder, attributes: TableLike | None, embedding: TableLike | VAEEmbedder | None
) -> FittedEncoder:
    """For `add_entities`, whose caller is warned of anything amiss."""
    table, entities = read_attributes(attributes), fitted.encoder.entities
    vectors = read_embedding_argument(embedding, table, entities.key)
    if isinstance(embedding, VAEEmbedder) and "attributes" not in entities.sides:
        table = None  # it has served its purpose
    fitted, notes = fitted.knowing(table, vectors)
    for message in notes:
        warnings.warn(message, stacklevel=3)
    return fitted


def _warn_of_quantities(X: Rows, key: str) -> None:
    if names := [quote(name) for name in quantities_in(X) if name != key]:
        warnings.warn(
            f"CategoryEncoder treats each value of {listing(names)} as a category, so their order "
            "is lost. To keep numbers and dates as they are, use TableEncoder. If they are codes, "
            "name the columns to encode with columns=, and this warning stops.",
            stacklevel=4,
        )


def _evident_settings(fitted: FittedEncoder) -> EncoderSettings:
    """As much of its settings as an encoder shows that was saved without them."""
    encoder = fitted.encoder
    is_continuous = fitted.target and not fitted.classes
    return EncoderSettings(
        method=encoder.encoding,
        columns=tuple(fitted.levels),
        target_type="continuous" if is_continuous else "auto",
        all_levels=any(isinstance(part, OneHot) and part.sparse for part in encoder.parts),
    )


def _guess_key(
    table: Table, attributes: Table | Entities | None, embedding: Embedding | None
) -> str:
    """The entities' id, or else the one column that they share with X, or else X's only one."""
    if embedding is not None and embedding.ids.name == ROW and ROW not in table.columns:
        raise CatlabError(no_id(ROW))
    ids, shared = [] if embedding is None else [str(embedding.ids.name)], []
    if isinstance(attributes, Table):
        ids.append(attributes.id_name)
        shared = [name for name in table.columns if name in attributes.columns]
    elif attributes is not None:
        ids.append(attributes.key)
    for found in [name for name in ids if name in table.columns][:1], shared, list(table.columns):
        if len(found) == 1:
            return found[0]
    raise CatlabError(
        f"Say with `on` which column names the entity: {listing(map(quote, table.columns), 20)}."
    )
