"""One-hot vectors, as a sparse matrix."""

import numpy as np
from scipy import sparse

from catlab.arrays import IntArray


def one_hot(codes: IntArray, width: int) -> sparse.csr_array:
    """(rows, width), with a 1 at each of a row's codes. A code of −1 sets nothing.

    `codes` has one code for each row, or several: (rows,) or (rows, codes).
    """
    is_set = codes >= 0
    per_row = is_set if codes.ndim == 1 else np.count_nonzero(is_set, axis=1)
    starts = np.r_[0, np.cumsum(per_row)].astype(np.int32)
    ones = np.ones(starts[-1], np.float32)
    return sparse.csr_array((ones, codes[is_set].astype(np.int32), starts), (len(codes), width))
