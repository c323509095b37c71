"""List the cells that may be mistakes, such as an age of 390 or a city in the wrong state."""

from argparse import ArgumentParser, Namespace

from catlab.clean.checking import TOP
from catlab.cli.clean import add_clean_flags, cleaner_from
from catlab.cli.console import progress, tell
from catlab.table.export import check_output, write_table
from catlab.wording import count, shorten

SHOWN = 10


def add_flags(parser: ArgumentParser) -> None:
    add_clean_flags(parser)
    parser.add_argument(
        "--top", default=str(TOP.default), metavar="N", help=f"{TOP.help} Default: {TOP.default}."
    )


def run(options: Namespace) -> None:
    top = TOP.parse(options.top)
    check_output(options.output)
    cleaner = cleaner_from(options)
    has_model = cleaner.checker is not None  # which is trained now, under a bar of its own
    with progress("Checking") as show:
        cells = cleaner.check(top, show)
    write_table(cells, options.output)

    if has_model and len(cells):
        print()
    lines = cleaner.table.spreadsheet_lines
    for cell in cells.head(SHOWN).fillna({"suggestion": ""}).to_dict("records"):
        change = " → ".join(
            shorten(text, 40) for text in (cell["value"], cell["suggestion"]) if text
        )
        place = f"Line {lines[cell['row']]}, {cell['column']}"
        print(f"{place}: {change} ({cell['kind']}: {cell['reason']})")
    more = " There may be more: raise --top." if len(cells) == top else ""
    wrote = f"Wrote {count(len(cells), 'suspect')} to {options.output}.{more}"
    tell([*cleaner.not_looked_for, wrote])
