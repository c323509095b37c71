"""A table: cells kept as text, with a role for each column."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray, IntArray
from catlab.errors import CatlabError
from catlab.table import merchants
from catlab.table.columns.column import Column, Conventions
from catlab.table.columns.conditions import Conditions
from catlab.table.columns.facets import Facet
from catlab.table.columns.judgement import ID_WORDS, Judgement, judge_plainly
from catlab.table.columns.kind import Holds, Kind
from catlab.table.formats.cells import cells_of_frame
from catlab.table.formats.layout import match_names
from catlab.table.kinds import KINDS
from catlab.table.parsing.numbers import NULLS
from catlab.table.parsing.words import name_words
from catlab.wording import listing, quote

ROW = "row"  # the id of a table that has none


def judge_columns(columns: Sequence[Column]) -> dict[str, Judgement]:
    """A role for every column, of which at most one is the id."""
    schema = merchants.recognise(column.name for column in columns)
    known = {own: merchants.ROLES[name] for name, own in schema.items()}
    judged = {
        column.name: Judgement(known[column.name], "known from the merchants schema")
        if column.name in known and len(column.texts)
        else judge(column)
        for column in columns
    }
    ids = [name for name, each in judged.items() if each.role == "id"]
    ids.sort(key=lambda name: (name not in known, not name_words(name) & ID_WORDS))
    for name in ids[1:]:
        judged[name] = Judgement("ignored", "a second id: nearly every row has its own value")
    return judged


def judge(column: Column) -> Judgement:
    if len(column.texts) == 0:
        return Judgement("ignored", "empty")
    if len(column.texts) < 5 and len(column.levels.unique()) == 1:
        return Judgement("ignored", "the same in every row")
    offers = (kind.judge(column) for kind in KINDS.values())
    return next(filter(None, offers), None) or judge_plainly(column)


def names_rows(column: Column) -> bool:
    """Whether a column's texts could label the rows: they are short, and nearly all differ."""
    return len(column.texts) >= 0.95 * len(column.cells) and np.median(column.texts.str.len()) <= 80


