"""What `fill` and `check` share: their flags, their model, and the report on it."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from catlab.cli.console import progress, tell
from catlab.cli.flags import add_output, add_table, check_files, table_from
from catlab.embedding.history import diagnose
from catlab.embedding.inputs import fit_inputs
from catlab.embedding.model import Model
from catlab.embedding.saving import dump_model, load_model
from catlab.embedding.settings import VAESettings
from catlab.decoding.decoder import Guesser
from catlab.decoding.filling import check_guessable
from catlab.errors import CatlabError
from catlab.files import write_bytes
from catlab.settings import specs
from catlab.tables.export import check_output
from catlab.tables.review import review
from catlab.tables.table import Table


def add_repair_flags(parser: ArgumentParser) -> None:
    add_table(parser)
    add_output(parser)
    parser.add_argument("--model", type=Path, help="Use a saved model instead of training.")
    parser.add_argument("--save", type=Path, metavar="MODEL", help="Write the trained model.")
    parser.add_argument("--seed", help=specs(VAESettings)["seed"].help)


def open_table(options: Namespace) -> Table:
    if options.model and options.seed:
        raise CatlabError("--model does not train, so --seed has no use.")
    check_output(options.output)
    check_files([options.file, options.model], [options.output, options.save])
    return table_from(options)


def prepare(options: Namespace, table: Table) -> Guesser:
    """Load or train the model, and print how far each column's guesses can be trusted."""
    from catlab.decoding.trust import advice, trust_report, trust_text

    if options.model:
        model = load_model(options.model)
        guesser = Guesser(model, table)
        tell(str(each) for each in model.inputs.surprises(table) if each.is_news)
    else:
        guesser = Guesser(_train(table, specs(VAESettings)["seed"].parse(options.seed or "0")), table)
    if options.save:
        write_bytes(options.save, dump_model(guesser.model))
    report = trust_report(guesser)
    print("On cells hidden from training:", trust_text(report).to_string(index=False), sep="\n")
    print("", *advice(guesser.model, report), sep="\n")
    return guesser


def _train(table: Table, seed: int) -> Model:
    check_guessable(table)
    inputs = fit_inputs(table, "masked")  # refuses before TensorFlow takes its time to load
    tell(review(table))
    from catlab.embedding.training import train

    with progress("Training") as show:
        settings = VAESettings("masked", seed=seed)
        return train(table, settings, lambda history, _: show(history.fraction), inputs)[0]
