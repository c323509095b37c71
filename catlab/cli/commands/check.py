"""Rank the cells that do not fit their row, such as a city in the wrong state."""

from argparse import ArgumentParser, Namespace

from catlab.cli.console import progress, tell
from catlab.cli.repairing import add_repair_flags, open_table, prepare
from catlab.decoding.checking import TOP, odd_cells, with_evidence
from catlab.tables.export import write_table
from catlab.wording import count

SHOWN = 10


def add_flags(parser: ArgumentParser) -> None:
    add_repair_flags(parser)
    parser.add_argument(
        "--top", default=str(TOP.default), metavar="N", help=f"{TOP.help} Default: {TOP.default}."
    )


def run(options: Namespace) -> None:
    top = TOP.parse(options.top)
    imputer = prepare(options, open_table(options))
    with progress("Checking") as show:
        cells = odd_cells(imputer, top, show)
    write_table(cells, options.output)
    if len(cells):
        first = with_evidence(imputer, cells.head(SHOWN))
        print("", first.to_string(index=False, float_format="{:.1f}".format), sep="\n")
    tell([f"Wrote {count(len(cells), 'cell')} to {options.output}, the oddest first."])
