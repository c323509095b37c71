"""What befalls a real Dask cluster: workers paused for memory, and a scheduler that restarts."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

from distributed import Client, LocalCluster

from benchmarks.server import CATLAB, free_port, wait_for
from catlab.server.cluster import ClusterWorkers
from tests.server.dask import Cluster


def run_somewhere(cluster, folder):
    """Run a job, and return the id of the process that it ran in."""

    def sign(path):
        Path(path, "pid").write_text(str(os.getpid()))

    folder.mkdir()
    cluster.workers.run(sign, str(folder))
    return int((folder / "pid").read_text())


def test_every_worker_counts_with_the_oldest_scheduler_allowed():
    """In distributed 2025.1 `identity` takes no argument. Later clients list only five workers."""
    with LocalCluster(
        n_workers=6,
        threads_per_worker=1,
        processes=False,
        protocol="tcp://",
        host="127.0.0.1",
        worker_dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        workers = ClusterWorkers(cluster.scheduler_address)
        as_of_old = {"identity": lambda: cluster.scheduler.identity()}
        with closing(workers), patch.dict(cluster.scheduler.handlers, as_of_old):
            assert len(wait_for(workers._look)) == 6


def test_a_paused_worker_gets_no_job_and_a_job_says_that_it_waits(tmp_path):
    def hold(dask_worker, megabytes):
        dask_worker.ballast = b"x" * megabytes * 1_000_000

    with (
        Cluster(tmp_path, workers=2, memory="600MB") as cluster,
        Client(cluster.address, set_as_default=False) as client,
        ThreadPoolExecutor() as pool,
    ):
        pids = client.run(os.getpid)
        first, second = sorted(pids)
        client.run(hold, megabytes=500, workers=[first])
        wait_for(lambda: cluster.workers.capacity() == 1)
        assert run_somewhere(cluster, tmp_path / "first") == pids[second]

        client.run(hold, megabytes=500, workers=[second])
        wait_for(lambda: client.scheduler_info()["workers"][second]["status"] == "paused")
        job = pool.submit(run_somewhere, cluster, later := tmp_path / "later")
        assert "lack of memory" in wait_for(lambda: cluster.workers.waiting_for(str(later)))
        client.run(hold, megabytes=0, workers=[first])
        assert job.result(120) == pids[first]


def test_the_server_finds_a_scheduler_after_its_client_has_given_up(tmp_path):
    with Cluster(tmp_path, workers=1) as cluster, ThreadPoolExecutor() as pool:
        before = run_somewhere(cluster, tmp_path / "first")
        cluster.kill()
        wait_for(lambda: cluster.workers._client.status == "closed")
        job = pool.submit(run_somewhere, cluster, later := tmp_path / "later")
        assert "does not answer" in wait_for(lambda: cluster.workers.waiting_for(str(later)))
        cluster.start()
        assert job.result(120) == cluster.processes[-1].pid != before


def test_an_unreachable_scheduler_gets_a_message(tmp_path):
    address = f"tcp://127.0.0.1:{free_port()}"
    command = [*CATLAB, "serve", "--cluster", address]
    found = subprocess.run(command, capture_output=True, text=True, timeout=120, cwd=tmp_path)
    assert found.returncode == 2
    assert found.stderr.startswith(f"catlab: No Dask scheduler answers at {address}")
    assert found.stderr.count("\n") == 1
