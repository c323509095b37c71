"""Sentences computed from a simulation: the takeaways, and the answers to the lessons."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from catlab.simulation.cells import Simulation
from catlab.simulation.scenario import Scenario
from catlab.wording import count, listing

Simulate = Callable[[Scenario], Simulation]
LEVEL = 0.001  # gaps below this are not worth a word


def takeaways(result: Simulation) -> list[str]:
    auc, datasets = result.auc, result.scenario.data.datasets
    label_gain = auc("label") - auc("none")
    zero_cost = auc("target_prior") - auc("target_zero")
    frequency_gap = auc("frequency") - auc("target_prior")
    return [
        f"The label code {_against(label_gain)} having no category at all, and does harm in "
        f"{result.harmed('label')} of {count(datasets, 'data set')}.",
        f"Giving new categories 0 instead of the prior {_costs(zero_cost)}.",
        f"Frequency, which never sees the target, {_against(frequency_gap)} target encoding.",
    ]


def why_undefined(result: Simulation) -> list[str]:
    reasons = []
    for subset in ("seen", "unseen"):
        if np.isnan(result.auc("none", subset)):
            no_rows = result.measured_share == (subset == "seen")
            cause = "there are none" if no_rows else "they all have the same label"
            reasons.append(f"AUC on {subset} rows is undefined: {cause}.")
    return reasons


def _against(gap: float) -> str:
    if abs(gap) < LEVEL:
        return "is level with"
    return f"is {abs(gap):.3f} AUC {'ahead of' if gap > 0 else 'behind'}"


def _costs(cost: float) -> str:
    if abs(cost) < LEVEL:
        return "makes no difference"
    return f"{'costs' if cost > 0 else 'gains'} {abs(cost):.3f} AUC"


def _label_answer(scenario: Scenario, simulate: Simulate) -> str:
    auc = simulate(scenario).auc
    return (
        f"The label code scores {auc('label'):.3f}, against {auc('none'):.3f} with no category. "
        "Codes follow first appearance, so popular categories get the low ones. A new category is "
        "−1, which the trees take for the most popular of all, though it is the rarest. Shuffle "
        f"the codes to break that link, and the score is {auc('label_random'):.3f}."
    )


def _zero_answer(scenario: Scenario, simulate: Simulate) -> str:
    auc = simulate(scenario).auc
    return (
        f"It {_costs(auc('target_prior') - auc('target_zero'))}: {auc('target_zero'):.3f} against "
        f"{auc('target_prior'):.3f}, with the very same model. A mean of 0 does not say "
        '"unknown". It says "never positive", so new categories sink in the ranking.'
    )


def _smoothing_answer(scenario: Scenario, simulate: Simulate) -> str:
    results = {m: simulate(replace(scenario, smoothing=m)) for m in (0, 10, 200)}

    def scores(encoding: str) -> str:
        return listing(f"{result.auc(encoding):.3f}" for result in results.values())

    return (
        "M pulls a small category's mean to the prior and leaves a large one's alone. "
        f"At M = {listing(results)}, the cross-fitted mean scores {scores('target')}, and the "
        f"leaky one {scores('target_naive')}. Trees use only the order of the values, so M "
        "matters most where a row's own label would stand out."
    )


def _leak_answer(scenario: Scenario, simulate: Simulate) -> str:
    auc = simulate(scenario).auc
    return (
        f"Without cross-fitting, the model scores {auc('target_naive', 'train'):.3f} on training "
        f"rows and {auc('target_naive'):.3f} on test rows. Cross-fitted, it scores "
        f"{auc('target', 'train'):.3f} and {auc('target'):.3f}. A small category's mean gives "
        "away the row's own label, and the model learns to trust it."
    )


def _informed_answer(scenario: Scenario, simulate: Simulate) -> str:
    auc = simulate(scenario).auc
    return (
        "Something known about the category itself. On unseen rows, target encoding scores "
        f"{auc('target_prior', 'unseen'):.3f} and no category {auc('none', 'unseen'):.3f}: all new "
        "categories get the same prior. The informed encoder gives each a prior of its own, "
        f"guessed from its attribute, and scores {auc('informed', 'unseen'):.3f}. The true effects "
        f"would score {auc('truth', 'unseen'):.3f}. Under More encodings, move the attribute "
        "signal to 0, and the gain is gone."
    )


@dataclass(frozen=True)
class Lesson:
    title: str
    question: str
    scenario: Scenario
    view: str  # the picture that shows it best
    _answer: Callable[[Scenario, Simulate], str]

    def answer(self, simulate: Simulate) -> str:
        return self._answer(self.scenario, simulate)


LESSONS = {
    "labels": Lesson(
        "Label codes",
        "Why do label codes fail on new categories?",
        Scenario(unseen_share=0.5),
        "overall",
        _label_answer,
    ),
    "zero": Lesson(
        "Unknown = 0",
        "What happens if a new category gets 0 instead of the prior?",
        Scenario(unseen_share=0.4),
        "overall",
        _zero_answer,
    ),
    "smoothing": Lesson(
        "What M does",
        "What does the smoothing M do?",
        Scenario(unseen_share=0.1, extra_encodings=("target_naive", "target")),
        "shrinkage",
        _smoothing_answer,
    ),
    "leakage": Lesson(
        "Leakage",
        "What goes wrong when a row's own label is in its encoding?",
        Scenario(unseen_share=0.1, smoothing=1, extra_encodings=("target_naive", "target")),
        "train",
        _leak_answer,
    ),
    "cure": Lesson(
        "Informed encoding",
        "What helps with an unseen category?",
        Scenario(unseen_share=0.5, extra_encodings=("informed", "truth")),
        "unseen",
        _informed_answer,
    ),
}
