"""Opening a Parquet file, whose few bytes can stand for a table of any size."""

import io
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from catlab.table.formats.limits import Limits

BATCH_BYTES = 200_000_000  # at most, while a column is measured
ITEM_BYTES = 50  # what an item of a list or a record takes as a Python object, beside its text


def read_parquet(data: bytes, limits: Limits) -> pa.Table:
    """The table, if it is within the limits. Flat text comes as dictionaries where it can."""
    file = _open(data, [])
    limits.check_shape(file.metadata.num_rows, file.metadata.num_columns)
    leaves = [file.schema.column(at) for at in range(file.metadata.num_columns)]
    groups = [file.metadata.row_group(at) for at in range(file.num_row_groups)]
    limits.check_unpacked(sum(group.total_byte_size for group in groups))

    flat = {each.name for each in file.schema_arrow if not pa.types.is_nested(each.type)}
    size, texts = 0, {}
    for at, leaf in enumerate(leaves):
        chunks = [group.column(at) for group in groups]
        nesting = 0 if leaf.path in flat else ITEM_BYTES + len(leaf.name)
        size += sum(chunk.num_values for chunk in chunks) * (leaf.length + nesting)
        if leaf.physical_type == "BYTE_ARRAY":
            texts[leaf.path] = chunks
    limits.check_unpacked(size)

    # Arrow cannot read delta-coded text as a dictionary.
    coded = [
        path
        for path, chunks in texts.items()
        if not any(each.startswith("DELTA") for chunk in chunks for each in chunk.encodings)
    ]
    file = _open(data, coded)
    for path, chunks in texts.items():
        for part in _text_sizes(file, path, chunks):
            size += part
            limits.check_unpacked(size)
    return _open(data, [path for path in coded if path in flat]).read()


def _open(data: bytes, dictionaries: list[str]) -> pq.ParquetFile:
    metadata = pq.read_metadata(io.BytesIO(data))
    return pq.ParquetFile(io.BytesIO(data), metadata=metadata, read_dictionary=dictionaries)


def _text_sizes(
    file: pq.ParquetFile, path: str, chunks: list[pq.ColumnChunkMetaData]
) -> Iterator[int]:
    """The bytes of one column's text, a few rows at a time. No value is longer than its chunk."""
    empty = file.read_row_groups([], [path])
    is_coded = "dictionary<" in str(empty.schema.types)
    for number, chunk in enumerate(chunks):
        if rows := file.metadata.row_group(number).num_rows:
            longest = ITEM_BYTES if is_coded else chunk.total_uncompressed_size
            at_once = max(1, BATCH_BYTES * rows // (chunk.num_values * longest + 1))
            for batch in file.iter_batches(at_once, [number], [path]):
                yield sum(map(_text_size, batch.columns))


def _text_size(values: pa.Array) -> int:
    kind = values.type
    if pa.types.is_dictionary(kind):
        return int(pc.sum(pc.binary_length(values.dictionary).take(values.indices)).as_py() or 0)
    if pa.types.is_struct(kind):
        return sum(map(_text_size, values.flatten()))
    return _text_size(values.values) if pa.types.is_nested(kind) else int(values.nbytes)
