"""The parser of all commands."""

from argparse import ArgumentParser
from importlib import import_module
from pkgutil import iter_modules
from typing import NoReturn

from catlab import __version__
from catlab.cli import commands
from catlab.errors import CatlabError


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise CatlabError(f"{message}. See {self.prog} --help.")


def build_parser() -> ArgumentParser:
    parser = Parser(prog="catlab", description="Explore categorical data. With no command: serve.")
    parser.add_argument("--version", action="version", version=f"catlab {__version__}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for _, name, _ in iter_modules(commands.__path__):
        command = import_module(f"{commands.__name__}.{name}")
        about = str(command.__doc__).splitlines()[0]
        own = subparsers.add_parser(name, help=about, description=about, allow_abbrev=False)
        own.set_defaults(run=command.run)
        command.add_flags(own)
    return parser
