"""Filling a table's blanks and finding its mistakes, with one masked model for both."""

from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from catlab.decoding.checking import find_suspects, not_looked_for, why_no_model
from catlab.decoding.decoder import Imputer
from catlab.decoding.filling import guess_blanks
from catlab.decoding.validation import validation_scores
from catlab.embedding.model import Model
from catlab.embedding.saving import load_model
from catlab.embedding.settings import VAESettings
from catlab.embedding.split import RowSplit
from catlab.files import write_bytes
from catlab.jobs.kinds.train import MODEL, TrainJob
from catlab.jobs.progress import stage
from catlab.jobs.spec import Job, TableSpec
from catlab.jobs.store import Store
from catlab.stored import stored
from catlab.tables.export import to_bytes
from catlab.tables.table import Table

SUSPECTS, NOTES = "odd.parquet", "notes.parquet"  # an earlier catlab left no notes
SCORES, GUESSES = "trust.parquet", "guesses.parquet"  # only if there was a model
MAX_SUSPECTS = 1_000
TRAINING = 0.8  # of the progress bar


@stored("repair")
@dataclass(frozen=True, kw_only=True)
class RepairJob(TableSpec, Job):
    run: str = ""  # the run whose model is used; with none, it trains its own

    def work(self, store: Store, folder: Path) -> None:
        table = self.open(store)
        obstacle = "" if self.run else why_no_model(table)
        results, imputer = {NOTES: pd.DataFrame({"note": not_looked_for(table, obstacle)})}, None
        if not obstacle:
            model = _model_of(store, self.run) if self.run else _train(table, folder)
            imputer = Imputer(model, table)
            results |= {SCORES: validation_scores(imputer), GUESSES: guess_blanks(table, imputer)}
        show = stage(folder, "Checking every cell", 0 if self.run or obstacle else TRAINING, 1)
        results[SUSPECTS] = find_suspects(table, imputer, MAX_SUSPECTS, show)
        for name, frame in results.items():
            write_bytes(folder / name, to_bytes(frame, ".parquet"))


def _model_of(store: Store, run: str) -> Model:
    """An earlier catlab's model has no record of its rows, but the run that trained it has."""
    model, spec = load_model(store.job_folder(run) / MODEL), TrainJob.load(store, run)
    if model.split is None and not spec.loaded:
        return replace(model, split=RowSplit.of(spec.open(store), model.inputs, model.settings))
    return model


def _train(table: Table, folder: Path) -> Model:
    from catlab.embedding.training import train  # loads TensorFlow

    show = stage(folder, "Learning to guess each cell from the others", 0, TRAINING)
    return train(
        table, VAESettings("masked"), lambda history, _: show(history.fraction), for_samples=False
    )[0]
