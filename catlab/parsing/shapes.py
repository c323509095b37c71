"""Which texts are spelt like a number, a date or a time."""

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
