"""Write the built-in synthetic merchants."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from catlab.cli.console import tell
from catlab.cli.flags import add_output, check_files
from catlab.tables.example import EXAMPLE_ROWS, synthetic_merchants, synthetic_transactions
from catlab.tables.export import check_output, write_table
from catlab.wording import count


def add_flags(parser: ArgumentParser) -> None:
    add_output(parser)
    parser.add_argument("--rows", type=int, default=EXAMPLE_ROWS, help="How many merchants.")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--transactions", type=Path, metavar="FILE", help="Also write their purchases."
    )


def run(options: Namespace) -> None:
    check_files([], [options.output, options.transactions])
    for path in filter(None, [options.output, options.transactions]):
        check_output(path)
    merchants = synthetic_merchants(options.rows, options.seed)
    write_table(merchants, options.output)
    if options.transactions:
        write_table(synthetic_transactions(merchants, seed=options.seed), options.transactions)
    tell([f"Wrote {count(len(merchants), 'synthetic merchant')} to {options.output}."])
