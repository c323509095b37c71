"""The command line. Results go to standard output; progress, notes and errors to standard error."""

import atexit
import gc
import io
import sys
from collections.abc import Sequence

from catlab.cli.parser import build_parser
from catlab.errors import CatlabError
from catlab.memory import collect_seldom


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
        options.run(options)
    except CatlabError as error:
        print(f"catlab: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
