"""What a column's cells settle about their own spelling, as a record that a model can keep."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from catlab.errors import CatlabError
from catlab.parsing.dates import DATE_UNITS
from catlab.parsing.durations import CLOCKS
from catlab.parsing.numbers import NULLS
from catlab.parsing.tags import TAG_SEPARATORS
from catlab.wording import quote

NUMERIC_CODE = re.compile(r"-?[0-9.,]+")
ALWAYS_MISSING = ["?", r"\n"]  # in lower case: \N is how databases dump a null


@dataclass(frozen=True)
class Conventions:
    """With these fixed, a cell reads the same whichever other cells come with it.

    Each default leaves the cell as it is written, or as pandas would read it.
    """

    missing: list[str] = field(default_factory=ALWAYS_MISSING.copy)  # lower case fits any case
    thousands: str = ","  # the mark that groups thousands in 1,234 or 1.234; "" for neither
    clock: str = ""  # for durations, what the 12 in 12:30 counts; "" for plain numbers
    unit: str | None = None  # that a number may have; with None, not even a bound or a flag
    multiples: bool = False  # whether 12k is 12,000
    day_first: bool = True
    last_year: int = 0  # the latest that two digits stand for; with 0, they are the nearest year
    local_time: bool = False  # whether a date's hour and day are those of its own zone, or of UTC
    date_unit: str = ""  # what a date that is a plain number counts; "" if there were none
    tag_separator: str = "|"
    tidy: bool = False  # whether unusual spaces and full-width letters count as plain ones
    booleans: list[str] = field(default_factory=list)  # how true and false are spelt, in any case
    keeps_zeros: bool = False  # whether 250, 250.0 and 250.00 are three codes
    merges: dict[str, str] = field(default_factory=dict)  # a level, and the one it counts as

    def __post_init__(self) -> None:
        for value, allowed in [
            (self.thousands, (",", ".", "")),
            (self.clock, (*CLOCKS, "")),
            (self.date_unit, (*DATE_UNITS, "")),
            (self.tag_separator, TAG_SEPARATORS),
        ]:
            if value not in allowed:
                raise CatlabError(f"{quote(value)} is not a way to read a column.")

    @classmethod
    def of_format_1(
        cls, levels: Iterable[str] = (), thousands: str = ",", day_first: bool = True
    ) -> "Conventions":
        """A model of format 1 did not keep its missing tokens, but its levels show them."""
        filled = [level for level in levels if level]
        are_codes = bool(filled) and all(re.fullmatch(NUMERIC_CODE, level) for level in filled)
        missing = sorted(NULLS - {r"\n"}) if are_codes else ["?"]
        return cls(missing, thousands, day_first=day_first)
