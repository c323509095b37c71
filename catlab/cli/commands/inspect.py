"""Show how a table is read, and each column's role."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict

import pandas as pd

from catlab.cli.console import tell
from catlab.cli.flags import add_json, add_table, table_from
from catlab.table.review import review, summarise
from catlab.wording import count


def add_flags(parser: ArgumentParser) -> None:
    add_table(parser)
    add_json(parser)


def run(options: Namespace) -> None:
    table = table_from(options)
    table.check_usable()
    columns, notes = [asdict(summary) for summary in summarise(table)], review(table)
    tell(notes)
    if options.json:
        print(json.dumps({"rows": len(table), "columns": columns}))
    else:
        facts = "; ".join(f"{name}: {value}" for name, value in table.facts.items())
        print(
            f"{count(len(table), 'row')}; {facts}\n{pd.DataFrame(columns).to_string(index=False)}"
        )
