"""Write the Simulate page, with its lessons, as one HTML file that needs no server."""

from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path

from catlab.cli.console import progress, tell
from catlab.cli.flags import add_settings, check_files, settings_from
from catlab.errors import CatlabError
from catlab.files import write_bytes
from catlab.simulation.scenario import DataSettings, Scenario


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, required=True, help=".html")
    add_settings(parser, DataSettings)


def run(options: Namespace) -> None:
    from catlab.lessons.reading import all_lessons
    from catlab.server.store import Store
    from catlab.simulation.simulator import Grid, Simulator
    from catlab.ui.one_file.building import compute, one_file

    scenario = Scenario(data=settings_from(DataSettings, options))
    if options.output.suffix.lower() not in (".html", ".htm"):
        raise CatlabError(f"Cannot write {options.output}: its name must end in .html.")
    check_files([], [options.output])
    lessons, faults = all_lessons()
    if faults:
        raise CatlabError(faults[0])
    grid = Grid(Store.from_environment().root / "simulation")  # what the app has computed
    with closing(Simulator(grid, may_guess=lambda: False)) as simulator:
        with progress("Simulating") as show:
            compute(scenario, simulator, show)
        with progress("Drawing") as show:
            page = one_file(scenario, simulator, lessons, show)
    write_bytes(options.output, page)
    tell([f"Wrote {options.output}, {len(page) / 1e6:.1f} MB. It opens in any browser."])
