"""Training a run again under a low and a high KL weight."""

from dataclasses import dataclass, replace
from pathlib import Path

from catlab.embedding.saving import dump_model
from catlab.embedding.settings import VAESettings
from catlab.files import write_bytes
from catlab.jobs.kinds.train import TrainJob
from catlab.jobs.progress import stage
from catlab.jobs.spec import RunJob
from catlab.jobs.store import Store
from catlab.stored import stored

MODELS = ("low.catlab", "high.catlab")


@stored("contrast")
@dataclass(frozen=True, kw_only=True)
class KLWeightsJob(RunJob):
    low: float
    high: float

    def work(self, store: Store, folder: Path) -> None:
        from catlab.embedding.training import train  # loads TensorFlow

        run = TrainJob.load(store, self.run)
        table = run.open(store)

        def fit(settings: VAESettings, half: int) -> None:
            text = f"Training with a KL weight of {settings.kl_weight:g}"
            show = stage(folder, text, half / 2, (half + 1) / 2)
            model, _ = train(table, settings, lambda history, _: show(history.fraction))
            write_bytes(folder / MODELS[half], dump_model(model))

        for half, weight in enumerate([self.low, self.high]):
            fit(replace(run.settings, kl_weight=weight), half)
