"""The pages that a step can be on: what its set-up may hold, and which figures it has."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from catlab.errors import CatlabError
from catlab.lessons.lesson import Parameters
from catlab.lessons.run_figures import DecodeFigures, ExploreFigures, RunFigures
from catlab.lessons.simulate_figures import SimulateFigures
from catlab.settings import BAD_VALUE, Link, link_keys
from catlab.simulation.links import from_link
from catlab.vae.settings import VAESettings
from catlab.wording import listing, quote
from catlab.workspace.examples import Example, default_preset, example_named
from catlab.workspace.links import LINK_KEYS


@dataclass(frozen=True)
class Page:
    figures: type
    keys: Sequence[str]  # of its link
    bad_values: Callable[[Parameters], list[str]] = lambda _: []  # those told without a run

    @property
    def shows_run(self) -> bool:
        return issubclass(self.figures, RunFigures)

    def check(self, parameters: Parameters) -> None:
        if unknown := [key for key in parameters if key not in self.keys]:
            known = listing([key for key in self.keys if not key.startswith("pin_")], 30)
            raise CatlabError(f"{quote(unknown[0])} cannot be set here. There are {known}.")
        for notice in self.bad_values(parameters):
            raise CatlabError(notice.removeprefix(BAD_VALUE))


def _bad_settings(parameters: Parameters) -> list[str]:
    link = Link(parameters)
    link.values(VAESettings)
    return link.notices


PAGES = {
    "train": Page(RunFigures, LINK_KEYS["train"], _bad_settings),
    "explore": Page(ExploreFigures, LINK_KEYS["explore"]),
    "decode": Page(DecodeFigures, LINK_KEYS["decode"]),
    "simulate": Page(SimulateFigures, LINK_KEYS["simulate"], lambda link: from_link(link)[1]),
}


def check_run(run: Parameters) -> None:
    Page(RunFigures, ["table", *link_keys(VAESettings)], _bad_settings).check(run)
    planned_run(run)


def planned_run(run: Parameters) -> tuple[Example, VAESettings]:
    """The built-in table and the settings that a step's `run` asks for."""
    example = example_named(run.get("table", "penguins"))
    link = Link({"preset": default_preset(example.ref.id)} | run)
    return example, VAESettings(**link.values(VAESettings))
