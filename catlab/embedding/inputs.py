"""From a table to what the model takes: integer codes and scaled numbers.

The code of a level stands for its one-hot vector, which is never built.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray, IntArray
from catlab.errors import CatlabError
from catlab.tables import merchants
from catlab.tables.dates import date_part
from catlab.tables.table import Table
from catlab.wording import count, listing, quote

MAX_WIDTH = {"classic": 4_000, "standard": 20_000}
MAX_LEVELS = 400  # per column, in the standard preset
QUANTILES = 256
UNKNOWN = -1  # the code of a level that training has no slot for
MISSING_LEVEL = ""  # no real level is blank


@dataclass(frozen=True)
class CategoryInput:
    """Code i is `levels[i]`. If rare levels were pooled, they share one more code after those."""

    column: str
    levels: list[str]
    shares: list[float]  # of the training table's rows, for each code
    date_part: str | None = None
    day_first: bool = True

    @property
    def size(self) -> int:
        return len(self.shares)

    @property
    def pooled_code(self) -> int:
        return len(self.levels) if self.size > len(self.levels) else UNKNOWN

    def encode(self, table: Table) -> IntArray:
        levels = _levels(table, self.column, self.date_part, self.day_first)
        codes = pd.Index(self.levels).get_indexer([*levels.categories, MISSING_LEVEL])
        return np.where(codes < 0, self.pooled_code, codes)[levels.codes]


@dataclass(frozen=True)
class NumberInput:
    """A number is scaled along straight lines from `knots` to `scaled`, and flat beyond them."""

    column: str
    knots: list[float]
    scaled: list[float]
    fill: float  # what a missing number becomes, already scaled
    inf_is_zero: bool = False
    is_date: bool = False
    day_first: bool = True
    thousands: str = ","

    def encode(self, table: Table) -> FloatArray:
        column = table[self.column]
        values = column.seconds(self.day_first) if self.is_date else column.numbers(self.thousands)
        if self.inf_is_zero:
            values = np.where(np.isinf(values), 0, values)
        return np.where(np.isnan(values), self.fill, np.interp(values, self.knots, self.scaled))


class Batch(NamedTuple):
    codes: IntArray  # (rows, categorical inputs)
    numbers: FloatArray  # (rows, numeric inputs)

    def take(self, rows: IntArray | slice) -> "Batch":
        return Batch(self.codes[rows], self.numbers[rows])


@dataclass(frozen=True)
class Inputs:
    """The preprocessing learnt from one table, ready to apply to any other."""

    categories: list[CategoryInput]
    numbers: list[NumberInput]

    @property
    def sizes(self) -> list[int]:
        return [each.size for each in self.categories]

    @property
    def offsets(self) -> IntArray:
        """Where each column's levels start in the one-hot vector."""
        return np.cumsum([0, *self.sizes], dtype=np.int32)[:-1]

    @property
    def width(self) -> int:
        return sum(self.sizes) + len(self.numbers)

    @property
    def columns(self) -> list[str]:
        names = [each.column for each in self.categories] + [each.column for each in self.numbers]
        return list(dict.fromkeys(names))

    def encode(self, table: Table) -> Batch:
        """A column that the table lacks is unknown, or missing, in every row."""
        codes = np.full((len(table), len(self.categories)), UNKNOWN, np.int32)
        numbers = np.empty((len(table), len(self.numbers)), np.float32)
        for position, category in enumerate(self.categories):
            if category.column in table.columns:
                codes[:, position] = category.encode(table)
        for position, number in enumerate(self.numbers):
            present = number.column in table.columns
            numbers[:, position] = number.encode(table) if present else number.fill
        return Batch(codes, numbers)

    def surprises(self, table: Table, rare_too: bool = True) -> list[str]:
        """What is new in `table`, and the rule that `encode` applies to it.

        Where rare levels were pooled, new ones cannot be told from them; see `rare_too`.
        """
        absent = [name for name in self.columns if name not in table.columns]
        if absent == self.columns:
            raise CatlabError(
                f"The table has none of the model's columns: {listing(map(quote, absent))}."
            )
        notes = []
        if absent:
            notes.append(
                f"The table lacks {listing(map(quote, absent))}. Every row counts as average there."
            )
        new: list[str] = []
        pooled: list[str] = []
        for each in self.categories:
            rows = 0 if each.column in absent else (each.encode(table) == each.pooled_code).sum()
            if rows:
                where = f"{quote(each.column)} ({count(rows, 'row')})"
                (new if each.pooled_code == UNKNOWN else pooled).append(where)
        if new:
            notes.append(f"New levels count as their column's average: {listing(new, 20)}.")
        if pooled and rare_too:
            notes.append(
                "As in training, rare levels share one slot per column, and any new level joins "
                f"them: {listing(pooled, 20)}."
            )
        return notes


