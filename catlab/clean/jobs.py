"""Filling a table's blanks and finding its mistakes, with one masked model for both."""

from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from catlab.clean.cleaner import Cleaner
from catlab.clean.validation import validation_scores
from catlab.files import write_bytes
from catlab.server.job import Job, TableSpec
from catlab.server.progress import stage
from catlab.server.store import Store
from catlab.stored import stored
from catlab.table.export import to_bytes
from catlab.table.table import Table
from catlab.vae.decoding.decoder import Imputer
from catlab.vae.jobs import MODEL, TrainJob
from catlab.vae.model import Model
from catlab.vae.saving import load_model
from catlab.vae.settings import VAESettings
from catlab.vae.split import RowSplit

SUSPECTS, NOTES = "odd.parquet", "notes.parquet"  # a stored job may have no notes
SCORES, GUESSES = "trust.parquet", "guesses.parquet"  # only if there was a model
MAX_SUSPECTS = 1_000
TRAINING = 0.8  # of the progress bar


@stored("repair")
@dataclass(frozen=True, kw_only=True)
class CleanJob(TableSpec, Job):
    run: str = ""  # the run whose model is used; with none, it trains its own

    def work(self, store: Store, folder: Path) -> None:
        table = self.open(store)

        def get_imputer() -> Imputer:
            return Imputer(_model_of(store, self.run) if self.run else _train(table, folder), table)

        cleaner = Cleaner(table, get_imputer, insists=bool(self.run))
        results = {NOTES: pd.DataFrame({"note": cleaner.not_looked_for})}
        if imputer := cleaner.checker:
            results |= {SCORES: validation_scores(imputer), GUESSES: cleaner.fill()}
        show = stage(folder, "Checking every cell", TRAINING if imputer and not self.run else 0, 1)
        results[SUSPECTS] = cleaner.check(MAX_SUSPECTS, show)
        for name, frame in results.items():
            write_bytes(folder / name, to_bytes(frame, ".parquet"))


def _model_of(store: Store, run: str) -> Model:
    """If the model has no record of its rows, the run that trained it has."""
    model, spec = load_model(store.job_folder(run) / MODEL), TrainJob.load(store, run)
    if model.split is None and not spec.loaded:
        return replace(model, split=RowSplit.of(spec.open(store), model.inputs, model.settings))
    return model


def _train(table: Table, folder: Path) -> Model:
    from catlab.vae.training.loop import train  # loads TensorFlow

    show = stage(folder, "Learning to guess each cell from the others", 0, TRAINING)
    return train(
        table, VAESettings("masked"), lambda history, _: show(history.fraction), for_samples=False
    )[0]
