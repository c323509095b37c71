"""All that the Simulate page shows, as settings, as the parameters of a link, and back."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from catlab.settings import Link, Settings, link_keys, setting, to_parameters
from catlab.simulation.scenario import REFERENCE_ENCODINGS, SLIDERS, DataSettings, Scenario
from catlab.stored import stored

VIEWS = {
    "curves": "Share and M",
    "unseen": "Seen and unseen",
    "train": "Leakage",
    "rows": "Rows",
}
# Other names that a link may have for a view.
SAME_VIEW = dict.fromkeys(["overall", "share", "smoothing", "shrinkage"], "curves")
SCALES = {"auc": "AUC", "gain": "Gain over no category"}
PIN = "pin_"


@stored(topic="lesson", usual_encodings="arms")
@dataclass(frozen=True)
class Screen(Settings):
    scenario: Scenario = field(default_factory=Scenario)
    pinned: Scenario | None = None
    view: str = setting("curves", "View", choices=tuple(VIEWS))
    scale: str = setting("auc", "Scale", choices=tuple(SCALES))
    usual_encodings: tuple[str, ...] = setting(  # those of them on show
        REFERENCE_ENCODINGS, "Encodings", choices=REFERENCE_ENCODINGS
    )
    topic: str | None = setting(None, "Lesson", str)  # of the lesson's step that set it up
    cell: str | None = setting(None, "Cell", str)  # of the Rows view: row.encoding.column
    column: str | None = setting(None, "Column", str)  # of a real table, in place of the simulation
    target: str | None = setting(None, "Target", str)

    @property
    def encodings(self) -> tuple[str, ...]:
        """Those on show. Having no category always is."""
        wanted = {"none", *self.usual_encodings, *self.scenario.extra_encodings}
        on_show = tuple(each for each in self.scenario.encodings if each in wanted)
        return on_show if len(on_show) > 1 else REFERENCE_ENCODINGS

    def showing(self, encodings: list[str]) -> "Screen":
        usual = [each for each in REFERENCE_ENCODINGS if each in ("none", *encodings)]
        extra = [each for each in encodings if each not in usual]
        scenario = self.scenario.changed({"extra_encodings": extra})
        return self.changed({"scenario": scenario, "usual_encodings": usual, "topic": None})


LINK_KEYS = [
    *link_keys(Screen),
    *(start + key for start in ("", PIN) for key in link_keys(Scenario) + link_keys(DataSettings)),
]


def to_link(screen: Screen) -> dict[str, str]:
    """Settings at their defaults are left out, except the two sliders."""
    link = _parameters(screen.scenario) | to_parameters(screen)
    return link | (_parameters(screen.pinned, PIN) if screen.pinned else {})


def from_link(parameters: Mapping[str, str]) -> tuple[Screen, list[str]]:
    """The screen, and a notice for each bad value, which falls back to its default."""
    if parameters.get("view") in SAME_VIEW:
        parameters = {**parameters, "view": SAME_VIEW[parameters["view"]]}
    link = Link(parameters)

    def scenario(prefix: str) -> Scenario:
        return Scenario(
            **link.values(Scenario, prefix), data=DataSettings(**link.values(DataSettings, prefix))
        )

    pinned = scenario(PIN) if any(name.startswith(PIN) for name in parameters) else None
    return Screen(scenario(""), pinned, **link.values(Screen)), link.notices


def _parameters(scenario: Scenario, prefix: str = "") -> dict[str, str]:
    return to_parameters(scenario, prefix, always=SLIDERS) | to_parameters(scenario.data, prefix)
