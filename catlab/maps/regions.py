"""Which rows lie in a region of the map."""

import numpy as np

from catlab.arrays import BoolArray, FloatArray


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
