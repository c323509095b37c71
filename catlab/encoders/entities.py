"""What is known of each category apart from its rows: its attributes and its vector."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from catlab.arrays import BoolArray, FloatArray, IntArray
from catlab.errors import CatlabError
from catlab.table.columns.column import Column, Conventions
from catlab.table.columns.kind import Holds, Kind
from catlab.table.formats.cells import cells_of_frame
from catlab.table.kinds import KINDS, numeric
from catlab.table.table import ROW, Table
from catlab.vae.model import Model
from catlab.vae.vectors import SAME_MODEL, Embedding, check_same_axes
from catlab.wording import count, listing, quote

# Keys match as levels do: 7, "7" and 7.0 are one key, and "007" is another. Where the entity table
# repeats a key, its first row is used. A missing key matches nothing.


@dataclass(frozen=True, eq=False)
class Join:
    positions: IntArray  # each row's position in the entity table; −1 if it has no match
    note: str  # how many rows found their entity

    @property
    def matched_share(self) -> float:
        return float((self.positions >= 0).mean())


def first_rows(keys: pd.Series) -> pd.Series:
    """The position of each key's first row, indexed by the key's label."""
    levels = levels_of(keys)
    first = np.flatnonzero(~pd.Series(levels).duplicated() & ~levels.isna())
    return pd.Series(first, pd.Index(levels[first], dtype="str"))


def positions_of(keys: pd.Series, entity_keys: pd.Series) -> IntArray:
    return _positions(levels_of(keys), first_rows(entity_keys))


def join(keys: pd.Series, entity_keys: pd.Series, what: str) -> Join:
    ours, theirs, first = levels_of(keys), levels_of(entity_keys), first_rows(entity_keys)
    positions = _positions(ours, first)
    if (positions < 0).all():
        here, there = (
            listing(map(quote, side.categories[:3])) or "none" for side in (ours, theirs)
        )
        raise CatlabError(
            f"No key matches. The table's {quote(keys.name)} has keys such as {here}; "
            f"{quote(entity_keys.name)} in the {what} has {there}. Choose another key column."
        )

    matched = f"{(positions >= 0).mean():.1%} of rows found their {quote(keys.name)} in the {what}."
    if unmatched := int((positions < 0).sum()):
        blank = int(ours.isna().sum())
        matched += (
            f" The other {unmatched:,} ({blank:,} with no key) are kept, with missing values."
        )
    if repeats := int((~theirs.isna()).sum()) - len(first):
        matched += f" A key is repeated in {count(repeats, 'row')} there; its first row is used."
    return Join(positions, matched)


def levels_of(keys: pd.Series) -> pd.Categorical:
    return Column(cells_of_frame(keys.to_frame("key")).frame["key"]).levels


def _positions(keys: pd.Categorical, first: pd.Series) -> IntArray:
    found = first.reindex(keys.categories, fill_value=-1).to_numpy()
    return np.asarray(np.append(found, -1)[keys.codes])


@dataclass(frozen=True, eq=False)
class Entities:
    """Both frames are indexed by the key's labels. They may hold entities with no training row."""

    key: str  # the rows' column that names the entity
    attributes: pd.DataFrame = field(default_factory=pd.DataFrame)  # floats or categoricals
    roles: dict[str, str] = field(default_factory=dict)
    conventions: dict[str, Conventions] = field(default_factory=dict)  # of each attribute
    vectors: pd.DataFrame = field(default_factory=pd.DataFrame)
    # Of the vectors' VAE, as in `Embedding`. Formats 2 and 3 have none of these.
    trained_on: list[str] | None = None
    checksum: str | None = None
    model: Model | None = None

    @classmethod
    def of(
        cls,
        key: str,
        attributes: Table | None = None,
        embedding: Embedding | None = None,
        leave_out: Collection[str] = (),
    ) -> "Entities":
        """Attributes are looked up in the column named like the key, or else in their id."""
        entities = cls(key)
        if attributes is not None:
            names = [name for name in attributes.inputs if name not in (key, *leave_out)]
            roles = {name: attributes.roles[name] for name in names}
            conventions = {name: attributes.conventions(name) for name in names}
            entities = cls(
                key, _by_key(_read(attributes, roles), keys_of(attributes, key)), roles, conventions
            )
        return entities if embedding is None else entities.with_embedding(embedding)

    def with_embedding(self, embedding: Embedding) -> "Entities":
        vectors = _by_key(pd.DataFrame(embedding.vectors), embedding.ids)
        return replace(self, vectors=vectors, model=embedding.model, **embedding.metadata)

    @property
    def embedding(self) -> Embedding:
        ids = self.vectors.index.to_series(name=self.key)
        return Embedding(ids, self.vectors.to_numpy(), self.trained_on, self.checksum, self.model)

    @classmethod
    def of_numbers(
        cls, key: str, labels: pd.Index, numbers: Mapping[str, FloatArray]
    ) -> "Entities":
        return cls(
            key, pd.DataFrame(numbers, index=labels), dict.fromkeys(numbers, numeric.KIND.role)
        )

    @property
    def kinds(self) -> dict[str, Kind]:
        return {name: KINDS[role] for name, role in self.roles.items()}

    @property
    def sides(self) -> dict[str, pd.Index]:
        """The keys of the "attributes" and of the "embedding", where they are given."""
        frames = {"attributes": self.attributes, "embedding": self.vectors}
        return {side: frame.index for side, frame in frames.items() if len(frame.index)}

    def updated(
        self, attributes: Table | None, embedding: Embedding | None
    ) -> tuple["Entities", list[str]]:
        """With these entities too, read as the first were; and notes. What is given later wins."""
        if self.model and attributes is not None:
            embedding = embedding or embed_attributes(self.model, attributes, self.key)
            attributes = attributes if "attributes" in self.sides else None
        for side, given in ("attributes", attributes), ("embedding", embedding):
            if given is not None and side not in self.sides:
                raise CatlabError(
                    f"The encoder was fitted with no {side}, and cannot use any now. Leave the "
                    f"{side} out, or fit it again."
                )
        entities, notes = (self, []) if attributes is None else self._with_attributes(attributes)
        if embedding is None:
            return entities, notes
        if (width := embedding.vectors.shape[1]) != self.vectors.shape[1]:
            raise CatlabError(
                f"The embedding has {width} dimensions, and the encoder was fitted on "
                f"{self.vectors.shape[1]}. Embed the new entities with the same model."
            )
        if embedding.ids.name == ROW != self.key:
            raise CatlabError(no_id(self.key))
        vectors = Entities.of(self.key, embedding=embedding).vectors
        if not (self.checksum and embedding.checksum):
            notes += check_same_axes(vectors, self.vectors)
        elif embedding.checksum != self.checksum:
            raise CatlabError(f"The embedding records another model. {SAME_MODEL}")
        return replace(entities, vectors=_over(vectors, self.vectors)), notes

    def _with_attributes(self, table: Table) -> tuple["Entities", list[str]]:
        table = table.matched_to([self.key, *self.roles]).read_by(self.conventions)
        if self.key not in table.columns and not table.has_id:
            raise CatlabError(f"The attributes have no id. Give them a column {quote(self.key)}.")
        roles = {name: role for name, role in self.roles.items() if name in table.columns}
        if not roles:
            known = listing(map(quote, self.roles))
            raise CatlabError(f"The attributes have none of the encoder's: {known}.")
        notes = []
        if absent := [quote(name) for name in self.roles if name not in roles]:
            notes.append(f"The attributes lack {listing(absent)}, which new entities now miss.")
        for name, role in roles.items():
            column = table[name]
            if (unread := KINDS[role].unreadable(column)).any():
                notes.append(
                    f"The attribute {quote(name)} cannot be read in "
                    f"{count(column.counts[unread].sum(), 'row')}, such as "
                    f"{quote(column.texts[unread][0])}. It counts as missing there."
                )
        given = _by_key(_read(table, roles), keys_of(table, self.key))
        return replace(self, attributes=_over(given, self.attributes)), notes

    def only(self, sides: Collection[str]) -> "Entities":
        """Keep the "attributes", the "embedding", both or neither."""
        kept = self
        if "attributes" not in sides:
            kept = replace(self, attributes=pd.DataFrame(), roles={}, conventions={})
        if "embedding" in sides:
            return kept
        return Entities(self.key, kept.attributes, kept.roles, kept.conventions)

    def has_attributes(self, labels: pd.Index) -> BoolArray:
        return np.asarray(self.attributes.index.get_indexer(labels) >= 0)

    def numbers(self, attribute: str, labels: pd.Index) -> FloatArray:
        """NaN for an entity that is not known."""
        return np.asarray(self.attributes[attribute].reindex(labels), float)

    def levels(self, attribute: str, labels: pd.Index) -> pd.Categorical:
        """Missing for an entity that is not known."""
        return pd.Categorical(self.attributes[attribute].reindex(labels))

    def embed(self, labels: pd.Index) -> FloatArray:
        return np.asarray(self.vectors.reindex(labels), np.float32)


