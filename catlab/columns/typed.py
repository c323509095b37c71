"""A table's columns with their types back, for files that keep types."""

import numpy as np
import pandas as pd

from catlab.columns.column import Column
from catlab.parsing.shapes import shaped

WHOLE = r"0|-?[1-9]\d{0,17}"


def typed_values(column: Column, as_read: np.ndarray | pd.Index | None = None) -> pd.Series:
    """`as_read` has a quantity for each row. A code is a number only if that spells it alike."""
    texts = column.texts
    if len(texts) and shaped(texts, WHOLE).all():
        return _spread(column, pd.array(texts.astype("int64"), "Int64"))
    if len(texts) and texts.isin(["True", "False"]).all():
        return _spread(column, pd.array(texts == "True", "boolean"))
    if as_read is not None:
        return pd.Series(as_read)
    if len(texts) and shaped(texts, r"-?(?:0|[1-9]\d{0,7})(?:\.\d{0,6}[1-9]|\.0)?").all():
        return pd.Series(column.spread(texts.astype(float).to_numpy()))
    return pd.Series(column.cells)


def _spread(column: Column, per_text: pd.api.extensions.ExtensionArray) -> pd.Series:
    values = pd.Series(per_text.take(column.cells.codes, allow_fill=True))
    return values if values.hasnans else values.astype(values.dtype.numpy_dtype)
