"""Pictures of a run: its network and its quality card."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Any

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray
from catlab.table.charts import MAX_BARS
from catlab.theme import palette
from catlab.theme.figures import INK, Figure, Trace, figure, plain
from catlab.vae.architecture import Shape
from catlab.vae.quality import Quality

MOST_DOTS = 9  # of a layer; a larger one has a gap in the middle, and its size underneath
MOST_LATENT_DOTS = 5

NAME_WIDTH, LINE_PIXELS = 30, 17
METHODS = {
    "vae": ("VAE", palette.VIOLET, "circle"),
    "pca": ("Plain PCA", palette.ORANGE, "diamond"),
}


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


def card_order(quality: Quality) -> list[str]:
    """The columns with the widest gaps: from the VAE's best trade down to its worst."""
    gaps = quality.scores["vae"] - quality.scores["pca"]
    return list(gaps[quality.winners.index[:MAX_BARS]].sort_values(ascending=False).index)


def quality_card(quality: Quality, order: Sequence[str] | None = None) -> Figure:
    """Two dots per column. A line in the winner's colour joins them, unless it is a tie."""
    scores = quality.scores.reindex(card_order(quality) if order is None else order)
    winners = quality.winners.reindex(scores.index)
    x_axis = {
        "title": {"text": "0 is chance, 1 is perfect"},
        "range": [min(0, scores[list(METHODS)].min().min()) - 0.03, 1.03],
    }
    names = [
        textwrap.wrap(name + (f" ×{weight:g}" if weight > 0 and weight != 1 else ""), NAME_WIDTH)
        for name, weight in scores["weight"].items()
    ]
    # A long name takes several lines, and its row of the card is that much taller.
    heights = np.array([len(each) + 0.4 for each in names])
    places = heights.cumsum() - heights / 2
    y_axis = {
        "tickvals": places.tolist(),
        "ticktext": ["<br>".join(map(plain, each)) for each in names],
        "range": [heights.sum(), 0],
    }
    return figure(
        _traces(scores, winners, places),
        110 + round(LINE_PIXELS * heights.sum()),
        xaxis=x_axis,
        yaxis=y_axis,
        legend={"traceorder": "reversed"},
        dragmode=False,
        meta={"title": "How well a row's neighbours tell each of its columns"},
    )


def _traces(scores: pd.DataFrame, winners: pd.Series, places: FloatArray) -> list[Trace]:
    lines: list[Trace] = []
    dots: list[Trace] = []
    for method, (name, colour, symbol) in METHODS.items():
        won = scores.set_index(places)[(winners == method).to_numpy()]
        lines.append(
            {
                "x": [x for row in won.itertuples() for x in (row.vae, row.pca, None)],
                "y": [y for place in won.index for y in (place, place, None)],
                "mode": "lines",
                "line": {"color": colour, "width": 4},
                "opacity": 0.4,
                "hoverinfo": "skip",
                "showlegend": False,
            }
        )
        dots.append(
            {
                "x": scores[method].tolist(),
                "y": places.tolist(),
                "name": name,
                "mode": "markers",
                "marker": {"size": 11, "color": colour, "symbol": symbol},
                "hovertemplate": "%{x:.2f}",
            }
        )
    return lines + dots[::-1]
