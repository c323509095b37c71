"""Numbers as people write them: 1,234.5 and 1.234,5, R$ 12, 45%, (7)."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from catlab.arrays import BoolArray, FloatArray
from catlab.table.parsing.patterns import shaped

# Among numbers these mean "no value". Among words most do not: NA can be Namibia.
NULLS = frozenset(["", "?", "-", "--", "na", "n/a", "#n/a", "nan", "null", "none", "<na>", r"\n"])
NO_VALUE = NULLS | {
    *(":", ": c", ": z", ".", "..", "...", "…", "–", "—", "---", "*", "**"),  # of printed tables
    *("n.a.", "n.a", "n.d.", "n/d", "(na)", "(x)", "missing"),
    *("#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!", "#nv", "#wert!", "#error!"),
}
NO_VALUE_ARRAY = pa.array(sorted(NO_VALUE), pa.large_string())

CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽]|USD|EUR|GBP|BRL|CHF)"
POINT_STYLE = r"[-+]?(?:(?:\d+|[1-9]\d{0,2}(?:,\d{2,3})*,\d{3})(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
COMMA_STYLE = r"[-+]?(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d+)?(?:[eE][-+]?\d+)?"
SPACED = r"[-+]?\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?"


@dataclass(frozen=True)
class Numbers:
    values: FloatArray  # NaN where a text is no number
    thousands: str  # the mark that groups thousands in texts like 1,234 or 1.234; "" for neither
    decimal_marks: str = ""  # the marks that some text can only be using as its decimal mark
    guessed: str | None = None  # a text that reads two ways, when nothing settled which


def parse_numbers(texts: pd.Index, thousands: str = ",", certain: bool = False) -> Numbers:
    """Read a column's distinct texts. A percent sign is dropped: 45% is 45.

    Most texts read only one way. For those like 1,234 the rest of the column decides, and
    `thousands` if it cannot. With `certain`, `thousands` decides alone.
    """
    if thousands == "," and (plain := plain_numbers(texts)) is not None:
        return Numbers(plain, thousands)

    bare = _undress(texts)
    as_point = _read(bare, POINT_STYLE + r"|(?i:[-+]?inf(?:inity)?)", ",")
    as_comma = _read(bare, COMMA_STYLE, ".")
    only_point = ~np.isnan(as_point) & np.isnan(as_comma)
    only_comma = np.isnan(as_point) & ~np.isnan(as_comma)
    either = ~np.isnan(as_point + as_comma) & (as_point != as_comma)
    has_point, has_comma = _contains(bare, "."), _contains(bare, ",")

    point_shown = (only_point & (has_point | has_comma)).any()
    comma_shown = only_comma.any()
    if not certain and (point_shown or comma_shown):
        thousands = "" if point_shown and comma_shown else "," if point_shown else "."
    read_as_comma = only_comma | either & np.where(has_comma, thousands != ",", thousands == ".")
    unsettled = either.any() and not (certain or point_shown or comma_shown)
    return Numbers(
        np.where(read_as_comma, as_comma, as_point),
        thousands,
        "." * int(point_shown) + "," * int(comma_shown),
        bare[either][0] if unsettled else None,
    )


def plain_numbers(texts: pd.Index) -> FloatArray | None:
    """The values, if every text is spelt as a program would write it, or says "no value"."""
    array = pa.array(texts.array, pa.large_string())
    with suppress(pa.ArrowInvalid):
        return array.cast(pa.float64()).to_numpy()
    with suppress(pa.ArrowInvalid):
        return pc.if_else(means_no_value(texts), "nan", array).cast(pa.float64()).to_numpy()
    return None


def means_no_value(texts: pd.Index) -> BoolArray:
    lower = pc.utf8_lower(pa.array(texts.array, pa.large_string()))
    return np.asarray(pc.is_in(lower, NO_VALUE_ARRAY))


def _undress(texts: pd.Index) -> pd.Index:
    """Strip currency, percent and spaces, and move any kind of minus to the front."""
    if shaped(texts, r"-?[\d.,]+").all():
        return texts
    if not texts.str.isascii().all():
        texts = texts.str.normalize("NFKC").str.replace("−", "-")
    for pattern, replacement in [
        (r"^\((.*)\)$", r"-\1"),
        (rf"^([-+]?){CURRENCY} ?", r"\1"),
        (rf" ?(?:{CURRENCY}|%)$", ""),
        (r"^([\d.,]+)-$", r"-\1"),
    ]:
        texts = texts.str.replace(pattern, replacement, regex=True)
    return texts.where(~shaped(texts, SPACED), texts.str.replace(r"[ '’]", "", regex=True))


def _read(texts: pd.Index, style: str, thousands: str) -> FloatArray:
    fits = shaped(texts, style)
    digits = texts[fits].str.replace(thousands, "").str.replace(",", ".")
    values = np.full(len(texts), np.nan)
    values[fits] = pa.array(digits, pa.large_string()).cast(pa.float64()).to_numpy()
    return values


def _contains(texts: pd.Index, mark: str) -> BoolArray:
    return np.asarray(texts.str.contains(mark, regex=False))
