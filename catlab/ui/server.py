"""Running Streamlit's server in this process."""

from pathlib import Path

from streamlit.web import cli

from catlab.errors import CatlabError


def run_server(script: Path, address: str, port: int) -> None:
    flags = [f"--server.address={address}", f"--server.port={port}"]
    try:
        cli.main(["run", str(script), *flags], standalone_mode=False)
    except OSError as error:
        raise CatlabError(f"Cannot listen on {address}, port {port}: {error}.") from error
