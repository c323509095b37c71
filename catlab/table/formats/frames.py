"""Tables that are already in memory: from pandas, polars, Arrow or NumPy."""

from typing import Any, Protocol

import pandas as pd
import pyarrow as pa

from catlab.errors import CatlabError


class ArrowStream(Protocol):
    """A polars frame, an Arrow table, or anything else that speaks Arrow's interface."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


def as_frame(source: object) -> pd.DataFrame:
    """Any table in memory as a pandas DataFrame, with its column names and its index, if any."""
    if isinstance(source, pd.DataFrame | pd.Series):
        return pd.DataFrame(source)
    try:
        if not hasattr(source, "__arrow_c_stream__"):
            return pd.DataFrame(source)
        stream = pa.chunked_array(source)
        if pa.types.is_struct(stream.type):
            return frame_of_arrow(pa.Table.from_struct_array(stream))
        return frame_of_arrow(pa.table({getattr(source, "name", "") or "0": stream}))
    except (ValueError, TypeError) as error:
        raise CatlabError(
            f"A {type(source).__name__} cannot be read as a table ({error}). "
            "Give a path, a pandas or polars DataFrame, an Arrow table or a 2-D array."
        ) from error


def with_named_index(frame: pd.DataFrame) -> pd.DataFrame:
    """An index that has a name holds ids, so it becomes the first column."""
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    return frame.reset_index(named) if named else frame


def frame_of_arrow(table: pa.Table) -> pd.DataFrame:
    """Whole numbers stay whole beside nulls, and a nested cell becomes a list or a dict."""
    columns = {at: _series(column) for at, column in enumerate(table.columns)}
    return pd.DataFrame(columns).set_axis(table.column_names, axis="columns")


def _series(column: pa.ChunkedArray) -> pd.Series:
    kind = column.type
    if pa.types.is_nested(kind):
        return pd.Series(column.to_pylist(), dtype=object)
    if pa.types.is_dictionary(kind) and pa.types.is_string_view(kind.value_type):
        column = column.cast(pa.dictionary(pa.int32(), pa.large_string()))
    if pa.types.is_integer(kind) and column.null_count:
        return column.to_pandas(types_mapper=pd.ArrowDtype).convert_dtypes()
    return column.to_pandas()
