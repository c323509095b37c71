"""Which cells contain a text, whatever its case and accents."""

import re
import unicodedata
from functools import cache

import numpy as np

from catlab.arrays import BoolArray
from catlab.columns.column import Column

MAX_QUERY = 200  # characters


def rows_containing(column: Column, text: str) -> BoolArray:
    """The rows whose cell holds `text`."""
    return per_row(column, texts_containing(column, text.strip()[:MAX_QUERY]))


def texts_containing(column: Column, text: str) -> BoolArray:
    """Which of the column's distinct texts hold `text`."""
    letters = unicodedata.normalize("NFC", text)
    pattern = "".join(_accented().get(letter.lower(), re.escape(letter)) for letter in letters)
    return np.asarray(column.texts.str.contains(pattern, case=False))


def per_row(column: Column, per_text: np.ndarray) -> np.ndarray:
    return np.append(per_text, False)[column.cells.codes]


@cache
def _accented() -> dict[str, str]:
    """For each Latin letter, a pattern for all its forms: "e" and "é" both give [eèéêë…]."""
    forms: dict[str, str] = {}
    for letter in map(chr, [*range(0x61, 0x250), *range(0x1E00, 0x1F00)]):
        if letter.islower():
            bare = unicodedata.normalize("NFD", letter)[0]
            forms[bare] = forms.get(bare, "") + letter
    return {letter: f"[{family}]" for family in forms.values() for letter in family}
