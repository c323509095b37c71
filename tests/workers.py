import threading
from pathlib import Path

import pytest

from catlab.files import write_json
from catlab.server.progress import OUTCOME, STOP
from catlab.server.queue import JobQueue
from catlab.server.store import Store
from catlab.server.workers import Workers


class InThread(Workers):
    """Real jobs, in this process, where TensorFlow is loaded already."""

    def capacity(self):
        return 2

    def run(self, function, folder):
        function(folder)

    def close(self):
        pass


class Gated(InThread):
    """Jobs that do nothing, and end only when the test lets them."""

    def __init__(self):
        self.started, self.gate = [], threading.Event()

    def run(self, function, folder):
        self.started.append(Path(folder).name)
        while not self.gate.wait(0.01):
            if (Path(folder) / STOP).exists():
                return
        write_json(Path(folder) / OUTCOME, {"state": "done"})


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "runs")


@pytest.fixture
def queue(store):
    return JobQueue(store, InThread())


@pytest.fixture
def gated():
    workers = Gated()
    yield workers
    workers.gate.set()
