"""A comparison's scores by arm."""

from collections.abc import Sequence

from catlab.charts.figures import Figure
from catlab.charts.scores import dots_by_arm
from catlab.comparison.results import METRICS, Results


def comparison_scores(results: Results, subsets: Sequence[str]) -> Figure:
    """The best arm first. The first subset has a bar of ± 1 sd over the folds."""
    frame = results.to_frame().rename(columns={"score": "all", "sd": "all_sd"})
    frame = frame.sort_values("all", ascending=False)
    values = {subset: frame[subset].tolist() for subset in subsets}
    spreads = frame[f"{subsets[0]}_sd"].tolist()
    return dots_by_arm(list(frame.index), values, METRICS[results.metric], spreads)
