"""From a table to what the model takes: integer codes and scaled numbers.

The code of a level stands for its one-hot vector, which is never built. Each kind of column fits an
`Input`, and `Inputs` puts those of one table side by side.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from catlab.arrays import BoolArray, FloatArray, IntArray
from catlab.errors import CatlabError
from catlab.ngrams import FIT_TEXTS
from catlab.table import merchants
from catlab.table.columns.column import Column
from catlab.table.columns.kind import Batch, Budget, Input, Novelty
from catlab.table.columns.levels import UNKNOWN, Levels
from catlab.table.kinds import KINDS, numeric
from catlab.table.kinds.categorical import RESPELT, LevelInput
from catlab.table.table import Table
from catlab.vae.presets import PRESETS
from catlab.wording import listing, quote

ROOM = 20 * 10**6  # bytes of a saved model for rare levels, tags and n-grams, over all columns
SKETCH_ROWS = 200


@dataclass(frozen=True, eq=False)
class Inputs:
    """The preprocessing learnt from one table, ready to apply to any other."""

    each: list[Input]

    @property
    def columns(self) -> list[str]:
        return [each.column for each in self.each]

    @property
    def categories(self) -> list[Levels]:
        """The levels behind each column of a batch's codes."""
        return [levels for each in self.each for levels in each.categories]

    @property
    def sizes(self) -> list[int]:
        return [levels.size for levels in self.categories]

    @property
    def offsets(self) -> IntArray:
        """Where each set of levels starts in the one-hot vector."""
        return np.cumsum([0, *self.sizes], dtype=np.int32)[:-1]

    @property
    def n_numbers(self) -> int:
        return sum(each.n_numbers for each in self.each)

    @property
    def width(self) -> int:
        return sum(self.sizes) + self.n_numbers

    @property
    def weights(self) -> tuple[FloatArray, FloatArray]:
        """The user's weight on each column of a batch's codes, and of its numbers."""
        weights = np.array([each.weight for each in self.each], np.float32)
        return (
            weights.repeat([len(each.categories) for each in self.each]),
            weights.repeat([each.n_numbers for each in self.each]),
        )

    @cached_property
    def owners(self) -> tuple[IntArray, IntArray]:
        """The input that each column of a batch's codes belongs to, and each of its numbers."""
        positions = np.arange(len(self.each), dtype=np.int32)
        return (
            positions.repeat([len(each.categories) for each in self.each]),
            positions.repeat([each.n_numbers for each in self.each]),
        )

    @cached_property
    def usual_numbers(self) -> FloatArray:
        return np.concatenate([each.usual_numbers for each in self.each], dtype=np.float32)

    def hide(self, batch: Batch, hidden: BoolArray) -> Batch:
        """As if the table lacked the cells that are marked in `hidden`: (rows or 1, inputs)."""
        codes, numbers = (hidden[:, owner] for owner in self.owners)
        return Batch(
            np.where(codes, UNKNOWN, batch.codes),
            np.where(numbers, self.usual_numbers, batch.numbers),
        )

    def spans(self) -> Iterator[tuple[Input, slice, slice]]:
        """Each input, with its columns in a batch's codes and in its numbers."""
        codes = numbers = slice(0, 0)
        for each in self.each:
            codes = slice(codes.stop, codes.stop + len(each.categories))
            numbers = slice(numbers.stop, numbers.stop + each.n_numbers)
            yield each, codes, numbers

    def read(self, table: Table) -> Table:
        """The table under the training table's headers, with its cells read as they were there."""
        table = table.matched_to(self.columns)
        present = [each for each in self.each if each.column in table.columns]
        read = {each.column: each.read(table[each.column]) for each in present}
        return replace(table, columns=table.columns | read)

    def encode(self, table: Table) -> Batch:
        """A column that the table lacks is unknown, or missing, in every row."""
        codes = np.full((len(table), len(self.categories)), UNKNOWN, np.int32)
        numbers = np.empty((len(table), self.n_numbers), np.float32)
        for each, column, own_codes, own_numbers in self._found_in(table):
            numbers[:, own_numbers] = each.numbers(column) if column else each.usual_numbers
            if column and each.categories:
                codes[:, own_codes] = np.column_stack(each.codes(column))
        return Batch(codes, numbers)

    def nudges(self, table: Table) -> list[tuple[slice, sparse.csr_array]]:
        """What spelling adds to the rows' one-hot vectors, and to which part of them."""
        found = []
        for each, column, codes, _ in self._found_in(table):
            if column and (nudges := each.nudges(column)) is not None:
                start = self.offsets[codes.start]
                found.append((slice(start, start + nudges.shape[1]), nudges))
        return found

    def check(self, table: Table) -> list[str]:
        """The columns that the table lacks. If it lacks most of them, it is refused."""
        headers = table.matched_to(self.columns).columns
        absent = [name for name in self.columns if name not in headers]
        if len(absent) > len(self.each) / 2:
            found = len(self.each) - len(absent)
            share = (
                f"only {found} of the model's {len(self.each)}" if found else "none of the model's"
            )
            raise CatlabError(
                f"The table has {share} columns: it lacks {listing(map(quote, absent))}. "
                "Rename its columns, or train a model on this table."
            )
        return absent

    def require(self, table: Table) -> None:
        """Refuse a table that lacks any of the columns."""
        if absent := self.check(table):
            raise CatlabError(
                f"The table lacks {listing(map(quote, absent), 20)}, which it had in training."
            )

    def novelties(self, table: Table) -> list[Novelty]:
        """Column by column, what is new in `table`, and what is done with it."""
        self.check(table)
        found = []
        for each, column, _, _ in self._found_in(table):
            if column:
                found += each.novelties(column)
            else:
                what = "no value, as the table lacks it"
                found.append(Novelty(each.column, what, len(table), "", "Counted as average"))
        return found

    def respellings(self, table: Table) -> list[Novelty]:
        """The levels that are read as others, of which a user must hear also in training."""
        return [
            novelty
            for each, column, _, _ in self._found_in(table)
            if column and isinstance(each, LevelInput) and each.spelt
            for novelty in each.novelties(column)
            if novelty.what == RESPELT
        ]

    def _found_in(self, table: Table) -> Iterator[tuple[Input, Column | None, slice, slice]]:
        columns = self.read(table).columns
        for each, codes, numbers in self.spans():
            yield each, columns.get(each.column), codes, numbers


