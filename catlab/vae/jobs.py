"""Training a VAE in a worker."""

import logging
import math
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from catlab.files import append_bytes, write_bytes
from catlab.server.job import Job, TableSpec
from catlab.server.progress import Progress, report
from catlab.server.store import Store
from catlab.stored import pack, stored, unpack
from catlab.table.reading import load_table
from catlab.table.synthetic import synthetic_merchants
from catlab.vae.history import History
from catlab.vae.model import Model
from catlab.vae.saving import dump_model, load_model
from catlab.vae.settings import VAESettings
from catlab.vae.support import why_no_tensorflow
from catlab.vae.vectors import Embedding
from catlab.wording import duration

MODEL = "model.catlab"
FRAMES = "frames.bin"  # records of `frames.frame_type`, one after another
REPORT_SECONDS = 0.25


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
        ends = {"curve": [reported["curve"][0], reported["curve"][-1]], "epochs": []}
        history = unpack(History, reported | ends)  # every watcher's every poll comes here
        last = history.curve[-1]
        text = f"Training: epoch {last.epoch:.1f} of {history.planned_epochs}"
        text += f", validation loss {last.val_loss:.2f}"
        if history.seconds_left is not None:
            text += f", about {duration(history.seconds_left)} left"
        return Progress(history.fraction, text)

    def work(self, store: Store, folder: Path) -> None:
        from catlab.vae.training.loop import train  # loads TensorFlow

        reported_at = -math.inf
        unsaved: Model | None = None

        def watch(history: History, best: Model | None) -> None:
            """Stopping keeps the folder as it is, so the model is saved along with its history."""
            nonlocal reported_at, unsaved
            unsaved = best or unsaved
            if time.monotonic() - reported_at > REPORT_SECONDS:
                if unsaved:
                    write_bytes(folder / MODEL, dump_model(unsaved))
                report(folder, pack(history))
                reported_at, unsaved = time.monotonic(), None

        def keep_frame(frame: np.ndarray) -> None:
            append_bytes(folder / FRAMES, frame.tobytes())

        table = self.open(store)
        settings = self.settings.without_defaults(len(table), table.roles)
        write_bytes(folder / FRAMES, b"")  # a cluster may run a job a second time
        model, history = train(table, settings, watch, keep_frame=keep_frame)
        write_bytes(folder / MODEL, dump_model(model))
        report(folder, pack(history))


def run_embedding(store: Store, run: str) -> Embedding:
    model = load_model(store.job_folder(run) / MODEL)
    return Embedding.of(model, TrainJob.load(store, run).open(store))


def warm_up() -> None:
    """Load TensorFlow and trace a step once, so that the first real job starts at once."""
    if why_no_tensorflow():
        return
    from catlab.vae.training.loop import train

    try:
        train(load_table(synthetic_merchants(20).iloc[:, 2:5]), VAESettings(epochs=1))
    except Exception:  # the job that needs TensorFlow will meet this too, and report it
        logging.getLogger("catlab").exception("Warming up a worker failed")
