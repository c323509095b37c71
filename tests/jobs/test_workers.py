"""Real processes: loky's on this machine, and a Dask cluster on loopback."""

import os
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
import pytest

from benchmarks.server import wait_for
from catlab.jobs.queueing import JobQueue
from catlab.jobs.tasks import warm_up
from catlab.jobs.workers import LocalWorkers
from catlab.jobs.workspace import Workspace
from catlab.runs.run import usable_runs
from tests.jobs.dask import Cluster
from tests.jobs.support import ENDLESS, QUICK, ended, points, vectors_of


@pytest.fixture(scope="module")
def local():
    workers = LocalWorkers(2, warm_up)
    yield workers
    workers.close()


def two_trainings(store, workers):
    queue = JobQueue(store, workers)
    visitors = [Workspace(store, queue) for _ in range(2)]
    pairs = [
        (each, each.train(each.table_ref(), replace(ENDLESS, seed=n, batch_size=2)))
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
    max(psutil.Process().children(recursive=True), key=lambda each: each.memory_info().rss).kill()
    unlucky, (lucky, entry) = check_only_one_fails(pairs)
    assert ended(unlucky, unlucky.train(unlucky.table_ref(), QUICK)).state == "done"
    assert lucky.status(entry).state == "running"
    lucky.stop(entry)
    wait_for(lambda: not lucky.queue.is_busy)


def is_idle():
    if sys.platform == "linux":
        return os.sched_getscheduler(0) == os.SCHED_IDLE
    return psutil.Process().nice() == getattr(psutil, "IDLE_PRIORITY_CLASS", 19)


def short_job(path):
    Path(path).write_text(str(is_idle()))


def job_that_lasts_until_it_gives_way(path):
    deadline = time.monotonic() + 60
    while not is_idle() and time.monotonic() < deadline:
        pass
    short_job(path)


def test_a_long_job_gives_way_and_the_next_job_does_not_inherit_that(tmp_path, monkeypatch):
    workers, answer = LocalWorkers(1, int), tmp_path / "was idle"
    jobs = {job_that_lasts_until_it_gives_way: (0.2, "True"), short_job: (60, "False")}
    try:
        for job, (long_seconds, was_idle) in jobs.items():
            monkeypatch.setattr("catlab.jobs.workers.LONG_SECONDS", long_seconds)
            workers.run(job, str(answer))
            assert answer.read_text() == was_idle
    finally:
        workers.close()


def test_a_cluster_runs_two_trainings_stops_one_and_agrees_with_this_machine(
    store, local, tmp_path
):
    with Cluster(tmp_path, workers=2) as cluster:
        (first, entry), (second, other) = two_trainings(store, cluster.workers)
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
        expected = vectors_of(here, on_this_machine)
        np.testing.assert_array_equal(vectors_of(first, on_cluster), expected)

        pairs = two_trainings(store, cluster.workers)
        cluster.processes[-1].kill()
        check_only_one_fails(pairs)
