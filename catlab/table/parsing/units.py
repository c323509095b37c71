"""What is written round a number: a unit (23.4 kmpl), a bound (<0.5), a flag (51.3 p) or 12.3k."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray, IntArray
from catlab.table.parsing.dates import MONTH
from catlab.table.parsing.numbers import CURRENCY
from catlab.table.parsing.patterns import replaced, shaped

BOUND = r"(?:[<>]=?|[≤≥~≈]) ?"
NUMBER = rf"[-+−]?(?:{CURRENCY} ?)?(?:\d+(?:[.,' ]\d+)*|\.\d+)"
UNIT = r"[\pL°‰\"'][\pL°/²³.]{0,11}(?: [a-z]{1,5}\.?)?|[\pL/]{0,8}(?:m|ft)[23]"
# Statistical offices flag a value as provisional, estimated, unreliable, and so on.
SURE_FLAG = r" [bepru]{1,3}| ?[*†‡]+| ?\([a-zA-Z]{1,3}\)| ?\[\w{1,3}\]"
FLAG = rf"{SURE_FLAG}| [bcdefnprsuz]{{1,3}}"  # " s" and " d" may as well be seconds and days
MARKED = rf"({BOUND})?({NUMBER})\+?({FLAG}|[ \xa0]?(?:{UNIT}))?"
NO_UNIT = rf"(?i: ?(?:[ap]\.?m\.?|{MONTH}))"
MULTIPLES = {"k": 1e3, "m": 1e6, "mn": 1e6, "b": 1e9, "bn": 1e9}
STRAYS = 0.05  # of the rows: a suffix that is no commoner is a slip, and no unit


@dataclass(frozen=True)
class Notation:
    """How a column writes its numbers. It may always have bounds and flags."""

    unit: str = ""  # in lower case and in the singular
    multiples: bool = False  # whether k, M and B stand for thousands, millions and billions


@dataclass(frozen=True, eq=False)
class Marks:
    """For each of a column's distinct texts, its number and what follows that."""

    texts: pd.Index
    numbers: pd.Index  # the text itself, where it is not a marked number
    suffixes: pd.Index  # with the space before them; "" where there is none

    @classmethod
    def of(cls, texts: pd.Index) -> "Marks":
        fits = shaped(texts, MARKED)
        numbers, suffixes = (replaced(texts, f"^{MARKED}$", group) for group in (r"\2", r"\3"))
        return cls(texts, numbers, suffixes.where(fits, ""))

    @property
    def units(self) -> pd.Index:
        """Kg, kg and kgs are one unit, but m and ms are two."""
        names = self.suffixes.str.strip().str.removesuffix(".").str.lower()
        return replaced(names, r"^(..+)s$", r"\1")

    def unit_rows(self, counts: IntArray) -> pd.Series:
        """The rows of each suffix that could be a unit, the commonest first."""
        could_be = (self.suffixes != "") & ~shaped(self.suffixes, f"{NO_UNIT}|{SURE_FLAG}")
        rows = pd.Series(counts[could_be]).groupby(self.units[could_be]).sum()
        return rows.sort_values(ascending=False, kind="stable")

    def notation(self, counts: IntArray) -> Notation:
        if self._has_multiples:
            return Notation(multiples=True)
        rows = self.unit_rows(counts)
        is_unit = len(rows) and (
            rows.iloc[0] > max(3, STRAYS * counts.sum()) or rows.iloc[0] > counts.sum() / 2
        )
        return Notation(rows.index[0] if is_unit and not self._has_only_flags(counts) else "")

    def read(self, notation: Notation) -> tuple[pd.Index, FloatArray]:
        """Each text without the marks of this notation, and what to multiply it by."""
        units, factors = self.units, np.ones(len(self.texts))
        is_read = (units == notation.unit) | (self.suffixes == "")
        is_read |= shaped(self.suffixes, SURE_FLAG if notation.unit else FLAG)
        if notation.multiples:
            is_multiple = units.isin(MULTIPLES) & ~is_read
            factors[is_multiple] = units[is_multiple].map(MULTIPLES)
            is_read |= is_multiple
        return self.numbers.where(is_read, self.texts), factors

    @property
    def _has_multiples(self) -> bool:
        """5m alone is metres, 12B a house and 300 K a temperature."""
        if not shaped(self.texts, rf".*\d(?:[kK]| k|\.\d+ ?M| ?bn)\+?|{CURRENCY}.*[mMB]").any():
            return False
        return bool(self.units.isin(["", *MULTIPLES]).mean() > 1 - STRAYS)

    def _has_only_flags(self, counts: IntArray) -> bool:
        is_bare, is_flag = self.suffixes == "", shaped(self.suffixes, FLAG)
        return bool((is_bare | is_flag).all() and counts[is_bare].sum() > counts.sum() / 2)
