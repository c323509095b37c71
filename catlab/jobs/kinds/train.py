"""Training a VAE."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from catlab.embedding.history import History
from catlab.embedding.model import Model
from catlab.embedding.saving import dump_model, load_model
from catlab.embedding.settings import VAESettings
from catlab.embedding.vectors import Embedding
from catlab.files import write_bytes
from catlab.jobs.progress import Progress, report
from catlab.jobs.spec import Job, TableSpec
from catlab.jobs.store import Store
from catlab.stored import pack, stored, unpack
from catlab.wording import duration

MODEL = "model.catlab"


@stored("train")
@dataclass(frozen=True, kw_only=True)
class TrainJob(TableSpec, Job):
    doing = "Training: getting ready"
    useful_if_stopped = True

    settings: VAESettings
    loaded: bool = False  # the model came from a file, and nothing was trained
    model_name: str = ""  # that file's

    def progress(self, reported: dict[str, Any]) -> Progress:
        if not reported.get("curve"):
            return Progress(0.0, self.doing)
        history = unpack(History, reported)
        last = history.curve[-1]
        text = f"Training: epoch {last.epoch:.1f} of {history.planned_epochs}"
        text += f", validation loss {last.val_loss:.2f}"
        if history.seconds_left is not None:
            text += f", about {duration(history.seconds_left)} left"
        return Progress(history.fraction, text)

    def work(self, store: Store, folder: Path) -> None:
        from catlab.embedding.training import train  # loads TensorFlow

        reported = 0.0

        def watch(history: History, best: Model | None) -> None:
            nonlocal reported
            if best is not None:
                write_bytes(folder / MODEL, dump_model(best))
            if best is not None or time.monotonic() - reported > 0.2:
                report(folder, pack(history))
                reported = time.monotonic()

        table = self.open(store)
        model, history = train(table, self.settings.without_defaults(len(table)), watch)
        write_bytes(folder / MODEL, dump_model(model))
        report(folder, pack(history))


def run_embedding(store: Store, run: str) -> Embedding:
    model = load_model(store.job_folder(run) / MODEL)
    return Embedding.of(model, TrainJob.load(store, run).open(store))
