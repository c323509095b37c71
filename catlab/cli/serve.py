"""Starting the app."""

from argparse import Namespace
from pathlib import Path

from catlab.errors import CatlabError

PACKAGE = Path(__file__).resolve().parents[1]


def serve(options: Namespace) -> None:
    """Start the app."""
    from catlab.jobs.services import start_services
    from catlab.ui.server import run_server

    if not 1 <= options.port <= 65_535:
        raise CatlabError(f"--port must be from 1 to 65535, not {options.port}.")
    installed, checkout = PACKAGE / "app" / "app.py", PACKAGE.parent / "app.py"
    start_services(options.cluster)  # so that the workers warm up before the first visitor comes
    run_server(installed if installed.exists() else checkout, options.address, options.port)
