"""Start the app."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from catlab.errors import CatlabError

PACKAGE = Path(__file__).resolve().parents[2]


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8501)
    parser.add_argument("--address", default="127.0.0.1", help="0.0.0.0 lets other machines in.")
    parser.add_argument("--cluster", metavar="URL", help="A Dask scheduler, as tcp://HOST:8786.")


def run(options: Namespace) -> None:
    from catlab.workspace.services import start_services

    if not 1 <= options.port <= 65_535:
        raise CatlabError(f"--port must be from 1 to 65535, not {options.port}.")
    installed, checkout = PACKAGE / "app" / "app.py", PACKAGE.parent / "app.py"
    start_services(options.cluster, options.address)  # the work ahead need not wait for a visitor
    from catlab.ui.server import run_server

    run_server(installed if installed.exists() else checkout, options.address, options.port)
