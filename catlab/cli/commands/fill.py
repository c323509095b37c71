"""Fill a table's blanks from the rest of each row, and leave every other cell as it is."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path

from catlab.clean.changes import changed_parquet, changed_texts, rewritten
from catlab.clean.filling import Filled
from catlab.cli.clean import add_clean_flags, cleaner_from
from catlab.cli.console import tell
from catlab.cli.flags import settings_from
from catlab.errors import CatlabError
from catlab.files import read_bytes, write_bytes
from catlab.table.export import check_output, write_table
from catlab.table.formats.text import ReadOptions
from catlab.table.table import Table

NOT_TEXT = (".parquet", ".xlsx", ".xls", ".json", ".zip", ".gz")


def add_flags(parser: ArgumentParser) -> None:
    add_clean_flags(parser)
    parser.add_argument(
        "--keep-format",
        action=BooleanOptionalAction,
        help="Write the file as it came, but for its blanks. This is the default wherever the "
        "output's name allows it. Otherwise it is written as catlab's own CSV or Parquet.",
    )


def run(options: Namespace) -> None:
    output = options.output
    cleaner = cleaner_from(options)
    table = cleaner.table
    obstacle = _why_format_is_lost(table, output)
    if obstacle and options.keep_format:
        raise CatlabError(obstacle)
    if not (keeps_format := not obstacle and options.keep_format is not False):
        check_output(output)
    guesses = cleaner.fill()

    if not keeps_format:
        write_table(changed_texts(table, guesses), output)
    elif table.is_parquet:
        write_bytes(output, changed_parquet(read_bytes(options.file), table, guesses))
    else:
        reading = settings_from(ReadOptions, options)
        write_bytes(output, rewritten(read_bytes(options.file), reading, guesses))
    tell([*Filled(table, guesses).summary, f"Wrote {output}."])


def _why_format_is_lost(table: Table, output: Path) -> str:
    suffix = output.suffix.lower()
    if not table.is_text and not table.is_parquet:
        return "catlab cannot write a workbook. Leave out --keep-format to get CSV."
    if table.is_parquet and suffix != ".parquet":
        return "The table is Parquet, so with --keep-format -o must end in .parquet."
    if table.is_text and suffix in NOT_TEXT:
        return f"With --keep-format this table is written as text, and not as {suffix}."
    return ""
