"""Flags that commands share, and reading them back. A setting's flag comes from its spec."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

from catlab.errors import CatlabError
from catlab.files import check_writable, same_file
from catlab.settings import Settings, public_specs, specs
from catlab.table.formats.text import ReadOptions
from catlab.table.kinds import ROLES
from catlab.table.reading import load_table
from catlab.table.table import Table
from catlab.wording import quote

S = TypeVar("S", bound=Settings)


def add_settings(parser: ArgumentParser, settings: type) -> None:
    for name, flag, spec in public_specs(settings):
        choices = f" From: {', '.join(spec.choices)}." if spec.choices else ""
        default = f" Default: {spec.format(spec.default)}." if spec.default else ""
        parser.add_argument(
            "--" + flag.replace("_", "-"),
            dest=name,
            default=SUPPRESS,
            required=name == "target",
            help=f"{spec.help}{choices}{default}".replace("\t", "a tab"),
        )


def add_table(parser: ArgumentParser) -> None:
    """The file that a command reads, and the corrections to how it is read."""
    parser.add_argument("file", type=Path, metavar="FILE")
    role_help = f"Set a column's role ({', '.join(ROLES)}); repeatable."
    parser.add_argument("--role", action="append", metavar="NAME=ROLE", help=role_help)
    add_settings(parser, ReadOptions)


def add_output(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, required=True, help=".csv or .parquet")


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="Print JSON, not a table.")


def check_files(inputs: Iterable[Path | None], outputs: Iterable[Path | None]) -> None:
    """Before any work: every output can be written, and is no input and no other output."""
    taken = [(path, "an input") for path in inputs if path]
    for output in filter(None, outputs):
        check_writable(output)
        for path, what in taken:
            if same_file(output, path):
                raise CatlabError(
                    f"Cannot write {output}: it is the same file as {path}, {what} of this "
                    "command. Choose another name."
                )
        taken.append((output, "another output"))


def settings_from(kind: type[S], options: Namespace, **more: Any) -> S:
    given = {name: spec for name, spec in specs(kind).items() if name in options}
    return kind(
        **{name: spec.parse(getattr(options, name)) for name, spec in given.items()}, **more
    )


def roles_from(options: Namespace) -> dict[str, str]:
    for text in options.role or []:
        if "=" not in text:
            raise CatlabError(f"--role takes NAME=ROLE, not {quote(text)}.")
    return dict(text.rsplit("=", 1) for text in options.role or [])


def table_from(options: Namespace) -> Table:
    return load_table(options.file, settings_from(ReadOptions, options), roles_from(options))
