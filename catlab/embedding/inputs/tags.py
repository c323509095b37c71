"""A column of lists: the main components of which tags a row has."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from catlab.arrays import FloatArray, IntArray, sample_rows
from catlab.embedding.inputs.base import Fitting, Input, Surprise
from catlab.embedding.inputs.components import BYTES_PER_FEATURE, Components
from catlab.embedding.inputs.level import checksums
from catlab.stored import stored
from catlab.tables.column import Column
from catlab.tables.tags import Tags

MAX_TAGS = 10_000
VARIANCE = 10.0  # of all the components together; a numeric column has 1


@stored("tags")
@dataclass(frozen=True, eq=False, kw_only=True)
class TagsInput(Input):
    role = "tags"
    treatment = "Split into tags; their order does not count"

    names: list[str]
    components: Components
    rare: IntArray | None = None  # checksums of the tags that there was no room for

    def __post_init__(self) -> None:
        if not len(set(self.names)) == len(self.names) == len(self.components.axes):
            raise ValueError("each tag needs one row of the axes")

    @classmethod
    def fit(cls, column: Column, fitting: Fitting) -> Self:
        tags = column.tags
        by_count = tags.names[np.argsort(-tags.counts(), kind="stable")]
        kept = min(MAX_TAGS, fitting.room // 2 // BYTES_PER_FEATURE)
        names, rare = by_count[:kept].tolist(), by_count[kept:]
        cells, repeats = np.unique_counts(tags.cells[sample_rows(len(tags.cells), fitting.sample)])
        return cls(
            column=column.name,
            conventions=column.conventions(cls.role),
            names=names,
            components=Components.fit(_features(tags, names)[cells], repeats, VARIANCE),
            rare=np.unique(checksums(rare)) if 8 * len(rare) <= fitting.room else None,
        )

    @property
    def n_numbers(self) -> int:
        return len(self.components.centre)

    def numbers(self, column: Column) -> FloatArray:
        return self.components.apply(_features(column.tags, self.names))[column.tags.cells]

    def surprises(self, column: Column) -> list[Surprise]:
        tags, found = column.tags, []
        unknown = ~tags.names.isin(self.names)
        rare = np.isin(checksums(tags.names), [] if self.rare is None else self.rare)
        new = "a tag that is new or was rare in training" if self.rare is None else "a new tag"
        for chosen, what, is_news in [
            (unknown & ~rare, new, True),
            (unknown & rare, "a tag that was rare in training", False),
        ]:
            if rows := int(np.count_nonzero((tags.per_cell @ chosen)[tags.cells])):
                example = tags.names[np.argmax(tags.counts() * chosen)]
                treatment = "Only the row's other tags count"
                found.append(Surprise(self.column, what, rows, example, treatment, is_news))
        return found


def _features(tags: Tags, names: list[str]) -> sparse.csr_array:
    """(distinct cells, names). Rows have length 1, so a long list counts no more than a short."""
    positions = pd.Index(names, dtype="str").get_indexer(tags.names)[tags.members]
    cells = np.repeat(np.arange(len(tags.sizes)), tags.sizes)[positions >= 0]
    values = (np.bincount(cells)[cells] ** -0.5).astype(np.float32)
    entries = (cells.astype(np.int32), positions[positions >= 0].astype(np.int32))
    return sparse.csr_array((values, entries), (len(tags.sizes), len(names)))
