"""Pictures of a table's columns."""

from collections.abc import Sequence

from catlab.charts import palette
from catlab.charts.figures import Figure, figure, name_axis
from catlab.tables.review import ColumnSummary

MAX_BARS = 30


def missing_values(columns: Sequence[ColumnSummary], rows: int) -> Figure:
    """The columns with the most missing values."""
    worst = sorted((each for each in columns if each.missing), key=lambda each: -each.missing)
    worst = worst[:MAX_BARS]
    bars = {
        "type": "bar",
        "x": [each.missing / rows for each in worst],
        "text": [f"{each.missing:,}" for each in worst],
        "textposition": "outside",
        "cliponaxis": False,
        "orientation": "h",
        "marker": {"color": palette.BLUE},
        "hovertemplate": "%{text} rows, %{x:.2%}<extra></extra>",
    }
    x_axis = {
        "title": {"text": "Share of rows"},
        "tickformat": ".1~%",
        "range": [0, 1.2 * worst[0].missing / rows],
    }
    names = name_axis([each.name for each in worst]) | {"showgrid": False}
    return figure([bars], 80 + 30 * len(worst), xaxis=x_axis, yaxis=names, dragmode=False)
