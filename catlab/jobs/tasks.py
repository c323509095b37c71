"""What runs in a worker. A job is a function of its folder, where it leaves its results."""

import logging
from pathlib import Path

from catlab.embedding.settings import VAESettings
from catlab.embedding.support import why_no_tensorflow
from catlab.errors import CatlabError
from catlab.files import write_json
from catlab.jobs.progress import OUTCOME, Stopped, flush
from catlab.jobs.spec import Job
from catlab.jobs.store import Store

WORKER_LOST = (
    "The worker died while running this, most likely for lack of memory. "
    "Start it again, or try a smaller table."
)


def run_job(path: str) -> None:
    """Run the job in a folder, and record how it ended."""
    folder = Path(path)
    if not folder.is_dir():
        raise CatlabError("The worker cannot see the runs folder. All hosts must share it.")
    store = Store(folder.parents[1])
    outcome = {"state": "done", "message": ""}
    try:
        Job.load(store, folder.name).work(store, folder)
        flush(folder)
    except Stopped:
        return
    except CatlabError as error:
        outcome = {"state": "failed", "message": str(error)}
    except MemoryError:
        outcome = {"state": "failed", "message": WORKER_LOST}
    write_json(folder / OUTCOME, outcome)


def warm_up() -> None:
    """Load TensorFlow and trace a step once, so that the first real job starts at once."""
    if why_no_tensorflow():
        return
    from catlab.embedding.training import train
    from catlab.tables.example import synthetic_merchants
    from catlab.tables.reading import load_table

    try:
        train(load_table(synthetic_merchants(20).iloc[:, 2:5]), VAESettings(epochs=1))
    except Exception:  # the job that needs TensorFlow will meet this too, and report it
        logging.getLogger("catlab").exception("Warming up a worker failed")
