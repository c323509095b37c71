"""Finding a run's segments."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from catlab.cache import bounded_cache
from catlab.files import read_json, write_json
from catlab.jobs.kinds.train import Training, run_embedding
from catlab.jobs.progress import save_array
from catlab.jobs.spec import Job
from catlab.jobs.store import Store
from catlab.maps.segments import Segments, find_segments
from catlab.stored import pack, stored, unpack

NUMBERS, DESCRIBED = "numbers.npy", "segments.json"


@stored("segments")
@dataclass(frozen=True, kw_only=True)
class Segmenting(Job):
    run: str
    wanted: int | None  # None for the suggested number

    def work(self, store: Store, folder: Path) -> None:
        table = Training.load(store, self.run).open(store)
        found = find_segments(table, run_embedding(store, self.run).vectors, self.wanted)
        save_array(folder / NUMBERS, found.numbers)
        write_json(folder / DESCRIBED, pack(found, []))


@bounded_cache(16)
def load_segments(store: Store, job: str) -> Segments:
    folder = store.job_folder(job)
    described = read_json(folder / DESCRIBED) | {"numbers": {"array": 0}}
    return unpack(Segments, described, lambda _: np.load(folder / NUMBERS))
