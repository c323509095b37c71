"""Patterns over all of a column's distinct texts at once."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from catlab.arrays import BoolArray


def shaped(texts: pd.Index | pd.Series, pattern: str) -> BoolArray:
    r"""Whether each text fits the pattern from end to end.

    In Arrow's patterns \d is 0 to 9, which the parsers of numbers and dates can read. In those of
    pandas it can be a digit of any script.
    """
    fits = pc.match_substring_regex(pa.array(texts.array, pa.large_string()), f"^(?s:{pattern})$")
    return np.array(fits.fill_null(False))


def replaced(texts: pd.Index, pattern: str, replacement: str) -> pd.Index:
    """Each text with every match replaced, by the same kind of pattern as `shaped` takes."""
    array = pa.array(texts.array, pa.large_string())
    return pd.Index(pc.replace_substring_regex(array, pattern, replacement), dtype="str")
