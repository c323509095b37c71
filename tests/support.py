import json
import subprocess
import sys
from pathlib import Path

import nbformat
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


def run_notebook(data, folder):
    """Run a notebook's cells in order in `folder`, where catlab cannot be imported.

    Returns what they printed, and the figures that they showed.
    """
    book = nbformat.reads(data.decode(), as_version=4)
    nbformat.validate(book)
    start = (
        "import sys, plotly.graph_objects as go; sys.modules['catlab'] = None\n"
        "go.Figure.show = lambda figure: print(figure.to_json(), file=open('shown', 'a'))"
    )
    cells = [cell.source for cell in book.cells if cell.cell_type == "code"]
    (folder / "cells.py").write_text("\n".join([start, *cells]), "utf-8")
    (folder / "shown").write_text("")
    printed = subprocess.check_output([sys.executable, "cells.py"], cwd=folder, text=True)
    return printed, list(map(json.loads, (folder / "shown").read_text().splitlines()))
