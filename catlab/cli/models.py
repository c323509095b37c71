"""The two ways for a command to come by a VAE: train one, or apply a saved one."""

from argparse import Namespace
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from catlab.cli.console import progress, tell
from catlab.cli.flags import table_from
from catlab.table.review import review
from catlab.table.table import Table
from catlab.vae.history import History, diagnose
from catlab.vae.model import Model
from catlab.vae.saving import load_model
from catlab.vae.settings import VAESettings
from catlab.vae.support import why_no_tensorflow

SLOW_TO_READ = 10_000_000  # bytes


def table_for_model(options: Namespace) -> Table:
    """If there is training to do, another process reads a large file while TensorFlow loads."""
    if options.model or not _is_slow_to_read(options.file):
        return table_from(options)
    from catlab.server.workers import Process

    with closing(Process(niceness=0)) as reader:
        reading = reader.submit(table_from, options)
        why_no_tensorflow()  # loads it
        table: Table = reading.result()
    return table


def _is_slow_to_read(path: Path) -> bool:
    try:
        return path.stat().st_size >= SLOW_TO_READ
    except OSError:  # the reader will say why
        return False


def applied(path: Path, table: Table) -> tuple[Model, Table]:
    """The saved model, and the table as it sees it."""
    model = load_model(path)
    table = model.adopt(table)
    tell([*map(str, model.inputs.novelties(table)), *review(model.inputs.read(table))])
    return model, table


def trained(
    table: Table,
    settings: VAESettings,
    roles: dict[str, str] | None = None,
    for_samples: bool = True,
) -> tuple[Model, History]:
    """A saved model remembers the `roles` given: even those that catlab would have guessed."""
    from catlab.vae.architecture import long_run_notice
    from catlab.vae.inputs import fit_inputs

    table.check_usable()
    inputs = fit_inputs(table, settings.preset, settings.weights)  # before TensorFlow loads
    tell(
        review(table)
        + list(map(str, inputs.respellings(table)))
        + long_run_notice(inputs, settings.for_table(len(table), table.roles), len(table))
    )
    from catlab.vae.training.loop import train

    with progress("Training") as show:
        model, history = train(
            table,
            settings,
            lambda history, _: show(history.fraction),
            inputs,
            for_samples=for_samples,
        )
    tell(diagnose(history, model.active_dimensions))
    return replace(model, given_roles=roles or model.given_roles), history
