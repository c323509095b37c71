"""Fill a table's blanks from the rest of each row, and leave every other cell as it is."""

from argparse import ArgumentParser, Namespace

from catlab.cli.console import tell
from catlab.cli.repairing import add_repair_flags, open_table, prepare
from catlab.decoding.filling import Filled, guess_blanks, has_fillable_blanks, no_guesses
from catlab.tables.export import write_table


def add_flags(parser: ArgumentParser) -> None:
    add_repair_flags(parser)


def run(options: Namespace) -> None:
    table = open_table(options)
    needs_model = options.model or options.save or has_fillable_blanks(table)
    guesses = guess_blanks(prepare(options, table)) if needs_model else no_guesses()
    filled = Filled(table, guesses)
    write_table(filled.to_frame(), options.output)
    tell([*filled.summary, f"Wrote {options.output}."])
