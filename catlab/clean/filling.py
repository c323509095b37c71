"""Filling a table's blanks and nothing else, with guesses that keep the table's rules."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray, IntArray
from catlab.clean.dependencies import Dependency
from catlab.clean.rules import Rules
from catlab.clean.writing import write_like
from catlab.errors import CatlabError
from catlab.table.columns.column import Column
from catlab.table.columns.kind import Holds
from catlab.table.columns.levels import UNKNOWN
from catlab.table.parsing.patterns import shaped
from catlab.table.table import Table
from catlab.vae.decoding.columns import Decoded, DecodedLevel, DecodedNumber
from catlab.vae.decoding.decoder import Imputer
from catlab.wording import count, listing, quote

# For a column, some rows and some of its texts, how likely each is: (rows, texts).
Chances = Callable[[str, IntArray, pd.Index], FloatArray]
ROWS_AT_ONCE = 2_000

MIN_ROWS = 30
GUESSED = (Holds.LEVELS, Holds.QUANTITY)
FIELDS = {"row": "int64", "column": "str", "value": "str", "sure": "float64"}


def keep_rules(rules: Rules, guesses: dict[str, pd.DataFrame], chances: Chances) -> None:
    """Correct each column's `guesses`, which have a `value` and how `sure` it is, by row.

    Cells that the row settles come first. The others are then decided a column at a time, from
    the most levels to the fewest, each to agree with the cells that are decided by then.
    """
    codes = {name: levels.codes.astype(np.int32) for name, levels in rules.levels.items()}
    names = sorted(
        codes.keys() & guesses, key=lambda name: (-len(rules.levels[name].categories), name)
    )
    for name in names:
        _settle(rules, name, guesses[name], codes)
    for name in names:
        _settle(rules, name, guesses[name], codes)
        _choose(rules, name, guesses[name], codes, chances)
    _keep_orders(rules, guesses)


def _settle(rules: Rules, name: str, own: pd.DataFrame, codes: dict[str, IntArray]) -> None:
    """Write the state that the row's city settles."""
    for each in (each for each in rules.dependencies if each.dependent == name):
        rows = own.index[codes[name][own.index] < 0].to_numpy()
        rows = rows[each.expected[codes[each.determinant][rows]] >= 0]
        keys = codes[each.determinant][rows]
        codes[name][rows] = each.expected[keys]
        own.loc[rows, "value"] = each.values.categories[each.expected[keys]]
        sure = 1 - (each.sizes - each.agreeing + np.exp(-each.strength))[keys] / (
            each.sizes[keys] + 1
        )
        is_given = each.keys.codes[rows] >= 0  # if the city is a guess, the state is no surer
        own.loc[rows[is_given], "sure"] = sure[is_given]


def _choose(
    rules: Rules, name: str, own: pd.DataFrame, codes: dict[str, IntArray], chances: Chances
) -> None:
    """Replace a city that lies in another state with the likeliest one that does not."""
    levels = rules.levels[name]
    rows = own.index[codes[name][own.index] < 0].to_numpy()
    codes[name][rows] = levels.categories.get_indexer(own.loc[rows, "value"])
    settles = [each for each in rules.dependencies if each.determinant == name]
    rows = rows[_breaks(settles, codes, rows, codes[name][rows, None])[:, 0] > 0]
    counts = np.bincount(levels.codes[levels.codes >= 0], minlength=len(levels.categories))
    options = np.argsort(-counts, kind="stable")[:ROWS_AT_ONCE]
    for start in range(0, len(rows), ROWS_AT_ONCE):
        some = rows[start : start + ROWS_AT_ONCE]
        likely = chances(name, some, levels.categories[options])
        best = (likely / 2 - _breaks(settles, codes, some, options[None])).argmax(axis=1)
        codes[name][some] = options[best]
        own.loc[some, "value"] = levels.categories[options[best]]
        own.loc[some, "sure"] = likely[np.arange(len(some)), best]


def _breaks(
    dependencies: list[Dependency], codes: dict[str, IntArray], rows: IntArray, keys: IntArray
) -> IntArray:
    """How many rules each row would break with each of these keys: (rows, keys)."""
    broken = np.zeros((len(rows), keys.shape[1]), np.int16)
    for each in dependencies:
        expected, values = each.expected[keys], codes[each.dependent][rows, None]
        broken += (expected >= 0) & (values >= 0) & (expected != values)
    return broken


