"""Finding a run's segments."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from catlab.cache import MB, bounded_cache, bytes_in
from catlab.errors import CatlabError
from catlab.files import write_json
from catlab.jobs.kinds.train import TrainJob, run_embedding
from catlab.jobs.progress import DAMAGED, load_array, save_array
from catlab.jobs.spec import RunJob
from catlab.jobs.store import Store, read_record
from catlab.maps.segments import Segments, find_segments
from catlab.stored import pack, stored, unpack

NUMBERS, DESCRIBED = "numbers.npy", "segments.json"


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
