"""What `fill` and `check` share: their flags, their model, and the report on it."""

from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from catlab.clean.cleaner import Cleaner
from catlab.clean.filling import check_guessable
from catlab.cli.console import tell
from catlab.cli.flags import add_output, add_table, check_files, roles_from
from catlab.cli.models import applied, table_for_model, trained
from catlab.errors import CatlabError
from catlab.files import write_bytes
from catlab.settings import specs
from catlab.table.table import Table
from catlab.vae.decoding.decoder import Imputer
from catlab.vae.saving import dump_model
from catlab.vae.settings import VAESettings

CANNOT_IMPUTE = (
    "This is a {} model, which never learnt to guess a hidden cell. One of the masked preset does "
    "better: leave out --model to train one."
)


def add_clean_flags(parser: ArgumentParser) -> None:
    add_table(parser)
    add_output(parser)
    parser.add_argument("--model", type=Path, help="Use a saved model instead of training.")
    parser.add_argument("--save", type=Path, metavar="MODEL", help="Write the trained model.")
    parser.add_argument("--seed", help=specs(VAESettings)["seed"].help)


def cleaner_from(options: Namespace) -> Cleaner:
    if options.model and options.seed:
        raise CatlabError("--model does not train, so --seed has no use.")
    seed = specs(VAESettings)["seed"].parse(options.seed or "0")
    check_files([options.file, options.model], [options.output, options.save])
    table = table_for_model(options)
    return Cleaner(
        table, partial(_prepare, options, table, seed), bool(options.model or options.save)
    )


def _prepare(options: Namespace, table: Table, seed: int) -> Imputer:
    """Load or train the model, and print each column's validation scores."""
    from catlab.clean.validation import advice, scores_text, validation_scores

    if options.model:
        model, _ = applied(options.model, table)
    else:
        check_guessable(table)
        model, _ = trained(
            table,
            VAESettings("masked", seed=seed),
            roles_from(options),
            for_samples=bool(options.save),
        )
    imputer = Imputer(model, table)
    if not model.settings.recipe.can_impute:
        tell([CANNOT_IMPUTE.format(model.settings.preset)])
    if options.save:
        write_bytes(options.save, dump_model(imputer.model))
    report = validation_scores(imputer)
    if report["cells"].any():
        print("On cells hidden from training:")
        print(scores_text(report).to_string(index=False), end="\n\n")
    print(*advice(report), sep="\n")
    return imputer
