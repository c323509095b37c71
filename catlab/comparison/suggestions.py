"""What to ask of a table, or of an encoder, before the user has said anything."""

from collections.abc import Collection

import numpy as np

from catlab.columns.kind import Holds
from catlab.columns.scales import median
from catlab.encoders.fitted_encoder import FittedEncoder
from catlab.encoders.informed import Informed
from catlab.encoders.targets import target_levels
from catlab.encoders.training import MISSING
from catlab.tables.table import ROW, Table


def likely_target(table: Table) -> str:
    """A yes-or-no column at either end, or else the last that holds categories or numbers."""
    usable = table.holding(Holds.LEVELS, Holds.QUANTITY)
    names = [name for name in usable if not table.kinds[name].is_time] or list(table.columns)
    ends = (names[-1], names[0])
    return next((name for name in ends if len(target_levels(table, name)) == 2), names[-1])


def category_columns(table: Table, taken: Collection[str | None]) -> list[str]:
    """Those whose cells repeat. Failing any, texts will do: their names can still be read."""
    repeating = table.without_words().holding(Holds.LEVELS)
    texts = table.holding(Holds.TEXT, Holds.MEMBERS)
    return [name for name in repeating if name not in taken] or [
        name for name in texts if name not in taken
    ]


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
