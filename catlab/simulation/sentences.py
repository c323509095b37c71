"""Sentences computed from a simulation. They name each encoding exactly as its bar does."""

import math

from catlab.encoders.registry import encoding_name
from catlab.simulation.cells import Simulation
from catlab.wording import count, figure, shorten

LEVEL = 0.001  # gaps below this are not worth a word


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
