"""A few rows of the first data set with each encoding's columns beside them, as plain data."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from catlab.cache import bounded_cache
from catlab.encoders.encodings import ENCODINGS, encoding_name
from catlab.simulation.arithmetic import Column, Row, columns_of
from catlab.simulation.cells import Cell, cells_of
from catlab.simulation.run import encode, lookup_for_test_rows
from catlab.simulation.scenario import Scenario, SimulatedData, make_data
from catlab.simulation.smoothing import WORKED_COUNT, worked_category
from catlab.wording import count

RARE = 10  # training rows, at most
LISTED = 8  # of the rows that a number came from


class Pick(NamedTuple):
    category: int
    number: int | None  # among the training rows; None for a test row


def pick_rows(data: SimulatedData) -> list[Pick]:
    """Training rows of two common categories, a rare one and the rarest; then three test rows."""
    categories, y = data.train.categories, data.train.y
    counts, rare = np.bincount(categories), worked_category(data)
    others = [int(each) for each in np.argsort(-counts, kind="stable") if counts[each]]
    others.remove(rare)
    rarest = [each for each in others if counts[each] == counts[others[-1]]]
    lone = next((each for each in rarest if y[categories == each].all()), rarest[-1])
    how_many = {others[0]: 1, others[1]: 1, rare: WORKED_COUNT, lone: 1}
    training = [
        Pick(category, int(number))
        for category, at_most in how_many.items()
        for number in np.flatnonzero(categories == category)[:at_most]
    ]
    unseen = data.settings.categories
    return training + [Pick(category, None) for category in (others[0], rare, unseen)]


def rows_table(scenario: Scenario, encodings: Sequence[str]) -> dict[str, Any]:
    """The rows, a block of columns for each encoding that has any, and a cell to start with."""
    cells = {cell.encoding: cell._replace(unseen_share=0) for cell in cells_of(scenario)}
    blocks = [block for each in encodings if (block := _block(cells[each]))["columns"]]
    means = [each for each in blocks if ENCODINGS[each["encoding"]].smoothed]
    first = (means or blocks)[0]["encoding"]
    return {"rows": _rows(cells["none"]), "blocks": blocks, "cell": f"2.{first}.0"}


@bounded_cache(24)
def _rows(cell: Cell) -> list[dict[str, Any]]:
    data = make_data(cell.data, 0)
    training = encode(data, cell.encoding, cell.smoothing, cell.signal).training
    return [_about(Row(training, *pick)) for pick in pick_rows(data)]


def _about(row: Row) -> dict[str, Any]:
    rows, y = len(row.category_rows), row.training.y[:, 0]
    note = f"{'rare: ' * (rows <= RARE)}{count(rows, 'row')}" if rows else "unseen"
    about = {
        "category": row.name,
        "note": note,
        "sources": [{"number": int(at) + 1, "y": int(y[at])} for at in row.category_rows[:LISTED]],
        "unlisted": max(0, rows - LISTED),
    }
    if row.number is None:
        return about
    return about | {"number": row.number + 1, "fold": row.fold + 1, "y": int(y[row.number])}


@bounded_cache(600)
def _block(cell: Cell) -> dict[str, Any]:
    """The numbers are the encoder's own, as the model gets them."""
    data = make_data(cell.data, 0)
    encoded = encode(data, cell.encoding, cell.smoothing, cell.signal)
    rows = [Row(encoded.training, *pick) for pick in pick_rows(data)]
    categories = np.array([row.category for row in rows])
    as_test_rows = lookup_for_test_rows(cell.encoding, encoded.lookup, data)[categories]
    columns = columns_of(cell.encoding, encoded.lookup, categories)
    cells = []
    for row, as_test_row in zip(rows, as_test_rows, strict=True):
        values = as_test_row if row.number is None else encoded.train[row.number]
        cells.append([_cell(row, each, values[at]) for at, each in columns.items()])
    width = encoded.lookup.shape[1]
    return {
        "encoding": cell.encoding,
        "name": encoding_name(cell.encoding),
        "colour": ENCODINGS[cell.encoding].colour,
        "note": f"{len(columns)} of {width} columns" if len(columns) < width else "",
        "columns": [each.title for each in columns.values()],
        "cells": cells,
    }


def _cell(row: Row, column: Column, value: float) -> dict[str, Any]:
    """`used` has the numbers of those of the row's `sources` that went into the cell."""
    working = column.work(row, value)
    cell: dict[str, Any] = {
        "value": round(float(value), 6),
        "text": working.text,
        "words": working.words,
        "sum": working.sum,
    }
    if working.used is not None:
        cell["used"] = (np.intersect1d(working.used, row.category_rows[:LISTED]) + 1).tolist()
    return cell
