"""All that the Simulate page shows, as settings, as the parameters of a link, and back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from catlab.settings import Link, Settings, link_keys, setting, to_parameters
from catlab.simulation.cells import Simulation
from catlab.simulation.scenario import SLIDERS, DataSettings, Scenario
from catlab.simulation.sentences import against, harm, named, training_and_test
from catlab.stored import stored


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


class View(NamedTuple):
    title: str
    about: str  # how to read its picture


AUC = "AUC scores the model: 0.5 is guessing, and 1 is perfect."
VIEWS = {
    "overall": View("Overall", f"One model for each encoding, scored on test rows. {AUC}"),
    "rows": View("Rows", "Choose a number to see how its encoding worked it out."),
    "unseen": View("Seen and unseen", f"Test rows of seen and of unseen categories, apart. {AUC}"),
    "train": View("Leakage", f"A wide gap from training to test is a sign of leakage. {AUC}"),
    "share": View("By share", f"Each encoding, as more test rows have unseen categories. {AUC}"),
    "smoothing": View("By M", f"Each encoding, as the smoothing M grows. {AUC}"),
    "shrinkage": View("Shrinkage", "Each dot is a category. Smoothing pulls it toward the prior."),
}
PIN = "pin_"


@stored(topic="lesson")
@dataclass(frozen=True)
class Screen(Settings):
    scenario: Scenario = field(default_factory=Scenario)
    pinned: Scenario | None = None
    view: str = setting("overall", "View", choices=tuple(VIEWS))
    scale: str = setting("auc", "Scale", choices=("auc", "gain"))
    topic: str | None = setting(None, "Lesson", str, choices=tuple(TOPICS))
    cell: str | None = setting(None, "Cell", str)  # of the Rows view: row.encoding.column

    @classmethod
    def of_topic(cls, name: str) -> "Screen":
        return cls(TOPICS[name].scenario, view=TOPICS[name].view, topic=name)

    @property
    def focus(self) -> Topic | None:
        return TOPICS[self.topic] if self.topic else None

    @property
    def encodings(self) -> tuple[str, ...]:
        """Those on show. A topic has its own, and any that the visitor has added."""
        if not self.focus:
            return self.scenario.encodings
        wanted = {"none", *self.focus.encodings, *self.scenario.extra_encodings}
        return tuple(each for each in self.scenario.encodings if each in wanted)

    @property
    def subsets(self) -> tuple[str, ...]:
        """The table's columns, beside all test rows: the topic's, and those in the picture."""
        usual = self.focus.subsets if self.focus else ("seen", "unseen")
        drawn = {"train": ("train",), "unseen": ("seen", "unseen")}.get(self.view, ())
        return tuple(dict.fromkeys(usual + drawn))


LINK_KEYS = [
    *link_keys(Screen),
    *(start + key for start in ("", PIN) for key in link_keys(Scenario) + link_keys(DataSettings)),
]


def to_link(screen: Screen) -> dict[str, str]:
    """Settings at their defaults are left out, except the two sliders."""
    link = _parameters(screen.scenario) | to_parameters(screen)
    return link | (_parameters(screen.pinned, PIN) if screen.pinned else {})


def from_link(parameters: Mapping[str, str]) -> tuple[Screen, list[str]]:
    """The screen, and a notice for each bad value, which falls back to its default.

    A link that sets both sliders is complete, as those of `to_link` are. Any other takes what it
    leaves out from its topic.
    """
    if parameters.get("lesson") in TOPICS and not all(name in parameters for name in SLIDERS):
        parameters = to_link(Screen.of_topic(parameters["lesson"])) | dict(parameters)
    link = Link(parameters)

    def scenario(prefix: str) -> Scenario:
        return Scenario(
            **link.values(Scenario, prefix), data=DataSettings(**link.values(DataSettings, prefix))
        )

    pinned = scenario(PIN) if any(name.startswith(PIN) for name in parameters) else None
    screen = Screen(scenario(""), pinned, **link.values(Screen))
    if screen.focus:
        extras = screen.scenario.extra_encodings + screen.focus.scenario.extra_encodings
        screen = replace(screen, scenario=replace(screen.scenario, extra_encodings=extras))
    return screen, link.notices


def _parameters(scenario: Scenario, prefix: str = "") -> dict[str, str]:
    return to_parameters(scenario, prefix, always=SLIDERS) | to_parameters(scenario.data, prefix)
