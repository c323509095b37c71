"""The rules that a table's rows keep: found once, for checking and for filling."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

import numpy as np
import pandas as pd

from catlab.arrays import BoolArray
from catlab.clean.dependencies import Dependency, find_dependencies
from catlab.clean.findings import Finding, levels_as_written
from catlab.clean.orders import Order, find_orders
from catlab.clean.spelling import are_alike, misspelt_levels
from catlab.table.columns.judgement import Judgement
from catlab.table.columns.kind import Holds
from catlab.table.table import Table

MIN_AGREEING = 3  # rows
MAX_PAIRED = 80  # columns, as the pairs grow with the square


@dataclass(frozen=True, eq=False)
class Rules:
    """With `about`, only the dependencies and orders that involve one of those columns."""

    table: Table
    about: frozenset[str] | None = None

    @cached_property
    def names(self) -> list[str]:
        """Every column that has a value, unless the user said to ignore it."""
        ignored = Judgement.chosen("ignored")
        return [
            name
            for name, judgement in self.table.judgements.items()
            if judgement != ignored and len(self.table[name].texts)
        ]

    @cached_property
    def levels(self) -> dict[str, pd.Categorical]:
        """The columns in which values repeat."""
        return {
            name: levels_as_written(self.table, name)
            for name in self.names
            if 1 < len(self.table[name].texts) < 0.95 * self.table[name].counts.sum()
        }

    @cached_property
    def misspelt(self) -> dict[str, dict[int, Finding]]:
        worded = (name for name in self.levels if not self.table.is_quantity(name))
        return {name: misspelt_levels(self.levels[name]) for name in worded}

    @cached_property
    def dependencies(self) -> list[Dependency]:
        paired = dict(list(self.levels.items())[:MAX_PAIRED])
        pairs = self._pairs(list(paired))
        return find_dependencies(paired, pairs, self.table.holding(Holds.QUANTITY), self.misspelt)

    @cached_property
    def orders(self) -> list[Order]:
        quantities = [name for name in self.names if self.table.is_quantity(name)]
        return find_orders(self.table, self._pairs(quantities[:MAX_PAIRED]))

    def settled(self, row: int, name: str) -> str | None:
        """What the other cells of a row say that this one is, if they say so.

        Where they disagree, a value that the cell is spelt like wins, and else the majority.
        """
        votes = Counter(
            each.values.categories[each.expected[key]]
            for each in self.dependencies
            if each.dependent == name
            and each.expected[key := each.keys.codes[row]] >= 0
            and each.agreeing[key] > 1
        )
        if len(votes) < 2:
            return next(iter(votes), None)
        own = self.levels[name][row]
        is_level = own in votes or pd.isna(own)
        return str(
            max(votes, key=lambda each: (not is_level and are_alike(own, each), votes[each]))
        )

    def confirmed(self, name: str) -> BoolArray:
        """The rows in which a dependency settles this column as it is, with others to agree."""
        found = np.zeros(len(self.table), bool)
        for each in (each for each in self.dependencies if each.dependent == name):
            expected = np.where(each.agreeing >= MIN_AGREEING, each.expected, -1)[each.keys.codes]
            found |= (expected >= 0) & (expected == each.values.codes)
        return found

    def _pairs(self, names: list[str]) -> list[tuple[str, str]]:
        pairs = permutations(names, 2)
        return [pair for pair in pairs if self.about is None or self.about.intersection(pair)]
