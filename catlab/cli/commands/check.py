"""List the cells that may be mistakes, such as an age of 390 or a city in the wrong state."""

from argparse import ArgumentParser, Namespace

from catlab.cli.console import progress, tell
from catlab.cli.repairing import add_repair_flags, open_table, prepare
from catlab.decoding.checking import TOP, find_suspects, not_looked_for, why_no_model
from catlab.tables.export import check_output, write_table
from catlab.wording import count, shorten

SHOWN = 10


def add_flags(parser: ArgumentParser) -> None:
    add_repair_flags(parser)
    parser.add_argument(
        "--top", default=str(TOP.default), metavar="N", help=f"{TOP.help} Default: {TOP.default}."
    )


def run(options: Namespace) -> None:
    top = TOP.parse(options.top)
    check_output(options.output)
    table = open_table(options)
    obstacle = "" if options.model or options.save else why_no_model(table)
    imputer = None if obstacle else prepare(options, table)
    with progress("Checking") as show:
        cells = find_suspects(table, imputer, top, show)
    write_table(cells, options.output)

    if imputer and len(cells):
        print()
    lines = table.spreadsheet_lines
    for cell in cells.head(SHOWN).fillna({"suggestion": ""}).to_dict("records"):
        change = " → ".join(
            shorten(text, 40) for text in (cell["value"], cell["suggestion"]) if text
        )
        place = f"Line {lines[cell['row']]}, {cell['column']}"
        print(f"{place}: {change} ({cell['kind']}: {cell['reason']})")
    more = " There may be more: raise --top." if len(cells) == top else ""
    wrote = f"Wrote {count(len(cells), 'suspect')} to {options.output}.{more}"
    tell([*not_looked_for(table, obstacle), wrote])
