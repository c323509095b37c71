"""A VAE's network as a diagram: row, encoder, μ and σ, z, decoder, row."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Any

import numpy as np

from catlab.charts import palette
from catlab.charts.figures import INK, Figure, Trace, figure
from catlab.embedding.architecture import Shape

MOST_DOTS = 9  # of a layer; a larger one has a gap in the middle, and its size underneath
MOST_LATENT_DOTS = 5


@dataclass(frozen=True)
class Stack:
    """One layer's units, drawn one above the other."""

    x: float
    units: int
    colour: str
    middle: float = 0
    most: int = MOST_DOTS

    @property
    def heights(self) -> list[float]:
        dots = min(self.units, self.most)
        offsets = np.arange(dots) - (dots - 1) / 2
        return [self.middle + each for each in offsets if each or self.units <= self.most]


def network_diagram(shape: Shape, height: int = 300) -> Figure:
    middle = len(shape.encoder) + 1
    row = Stack(0, shape.inputs, palette.GREY)
    encoder = [Stack(x, units, palette.BLUE) for x, units in enumerate(shape.encoder, 1)]
    apart = min(shape.latent, MOST_LATENT_DOTS) / 2 + 1
    mean, sigma, z = (
        Stack(x, shape.latent, palette.VIOLET, y, MOST_LATENT_DOTS)
        for x, y in [(middle, apart), (middle, -apart), (middle + 1, 0)]
    )
    decoder = [Stack(x, units, palette.GREEN) for x, units in enumerate(shape.decoder, middle + 2)]
    output = Stack(decoder[-1].x + 1, shape.outputs, palette.GREY)

    dense = [
        *pairwise([row, *encoder, mean]),
        (encoder[-1], sigma),
        *pairwise([z, *decoder, output]),
    ]
    weights = [
        ((one.x, start), (other.x, end))
        for one, other in dense
        for start, end in product(one.heights, other.heights)
    ]
    sampling = [
        ((each.x, start), (z.x, end))
        for each in (mean, sigma)
        for start, end in zip(each.heights, z.heights, strict=True)
    ]
    stages = [
        ("Row", [row]),
        ("Encoder", encoder),
        ("μ, σ", [mean]),
        ("z", [z]),
        ("Decoder", decoder),
        ("Row", [output]),
    ]
    stacks = [sigma, *(stack for _, stage in stages for stack in stage)]
    texts = [
        _text(float(np.mean([s.x for s in stage])), 7, f"<b>{name}</b>") for name, stage in stages
    ]
    texts += [_text(each.x, -7, f"{each.units:,}") for each in stacks if each.x != middle]
    texts += [_text(middle, -7, f"{shape.latent}+{shape.latent}")]
    texts += [_text(each.x, each.middle, "⋮") for each in stacks if each.units > each.most]
    texts += [
        _text(middle, y, name, xshift=15, font={"size": 16})
        for name, y in [("μ", mean.heights[-1] + 0.3), ("σ", sigma.heights[0] - 0.3)]
    ]
    traces = [
        _lines(weights, {"color": palette.GREY, "width": 0.6}, opacity=0.4),
        _lines(sampling, {"color": palette.VIOLET, "width": 1.5, "dash": "dot"}),
        *(_dots(each, size=height / 25) for each in stacks),
    ]
    hidden = {"visible": False, "fixedrange": True}
    return figure(
        traces,
        height,
        xaxis=hidden | {"range": [-0.45, output.x + 0.45]},
        yaxis=hidden | {"range": [-7.8, 7.8]},
        annotations=texts,
        showlegend=False,
        hovermode=False,
        meta={"title": "The VAE's network, with the size of each layer"},
    )


def _lines(ends: Sequence[Any], line: dict[str, Any], **rest: Any) -> Trace:
    x, y = ([at for one, other in ends for at in (one[axis], other[axis], None)] for axis in (0, 1))
    return {"x": x, "y": y, "mode": "lines", "line": line, **rest}


def _dots(stack: Stack, size: float) -> Trace:
    marker = {"size": size, "color": stack.colour}
    return {
        "x": [stack.x] * len(stack.heights),
        "y": stack.heights,
        "mode": "markers",
        "marker": marker,
    }


def _text(x: float, y: float, text: str, **rest: Any) -> dict[str, Any]:
    font = {"size": 14, "color": INK}
    return {"x": x, "y": y, "text": text, "showarrow": False, "font": font} | rest
