"""Fill a table's blanks from the rest of each row, and leave every other cell as it is."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from catlab.cli.console import tell
from catlab.cli.flags import settings_from
from catlab.cli.repairing import add_repair_flags, repair_from
from catlab.decoding.filling import Filled
from catlab.errors import CatlabError
from catlab.files import read_bytes, write_bytes
from catlab.tables.changes import changed_parquet, changed_texts
from catlab.tables.export import check_output, write_table
from catlab.tables.rewriting import rewritten
from catlab.tables.sources import ReadOptions
from catlab.tables.table import Table

NOT_TEXT = (".parquet", ".xlsx", ".zip", ".gz")


def add_flags(parser: ArgumentParser) -> None:
    add_repair_flags(parser)
    parser.add_argument(
        "--keep-format",
        action="store_true",
        help="Write a text table byte for byte as it came, but for its blanks, under any suffix.",
    )


def run(options: Namespace) -> None:
    output = options.output
    if not options.keep_format:
        check_output(output)
    repair = repair_from(options)
    table = repair.table
    if options.keep_format:
        _check_format_can_be_kept(table, output)
    guesses = repair.fill()

    if table.is_parquet and output.suffix.lower() == ".parquet":
        write_bytes(output, changed_parquet(read_bytes(options.file), table, guesses))
    elif options.keep_format:
        reading = settings_from(ReadOptions, options)
        write_bytes(output, rewritten(read_bytes(options.file), reading, guesses))
    else:
        write_table(changed_texts(table, guesses), output)
    tell([*Filled(table, guesses).summary, f"Wrote {output}."])


def _check_format_can_be_kept(table: Table, output: Path) -> None:
    suffix = output.suffix.lower()
    if not table.is_text and not table.is_parquet:
        raise CatlabError("catlab cannot write a workbook. Leave out --keep-format to get CSV.")
    if table.is_parquet and suffix != ".parquet":
        raise CatlabError("The table is Parquet, so with --keep-format -o must end in .parquet.")
    if table.is_text and suffix in NOT_TEXT:
        raise CatlabError(f"With --keep-format this table is written as text, and not as {suffix}.")