def _keep_orders(rules: Rules, guesses: dict[str, pd.DataFrame]) -> None:
    """A guess whose gap to the other column is unlike the other rows' moves to a usual gap."""
    table = rules.table
    ordered = dict.fromkeys(name for each in rules.orders for name in (each.first, each.second))
    values = {name: table.quantity(name) for name in ordered}
    values = {name: np.where(np.isinf(each), np.nan, each) for name, each in values.items()}
    for name in (name for name in ordered if name in guesses):
        own, kind = guesses[name], table.kinds[name]
        rows, texts = own.index.to_numpy(), own["value"].astype("category")
        guessed = kind.quantity(Column(texts, fixed=table.conventions(name)))
        # For each row: the lowest value seen, the lowest and highest usual ones, the highest seen.
        bounds = np.tile([-np.inf, -np.inf, np.inf, np.inf], (len(rows), 1))
        for each in rules.orders:
            if name in (each.first, each.second):
                gaps = each.usual_gaps(0.005, 0.25, 0.75, 0.995)
                is_second = name == each.second
                limits = values[each.first if is_second else each.second][rows, None]
                limits = limits + (gaps if is_second else -gaps[::-1])
                bounds[:, :2] = np.fmax(bounds[:, :2], limits[:, :2])
                bounds[:, 2:] = np.fmin(bounds[:, 2:], limits[:, 2:])
        lowest, low, high, highest = bounds.T
        is_off = (guessed < lowest) | (guessed > highest)
        moved = np.clip(np.clip(guessed, low, high), lowest, highest)
        values[name][rows] = np.where(is_off, moved, guessed)
        own.loc[rows[is_off], "value"] = write_like(table[name], kind, moved[is_off])


FIELDS |= {"low": "str", "high": "str"}


def check_guessable(table: Table) -> None:
    """Refuse a table from which a model cannot learn to guess one cell from the others."""
    if len(table) < MIN_ROWS:
        raise CatlabError(
            f"The table has {count(len(table), 'row')}, which is too few to learn what goes with "
            f"what. At least {MIN_ROWS} are needed, and a few hundred are better."
        )
    table.check_usable()
    usable = [name for name in table.inputs if len(table[name].texts)]
    if not set(usable) & set(table.holding(*GUESSED)):
        raise CatlabError(
            "The table has no column of categories, numbers or dates, and ids and free text are "
            "never made up. If a role is wrong, correct it."
        )
    if len(usable) < 2:
        raise CatlabError(
            f"A cell is guessed from the other columns of its row, and {quote(usable[0])} is the "
            "only column to learn from. Add columns, or correct the role of one that is ignored."
        )


def blank_counts(table: Table) -> dict[str, int]:
    """For each column that has any. A word for no value, such as ?, is a blank too."""
    counts = {}
    for name, column in table.columns.items():
        if table.is_quantity(name):
            counts[name] = len(table) - int(column.counts[~column.no_value].sum())
        else:
            counts[name] = int((column.levels.codes < 0).sum())
    return {name: blanks for name, blanks in counts.items() if blanks}


def has_fillable_blanks(table: Table) -> bool:
    """A column that is all blank gives nothing to learn from."""
    blanks = blank_counts(table)
    return any(0 < blanks.get(name, 0) < len(table) for name in table.holding(*GUESSED))


def guess_blanks(table: Table, imputer: Imputer) -> pd.DataFrame:
    """A line for each blank: its `row` and `column`, the `value`, and how `sure` that is.

    A number or a date also has the `low` and `high` ends of its 80% prediction interval.
    """
    guesses, decoded = {}, {imputer.header(column): column for column in imputer.columns}
    for name, column in decoded.items():
        rows = np.flatnonzero(imputer.blanks[:, column.position])
        values, sure = model_guesses(table, imputer, column, rows)
        if any(values):
            guesses[name] = pd.DataFrame({"value": values, "sure": sure}, index=rows)

    def chances(name: str, rows: IntArray, texts: pd.Index) -> FloatArray:
        column = decoded[name]
        cells = imputer.table[column.name].holding(pd.Series(texts, dtype="category"))
        choices = column.choices(cells)
        sharing = np.bincount(choices - UNKNOWN)[choices - UNKNOWN]  # as pooled levels do
        return np.asarray(
            imputer.guess(column, rows).chances[:, choices] * (choices != UNKNOWN) / sharing
        )

    if not guesses:
        return no_guesses()
    keep_rules(Rules(table, frozenset(guesses)), guesses, chances)
    for name, own in guesses.items():
        if isinstance(column := decoded[name], DecodedNumber):
            own["low"], own["high"] = _interval(imputer, column, own)
    found = pd.concat(guesses, names=["column", "row"]).reset_index()
    return found.reindex(columns=list(FIELDS)).astype(FIELDS)