def fit_inputs(table: Table, preset: str) -> Inputs:
    classic = preset == "classic"
    min_rows = 1 if classic else int(np.clip(len(table) // 200, 1, 10))
    categories, numbers = [], []
    for name, role in model_roles(table, preset).items():
        if role == "categorical":
            categories.append(_fit_category(table, name, None, min_rows, classic))
            continue
        values = table[name].seconds() if role == "date" else table[name].numbers()
        knots, scaled, fill = _min_max(values) if classic else _ranks(values)
        is_date = role == "date"
        day_first = not is_date or table[name].as_dates.day_first
        thousands = "," if is_date else table[name].as_numbers.thousands
        numbers.append(
            NumberInput(name, knots, scaled, fill, classic, is_date, day_first, thousands)
        )
        if is_date:
            parts = [
                _fit_category(table, name, p, 1, classic) for p in ("month", "weekday", "hour")
            ]
            categories += [part for part in parts if part.size > 1]

    inputs = Inputs(categories, numbers)
    if inputs.width > MAX_WIDTH[preset]:
        widest = max(categories, key=lambda each: each.size)
        way_out = "Use the standard preset, which pools rare levels, or" if classic else "To go on,"
        raise CatlabError(
            f"The {preset} preset would need {inputs.width:,} inputs, and its limit is "
            f"{MAX_WIDTH[preset]:,}. {way_out} ignore the widest columns, such as "
            f"{quote(widest.column)} ({widest.size:,} levels)."
        )
    return inputs


def model_roles(table: Table, preset: str) -> dict[str, str]:
    """The roles of the input columns. The classic recipe takes the merchant group for a number."""
    roles = {name: table.roles[name] for name in table.inputs}
    group = table.schema.get(merchants.GROUP, "")
    if preset == "classic" and group in roles and np.isfinite(table[group].numbers()).any():
        roles[group] = "numeric"
    return roles


def treatment(table: Table, name: str) -> str:
    """What the standard preset will do to a column, in a few words."""
    return {
        "id": "Labels the output only",
        "categorical": "Rare levels pooled; missing is a level",
        "numeric": "Ranked; missing becomes the median",
        "date": "Split into time, month, weekday, hour",
        "tags": "Split into its tags",
        "text": "Read by its spelling",
        "ignored": "Kept out of the model",
    }[table.roles[name]]


def _levels(table: Table, name: str, part: str | None, day_first: bool) -> pd.Categorical:
    return date_part(table[name].seconds(day_first), part) if part else table[name].levels


def _fit_category(
    table: Table, name: str, part: str | None, min_rows: int, keep_all: bool
) -> CategoryInput:
    day_first = table[name].as_dates.day_first if part else True
    levels = _levels(table, name, part, day_first)
    rows = np.bincount(levels.codes + np.intp(1), minlength=len(levels.categories) + 1)
    counts = pd.Series(rows, levels.categories.insert(0, MISSING_LEVEL))
    kept = counts[counts >= min_rows].sort_index().sort_values(ascending=False, kind="stable")
    kept = kept if keep_all else kept.head(MAX_LEVELS)
    pooled = [len(table) - kept.sum()] if kept.sum() < len(table) else []
    shares = np.array([*kept, *pooled]) / len(table)
    return CategoryInput(name, list(kept.index), shares.tolist(), part, day_first)


def _min_max(values: FloatArray) -> tuple[list[float], list[float], float]:
    """The classic scale, [0, 1], on which one outlier squeezes every other row to nearly 0."""
    finite = values[np.isfinite(values)]
    seen = np.append(finite, 0) if np.isinf(values).any() or not len(finite) else finite
    knots = np.unique([seen.min(), seen.max()]).tolist()
    scaled = [0.0, 1.0][: len(knots)]
    return knots, scaled, float(np.interp(finite.mean() if len(finite) else 0, knots, scaled))


def _ranks(values: FloatArray) -> tuple[list[float], list[float], float]:
    """Ranks, centred and scaled to variance 1, so that a heavy tail cannot flatten the rest."""
    ordered = np.sort(values[np.isfinite(values)])
    if not len(ordered):
        return [0.0], [0.0], 0.0
    knots = np.unique(ordered[np.linspace(0, len(ordered) - 1, QUANTILES).round().astype(int)])
    below, up_to = ordered.searchsorted(knots, "left"), ordered.searchsorted(knots, "right")
    scaled = ((below + up_to) / (2 * len(ordered)) - 0.5) * np.sqrt(12)
    return knots.tolist(), scaled.tolist(), float(np.interp(np.median(ordered), knots, scaled))
