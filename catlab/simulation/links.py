"""The Simulate page's settings as the parameters of a link, and back."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from catlab.links import Link, to_parameters
from catlab.settings import Settings, setting
from catlab.simulation.lessons import LESSONS
from catlab.simulation.scenario import SLIDERS, DataSettings, Scenario

VIEWS = {
    "overall": "Overall",
    "unseen": "Seen and unseen",
    "train": "Leakage",
    "share": "By share",
    "smoothing": "By M",
    "shrinkage": "Shrinkage",
}
PIN = "pin_"


@dataclass(frozen=True)
class Screen(Settings):
    scenario: Scenario = field(default_factory=Scenario)
    pinned: Scenario | None = None
    view: str = setting("overall", "View", choices=tuple(VIEWS))
    scale: str = setting("auc", "Scale", choices=("auc", "gain"))
    lesson: str | None = setting(None, "Lesson", str, choices=tuple(LESSONS))


def to_link(screen: Screen) -> dict[str, str]:
    """Settings at their defaults are left out, except the two sliders."""
    link = _parameters(screen.scenario) | to_parameters(screen)
    return link | (_parameters(screen.pinned, PIN) if screen.pinned else {})


def from_link(parameters: Mapping[str, str]) -> tuple[Screen, list[str]]:
    """The screen, and a notice for each bad value, which falls back to its default."""
    link = Link(parameters)

    def scenario(prefix: str) -> Scenario:
        return Scenario(
            **link.values(Scenario, prefix), data=DataSettings(**link.values(DataSettings, prefix))
        )

    pinned = scenario(PIN) if any(name.startswith(PIN) for name in parameters) else None
    return Screen(scenario(""), pinned, **link.values(Screen)), link.notices


def _parameters(scenario: Scenario, prefix: str = "") -> dict[str, str]:
    return to_parameters(scenario, prefix, always=SLIDERS) | to_parameters(scenario.data, prefix)
