"""Laying out a run's vectors with t-SNE, and finding its segments, in a worker."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from catlab.arrays import FloatArray
from catlab.cache import MB, bounded_cache, bytes_in
from catlab.errors import CatlabError
from catlab.files import write_json
from catlab.maps.segments import Segments, find_segments
from catlab.maps.settings import TSNESettings
from catlab.maps.tsne import fit_tsne, place_all, plan_tsne
from catlab.server.job import RunJob
from catlab.server.progress import DAMAGED, load_array, report, save_array
from catlab.server.store import Store, read_record
from catlab.stored import pack, stored, unpack
from catlab.vae.jobs import TrainJob, run_embedding

ROWS, LAYOUT, PLACES = "rows.npy", "layout.npy", "places.npy"

NUMBERS, DESCRIBED = "numbers.npy", "segments.json"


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


@stored("segments")
@dataclass(frozen=True, kw_only=True)
class SegmentJob(RunJob):
    doing = "Finding segments"

    wanted: int | None  # None for the suggested number

    def work(self, store: Store, folder: Path) -> None:
        table = TrainJob.load(store, self.run).open(store)
        found = find_segments(table, run_embedding(store, self.run).vectors, self.wanted)
        save_array(folder / NUMBERS, found.numbers)
        write_json(folder / DESCRIBED, pack(found, []))


@bounded_cache(50 * MB, bytes_in)
def load_segments(store: Store, job: str) -> Segments:
    folder = store.job_folder(job)
    if (described := read_record(folder / DESCRIBED, partial(_unpack, folder))) is None:
        raise CatlabError(DAMAGED)
    return described


def _unpack(folder: Path, saved: dict[str, Any]) -> Segments:
    saved |= {"numbers": {"array": 0}}
    return unpack(Segments, saved, lambda _: load_array(folder / NUMBERS))
