"""Pictures of what the decoder gives back: for one row, along a line, and as samples."""

import numpy as np
import pandas as pd

from catlab.arrays import FloatArray, sample_rows
from catlab.theme import palette
from catlab.theme.figures import INK, PAPER, Figure, figure, name_axis, plain
from catlab.vae.decoding.realism import ColumnPair, GroupedColumn
from catlab.vae.decoding.reconstruction import STEPS, Interpolation

START, END = palette.BLUE, palette.ORANGE
OTHER_ROWS = 800


def interpolation_strips(line: Interpolation, step: int) -> Figure:
    """A strip for each column that shows where it changes, and its cell at this step."""
    names, lines = list(line.rows), list(range(line.rows.shape[1]))
    strips = {
        "type": "heatmap",
        "z": line.progress.to_numpy(float).T.tolist(),
        "x": np.linspace(0, 1, STEPS + 1).tolist(),
        "text": [[plain(text) for text in line.rows[name].tolist()] for name in names],
        "hoverinfo": "text",
        "colorscale": [[0, START], [0.5, palette.PALE], [1, END]],
        "zmin": 0,
        "zmax": 1,
        "ygap": 3,
        "showscale": False,
    }
    first, now = line.rows.iloc[0].tolist(), line.rows.iloc[step].tolist()
    cells = [
        {
            "text": plain(text, 18) if text == before else f"<b>{plain(text, 18)}</b>",
            "x": 1.01,
            "y": line,
            "xref": "paper",
            "xanchor": "left",
            "showarrow": False,
        }
        for line, text, before in zip(lines, now, first, strict=True)
    ]
    here = {"x0": step / STEPS, "x1": step / STEPS, "y0": 0, "y1": 1, "yref": "paper"}
    return figure(
        [strips],
        40 + 20 * len(names),
        xaxis={"tickformat": ".0%", "showgrid": False, "dtick": 0.5},
        yaxis=name_axis(names) | {"showgrid": False},
        annotations=cells,
        shapes=[{"type": "line", "line": {"color": INK, "width": 3}} | here],
        margin={"r": 130},
        dragmode=False,
    )


def one_posterior(others: FloatArray, mu: FloatArray, sigma: FloatArray, z: FloatArray) -> Figure:
    """A row's ellipses at σ and 2σ and its draw z, among the other rows' μ."""
    x, y = others[sample_rows(len(others), OTHER_ROWS)].T.astype(np.float32)
    dots = {"type": "scatter", "mode": "markers", "hoverinfo": "skip"}
    traces = [
        dots | {"x": x, "y": y, "name": "other rows", "marker": {"color": palette.PALE, "size": 4}},
        *(
            dots | {"x": at[:1].tolist(), "y": at[1:].tolist(), "name": name, "marker": marker}
            for name, at, marker in [
                ("μ", mu, {"color": palette.BLUE, "size": 8}),
                ("z", z, {"color": palette.VERMILION, "size": 9, "symbol": "x"}),
            ]
        ),
    ]
    ellipses = [
        {"type": "circle", "line": {"color": palette.BLUE, "width": width}}
        | dict(zip(("x0", "y0", "x1", "y1"), np.r_[mu - reach, mu + reach].tolist(), strict=True))
        for reach, width in [(sigma, 2), (2 * sigma, 1)]
    ]
    across, up = ({"title": {"text": name}, "showgrid": False} for name in ("z0", "z1"))
    return figure(traces, 300, xaxis=across, yaxis=up | {"scaleanchor": "x"}, shapes=ellipses)


def predicted_distributions(choices: pd.DataFrame) -> Figure:
    """A bar for each column, cut into its likeliest choices: see `RowPass.distributions`."""
    names = list(dict.fromkeys(choices["column"]))
    labels = [plain(each) for each in choices["choice"]]
    marks = np.where(choices["is_true"], "✓ ", "")
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": list(map(names.index, choices["column"])),
        "x": choices["probability"].tolist(),
        "text": [mark + label for mark, label in zip(marks, labels, strict=True)],
        "textposition": "inside",
        "insidetextanchor": "start",
        "textangle": 0,
        "insidetextfont": {"color": "#111111"},
        "marker": {
            "color": np.where(choices["is_true"], palette.SKY, palette.PALE).tolist(),
            "line": {"color": PAPER, "width": 1.5},
        },
        "hovertemplate": "%{text}: %{x:.1%}<extra></extra>",
    }
    return figure(
        [bars],
        24 * len(names) + 60,
        xaxis={"range": [0, 1], "tickformat": ".0%", "title": {"text": "Probability"}},
        yaxis=name_axis(names, 22),
        barmode="stack",
        uniformtext={"mode": "hide", "minsize": 10},
        dragmode=False,
    )


def distributions(column: GroupedColumn) -> Figure:
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "name": name,
            "x": shares.tolist(),
            "marker": {"color": colour},
            "hovertemplate": "%{x:.1%}",
        }
        for shares, name, colour in zip(
            column.shares, ["Real", "Sampled"], [palette.BLUE, palette.ORANGE], strict=True
        )
    ]
    return figure(
        bars,
        250,
        xaxis={"tickformat": ".0%", "nticks": 4},
        yaxis=name_axis(column.labels, 20) | {"showgrid": False},
        legend={"x": 1, "xanchor": "right"},
        dragmode=False,
        meta={"title": f"{plain(column.name)}: real rows and samples"},
    )


def pair_grid(pair: ColumnPair, joint: FloatArray, colour: str, whose: str) -> Figure:
    """For each group of the pair's first column, how its rows spread over the second's."""
    spread = joint / np.maximum(joint.sum(axis=1, keepdims=True), 1e-12)
    grid = {
        "type": "heatmap",
        "z": spread.tolist(),
        "zmin": 0,
        "zmax": 1,
        "xgap": 2,
        "ygap": 2,
        "colorscale": [[0, "rgba(134,140,150,0.08)"], [1, colour]],
        "showscale": False,
        "hovertemplate": "%{z:.0%} of this line's rows<extra></extra>",
    }

    def axis(column: GroupedColumn) -> dict[str, object]:
        title = {"text": plain(column.name, 30)}
        return name_axis(column.labels, 16) | {"title": title, "showgrid": False}

    across = axis(pair.second) | {"range": [-0.5, len(pair.second.labels) - 0.5]}
    meta = {"title": f"{whose} rows: {plain(pair.first.name)} and {plain(pair.second.name)}"}
    return figure([grid], 300, xaxis=across, yaxis=axis(pair.first), dragmode=False, meta=meta)
