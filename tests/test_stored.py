import json
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pytest

from catlab.arrays import FloatArray
from catlab.stored import MALFORMED, pack, stored, unpack


@dataclass
class Shape:
    size: float


@stored("test circle", radius="r")
@dataclass
class Circle(Shape):
    radius: int = 1


@dataclass
class Drawing:
    shapes: list[Shape]
    notes: dict[str, tuple[str, ...]] = field(default_factory=dict)
    weights: FloatArray | None = None
    labels: pd.Index | None = None


def test_stored_names_are_the_declared_ones():
    assert pack(Circle(2.5, 3)) == {"type": "test circle", "size": 2.5, "r": 3}


def test_a_record_comes_back_from_json_with_its_subclasses_and_arrays():
    drawing = Drawing([Circle(2.5, 3)], {"array": ("a", "b")}, np.arange(3.0), pd.Index(["x"]))
    arrays = []
    back = unpack(Drawing, json.loads(json.dumps(pack(drawing, arrays))), arrays.__getitem__)
    assert (back.shapes, back.notes, list(back.labels)) == (drawing.shapes, drawing.notes, ["x"])
    np.testing.assert_array_equal(back.weights, [0, 1, 2])


def test_a_field_that_was_added_later_takes_its_default():
    assert unpack(Shape, {"type": "test circle", "size": 1}) == Circle(1, radius=1)


@pytest.mark.parametrize(
    "saved",
    [
        {},
        [],
        {"shapes": {}},
        {"shapes": [{"size": "1"}]},
        {"shapes": [{"size": float("nan")}]},
        {"shapes": [{"type": "square", "size": 1}]},
        {"type": "test circle", "size": 1},
        {"shapes": [], "labels": {"labels": ["x", "x"]}},
    ],
)
def test_what_does_not_fit_the_annotations_is_refused(saved):
    with pytest.raises(MALFORMED):
        unpack(Drawing, saved)
