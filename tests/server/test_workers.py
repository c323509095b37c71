"""Real processes: loky's on this machine, and a Dask cluster on loopback."""

import os
import sys
import time
from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import psutil
import pytest

from benchmarks.server import wait_for
from catlab.comparison.jobs import CompareJob
from catlab.comparison.question import Question
from catlab.server.queue import JobQueue
from catlab.server.workers import LocalWorkers
from catlab.vae.jobs import warm_up
from catlab.vae.support import CRASHED
from catlab.workspace.runs import usable_runs
from catlab.workspace.workspace import Workspace
from tests.server.dask import Cluster
from tests.workspace.support import ENDLESS, QUICK, ended, points, vectors_of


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


def long_job(path):
    """It has used a minute of the processor, by the clock that a worker could judge it on."""
    clock = time.process_time
    time.process_time = lambda: clock() + 60
    time.sleep(1)
    Path(path).write_text(f"{os.sched_getscheduler(0)} {os.nice(0)}")


@pytest.mark.skipif(sys.platform != "linux", reason="it reads Linux's scheduling policy")
def test_a_long_job_yields_to_the_pages_but_keeps_a_share_of_a_busy_core(tmp_path):
    with closing(LocalWorkers(1, int)) as workers:
        workers.run(long_job, str(tmp_path / "priority"))
    policy, niceness = map(int, (tmp_path / "priority").read_text().split())
    assert (policy, niceness) == (os.SCHED_OTHER, min(os.nice(0) + 5, 19))


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("raise ImportError('DLL load failed')", "DLL load failed"),
        ("import os; os._exit(4)", "AVX"),
    ],
)
def test_a_tensorflow_that_cannot_be_loaded_fails_only_training(
    store, tmp_path, monkeypatch, fault, cause
):
    (tmp_path / "tensorflow.py").write_text(fault)
    monkeypatch.syspath_prepend(tmp_path)  # a worker inherits the path
    with closing(JobQueue(store, LocalWorkers(1, warm_up, CRASHED))) as queue:
        workspace = Workspace(store, queue)
        ref = workspace.table_ref()
        question = Question("sex", columns=("island",), encodings=("target",), folds=2)
        spec = CompareJob(**asdict(workspace.keep(ref)), question=question)
        assert ended(workspace, workspace.start(spec, ref.name, False)).state == "done"
        message = ended(workspace, workspace.train(ref, QUICK)).message
    assert "TensorFlow" in message and cause in message and "memory" not in message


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
