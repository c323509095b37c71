"""What to ask of a table, or of an encoder, before the user has said anything."""

from collections.abc import Collection

import numpy as np

from catlab.encoders.fitted import FittedEncoder
from catlab.encoders.informed import Informed
from catlab.encoders.targets import YES_OR_NO, target_levels
from catlab.encoders.training import MISSING
from catlab.table.columns.kind import Holds
from catlab.table.columns.scales import median
from catlab.table.table import ROW, Table

TARGET_NAMES = ("target", "label", "outcome", "response", "y")
# The last two are on offer only once something is joined.
FIRST_ENCODINGS = (
    "none",
    "one_hot",
    "target",
    "target_naive",
    "informed",
    "attributes",
    "embedding",
)
FEW_VALUES = 10  # a number with no more, such as a count of cylinders, can be taken as a category


def likely_target(table: Table) -> str | None:
    """A column that is named like a target, or else a yes-or-no column at either end."""
    usable = table.holding(Holds.LEVELS, Holds.QUANTITY)
    named = (name for name in usable if name.lower() in TARGET_NAMES)
    ends = (name for name in usable[-1:] + usable[:1] if _is_yes_or_no(table, name))
    return next(named, None) or next(ends, None)


def _is_yes_or_no(table: Table, name: str) -> bool:
    levels = {level.lower() for level in target_levels(table, name)}
    return len(levels) == 2 and levels <= YES_OR_NO


def category_columns(table: Table, taken: Collection[str | None]) -> list[str]:
    """Those whose cells repeat. Failing any, texts will do: their names can still be read."""
    repeating = table.without_words().holding(Holds.LEVELS)
    texts = table.holding(Holds.TEXT, Holds.MEMBERS)
    return [name for name in repeating if name not in taken] or [
        name for name in texts if name not in taken
    ]


def likely_columns(table: Table, taken: Collection[str | None]) -> list[str]:
    """The category columns. Failing any, numbers that have few values will do."""
    numbers = (name for name in table.holding(Holds.QUANTITY) if name not in taken)
    return category_columns(table, taken) or [
        name for name in numbers if len(table[name].texts) <= min(FEW_VALUES, len(table) // 3)
    ]


def likely_features(table: Table, taken: Collection[str | None]) -> list[str]:
    """The numbers, dates and categories that have no other use. One-hot cannot read text."""
    usable = table.without_words().holding(Holds.LEVELS, Holds.QUANTITY)
    return [name for name in usable if name not in taken]


def likely_encodings(offered: Collection[str]) -> dict[str, bool]:
    """Whether each is among the few to look at first."""
    return {name: name in FIRST_ENCODINGS for name in offered}


def likely_groups(table: Table) -> list[str]:
    """Every column, with categories of many levels first."""
    categories = table.holding(Holds.LEVELS)
    return sorted(
        table.columns, key=lambda name: (name not in categories, len(table[name].texts) < 10)
    )


def middle_value(table: Table, name: str) -> float:
    values = table.quantity(name)
    return median(values[np.isfinite(values)])


def possible_keys(table: Table, entity_id: str) -> list[str]:
    """The columns to join on. Entities with no id can only be the table's own rows."""
    return list(dict.fromkeys([*table.columns, *[ROW] * (entity_id == ROW)]))


def worth_asking(fitted: FittedEncoder) -> dict[str, str]:
    """Each informed column's commonest category. Those whose features tell the most come first."""
    parts = [part for part in fitted.encoder.parts if isinstance(part, Informed)]
    parts = [part for part in parts if part.column in fitted.levels]
    parts.sort(key=lambda part: -np.square(part.prior.weights).sum())
    return {
        part.column: part.labels[np.argmax(part.counts[:, 0] * (part.labels != MISSING))]
        for part in parts
    }
