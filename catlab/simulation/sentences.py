"""A simulation in words, as a table and as a file."""

import csv
import io
import math
from collections.abc import Mapping, Sequence

from catlab.encoders.encodings import encoding_name
from catlab.encoders.scoring import json_number
from catlab.settings import specs
from catlab.simulation.cells import ATTRIBUTE_ENCODINGS, Simulation
from catlab.simulation.own_column import HeldOutCurve
from catlab.simulation.scenario import SLIDERS, SMOOTHING_STEPS, Scenario
from catlab.simulation.smoothing import ErrorCurve
from catlab.stored import pack
from catlab.wording import count, figure, shorten

LEVEL = 0.001  # gaps below this are not worth a word

HEADINGS = {"seen": "Seen", "unseen": "Unseen", "train": "Training AUC"}


def takeaways(result: Simulation) -> list[str]:
    return [
        f"{against(result, 'label', 'none')}, and {harm(result, 'label')}.",
        f"{against(result, 'target_zero', 'target_prior')}, where a new category gets the prior.",
        f"{against(result, 'frequency', 'target_prior')}, without ever seeing the target.",
        on_smoothing(result.error_curve, result.scenario.smoothing),
    ]


def why_undefined(result: Simulation) -> list[str]:
    reasons = []
    for subset in ("seen", "unseen"):
        if math.isnan(result.auc("none", subset)):
            no_rows = result.measured_share == (subset == "seen")
            cause = "there are none" if no_rows else "they all have the same label"
            reasons.append(f"AUC on {subset} rows is undefined: {cause}.")
    return reasons


def named(encoding: str) -> str:
    """In quotes, since some names hold a comma."""
    return f"“{shorten(encoding_name(encoding), 60)}”"


def against(result: Simulation, encoding: str, rival: str, subset: str = "all") -> str:
    gap = result.auc(encoding, subset) - result.auc(rival, subset)
    if math.isnan(gap):
        standing = "cannot be compared with"
    elif abs(gap) < LEVEL:
        standing = "is level with"
    else:
        standing = f"is {abs(gap):.3f} AUC {'ahead of' if gap > 0 else 'behind'}"
    return f"{named(encoding)} {standing} {named(rival)}"


def harm(result: Simulation, encoding: str) -> str:
    datasets = count(result.scenario.data.datasets, "data set")
    return f"does harm in {result.harmed(encoding)} of {datasets}"


def on_the_share(scores: Mapping[str, float], unseen_share: float, metric: str = "AUC") -> str:
    """The best of these encodings, and the worst if it does harm."""
    start, baseline = f"With {SLIDERS['unseen_share'].text(unseen_share)} unseen", scores["none"]
    if math.isnan(baseline):
        return f"{start}, the {metric} is undefined: the rows are too few, or have one target."
    best, worst = max(scores, key=scores.__getitem__), min(scores, key=scores.__getitem__)
    sentence = f"{start}, {named(best)} is best, with an {metric} of {figure(scores[best])}"
    if scores[best] - baseline < LEVEL:
        sentence = f"{start}, no encoding here beats having no category"
    if (harm := baseline - scores[worst]) < LEVEL:
        return f"{sentence}."
    return f"{sentence}, and {named(worst)} is {harm:.3f} worse than no category at all."


def on_smoothing(curve: ErrorCurve, smoothing: float) -> str:
    """The best M, against the one chosen, or else against none."""
    if math.isnan(best := curve.best):
        return "Every test row is unseen, so each gets the prior, whatever M is."
    other = smoothing if smoothing != best else 0 if best else SMOOTHING_STEPS[-1]
    at_other = f"At M = {other:g}" if other else "With no smoothing"
    least, error = curve.errors[best], curve.errors[other]
    if not isinstance(curve, HeldOutCurve):
        excess = error / least - 1
        size = f"{excess:.0%} larger" if excess >= 0.005 else "about the same"
        return f"M = {best:g} is best here. {at_other} the error is {size}."
    low, high = curve.as_good[0], curve.as_good[-1]
    noise = f"and {low:g} to {high:g} are as good within noise" if low < high else "beyond noise"
    if least >= 1:
        return "No M beats the prior alone: this column's means say nothing about the target."
    if (low, high) == (SMOOTHING_STEPS[0], SMOOTHING_STEPS[-1]):
        noise = "but any other is as good within noise"
    return (
        f"M = {best:g} is best here, {noise}. It leaves {least:.1%} of the prior's error. "
        f"{at_other} that is {error:.1%}."
    )


