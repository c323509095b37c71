"""Parts that the ECharts charts have in common."""

import math
from typing import Any

Options = dict[str, Any]
TEXT = 13  # large enough for a projector


def chart(x_axis: Options, y_axis: Options, series: list[Options], **rest: Any) -> Options:
    return {
        "animationDuration": 0,
        "animationDurationUpdate": 250,
        "grid": {"left": 8, "right": 24, "top": 36, "bottom": 8},
        "tooltip": {"trigger": "axis", "valueFormatter": "%.3f", "confine": True},
        "legend": legend(),
        "xAxis": x_axis,
        "yAxis": y_axis,
        "series": series,
        **rest,
    }


def legend(**rest: Any) -> Options:
    return {"top": 0, "left": 0, "textStyle": {"fontSize": TEXT}, **rest}


def value_axis(name: str, **rest: Any) -> Options:
    return {
        "type": "value",
        "name": name,
        "nameLocation": "middle",
        "nameGap": 28,
        "nameTextStyle": {"fontSize": TEXT},
        "axisLabel": {"fontSize": TEXT, "hideOverlap": True},
        "scale": True,
        **rest,
    }


def name_axis(names: list[str]) -> Options:
    label = {"fontSize": TEXT, "interval": 0, "width": 118, "overflow": "break", "lineHeight": 15}
    return {"type": "category", "data": names, "inverse": True, "axisLabel": label}


def line(name: str, points: list[Any], colour: str, dashed: bool = False, **rest: Any) -> Options:
    return {
        "type": "line",
        "name": name,
        "data": points,
        "color": colour,
        "lineStyle": {"width": 2.5, "type": "dashed" if dashed else "solid"},
        "symbol": "circle",
        "symbolSize": 5,
        **rest,
    }


def guide(label: str, **position: float) -> Options:
    """A dashed line across a chart, at `xAxis=` or `yAxis=`."""
    return {
        "silent": True,
        "precision": 4,
        "symbol": "none",
        "lineStyle": {"type": "dashed", "color": "#868C96", "width": 1.5},
        "label": {"formatter": label, "fontSize": 12, "color": "#868C96", "textBorderWidth": 0},
        "data": [position],
    }


def number(value: float) -> float | None:
    """JSON has no NaN."""
    return round(float(value), 5) if math.isfinite(value) else None
