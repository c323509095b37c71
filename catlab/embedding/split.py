"""Which rows are kept out of training."""

import numpy as np

from catlab.arrays import IntArray
from catlab.embedding.settings import VAESettings


def split_rows(rows: int, settings: VAESettings) -> tuple[IntArray, IntArray]:
    """Training rows and validation rows. They do not depend on the seed."""
    from sklearn.model_selection import train_test_split  # `catlab --help` does without

    if rows < 2:
        return np.arange(rows), np.arange(0)
    held_out = settings.for_rows(rows).validation_rows(rows)
    training, validation = train_test_split(np.arange(rows), test_size=held_out, random_state=42)
    return training, validation
