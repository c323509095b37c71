"""Simulate how encodings cope with categories never seen in training."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from catlab.cli.console import print_figures, progress, tell
from catlab.cli.flags import add_json, add_settings, check_files, settings_from
from catlab.files import write_bytes
from catlab.simulation.scenario import DataSettings, Scenario


def add_flags(parser: ArgumentParser) -> None:
    add_settings(parser, Scenario)
    add_settings(parser, DataSettings)
    about = "Also write a Jupyter notebook that does the same in plain Python."
    parser.add_argument("--notebook", type=Path, metavar="FILE.ipynb", help=about)
    add_json(parser)


def run(options: Namespace) -> None:
    from catlab.simulation.run import notebook_of, run_simulation
    from catlab.simulation.sentences import takeaways, why_undefined

    scenario = settings_from(Scenario, options, data=settings_from(DataSettings, options))
    check_files([], [options.notebook])
    with progress("Simulating") as show:
        result = run_simulation(scenario, show)
    if options.notebook:
        write_bytes(options.notebook, notebook_of(scenario))
    tell(why_undefined(result))
    print_figures(options, result.to_dict(), result.to_frame(), takeaways(result))
