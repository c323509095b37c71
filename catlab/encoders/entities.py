"""What is known of each category apart from its rows: its attributes and its embedding."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray
from catlab.embedding.vectors import Embedding
from catlab.encoders.joins import first_rows
from catlab.tables.conventions import Conventions
from catlab.tables.table import Table
from catlab.tables.tags import Tags, split_tags


@dataclass(frozen=True, eq=False)
class Entities:
    """Both frames are indexed by the key's labels. They may hold entities with no training row."""

    key: str  # the rows' column that names the entity
    attributes: pd.DataFrame = field(default_factory=pd.DataFrame)  # floats or categoricals
    roles: dict[str, str] = field(default_factory=dict)
    conventions: dict[str, Conventions] = field(default_factory=dict)  # of each attribute
    vectors: pd.DataFrame = field(default_factory=pd.DataFrame)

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
            values = {
                name: attributes.quantity(name)
                if attributes.is_quantity(name)
                else attributes[name].levels
                for name in names
            }
            frame = pd.DataFrame(values, index=range(len(attributes)))
            roles = {name: attributes.roles[name] for name in names}
            conventions = {name: attributes.conventions(name) for name in names}
            entities = cls(key, _by_key(frame, keys_of(attributes, key)), roles, conventions)
        if embedding is not None:
            vectors = _by_key(pd.DataFrame(embedding.vectors), embedding.ids)
            entities = replace(entities, vectors=vectors)
        return entities

    @classmethod
    def of_numbers(
        cls, key: str, labels: pd.Index, numbers: Mapping[str, FloatArray]
    ) -> "Entities":
        return cls(key, pd.DataFrame(numbers, index=labels), dict.fromkeys(numbers, "numeric"))

    def only(self, sides: Collection[str]) -> "Entities":
        """Keep the "attributes", the "embedding", both or neither."""
        kept = self if "attributes" in sides else Entities(self.key, vectors=self.vectors)
        return kept if "embedding" in sides else replace(kept, vectors=pd.DataFrame())

    def numbers(self, attribute: str, labels: pd.Index) -> FloatArray:
        """NaN for an entity that is not known."""
        return np.asarray(self.attributes[attribute].reindex(labels), float)

    def levels(self, attribute: str, labels: pd.Index) -> pd.Categorical:
        """Missing for an entity that is not known."""
        return pd.Categorical(self.attributes[attribute].reindex(labels))

    def tags(self, attribute: str, labels: pd.Index) -> Tags:
        cells = self.levels(attribute, labels).remove_unused_categories()
        return split_tags(cells, self.conventions[attribute].tag_separator)

    def embed(self, labels: pd.Index) -> FloatArray:
        return np.asarray(self.vectors.reindex(labels), np.float32)


def keys_of(attributes: Table, key: str) -> pd.Series:
    return attributes.cells[key] if key in attributes.columns else attributes.ids


def _by_key(frame: pd.DataFrame, keys: pd.Series) -> pd.DataFrame:
    rows = first_rows(keys)
    return frame.iloc[rows.to_numpy()].set_axis(rows.index)