@dataclass(frozen=True, eq=False)
class Table:
    columns: dict[str, Column]
    judgements: dict[str, Judgement]
    facts: dict[str, str] = field(default_factory=dict)  # how the file was read
    notes: tuple[str, ...] = ()  # what was odd about its layout
    sheets: tuple[str, ...] = ()
    exact: tuple[str, ...] = ()  # the columns that came as numbers, whose decimal mark is certain

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())).cells)

    def __getitem__(self, name: str) -> Column:
        if name not in self.columns:
            known = listing(map(quote, self.columns), at_most=30)
            raise CatlabError(f"There is no column {quote(name)}. The table has {known}.")
        return self.columns[name]

    @cached_property
    def cells(self) -> pd.DataFrame:
        """The text of every cell, with rows numbered from 0."""
        return pd.DataFrame({name: column.cells for name, column in self.columns.items()})

    @cached_property
    def typed(self) -> pd.DataFrame:
        """Like `cells`, but numbers are numbers and dates are dates."""
        return pd.DataFrame({name: kind.typed(self[name]) for name, kind in self.kinds.items()})

    @cached_property
    def roles(self) -> dict[str, str]:
        return {name: judgement.role for name, judgement in self.judgements.items()}

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        return {name: KINDS[role] for name, role in self.roles.items()}

    def holding(self, *contents: Holds) -> list[str]:
        """The columns whose kind holds one of these."""
        return [name for name, kind in self.kinds.items() if kind.holds in contents]

    def named(self, *roles: str) -> list[str]:
        """The columns that have one of these roles."""
        return [name for name, role in self.roles.items() if role in roles]

    @property
    def inputs(self) -> list[str]:
        return self.holding(*Holds)

    @cached_property
    def title_name(self) -> str | None:
        """The text column that people know a row by: short, and nearly never the same twice."""
        return next((name for name in self.holding(Holds.TEXT) if names_rows(self[name])), None)

    @property
    def has_id(self) -> bool:
        """Whether a column labels the rows: the id, or else a title."""
        return bool(self.named("id") or self.title_name)

    @property
    def id_name(self) -> str:
        return next(iter(self.named("id")), self.title_name or ROW)

    @cached_property
    def ids(self) -> pd.Series:
        """What labels each row: the id column, a title, or else row numbers from 0."""
        if self.has_id:
            return pd.Series(self[self.id_name].cells, name=self.id_name).astype("str")
        return pd.Series(np.arange(len(self)), name=ROW)

    @cached_property
    def schema(self) -> dict[str, str]:
        """This table's name for each column of the merchants schema; empty for other tables."""
        return merchants.recognise(self.columns)

    @property
    def is_text(self) -> bool:
        return self.facts.get("format") == "text"

    @property
    def is_parquet(self) -> bool:
        return self.facts.get("format") == "Parquet"

    @cached_property
    def spreadsheet_lines(self) -> IntArray:
        """Each row's number in a spreadsheet, where a cell with line breaks is still one row."""
        if "header" not in self.facts:  # it came without lines, and would be saved under a header
            return np.arange(len(self)) + 2
        breaks = np.zeros(len(self), int)
        for column in self.columns.values() if self.is_text else ():
            breaks += np.append(column.texts.str.count("\r\n|\r|\n"), 0)[column.cells.codes]
        lines = next(iter(self.columns.values())).lines.to_numpy()
        return np.asarray(lines - (breaks.cumsum() - breaks))

    def is_quantity(self, name: str) -> bool:
        return self.kinds[name].holds is Holds.QUANTITY

    def quantity(self, name: str) -> FloatArray:
        """A numeric column's values, or a date column's seconds."""
        column = self[name]
        return self.kinds[name].quantity(column)

    def facet(self, name: str) -> Facet:
        """How a column colours and filters a map."""
        column = self[name]
        return self.kinds[name].facet(column)

    def conditions(self, name: str) -> Conditions:
        """What can be said of a column in the profile of a group of rows."""
        column = self[name]
        return self.kinds[name].conditions(column)

    def with_roles(self, roles: Mapping[str, str]) -> "Table":
        """The same cells under other roles. A new id takes the place of the old one."""
        judgements = dict(self.judgements)
        changes = {name: role for name, role in roles.items() if self.roles.get(name) != role}
        for name, role in changes.items():
            column = self[name]
            if role not in KINDS:
                raise CatlabError(f"{quote(role)} is not a role. The roles are {listing(KINDS)}.")
            KINDS[role].check(column)
            if role == "id":
                for old in [old for old, each in judgements.items() if each.role == "id"]:
                    judgements[old] = Judgement("ignored", "another column is now the id")
            judgements[name] = Judgement.chosen(role)
        return replace(self, judgements=judgements) if changes else self

    def without_words(self) -> "Table":
        """For a model that reads neither tags nor text: those are categories, or are ignored."""
        plain = {
            name: judge_plainly(self[name]) for name in self.holding(Holds.MEMBERS, Holds.TEXT)
        }
        for name, (role, reason) in plain.items():
            if role == "id" and name != self.id_name:
                plain[name] = Judgement("ignored", reason)
        return replace(self, judgements=self.judgements | plain) if plain else self

    def edited(self, row: int, edits: Mapping[str, str]) -> "Table":
        """One row with some cells retyped, read as the whole table is."""
        cells = self.cells.iloc[[row]].astype("str")
        cells[list(edits)] = list(edits.values())
        columns = {
            name: self[name].holding(values).read_by(self.conventions(name))
            for name, values in cells_of_frame(cells).frame.items()
        }
        return replace(self, columns=columns)

    @property
    def merges(self) -> dict[str, dict[str, str]]:
        return {name: column.merges for name, column in self.columns.items() if column.merges}

    def with_merges(self, merges: Mapping[str, Mapping[str, str]]) -> "Table":
        """Exactly these merges: for a column, each level that is to count as another.

        The cells stay as they are. Columns and levels that the table lacks are passed over.
        """
        if merges == self.merges:
            return self
        columns = {
            name: column.merged(wanted)
            if (wanted := merges.get(name, {})) != column.merges
            else column
            for name, column in self.columns.items()
        }
        return replace(self, columns=columns)

    def conventions(self, name: str) -> Conventions:
        """What was settled to read a column in its role."""
        column = self[name]
        return self.kinds[name].conventions(column)

    def read_by(self, conventions: Mapping[str, Conventions]) -> "Table":
        """The same table, with those of these columns that it has read as they were at a fit."""
        fixed = {
            name: self[name].read_by(each)
            for name, each in conventions.items()
            if name in self.columns
        }
        return replace(self, columns=self.columns | fixed)

    def matched_to(self, wanted: Iterable[str]) -> "Table":
        """The same table, with headers respelt as the wanted names that they match."""
        new = {own: name for name, own in match_names(wanted, self.columns).items() if own != name}
        if not new:
            return self
        columns = [
            column.renamed(new[own]) if own in new else column
            for own, column in self.columns.items()
        ]
        return replace(
            self,
            columns={column.name: column for column in columns},
            judgements={new.get(own, own): each for own, each in self.judgements.items()},
            exact=tuple(new.get(own, own) for own in self.exact),
        )

    def check_usable(self) -> None:
        """Refuse a table that nothing can be learnt from."""
        if len(self) < 2:
            found = "only one row" if len(self) else "no rows"
            raise CatlabError(f"The table has {found}. At least two are needed.")
        varying = [
            name
            for name, column in self.columns.items()
            if len(column.texts) > 4 or len(column.levels.unique()) > 1
        ]
        if not varying:
            raise CatlabError("Every column is the same in every row: there is nothing to learn.")
        if not set(varying) & set(self.inputs):
            reasons = listing(f"{quote(name)} ({self.judgements[name].reason})" for name in varying)
            raise CatlabError(
                f"The table has no column of categories, numbers, dates or text, only {reasons}."
            )


def hash_rows(table: Table, columns: list[str]) -> IntArray:
    hashes = np.zeros(len(table), np.uint64)
    for name in columns:
        hashes = pd.util.hash_array(hashes + _hash_cells(table[name]))
    return hashes


def _hash_cells(column: Column) -> IntArray:
    """A row is the same after a trip through pandas, where 1.50 becomes 1.5 and NA a blank."""
    numbers = column.bare_numbers.values
    fraction, exponent = np.frexp(numbers)
    with np.errstate(over="ignore"):  # huge numbers all hash as inf
        hashes = pd.util.hash_array(np.ldexp(np.round(fraction * 2**44), exponent))
    texts = column.texts[is_text := np.isnan(numbers)].str.lower()
    hashes[is_text] = pd.util.hash_array(texts.to_numpy(object), categorize=False)
    hashes[is_text] *= ~texts.isin(NULLS)
    return np.append(hashes, np.uint64(0))[column.cells.codes]
