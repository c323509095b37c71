"""Simulate how encodings cope with categories never seen in training."""

from argparse import ArgumentParser, Namespace

from catlab.cli.console import print_figures, progress, tell
from catlab.cli.flags import add_json, add_settings, settings_from
from catlab.simulation.scenario import Scenario, WorldSettings


def add_flags(parser: ArgumentParser) -> None:
    add_settings(parser, Scenario)
    add_settings(parser, WorldSettings)
    add_json(parser)


def run(options: Namespace) -> None:
    from catlab.simulation.lessons import takeaways, why_undefined
    from catlab.simulation.run import Simulation, run_world

    scenario = settings_from(Scenario, options, world=settings_from(WorldSettings, options))
    worlds = []
    with progress("Simulating") as show:
        for index in range(scenario.world.worlds):
            worlds.append(run_world(scenario, index))
            show(len(worlds) / scenario.world.worlds)
    result = Simulation(scenario, worlds)
    tell(why_undefined(result))
    print_figures(options, result.to_dict(), result.to_frame(), takeaways(result))
