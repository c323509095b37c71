"""Training latent planes of a run's table under a low, a middling and a high KL weight."""

from dataclasses import dataclass
from pathlib import Path

from catlab.embedding.saving import dump_model
from catlab.embedding.settings import VAESettings
from catlab.files import write_bytes
from catlab.jobs.kinds.train import TrainJob
from catlab.jobs.progress import stage
from catlab.jobs.spec import RunJob
from catlab.jobs.store import Store
from catlab.stored import stored


@stored("contrast")
@dataclass(frozen=True, kw_only=True)
class KLWeightsJob(RunJob):
    low: float
    high: float
    middling: float | None = None  # format 2 had none, and kept the run's preset and latent size

    @property
    def weights(self) -> dict[str, float]:
        """By the name of the model's file."""
        weights = {"low": self.low, "middling": self.middling, "high": self.high}
        return {f"{name}.catlab": each for name, each in weights.items() if each is not None}

    def work(self, store: Store, folder: Path) -> None:
        from catlab.embedding.training import train  # loads TensorFlow

        run = TrainJob.load(store, self.run)
        table, total = run.open(store), len(self.weights)
        shared = VAESettings("deep", seed=run.settings.seed, weights=run.settings.weights)

        def fit(done: int, file: str, weight: float) -> None:
            text = f"Training with a KL weight of {weight:g}"
            show = stage(folder, text, done / total, (done + 1) / total)
            settings = shared.changed({"latent_size": 2, "kl_weight": weight})
            model, _ = train(table, settings, lambda history, _: show(history.fraction))
            write_bytes(folder / file, dump_model(model))

        for done, (file, weight) in enumerate(self.weights.items()):
            fit(done, file, weight)
