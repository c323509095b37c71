"""What sets a group of rows apart, as rules that are true exactly as they are printed."""

from dataclasses import dataclass

import numpy as np

from catlab.arrays import BoolArray
from catlab.tables.table import Table


@dataclass(frozen=True)
class Rule:
    """Something true of a share of the rows inside a group, and of another share outside it."""

    column: str
    condition: str  # as it is printed, such as "= 705", "> 1.29" or "has Comedy"
    inside: float
    outside: float

    @property
    def gap(self) -> float:
        return self.inside - self.outside

    def __str__(self) -> str:
        return f"{self.column} {self.condition}"


class Rulebook:
    """Every column's conditions. Making it reads the whole table; a profile, only its own rows."""

    def __init__(self, table: Table) -> None:
        self.columns = {name: table.conditions(name) for name in table.inputs}
        self._size = len(table)
        self._totals = {name: each.count(slice(None)) for name, each in self.columns.items()}

    def profile(self, members: BoolArray) -> list[Rule]:
        """Each column's most telling condition, those with the largest gap in share first."""
        rows, found = np.flatnonzero(members), []
        if len(rows) in (0, self._size):
            return []
        for name, conditions in self.columns.items():
            met = conditions.count(rows)
            inside, outside = met / len(rows), (self._totals[name] - met) / (self._size - len(rows))
            telling = np.flatnonzero(inside > outside)
            by_gap = telling[np.argsort((outside - inside)[telling], kind="stable")]
            found += [
                Rule(name, str(conditions.condition(at)), float(inside[at]), float(outside[at]))
                for at in by_gap[: conditions.per_profile]
            ]
        return sorted(found, key=lambda rule: -rule.gap)
