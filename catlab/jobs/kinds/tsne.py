"""Laying out a run's vectors with t-SNE."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from catlab.arrays import FloatArray
from catlab.jobs.kinds.train import run_embedding
from catlab.jobs.progress import report, save_array
from catlab.jobs.spec import RunJob
from catlab.jobs.store import Store
from catlab.maps.settings import TSNESettings
from catlab.maps.tsne import fit_tsne, place_all, plan_tsne
from catlab.stored import stored

ROWS, LAYOUT, PLACES = "rows.npy", "layout.npy", "places.npy"


@stored("tsne")
@dataclass(frozen=True, kw_only=True)
class TSNEJob(RunJob):
    doing = "t-SNE: the map is forming"
    useful_if_stopped = True

    settings: TSNESettings

    def work(self, store: Store, folder: Path) -> None:
        vectors = run_embedding(store, self.run).vectors
        plan = plan_tsne(vectors, self.settings)

        def watch(done: float, layout: FloatArray) -> None:
            save_array(folder / LAYOUT, layout.astype(np.float32))
            text = self.doing if done < 1 else "t-SNE: placing the other rows"
            report(folder, {"done": done, "text": text})

        save_array(folder / ROWS, plan.rows)
        layout = fit_tsne(vectors, plan, watch)
        watch(1.0, layout)
        save_array(folder / PLACES, place_all(vectors, plan, layout))
