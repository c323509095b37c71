"""The command line. Results go to standard output; progress, notes and errors to standard error."""

import atexit
import gc
import io
import signal
import sys
import threading
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pkgutil import iter_modules
from typing import NoReturn

from catlab.cli import commands
from catlab.errors import CatlabError
from catlab.files import together
from catlab.memory import collect_seldom
from catlab.version import __version__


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


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if not words or (words[0].startswith("--") and words[0] not in ("--help", "--version")):
        words.insert(0, "serve")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a Windows pipe's own code page lacks most names
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    collect_seldom()
    atexit.register(gc.freeze)
    try:
        options = build_parser().parse_args(words)
        with _ending_tidily(), together():
            options.run(options)
    except CatlabError as error:
        print(f"catlab: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


@contextmanager
def _ending_tidily() -> Iterator[None]:
    """SIGTERM unwinds the stack as Ctrl-C does, so that no draft and no worker is left behind."""
    if threading.current_thread() is not threading.main_thread():  # which alone gets signals
        yield
        return
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
