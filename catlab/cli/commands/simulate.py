"""Simulate how encodings cope with categories never seen in training."""

from argparse import ArgumentParser, Namespace

from catlab.cli.console import print_figures, progress, tell
from catlab.cli.flags import add_json, add_settings, settings_from
from catlab.simulation.scenario import DataSettings, Scenario


def add_flags(parser: ArgumentParser) -> None:
    add_settings(parser, Scenario)
    add_settings(parser, DataSettings)
    add_json(parser)


def run(options: Namespace) -> None:
    from catlab.simulation.run import run_simulation
    from catlab.simulation.sentences import takeaways, why_undefined

    scenario = settings_from(Scenario, options, data=settings_from(DataSettings, options))
    with progress("Simulating") as show:
        result = run_simulation(scenario, show)
    tell(why_undefined(result))
    print_figures(options, result.to_dict(), result.to_frame(), takeaways(result))
