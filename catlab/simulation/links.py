"""All that the Simulate page shows, as settings, as the parameters of a link, and back."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from catlab.links import Link, link_keys, to_parameters
from catlab.settings import Settings, setting
from catlab.simulation.scenario import SLIDERS, DataSettings, Scenario
from catlab.simulation.topics import TOPICS, Topic
from catlab.stored import stored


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
