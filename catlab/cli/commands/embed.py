"""Train a VAE on a table, or apply a saved one, and write each row's vector."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path
from typing import Any

from catlab.cli.console import tell
from catlab.cli.flags import (
    add_output,
    add_settings,
    add_table,
    check_files,
    roles_from,
    settings_from,
)
from catlab.cli.models import applied, table_for_model, trained
from catlab.errors import CatlabError
from catlab.files import write_bytes, write_json
from catlab.maps.choices import key_columns
from catlab.settings import specs
from catlab.table.export import check_output, write_table
from catlab.table.table import Table
from catlab.vae.history import History, diagnose
from catlab.vae.model import Model
from catlab.vae.saving import dump_model
from catlab.vae.settings import WEIGHT, VAESettings, weight_spec
from catlab.vae.take_home import vae_notebook
from catlab.vae.vectors import Embedding, level_vectors
from catlab.wording import count, quote


def add_flags(parser: ArgumentParser) -> None:
    add_table(parser)
    add_output(parser)
    add_settings(parser, VAESettings)
    parser.add_argument(
        "--weight",
        action="append",
        default=SUPPRESS,
        metavar="NAME=W",
        help=f"{WEIGHT.help} Repeatable.",
    )
    parser.add_argument(
        "--report", type=Path, help="Write the losses and the quality card as JSON."
    )
    parser.add_argument(
        "--by", metavar="COLUMN", help="Write a vector for each level of this column, not each row."
    )
    parser.add_argument("--save", type=Path, metavar="MODEL", help="Write the trained model.")
    parser.add_argument(
        "--notebook", type=Path, metavar="FILE.ipynb", help="Write a notebook that trains the same."
    )
    parser.add_argument("--model", type=Path, help="Apply a saved model instead of training.")


def run(options: Namespace) -> None:
    settings = settings_from(VAESettings, options, weights=_weights(options))
    given = [name for name in (*specs(VAESettings), "weight") if name in options]
    if options.model and given:
        raise CatlabError(f"--model does not train, so --{given[0].replace('_', '-')} has no use.")
    check_output(options.output)
    check_files(
        [options.file, options.model],
        [options.output, options.report, options.save, options.notebook],
    )

    table = table_for_model(options)
    if options.by:  # an unknown name is refused before the training
        table.matched_to([options.by])[options.by]
    if options.model:
        (model, table), history = applied(options.model, table), History(0)
    else:
        model, history = trained(
            table, settings, roles_from(options), for_samples=bool(options.save)
        )
    embedding = Embedding.of(model, table)
    if options.report:
        write_json(options.report, _report(model, history, table, embedding))
    if options.notebook:
        colour = key_columns(table)[0]
        write_bytes(
            options.notebook, vae_notebook(table, model.settings, options.file.name, colour)
        )
    if options.save:
        write_bytes(options.save, dump_model(model))
    by = options.by
    frame = level_vectors(model, table, by, embedding.vectors) if by else embedding.to_frame()
    write_table(frame, options.output, embedding.metadata)
    tell([f"Wrote {count(len(frame), 'vector')} to {options.output}."])


def _weights(options: Namespace) -> dict[str, float]:
    weights = {}
    for text in getattr(options, "weight", []):
        name, equals, weight = text.rpartition("=")
        if not equals:
            raise CatlabError(f"--weight takes NAME=W, as in price=2, not {quote(text)}.")
        weights[name] = weight_spec(name).parse(weight)
    return weights


def _report(model: Model, history: History, table: Table, embedding: Embedding) -> dict[str, Any]:
    from catlab.vae.quality import judge_quality

    quality = judge_quality(model, table, embedding.vectors)
    tell([quality.verdict])
    ends = [0.0] + [point.seconds for point in history.epochs]
    return {
        "settings": asdict(model.settings),
        "inputs": model.inputs.columns,
        "width": model.inputs.width,
        "history": [
            asdict(point) | {"epoch": number + 1, "seconds": point.seconds - ends[number]}
            for number, point in enumerate(history.epochs)
        ],
        "best_epoch": int(history.best.epoch) if history.best else None,
        "quality": quality.to_dict(),
        "surprises": [asdict(each) for each in model.inputs.novelties(table)],
        "warnings": diagnose(history, model.active_dimensions),
    }
