"""Checking and filling one table. Python, the command line and the app all do it through this."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from catlab.clean.checking import find_suspects, not_looked_for, why_no_model
from catlab.clean.filling import (
    check_guessable,
    guess_blanks,
    has_fillable_blanks,
    no_guesses,
)
from catlab.table.table import Table
from catlab.vae.decoding.decoder import Imputer


@dataclass(frozen=True, eq=False)
class Cleaner:
    table: Table
    get_imputer: Callable[[], Imputer]  # loads or trains a model; called at most once
    insists: bool = False  # on a model, as when one was given. Otherwise only if it can help.

    @cached_property
    def imputer(self) -> Imputer:
        return self.get_imputer()

    @cached_property
    def obstacle(self) -> str:
        """A notice that the table is checked without a model, and why; "" if it has one."""
        return "" if self.insists else why_no_model(self.table)

    @property
    def checker(self) -> Imputer | None:
        return None if self.obstacle else self.imputer

    @property
    def not_looked_for(self) -> list[str]:
        return not_looked_for(self.table, self.obstacle)

    def check(self, top: int, watch: Callable[[float], object] = lambda done: None) -> pd.DataFrame:
        """The suspects, as from `find_suspects`."""
        return find_suspects(self.table, self.checker, top, watch)

    def fill(self) -> pd.DataFrame:
        """The guesses, as from `guess_blanks`."""
        if not self.insists:
            if not has_fillable_blanks(self.table):
                return no_guesses()
            check_guessable(self.table)
        return guess_blanks(self.table, self.imputer)