def why_scores_stay(scores: Sequence[float], metric: str = "AUC") -> str:
    """`scores` are the target encoding's at every M, with NaN for those not known."""
    why = "trees use only the order of the means, and have the count beside them"
    if any(map(math.isnan, scores)):
        return f"The {metric} moves far less with M, because {why}."
    low, high = figure(min(scores)), figure(max(scores))
    return f"At any M the {metric} stays within {low} to {high}, because {why}."


def on_unseen_rows(result: Simulation, encodings: Sequence[str]) -> str:
    if reasons := why_undefined(result):
        return " ".join(reasons)
    rivals = [each for each in encodings if each not in ("none", "truth")] or encodings
    best = max(rivals, key=lambda each: result.auc(each, "unseen"))
    seen, unseen = (against(result, best, "none", rows) for rows in ("seen", "unseen"))
    return f"On unseen rows, {unseen}, and no rival does better. On seen rows, {seen}."


def on_leakage(result: Simulation, encodings: Sequence[str]) -> str:
    widest = max(encodings, key=lambda each: result.auc(each, "train") - result.auc(each))
    return (
        f"{named(widest)} scores {figure(result.auc(widest, 'train'))} on training rows and "
        f"{figure(result.auc(widest))} on test rows, which is the widest gap. "
        "A gap much wider than the others is a sign of leakage."
    )


def describe(scenario: Scenario) -> str:
    """The sliders, and whatever sets the data set apart from the default one."""
    parts = [f"{100 * scenario.unseen_share:g}% unseen", f"M = {scenario.smoothing:g}"]
    if set(ATTRIBUTE_ENCODINGS) & set(scenario.encodings):
        parts.append(f"attribute signal {scenario.attribute_signal:g}")
    changed = [
        f"{spec.label.lower()} {spec.format(value)}"
        for name, spec in specs(scenario.data).items()
        if (value := getattr(scenario.data, name)) != spec.default
    ]
    return ", ".join(parts + (changed or ["the default data"]))


def caption(result: Simulation) -> str:
    scenario = result.scenario
    more = result.measured_share > scenario.unseen_share + 0.001
    why = ", as some rare old categories miss training too" if more else ""
    return (
        f"{describe(scenario)}. Means of {count(scenario.data.datasets, 'data set')}. "
        f"The measured unseen share is {result.measured_share:.1%}{why}."
    )


def table(
    result: Simulation, pinned: Simulation | None, encodings: Sequence[str]
) -> list[list[str]]:
    """The header, then a row for each encoding."""
    rows = []
    for encoding in encodings:
        row = {"Encoding": encoding_name(encoding), "Test AUC": figure(result.auc(encoding))}
        if pinned:
            known = encoding in pinned.scores
            row["Since the pin"] = (
                f"{result.auc(encoding) - pinned.auc(encoding):+z.3f}" if known else "new"
            )
        row |= {title: figure(result.auc(encoding, rows)) for rows, title in HEADINGS.items()}
        row["Does harm in"] = f"{result.harmed(encoding)} of {result.scenario.data.datasets}"
        rows.append(row)
    return [list(rows[0]), *(list(row.values()) for row in rows)]


def csv_lines(result: Simulation, pinned: bool = False) -> str:
    """A line for each encoding, with every setting. Pinned lines follow others: no header."""
    scenario = result.scenario
    settings = {
        "unseen_share": scenario.unseen_share,
        "smoothing": scenario.smoothing,
        "measured_unseen_share": json_number(result.measured_share),
        "attribute_signal": scenario.attribute_signal,
        **pack(scenario.data),
        "pinned": pinned,
    }
    file = io.StringIO()
    writer = csv.writer(file, lineterminator="\n")
    if not pinned:
        writer.writerow([*result.rows[0], *settings])
    for row in result.rows:
        encoding, *figures = row.values()
        writer.writerow([encoding, *map(json_number, figures), *settings.values()])
    return file.getvalue()
