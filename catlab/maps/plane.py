"""The latent plane: a latent space of two dimensions, on its own axes."""

from dataclasses import dataclass

import numpy as np

from catlab.arrays import FloatArray
from catlab.maps.detail import Window
from catlab.maps.projection import LinearMap

PRIOR_IN_VIEW = 2.1  # standard deviations


@dataclass(frozen=True, eq=False)
class Plane(LinearMap):
    """Each row's place is its μ."""

    def whole(self, shape: float) -> Window:
        """The prior is in view too, and a unit is as long on both axes."""
        prior = PRIOR_IN_VIEW * np.array([[-1, -1], [1, 1]])
        corners = np.vstack([self.places.min(axis=0), self.places.max(axis=0), prior])
        return Window.around(corners).shaped(shape)


def latent_plane(vectors: FloatArray, stretch: FloatArray) -> Plane:
    """From an embedding's vectors, whose axes some presets `stretch`."""
    return Plane(
        name="Latent plane",
        places=vectors / stretch,
        axes=["z1", "z2"],
        note="",
        centre=np.zeros(2),
        directions=np.diag(1 / stretch),
    )
