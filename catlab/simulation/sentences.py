"""A simulation in words, as a table and as a file."""

import csv
import io
import math
from collections.abc import Sequence

from catlab.encoders.encodings import encoding_name
from catlab.encoders.scoring import json_number
from catlab.settings import specs
from catlab.simulation.cells import ATTRIBUTE_ENCODINGS, Simulation
from catlab.simulation.scenario import Scenario
from catlab.stored import pack
from catlab.wording import count, figure, shorten

LEVEL = 0.001  # gaps below this are not worth a word

HEADINGS = {"seen": "Seen", "unseen": "Unseen", "train": "Training AUC"}


def takeaways(result: Simulation) -> list[str]:
    return [
        f"{against(result, 'label', 'none')}, and {harm(result, 'label')}.",
        f"{against(result, 'target_zero', 'target_prior')}, where a new category gets the prior.",
        f"{against(result, 'frequency', 'target_prior')}, without ever seeing the target.",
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


def training_and_test(result: Simulation, encoding: str) -> str:
    return (
        f"{named(encoding)} scores {figure(result.auc(encoding, 'train'))} on training rows and "
        f"{figure(result.auc(encoding))} on test rows"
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
    result: Simulation, pinned: Simulation | None, encodings: Sequence[str], subsets: Sequence[str]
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
        row |= {HEADINGS[each]: figure(result.auc(encoding, each)) for each in subsets}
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
