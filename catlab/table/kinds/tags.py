"""Lists: each row has any number of a column's tags."""

import re
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from catlab.arrays import BoolArray, FloatArray, IntArray, sample_rows
from catlab.stored import stored
from catlab.table.columns.column import Column, Conventions
from catlab.table.columns.conditions import Condition, Conditions, Relation, Rows
from catlab.table.columns.facets import Facet, TagFacet
from catlab.table.columns.features import BYTES_PER_FEATURE, MAX_LEVELS, Components, Feature, Known
from catlab.table.columns.judgement import Judgement, judge_plainly
from catlab.table.columns.kind import Budget, Holds, Input, InputOptions, Kind, Novelty
from catlab.table.columns.levels import checksums, one_hot
from catlab.table.columns.preservation import Scorer, overlap_preservation
from catlab.table.kinds import categorical
from catlab.table.parsing.patterns import shaped
from catlab.table.parsing.tags import Tags, split_tags
from catlab.table.parsing.words import are_bracketed, are_lists, are_records, are_ticked_boxes
from catlab.wording import quote

MAX_TAGS = 10_000
VARIANCE = 10.0  # of all the components together; a numeric column has 1
GROUPED_TAGS = 30
TAGS_PER_PROFILE = 3
LIST_MARK = re.compile(r"[|;,[{]")


class TagsKind(Kind):
    role = "tags"
    treatment = "Split into tags; their order does not count"
    holds = Holds.MEMBERS

    def judge(self, column: Column) -> Judgement | None:
        """What has the marks of a list may also turn out to be records, or arrays of numbers."""
        glimpse = column.glimpse
        if not any(map(LIST_MARK.search, glimpse)):
            return None
        plainly = judge_plainly(column)
        repeats = plainly.role == categorical.KIND.role
        filled = column.texts[~column.no_value]
        if are_records(glimpse):
            return Judgement(plainly.role if repeats else "ignored", "nested records")
        if are_bracketed(glimpse) or are_lists(filled) or are_ticked_boxes(filled):
            return Judgement(self.role, "a list in each cell")
        if shaped(glimpse, r"\[[-+\d.,eE\[\] ]*\]").all() and not repeats:
            return Judgement("ignored", "arrays of numbers")
        return None

    def conventions(self, column: Column) -> Conventions:
        return column.conventions(tag_separator=column.tag_separator)

    def count(self, column: Column) -> tuple[int, int]:
        tags = column.tags
        return len(tags.names), int((tags.sizes[tags.cells] == 0).sum())

    def fit_input(self, column: Column, options: InputOptions, budget: Budget) -> Input:
        return TagsInput.fit(column, options, budget)

    def fit_feature(self, attribute: str, labels: pd.Index, known: Known) -> Feature:
        tags = _tags_of(attribute, labels, known)
        return TagsFeature(attribute, tags.names[tags.commonest()[:MAX_LEVELS]])

    def preservation(self, column: Column, rows: IntArray) -> Scorer:
        return partial(overlap_preservation, column.tags.per_cell[column.tags.cells[rows]])

    def facet(self, column: Column) -> Facet:
        return TagFacet.of(column.name, column.tags)

    def conditions(self, column: Column) -> Conditions:
        """The cell has each tag, and then it lacks each."""
        tags, size = column.tags, len(column.tags.names)

        def count(rows: Rows) -> IntArray:
            having = tags.counts(rows)
            return np.r_[having, len(tags.cells[rows]) - having]

        def condition(at: int) -> Condition:
            return Condition(Relation.HAS if at < size else Relation.LACKS, tags.names[at % size])

        def met(at: int) -> BoolArray:
            having: BoolArray = (tags.per_cell[:, [at % size]].toarray().ravel() > 0)[tags.cells]
            return having if at < size else ~having

        return Conditions(count, condition, met, TAGS_PER_PROFILE)

    def groupings(self, column: Column, rows: IntArray) -> list[np.ndarray]:
        """A yes or no for each common tag."""
        tags = column.tags
        common = tags.commonest(rows)[:GROUPED_TAGS]
        return list(tags.per_cell[tags.cells[rows]][:, common].toarray().T)


KIND = TagsKind()


@stored("tags")
@dataclass(frozen=True, eq=False, kw_only=True)
class TagsInput(Input):
    """The main components of which tags a row has."""

    kind = KIND

    names: list[str]
    components: Components
    rare: IntArray | None = None  # checksums of the tags that there was no room for

    def __post_init__(self) -> None:
        if not len(set(self.names)) == len(self.names) == len(self.components.axes):
            raise ValueError("each tag needs one row of the axes")

    @classmethod
    def fit(cls, column: Column, options: InputOptions, budget: Budget) -> Self:
        tags = column.tags
        by_count = tags.names[tags.commonest()]
        kept = min(MAX_TAGS, budget.room // 2 // BYTES_PER_FEATURE)
        names, rare = by_count[:kept].tolist(), by_count[kept:]
        cells, repeats = np.unique_counts(tags.cells[sample_rows(len(tags.cells), budget.sample)])
        return cls(
            column=column.name,
            conventions=cls.kind.conventions(column),
            names=names,
            components=Components.fit(_unit_rows(tags, names)[cells], repeats, VARIANCE),
            rare=np.unique(checksums(rare)) if 8 * len(rare) <= budget.room else None,
        )

    @property
    def n_numbers(self) -> int:
        return len(self.components.centre)

    def numbers(self, column: Column) -> FloatArray:
        return self.components.apply(_unit_rows(column.tags, self.names))[column.tags.cells]

    def novelties(self, column: Column) -> list[Novelty]:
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
                found.append(Novelty(self.column, what, rows, example, treatment, is_news))
        return found


@stored("tagged")
@dataclass(frozen=True, eq=False)
class TagsFeature(Feature):
    attribute: str
    tags: pd.Index

    @property
    def names(self) -> list[str]:
        return [f"{self.attribute} include {quote(tag)}" for tag in self.tags]

    def of(self, labels: pd.Index, known: Known) -> sparse.csr_array:
        own = _tags_of(self.attribute, labels, known)
        return (own.matrix @ one_hot(self.tags.get_indexer(own.names), len(self.tags))).tocsr()


def _tags_of(attribute: str, labels: pd.Index, known: Known) -> Tags:
    cells = known.levels(attribute, labels).remove_unused_categories()
    return split_tags(cells, known.conventions[attribute].tag_separator)


def _unit_rows(tags: Tags, names: list[str]) -> sparse.csr_array:
    """(distinct cells, names). Rows have length 1, so a long list counts no more than a short."""
    positions = pd.Index(names, dtype="str").get_indexer(tags.names)[tags.members]
    cells = np.repeat(np.arange(len(tags.sizes)), tags.sizes)[positions >= 0]
    values = (np.bincount(cells)[cells] ** -0.5).astype(np.float32)
    entries = (cells.astype(np.int32), positions[positions >= 0].astype(np.int32))
    return sparse.csr_array((values, entries), (len(tags.sizes), len(names)))