def keys_of(attributes: Table, key: str) -> pd.Series:
    return attributes.cells[key] if key in attributes.columns else attributes.ids


def embed_attributes(model: Model, attributes: Table, key: str) -> Embedding:
    """Each entity's vector, with as much of the model as it takes to embed others later."""
    attributes = attributes.matched_to([key])
    if key != ROW and key not in attributes.columns and not attributes.has_id:
        raise CatlabError(f"The attributes have no id. Give them a column {quote(key)}.")
    model.inputs.require(attributes)
    return replace(
        Embedding.of(model, attributes),
        ids=keys_of(attributes, key),
        model=replace(model, split=None, population=None),
    )


def no_id(key: str) -> str:
    column = "the key" if key == ROW else quote(key)
    return (
        "The embedding has no id, so its vectors cannot be matched to entities. Give it a column "
        f"or a named index that holds {column}. In Python, you can instead give the fitted "
        "VAEEmbedder as the embedding, with the entities' table as the attributes."
    )


def _read(table: Table, roles: Mapping[str, str]) -> pd.DataFrame:
    def cells(column: Column, kind: Kind) -> FloatArray | pd.Categorical:
        return kind.quantity(column) if kind.holds is Holds.QUANTITY else column.levels

    columns = {name: cells(table[name], KINDS[role]) for name, role in roles.items()}
    return pd.DataFrame(columns, index=range(len(table)))


def _over(new: pd.DataFrame, old: pd.DataFrame) -> pd.DataFrame:
    """The rows of both. Where both have a cell, it is the new one."""
    keys = old.index.union(new.index)
    columns = {}
    for name, before in old.items():
        kept = before[~before.index.isin(new.index)]
        both = (pd.concat([kept, new[name]]) if name in new else before).reindex(keys)
        columns[name] = (
            both.astype("str").astype("category") if before.dtype == "category" else both
        )
    return pd.DataFrame(columns, index=keys)


def _by_key(frame: pd.DataFrame, keys: pd.Series) -> pd.DataFrame:
    rows = first_rows(keys)
    return frame.iloc[rows.to_numpy()].set_axis(rows.index)
