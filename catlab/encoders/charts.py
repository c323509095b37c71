"""Scores by encoding, as the simulation and the comparison both show them."""

from collections.abc import Mapping, Sequence

from catlab.encoders.encodings import ENCODINGS, encoding_name
from catlab.theme import palette
from catlab.theme.figures import Figure, Trace, figure, name_axis

SUBSETS = {  # the name and symbol of each
    "all": ("All test rows", "circle"),
    "seen": ("Seen", "square"),
    "unseen": ("Unseen", "triangle-up"),
    "train": ("Training", "diamond"),
}


def dots_by_encoding(
    encodings: Sequence[str],
    values: Mapping[str, Sequence[float]],
    metric: str,
    spreads: Sequence[float] = (),
) -> Figure:
    """A row per encoding in the encoding's colour, and a symbol per subset of rows.

    The first subset's symbols are filled, and lie on bars of ± `spreads`.
    """
    colours = [ENCODINGS[encoding].colour for encoding in encodings]
    traces: list[Trace] = []
    for order, (subset, scores) in enumerate(values.items()):
        name, symbol = SUBSETS[subset]
        marker = {
            "size": 13,
            "symbol": symbol + "-open" * bool(order),
            "line": {"width": 2 * order},
        }
        dots = {"name": name, "mode": "markers", "legendgroup": name}
        traces += [
            dots | {"x": [None], "y": [None], "marker": marker | {"color": palette.GREY}},
            dots
            | {"x": list(scores), "y": list(range(len(encodings))), "showlegend": False}
            | {"marker": marker | {"color": colours}, "hovertemplate": "%{x:.3f}"},
        ]
    if spreads:
        bars = {
            "type": "bar",
            "orientation": "h",
            "base": [score - sd for score, sd in zip(traces[1]["x"], spreads, strict=True)],
            "x": [2 * sd for sd in spreads],
            "width": 0.2,
            "marker": {"color": colours, "opacity": 0.45},
        }
        traces.append(bars | {"showlegend": False, "hoverinfo": "skip"})
    return figure(
        traces,
        90 + 30 * len(encodings),
        xaxis={"title": {"text": metric}},
        yaxis=name_axis([encoding_name(encoding) for encoding in encodings]),
        showlegend=len(values) > 1,
        dragmode=False,
    )