def _interval(imputer: Imputer, column: DecodedNumber, guesses: pd.DataFrame) -> list[list[str]]:
    """Its two ends for each guess, which a rule may have moved outside the model's."""
    own, kind = imputer.table[column.name], column.input.kind
    ends = imputer.interval(column, guesses.index.to_numpy())
    guessed = kind.quantity(own.holding(guesses["value"].astype("category")))
    ends = np.column_stack([np.fmin(ends[:, 0], guessed), np.fmax(ends[:, 1], guessed)])
    if not np.isfinite(kind.values(own)).any():  # it is spelt as in training, then
        own = own.holding(pd.Series(column.quantiles.texts, dtype="category"))
    return [write_like(own, kind, each) for each in ends.T]


def model_guesses(
    table: Table, imputer: Imputer, column: Decoded, rows: IntArray
) -> tuple[list[str], FloatArray]:
    """The model's cell for each row, spelt as in `table`, and how sure it is. "" if it has none."""
    if not len(rows) or (isinstance(column, DecodedLevel) and not column.is_named.any()):
        return [""] * len(rows), np.zeros(len(rows))
    texts, sure = imputer.commit(column, rows)
    own, kind = table[imputer.header(column)], column.input.kind
    if isinstance(column, DecodedNumber) and np.isfinite(kind.values(own)).any():
        values = texts.map(dict(zip(column.quantiles.texts, column.quantiles.values, strict=True)))
        return write_like(own, kind, values.to_numpy(float)), sure
    if isinstance(column, DecodedLevel) and len(own.texts) and shaped(own.texts, r"-?\d+\.0").all():
        texts = texts.str.replace(r"^(-?\d+)$", r"\1.0", regex=True)  # a code that the table lacks
    return texts.tolist(), sure


def certainty(guesses: pd.DataFrame) -> pd.Series:
    """As "3,400 to 3,900" for a number or a date, and "87%" for a level."""
    chance = guesses["sure"].map("{:.0%}".format).astype("str")
    return (guesses["low"] + " to " + guesses["high"]).fillna(chance)


def no_guesses() -> pd.DataFrame:
    return pd.DataFrame(columns=list(FIELDS)).astype(FIELDS)


@dataclass(frozen=True, eq=False)
class Filled:
    table: Table
    guesses: pd.DataFrame  # as from `guess_blanks`

    def preview(self, at_most: int) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The first rows that had blanks, and how sure each of their cells is, if it was filled.

        The id and the filled columns come first, and each guess says how sure it is, or its range.
        """
        rows = np.unique(self.guesses["row"])[:at_most]
        own = self.guesses[self.guesses["row"].isin(rows)]
        own = own.assign(text=own["value"] + " (" + certainty(own) + ")")
        own = own.assign(sure=own["sure"].mask(own["low"].notna(), 1))
        first = [*self.table.named("id"), *own["column"].value_counts().index]
        frame = self.table.cells.iloc[rows].astype("str")
        frame = frame[list(dict.fromkeys([*first, *frame]))]
        texts, sure = (
            own.pivot(index="row", columns="column", values=each).reindex_like(frame)
            for each in ("text", "sure")
        )
        lines = pd.Index(self.table.spreadsheet_lines[rows], name="line")
        frame = frame.mask(sure.notna(), texts.astype("str")).fillna("")
        return frame.set_axis(lines), sure.set_axis(lines)

    @property
    def summary(self) -> list[str]:
        blanks, filled = blank_counts(self.table), self.guesses["column"].value_counts()
        if not blanks and filled.empty:
            return ["The table has no blanks, so there is nothing to fill."]
        said = [f"Filled {count(len(self.guesses), 'blank')} in {count(len(filled), 'column')}."]
        said = said if len(filled) else ["There is no blank that can be filled."]
        if unsure := int((self.guesses["low"].isna() & (self.guesses["sure"] < 0.5)).sum()):
            said.append(f"Of the guessed levels, {unsure:,} are more likely wrong than right.")
        return [*said, self.left_blank] if self.left_blank else said

    @cached_property
    def left_blank(self) -> str:
        """A sentence on the columns whose blanks were not filled; "" if there is none."""
        blanks, filled = blank_counts(self.table), set(self.guesses["column"].unique())
        if not (
            left := [f"{quote(name)} ({n:,})" for name, n in blanks.items() if name not in filled]
        ):
            return ""
        return (
            f"Left blank: {listing(left)}. Ids, tags, free text, and columns that the model has "
            "not learnt are never made up."
        )
