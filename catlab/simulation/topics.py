"""The Simulate page's one-click lessons. Each narrows the page to one topic."""

from collections.abc import Callable
from dataclasses import dataclass

from catlab.simulation.cells import Simulation
from catlab.simulation.scenario import Scenario
from catlab.simulation.sentences import against, harm, named, training_and_test


@dataclass(frozen=True)
class Topic:
    title: str
    question: str
    scenario: Scenario  # where it starts
    view: str  # the picture that shows it best
    encodings: tuple[str, ...]  # those that it shows, beside having no category
    sentences: Callable[[Simulation], list[str]]  # true wherever the sliders stand
    subsets: tuple[str, ...] = ("seen", "unseen")  # the table's columns, beside all test rows


def _one_hot(result: Simulation) -> list[str]:
    return [
        f"{against(result, 'one_hot', 'none')}. Only the commonest categories get a column each, "
        "and all the others, rare or unseen, look alike.",
        f"{against(result, 'frequency', 'one_hot')}, with a single column.",
    ]


def _labels(result: Simulation) -> list[str]:
    return [
        f"{against(result, 'label', 'none')}, and {harm(result, 'label')}.",
        "Codes follow first appearance, so common categories get the low ones. A new category is "
        "−1, so the model takes it for the commonest of all.",
        f"Shuffling the codes breaks that link: {against(result, 'label_random', 'label')}.",
    ]


def _zero(result: Simulation) -> list[str]:
    return [
        f"{against(result, 'target_zero', 'target_prior')}, with the very same model.",
        "A mean of 0 does not say “unknown”. It says “never a yes”, so new categories sink in the "
        "ranking.",
    ]


def _smoothing(result: Simulation) -> list[str]:
    return [
        "M pulls a small category's mean toward the prior, and hardly moves a large one's.",
        f"At M = {result.scenario.smoothing:g}, {against(result, 'target_naive', 'target')}.",
        "The model's trees use only the order of the values, so M matters most where a row's own "
        "label would stand out.",
    ]


def _leakage(result: Simulation) -> list[str]:
    return [
        f"{training_and_test(result, 'target_naive')}.",
        f"{training_and_test(result, 'target')}. It is cross-fitted: a training row's mean comes "
        "from other rows.",
        "Without cross-fitting, a small category's mean gives away the row's own label, and the "
        "model learns to trust it. The Rows view shows both sums.",
    ]


def _informed(result: Simulation) -> list[str]:
    return [
        f"On unseen rows, {against(result, 'target_prior', 'none', 'unseen')}: it gives every new "
        "category the same prior.",
        f"There, {against(result, 'informed', 'target_prior', 'unseen')}. It gives each category "
        "a prior of its own, guessed from its attribute.",
        f"{named('truth')} is the ceiling. Under More encodings, the attribute signal sets how "
        "much the attribute gives away.",
    ]


MEANS = ("target_naive", "target")
TOPICS = {  # by their names in a link
    "one_hot": Topic(
        "One-hot",
        "What can be done without looking at the target?",
        Scenario(unseen_share=0.1, extra_encodings=("one_hot",)),
        view="rows",
        encodings=("frequency", "one_hot"),
        sentences=_one_hot,
    ),
    "labels": Topic(
        "Label codes",
        "Why do label codes fail on new categories?",
        Scenario(unseen_share=0.5),
        view="overall",
        encodings=("label", "label_random"),
        sentences=_labels,
    ),
    "zero": Topic(
        "Unknown = 0",
        "What happens if a new category gets 0 instead of the prior?",
        Scenario(unseen_share=0.4),
        view="overall",
        encodings=("target_prior", "target_zero"),
        sentences=_zero,
    ),
    "smoothing": Topic(
        "What M does",
        "What does the smoothing M do?",
        Scenario(unseen_share=0.1, extra_encodings=MEANS),
        view="shrinkage",
        encodings=MEANS,
        sentences=_smoothing,
        subsets=("train",),
    ),
    "leakage": Topic(
        "Leakage",
        "What goes wrong when a row's own label is in its encoding?",
        Scenario(unseen_share=0.1, smoothing=1, extra_encodings=MEANS),
        view="train",
        encodings=MEANS,
        sentences=_leakage,
        subsets=("train",),
    ),
    "cure": Topic(
        "Informed encoding",
        "What helps with an unseen category?",
        Scenario(unseen_share=0.5, extra_encodings=("informed", "truth")),
        view="unseen",
        encodings=("target_prior", "informed", "truth"),
        sentences=_informed,
    ),
}
