"""The simulation's curves, and the picture of shrinkage."""

from collections.abc import Mapping

from catlab.charts import palette
from catlab.charts.options import Options, chart, guide, legend, line, number, value_axis
from catlab.encoders.arms import arm_name
from catlab.encoders.scoring import mean_of_defined, sd_of_defined
from catlab.simulation.run import Simulation
from catlab.simulation.scenario import Scenario
from catlab.simulation.shrinkage import Shrinkage


def curves(
    now: Scenario, setting: str, steps: Mapping[float, Simulation | None], as_gain: bool
) -> Options:
    """AUC against one setting, with gaps for steps not yet computed.

    As a gain over no category, each curve has a band of ± 1 sd over the worlds.
    """
    series = []
    for arm in now.arms:
        worlds = [
            None if result is None else result.gains(arm) if as_gain else result.per_world(arm)
            for result in steps.values()
        ]
        means = [None if each is None else number(mean_of_defined(each)) for each in worlds]
        sds = [None if each is None else number(sd_of_defined(each)) for each in worlds]
        colour = palette.ARMS[arm]
        series.append(
            line(arm_name(arm), means, colour, arm in ("none", "truth"), connectNulls=True)
        )
        if as_gain:
            series += _band(arm, means, sds)

    by_share = setting == "unseen_share"
    labels = [f"{step:.0%}" if by_share else f"{step:g}" for step in steps]
    if getattr(now, setting) in steps:
        series[0]["markLine"] = guide("now", xAxis=list(steps).index(getattr(now, setting)))
    x_axis = value_axis("Unseen share" if by_share else "Smoothing M")
    x_axis |= {
        "type": "category",
        "data": labels,
        "boundaryGap": False,
        "axisLine": {"onZero": False},
    }
    y_axis = value_axis("AUC gained over no category" if as_gain else "AUC", nameGap=44)
    options = chart(x_axis, y_axis, series, animation=False)
    options["legend"] = legend(type="scroll")
    options["grid"]["top"] = 52
    return options


def shrinkage_picture(found: Shrinkage) -> Options:
    points, worked = found.points, found.worked

    def dots(name: str, column: str, **style: object) -> Options:
        data = points[["count", column]].round(4).to_numpy().tolist()
        return {"type": "scatter", "name": name, "data": data, "symbolSize": 7, **style}

    raw = dots("Raw mean", "raw", color=palette.PALE)
    raw["markLine"] = guide("prior", yAxis=round(found.prior, 4))
    raw["markLine"]["label"]["position"] = "insideEndTop"
    path = [[float(worked["count"]), float(worked[column])] for column in ("raw", "smoothed")]
    example = line("Worked example", path, palette.VERMILION, symbolSize=12, z=5)
    x_axis = value_axis("Training rows in the category", type="log", min=1)
    y_axis = value_axis("Mean of the target", min=0, max=1, nameGap=34)
    series = [raw, dots("Smoothed", "smoothed", color=palette.BLUE), example]
    return chart(x_axis, y_axis, series, tooltip={"trigger": "item", "confine": True})


def _band(arm: str, means: list[float | None], sds: list[float | None]) -> list[Options]:
    """An invisible line at mean − sd, with a filled one of 2 sd stacked on it."""
    known = [
        (m, sd) if m is not None and sd is not None else None
        for m, sd in zip(means, sds, strict=True)
    ]
    hidden = {"stack": arm, "stackStrategy": "all", "symbol": "none", "connectNulls": True}
    hidden |= {"lineStyle": {"opacity": 0}, "tooltip": {"show": False}}
    lower = [pair and pair[0] - pair[1] for pair in known]
    width = [pair and 2 * pair[1] for pair in known]
    name, colour = arm_name(arm), palette.ARMS[arm]
    return [
        line(name, lower, colour) | hidden,
        line(name, width, colour, areaStyle={"opacity": 0.13}) | hidden,
    ]
