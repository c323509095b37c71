"""A simulation as a table, as a file, and in words that say what it was computed from."""

import csv
import io
from dataclasses import asdict

from catlab.encoders.arms import arm_name
from catlab.encoders.scoring import json_number
from catlab.settings import specs
from catlab.simulation.cells import ATTRIBUTE_ARMS, Simulation
from catlab.simulation.scenario import Scenario
from catlab.wording import count, figure


def describe(scenario: Scenario) -> str:
    """The sliders, and whatever sets the world apart from the default one."""
    parts = [f"{100 * scenario.unseen_share:g}% unseen", f"M = {scenario.smoothing:g}"]
    if set(ATTRIBUTE_ARMS) & set(scenario.arms):
        parts.append(f"attribute signal {scenario.attribute_signal:g}")
    changed = [
        f"{spec.label.lower()} {spec.format(value)}"
        for name, spec in specs(scenario.world).items()
        if (value := getattr(scenario.world, name)) != spec.default
    ]
    return ", ".join(parts + (changed or ["the default world"]))


def caption(result: Simulation) -> str:
    scenario = result.scenario
    more = result.measured_share > scenario.unseen_share + 0.001
    why = ", as some rare old categories miss training too" if more else ""
    return (
        f"{describe(scenario)}. Means of {count(scenario.world.worlds, 'world')}. "
        f"The measured unseen share is {result.measured_share:.1%}{why}."
    )


def table(result: Simulation, pinned: Simulation | None = None) -> list[list[str]]:
    """The header, then a row for each arm."""
    rows = []
    for arm in result.scenario.arms:
        row = {"Encoding": arm_name(arm), "AUC": figure(result.auc(arm))}
        if pinned:
            known = arm in pinned.scores
            row["Since the pin"] = f"{result.auc(arm) - pinned.auc(arm):+z.3f}" if known else "new"
        row |= {each.title(): figure(result.auc(arm, each)) for each in ("seen", "unseen")}
        row["Does harm in"] = f"{result.harmed(arm)} of {result.scenario.world.worlds}"
        rows.append(row)
    return [list(rows[0]), *(list(row.values()) for row in rows)]


def csv_lines(result: Simulation, pinned: bool = False) -> str:
    """A line for each arm, with every setting. Pinned lines go below others, so have no header."""
    scenario = result.scenario
    settings = {
        "unseen_share": scenario.unseen_share,
        "smoothing": scenario.smoothing,
        "measured_unseen_share": json_number(result.measured_share),
        "attribute_signal": scenario.attribute_signal,
        **asdict(scenario.world),
        "pinned": pinned,
    }
    file = io.StringIO()
    writer = csv.writer(file, lineterminator="\n")
    if not pinned:
        writer.writerow([*result.rows[0], *settings])
    for row in result.rows:
        arm, *figures = row.values()
        writer.writerow([arm, *map(json_number, figures), *settings.values()])
    return file.getvalue()
