"""The commands and their flags. A setting's flag comes from its spec."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from catlab import __version__
from catlab.cli import commands
from catlab.cli.serve import serve
from catlab.embedding.settings import VAESettings
from catlab.encodings.question import Question
from catlab.encodings.scenario import Scenario, WorldSettings
from catlab.errors import CatlabError
from catlab.maps.settings import TSNESettings
from catlab.settings import specs
from catlab.tables.example import EXAMPLE_ROWS
from catlab.tables.roles import ROLES
from catlab.tables.sources import ReadOptions


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise CatlabError(f"{message}. See {self.prog} --help.")


def build_parser() -> ArgumentParser:
    parser = Parser(prog="catlab", description="Explore categorical data. With no command: serve.")
    parser.add_argument("--version", action="version", version=f"catlab {__version__}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(run: Callable[[Namespace], None], name: str, *settings: type) -> ArgumentParser:
        about = str(run.__doc__).splitlines()[0]
        sub = subparsers.add_parser(name, help=about, description=about, allow_abbrev=False)
        sub.set_defaults(run=run)
        for each in settings:
            _add_settings(sub, each)
        if ReadOptions in settings:
            sub.add_argument("file", type=Path, metavar="FILE")
            role_help = f"Set a column's role ({', '.join(ROLES)}); repeatable."
            sub.add_argument("--role", action="append", metavar="NAME=ROLE", help=role_help)
        if name in ("sample", "embed", "map"):
            sub.add_argument("-o", "--output", type=Path, required=True, help=".csv or .parquet")
        if name in ("inspect", "simulate", "compare"):
            sub.add_argument("--json", action="store_true", help="Print JSON, not a table.")
        return sub

    sub = command(serve, "serve")
    sub.add_argument("--port", type=int, default=8501)
    sub.add_argument("--address", default="127.0.0.1", help="0.0.0.0 lets other machines in.")
    sub.add_argument("--cluster", metavar="URL", help="A Dask scheduler, as tcp://HOST:8786.")

    sub = command(commands.sample, "sample")
    sub.add_argument("--rows", type=int, default=EXAMPLE_ROWS, help="How many merchants.")
    sub.add_argument("--seed", type=int, default=0)
    sub.add_argument(
        "--transactions", type=Path, metavar="FILE", help="Also write their purchases."
    )

    command(commands.inspect, "inspect", ReadOptions)

    sub = command(commands.embed, "embed", VAESettings, ReadOptions)
    sub.add_argument("--report", type=Path, help="Write the losses and the quality card as JSON.")
    sub.add_argument("--save", type=Path, metavar="MODEL", help="Write the trained model.")
    sub.add_argument("--model", type=Path, help="Apply a saved model instead of training.")

    sub = command(commands.map_embedding, "map", TSNESettings, ReadOptions)
    sub.add_argument("--method", choices=["pca", "tsne"], default="pca")

    command(commands.simulate, "simulate", Scenario, WorldSettings)

    sub = command(commands.compare, "compare", Question, ReadOptions)
    sub.add_argument("--embedding", type=Path, metavar="FILE", help="Vectors, joined on the key.")
    sub.add_argument("--attributes", type=Path, metavar="FILE", help="The entities' own table.")
    return parser


def _add_settings(parser: ArgumentParser, settings: type) -> None:
    for name, spec in specs(settings).items():
        choices = f" From: {', '.join(spec.choices)}." if spec.choices else ""
        default = f" Default: {spec.format(spec.default)}." if spec.default else ""
        parser.add_argument(
            "--" + name.replace("_", "-"),
            default=SUPPRESS,
            required=name == "target",
            help=f"{spec.help}{choices}{default}".replace("\t", "a tab"),
        )
