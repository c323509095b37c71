"""Real processes: loky's on this machine, and a Dask cluster on loopback."""

import subprocess
import sys
from contextlib import ExitStack
from dataclasses import replace

import numpy as np
import psutil
import pytest

from benchmarks.server import CATLAB, free_port, is_listening, wait_for
from catlab.jobs.queueing import JobQueue
from catlab.jobs.runs import usable_runs
from catlab.jobs.simulator import Simulator
from catlab.jobs.tasks import warm_up
from catlab.jobs.workers import ClusterWorkers, LocalWorkers
from catlab.jobs.workspace import Workspace
from catlab.simulation.run import simulate
from catlab.simulation.scenario import Scenario, WorldSettings
from tests.jobs.support import ENDLESS, QUICK, ended, points, vectors_of


@pytest.fixture(scope="module")
def local():
    workers = LocalWorkers(2, warm_up)
    yield workers
    workers.close()


@pytest.fixture
def cluster(tmp_path):
    address = f"tcp://127.0.0.1:{free_port()}"
    dask = [sys.executable, "-m", "dask"]
    scheduler = [
        "scheduler",
        "--host",
        address,
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    ]
    worker = ["worker", address, "--host=127.0.0.1", "--nthreads=1", "--no-nanny", "--no-dashboard"]
    worker += ["--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:
        for command in (scheduler, worker, worker):
            process = subprocess.Popen(dask + command, cwd=tmp_path, stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
        wait_for(lambda: is_listening(int(address.rpartition(":")[2])))
        workers = ClusterWorkers(address)
        stack.callback(workers.close)
        wait_for(lambda: workers.capacity() == 2)
        yield workers, process


def two_trainings(store, workers):
    queue = JobQueue(store, workers)
    visitors = [Workspace(store, queue) for _ in range(2)]
    pairs = [
        (each, each.train(each.table_ref(), replace(ENDLESS, seed=n)))
        for n, each in enumerate(visitors)
    ]
    wait_for(lambda: all(points(*pair) >= 2 for pair in pairs))
    assert [each.status(entry).state for each, entry in pairs] == ["running", "running"]
    return pairs


def check_only_one_fails(pairs):
    wait_for(lambda: not all(each.status(entry).is_live for each, entry in pairs))
    lost, spared = sorted(pairs, key=lambda pair: pair[0].status(pair[1]).is_live)
    assert lost[0].status(lost[1]).state == "failed"
    assert "worker died" in lost[0].status(lost[1]).message
    return lost[0], spared


def test_a_worker_killed_mid_epoch_fails_only_its_own_job(store, local):
    pairs = two_trainings(store, local)
    next(
        child for child in psutil.Process().children() if "LokyProcess" in str(child.cmdline())
    ).kill()
    unlucky, (lucky, entry) = check_only_one_fails(pairs)
    assert ended(unlucky, unlucky.train(unlucky.table_ref(), QUICK)).state == "done"
    assert lucky.status(entry).state == "running"
    lucky.stop(entry)
    wait_for(lambda: not lucky.queue.is_busy)


def test_a_cluster_runs_two_trainings_stops_one_and_agrees_with_this_machine(store, local, cluster):
    workers, last_worker = cluster
    (first, entry), (second, other) = two_trainings(store, workers)
    first.stop(entry)
    assert np.isfinite(vectors_of(first, usable_runs(first)[0])).all()
    on_cluster = first.train(first.table_ref(), QUICK)
    assert ended(first, on_cluster).state == "done"
    assert second.status(other).state == "running"
    second.stop(other)

    elsewhere = replace(store, root=store.root.with_name("local"))
    here = Workspace(elsewhere, JobQueue(elsewhere, local))
    on_this_machine = here.train(here.table_ref(), QUICK)
    assert ended(here, on_this_machine).state == "done"
    np.testing.assert_array_equal(vectors_of(here, on_this_machine), vectors_of(first, on_cluster))

    pairs = two_trainings(store, workers)
    last_worker.kill()
    check_only_one_fails(pairs)


def test_an_unreachable_scheduler_gets_a_message(tmp_path):
    address = f"tcp://127.0.0.1:{free_port()}"
    command = [*CATLAB, "serve", "--cluster", address]
    found = subprocess.run(command, capture_output=True, text=True, timeout=120, cwd=tmp_path)
    assert found.returncode == 2
    assert found.stderr.startswith(f"catlab: No Dask scheduler answers at {address}")
    assert found.stderr.count("\n") == 1


def test_the_simulator_caches_and_works_ahead_only_when_training_is_idle():
    training = [True]
    simulator = Simulator(lambda: training[0])
    now, dropped, wished = (
        Scenario(share, world=WorldSettings(rows=500, worlds=3)) for share in (0.1, 0.2, 0.3)
    )
    try:
        simulator.wish("visitor", [dropped])
        assert simulator.get(now) is simulator.get(now)
        assert simulator.get(now).to_dict() == simulate(now).to_dict()
        simulator.wish("visitor", [wished])
        training[0] = False
        assert wait_for(lambda: simulator.peek(wished)).to_dict() == simulate(wished).to_dict()
        assert simulator.peek(dropped) is None
    finally:
        simulator.close()
