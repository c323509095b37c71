"""The files that TensorBoard's Embedding Projector loads."""

import io

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray
from catlab.tables.export import neutralise

BLANK = "(missing)"  # the Projector skips blank lines, which would shift every later label


def vectors_tsv(vectors: FloatArray) -> bytes:
    buffer = io.BytesIO()
    np.savetxt(buffer, vectors, fmt="%.6g", delimiter="\t")
    return buffer.getvalue()


def metadata_tsv(labels: pd.DataFrame) -> bytes:
    """One line per row, under a header only if there are two or more columns.

    The Projector knows no quoting, so tabs and line breaks in a label become spaces. Only an
    empty cell is missing to it: any word would turn a column of numbers into text.
    """
    first, *rest = (_one_line(column) for _, column in labels.items())
    joined = first.str.cat(rest, sep="\t") if rest else first
    lines = joined.where(joined.str.strip() != "", BLANK + joined).tolist()
    header = ["\t".join(_one_line(labels.columns.to_series()))] if rest else []
    return ("\n".join(header + lines) + "\n").encode()


def _one_line(texts: pd.Series) -> pd.Series:
    if texts.dtype.kind == "f":
        texts = texts.where(np.isfinite(texts))  # "inf" is a word too
    flat = texts.astype("str").str.replace("[\t-\r\x1c-\x1e\x85\u2028\u2029]+", " ", regex=True)
    return neutralise(flat.str.strip().fillna(""))
