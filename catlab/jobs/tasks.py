"""What runs in a worker. A job is a function of its folder, where it leaves its results."""

import io
import logging
import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from catlab.arrays import FloatArray
from catlab.comparison.problem import Problem
from catlab.comparison.question import Question
from catlab.comparison.run import encoded_table, run_comparison
from catlab.embedding.history import History
from catlab.embedding.model import Model
from catlab.embedding.saving import dump_model, load_model
from catlab.embedding.settings import VAESettings
from catlab.embedding.vectors import Embedding, load_embedding
from catlab.errors import CatlabError
from catlab.files import read_json, write_bytes, write_json
from catlab.jobs.store import Store
from catlab.maps.settings import TSNESettings
from catlab.maps.tsne import fit_tsne, place_all, plan_tsne
from catlab.tables.export import to_bytes
from catlab.tables.table import Table

PROGRESS, OUTCOME, STOP = "progress.json", "outcome.json", "stop"
MODEL, ENCODED = "model.catlab", "encoded.parquet"
ROWS, LAYOUT, PLACES = "rows.npy", "layout.npy", "places.npy"
WORKER_LOST = (
    "The worker died while running this, most likely for lack of memory. "
    "Start it again, or try a smaller table."
)
Spec = dict[str, Any]


class Stopped(Exception):
    pass


def run_job(path: str) -> None:
    """Run the job in a folder, and record how it ended."""
    folder = Path(path)
    if not folder.is_dir():
        raise CatlabError("The worker cannot see the runs folder. All hosts must share it.")
    store = Store(folder.parents[1])
    outcome = {"state": "done", "message": ""}
    try:
        job = store.job(folder.name)
        TASKS[job["kind"]](store, folder, job["spec"])
    except Stopped:
        return
    except CatlabError as error:
        outcome = {"state": "failed", "message": str(error)}
    except MemoryError:
        outcome = {"state": "failed", "message": WORKER_LOST}
    write_json(folder / OUTCOME, outcome)


def warm_up() -> None:
    """Load TensorFlow and trace a step once, so that the first real job starts at once."""
    from catlab.embedding.training import train
    from catlab.tables.example import synthetic_merchants
    from catlab.tables.reading import load_table

    try:
        train(load_table(synthetic_merchants(20).iloc[:, 2:5]), VAESettings(epochs=1))
    except Exception:  # the job that needs TensorFlow will meet this too, and report it
        logging.getLogger("catlab").exception("Warming up a worker failed")


def table_in(store: Store, spec: Spec) -> Table:
    return store.table(spec["table"]).with_roles(spec["roles"])


def run_embedding(store: Store, run: str) -> Embedding:
    model = load_model(store.job_folder(run) / MODEL)
    return Embedding.of(model, table_in(store, store.job(run)["spec"]))


def changed_roles(store: Store, spec: Spec) -> dict[str, str]:
    first = store.table(spec["table"]).roles
    return {name: role for name, role in spec["roles"].items() if role != first[name]}


def embedding_in(store: Store, spec: Spec) -> Embedding:
    if spec["run"]:
        return run_embedding(store, spec["run"])
    return load_embedding(store.upload_path(spec["embedding"]))


def problem_in(store: Store, spec: Spec) -> Problem:
    embedding = embedding_in(store, spec) if spec["run"] or spec["embedding"] else None
    attributes = table_in(store, spec["attributes"]) if spec["attributes"] else None
    return Problem(table_in(store, spec), Question(**spec["question"]), embedding, attributes)


def read_progress(folder: Path) -> Any:
    return read_json(folder / PROGRESS)


def _report(folder: Path, progress: Any) -> None:
    if (folder / STOP).exists() or not folder.is_dir():
        raise Stopped
    write_json(folder / PROGRESS, progress)


def _save_array(path: Path, array: np.ndarray) -> None:
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    write_bytes(path, buffer.getvalue())


def _train(store: Store, folder: Path, spec: Spec) -> None:
    from catlab.embedding.training import train

    reported = 0.0

    def watch(history: History, best: Model | None) -> None:
        nonlocal reported
        if best is not None:
            write_bytes(folder / MODEL, dump_model(best))
        if best is not None or time.monotonic() - reported > 0.2:
            _report(folder, asdict(history))
            reported = time.monotonic()

    _, history = train(table_in(store, spec), VAESettings(**spec["settings"]), watch)
    _report(folder, asdict(history))


def _tsne(store: Store, folder: Path, spec: Spec) -> None:
    vectors = run_embedding(store, spec["run"]).vectors
    plan = plan_tsne(vectors, TSNESettings(**spec["settings"]))

    def watch(done: float, layout: FloatArray) -> None:
        _save_array(folder / LAYOUT, layout.astype(np.float32))
        _report(folder, {"done": done})

    _save_array(folder / ROWS, plan.rows)
    layout = fit_tsne(vectors, plan, watch)
    watch(1.0, layout)
    _save_array(folder / PLACES, place_all(vectors, plan, layout))


def _compare(store: Store, folder: Path, spec: Spec) -> None:
    run_comparison(
        problem_in(store, spec),
        lambda done, results: _report(folder, {"done": done, "results": asdict(results)}),
    )


def _encode(store: Store, folder: Path, spec: Spec) -> None:
    problem = problem_in(store, store.job(spec["comparison"])["spec"])
    write_bytes(folder / ENCODED, to_bytes(encoded_table(problem, spec["arm"]), ".parquet"))


TASKS: dict[str, Callable[[Store, Path, Spec], None]] = {
    "train": _train,
    "tsne": _tsne,
    "compare": _compare,
    "encode": _encode,
}
