"""A real Dask cluster on loopback."""

import subprocess
import sys

from benchmarks.server import free_port, is_listening, wait_for
from catlab.server.cluster import ClusterWorkers

QUIET = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    def __init__(self, folder, workers, memory="0"):
        self.folder, self.count, self.memory = folder, workers, memory
        self.port, self.processes = free_port(), []
        self.address = f"tcp://127.0.0.1:{self.port}"

    def start(self):
        worker = ["worker", self.address, "--host=127.0.0.1", "--nthreads=1", "--no-nanny"]
        worker += ["--memory-limit", self.memory]
        for command in (["scheduler", "--host", self.address], *[worker] * self.count):
            self.processes.append(
                subprocess.Popen(
                    [sys.executable, "-m", "dask", *command, *QUIET],
                    cwd=self.folder,
                    stderr=subprocess.DEVNULL,
                )
            )
        wait_for(lambda: is_listening(self.port))

    def kill(self):
        while self.processes:
            with self.processes.pop(0) as process:
                process.kill()

    def __enter__(self):
        try:
            self.start()
            self.workers = ClusterWorkers(self.address)
            wait_for(lambda: self.workers.capacity() == self.count)
        except TimeoutError:
            self.kill()
            raise
        return self

    def __exit__(self, *error):
        self.workers.close()
        self.kill()
