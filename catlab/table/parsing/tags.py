"""Lists in a cell: Action|Comedy, "red; blue", or ["a", "b"] as a Parquet list arrives."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import pandas as pd
from scipy import sparse

from catlab.arrays import IntArray

TAG_SEPARATORS = ("|", ";", ",")
BRACKETED = r"(?s)\[.*\]|\{[^:]*\}"  # as JSON, Python and PostgreSQL write a list
ITEM = re.compile(r""""((?:[^"\\]|\\.)*)"|'([^']*)'(?=\s*(?:,|$|'))|([^,\s][^,]*)""")


@dataclass(frozen=True, eq=False)
class Tags:
    """The tags of a column. Each distinct cell is split once."""

    names: pd.Index  # every tag, in alphabetical order
    members: IntArray  # positions in `names`, one distinct cell after another
    sizes: IntArray  # how many tags each distinct cell has; the last is the blank cell
    cells: IntArray  # which distinct cell each row holds

    @cached_property
    def per_cell(self) -> sparse.csr_array:
        """1 where a distinct cell has a tag: (distinct cells, tags)."""
        ones, starts = np.ones(len(self.members), np.float32), np.r_[0, np.cumsum(self.sizes)]
        return sparse.csr_array((ones, self.members, starts), (len(self.sizes), len(self.names)))

    @cached_property
    def matrix(self) -> sparse.csr_array:
        """1 where a row has a tag: (rows, tags)."""
        return self.per_cell[self.cells]

    def counts(self, rows: np.ndarray | slice = slice(None)) -> IntArray:
        """How many rows, of these or of all, have each tag."""
        repeats = np.bincount(self.cells[rows], minlength=len(self.sizes))
        return np.bincount(self.members, repeats.repeat(self.sizes), len(self.names)).astype(int)

    def commonest(self, rows: np.ndarray | slice = slice(None)) -> IntArray:
        """Positions in `names`, with the tag that most of these rows have first."""
        return np.argsort(-self.counts(rows), kind="stable")


def split_tags(cells: pd.Categorical, separator: str) -> Tags:
    """Order, repeats and spaces round a tag make no difference."""
    lists = [sorted(set(split_cell(text, separator))) for text in cells.categories.tolist()] + [[]]
    members, names = pd.factorize(pd.Index(chain.from_iterable(lists), dtype="str"), sort=True)
    sizes = np.array([len(tags) for tags in lists])
    return Tags(names, members, sizes, cells.codes.astype(np.intp) % len(lists))


def split_cell(text: str, separator: str) -> list[str]:
    if re.fullmatch(BRACKETED, text):
        items = [
            _unescape(double) or single or bare for double, single, bare in ITEM.findall(text[1:-1])
        ]
    else:
        items = text.split(separator)
    return [tag for item in items if (tag := item.strip())]


def separator_of(texts: pd.Index) -> str:
    """The mark that most cells hold. A comma gives way, as it may stand inside a tag."""
    holding = [texts.str.contains(mark, regex=False).sum() for mark in TAG_SEPARATORS]
    return TAG_SEPARATORS[int(np.argmax(np.multiply(holding, [1, 1, 0.25])))]


def _unescape(text: str) -> str:
    try:
        return str(json.loads(f'"{text}"')) if "\\" in text else text
    except ValueError:
        return text
