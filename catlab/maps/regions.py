"""Which rows lie in a region of the map, and what sets them apart from the rest."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from catlab.arrays import BoolArray, FloatArray
from catlab.maps.colouring import value_text
from catlab.tables.table import Table


@dataclass(frozen=True)
class Trait:
    """Something true of a share of the rows inside a group, and of another share outside it."""

    column: str
    condition: str  # such as "= 705" or "> 1.29"
    inside: float
    outside: float

    def __str__(self) -> str:
        return f"{self.column} {self.condition}"


def inside_polygon(points: FloatArray, corners: FloatArray) -> BoolArray:
    """A point is inside if a ray to its right crosses the outline an odd number of times."""
    in_box = ((points >= corners.min(axis=0)) & (points <= corners.max(axis=0))).all(axis=1)
    x, y = points[in_box].T.astype(float)
    odd = np.zeros(len(x), bool)
    for (x0, y0), (x1, y1) in zip(corners, np.roll(corners, 1, axis=0), strict=True):
        if y0 != y1:
            odd ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    in_box[in_box] = odd
    return in_box


def box_corners(xs: list[float], ys: list[float]) -> FloatArray:
    return np.array([(xs[0], ys[0]), (xs[1], ys[0]), (xs[1], ys[1]), (xs[0], ys[1])])


def traits(table: Table, inside: BoolArray) -> list[Trait]:
    """Each column's most telling condition, those with the largest gap in share first."""
    if inside.all() or not inside.any():
        return []
    found = [
        (_number_trait if table.is_quantity(name) else _level_trait)(table, name, inside)
        for name in table.inputs
    ]
    telling = [trait for trait in found if trait.inside > trait.outside]
    return sorted(telling, key=lambda trait: trait.outside - trait.inside)


def _level_trait(table: Table, name: str, inside: BoolArray) -> Trait:
    levels = table[name].levels
    codes, size = levels.codes + np.intp(1), len(levels.categories) + 1
    here, elsewhere = (
        np.bincount(codes[rows], minlength=size) / rows.sum() for rows in (inside, ~inside)
    )
    best = int((here - elsewhere).argmax())
    condition = f"= {levels.categories[best - 1]}" if best else "is missing"
    return Trait(name, condition, here[best], elsewhere[best])


def _number_trait(table: Table, name: str, inside: BoolArray) -> Trait:
    values = table.quantity(name)
    tests = {"is missing": np.isnan(values)}
    finite = pd.Series(values[np.isfinite(values)])
    for cut in finite.quantile([0.1, 0.25, 0.5, 0.75, 0.9], "lower").dropna().unique():
        text = value_text(cut, table.roles[name] == "date")
        tests |= {f"> {text}": values > cut, f"≤ {text}": values <= cut}
    options = [
        Trait(name, condition, holds[inside].mean(), holds[~inside].mean())
        for condition, holds in tests.items()
    ]
    return max(options, key=lambda trait: trait.inside - trait.outside)