def fit_inputs(
    table: Table, preset: str, weights: Mapping[str, float] | None = None, *, sketch: bool = False
) -> Inputs:
    """A `sketch` learns tags and text from a few rows: enough to check and size a model quickly."""
    recipe, weights = PRESETS[preset], weights or {}
    roles = _weighed(model_roles(table, preset), weights, table)
    budget = Budget(room=ROOM // max(len(roles), 1), sample=SKETCH_ROWS if sketch else FIT_TEXTS)
    options = recipe.inputs
    fitted = [
        replace(KINDS[role].fit_input(table[name], options, budget), weight=weights.get(name, 1.0))
        for name, role in roles.items()
    ]
    inputs = Inputs([each for each in fitted if each.width])
    if not inputs.each:
        raise CatlabError(
            f"The {preset} preset finds nothing to learn from: every column is blank, ignored or "
            f"has a weight of 0. {recipe.if_no_input}"
        )
    if inputs.width > recipe.max_width:
        widest = max(inputs.each, key=lambda each: each.width)
        raise CatlabError(
            f"The {preset} preset would need {inputs.width:,} inputs, and its limit is "
            f"{recipe.max_width:,}. {recipe.if_too_wide} ignore the widest columns, such as "
            f"{quote(widest.column)} ({widest.width:,} inputs)."
        )
    return inputs


def model_roles(table: Table, preset: str) -> dict[str, str]:
    """The roles of the input columns. The classic recipe takes the merchant group for a number."""
    recipe = PRESETS[preset]
    table = table if recipe.inputs.reads_words else table.without_words()
    roles = {name: table.roles[name] for name in table.inputs}
    group = table.schema.get(merchants.GROUP, "")
    if recipe.group_is_number and group in roles and np.isfinite(table[group].numbers()).any():
        roles[group] = numeric.KIND.role
    return roles


def _weighed(roles: dict[str, str], weights: Mapping[str, float], table: Table) -> dict[str, str]:
    """The roles of the columns whose weight is not 0."""
    for name, weight in weights.items():
        if name not in table.columns or (weight and name not in roles):
            problem = "not an input of this model" if name in table.columns else "not a column"
            raise CatlabError(
                f"{quote(name)} has a weight, but is {problem}. "
                f"The inputs are {listing(map(quote, roles), at_most=30)}."
            )
    return {name: role for name, role in roles.items() if weights.get(name, 1)}
