from pathlib import Path

import pytest

from benchmarks.harness import SHARED
from catlab.table.formats.text import ReadOptions
from catlab.table.reading import read_table

ROOT = Path(__file__).resolve().parents[1]
FIXTURES = ROOT / "tests" / "fixtures"


def shared(name):
    """A file of the reference material, which is not part of the repository."""
    if not (SHARED / name).exists():
        pytest.skip(f"{name} is not in the folder of reference material (see docs/development.md)")
    return SHARED / name


def read(text, **options):
    return read_table(text.encode() if isinstance(text, str) else text, ReadOptions(**options))


def rows_of(table):
    return table.cells.astype("str").fillna("").to_numpy().tolist()
