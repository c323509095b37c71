"""The Simulate page's settings as the parameters of a link, and back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from catlab.errors import CatlabError
from catlab.settings import Settings, public_specs, setting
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
    link = _parameters(screen.scenario) | _parameters(screen.scenario.data) | _parameters(screen)
    if pinned := screen.pinned:
        link |= {PIN + k: v for k, v in (_parameters(pinned) | _parameters(pinned.data)).items()}
    return link


def from_link(link: Mapping[str, str]) -> tuple[Screen, list[str]]:
    """The screen, and a notice for each bad value, which falls back to its default."""
    notices = []

    def values(kind: type, prefix: str = "") -> dict[str, Any]:
        found = {}
        for name, key, spec in public_specs(kind):
            if prefix + key in link:
                try:
                    found[name] = spec.parse(link[prefix + key])
                except CatlabError as error:
                    notices.append(f"This link has a bad value, so the default is used. {error}")
        return found

    def scenario(prefix: str) -> Scenario:
        return Scenario(
            **values(Scenario, prefix), data=DataSettings(**values(DataSettings, prefix))
        )

    pinned = scenario(PIN) if any(name.startswith(PIN) for name in link) else None
    return Screen(scenario(""), pinned, **values(Screen)), notices


def _parameters(settings: Settings) -> dict[str, str]:
    return {
        key: spec.format(getattr(settings, name))
        for name, key, spec in public_specs(type(settings))
        if name in SLIDERS or getattr(settings, name) != spec.default
    }
