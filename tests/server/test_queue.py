import pytest

from benchmarks.server import wait_for
from catlab.comparison.jobs import EncodeJob
from catlab.errors import CatlabError
from catlab.server import queue as queueing
from catlab.server.queue import JobQueue


def submit(queue, visitor, number):
    return queue.submit(visitor, EncodeJob(comparison=str(number), encoding="none"))


def test_thirty_identical_jobs_cost_one_fit_even_after_a_restart(store, gated):
    queue = JobQueue(store, gated)
    [job] = {submit(queue, f"student {n}", 1) for n in range(30)}
    gated.gate.set()
    wait_for(lambda: queue.status(job).state == "done")
    assert submit(queue, "late", 1) == submit(JobQueue(store, gated), "later", 1) == job
    assert gated.started == [job]


def test_one_running_job_per_visitor_and_positions(store, gated):
    queue = JobQueue(store, gated)
    jobs = [submit(queue, visitor, n) for n, visitor in enumerate("aabc")]
    found = [(queue.status(job).state, queue.status(job).position) for job in jobs]
    assert found == [("running", 0), ("waiting", 1), ("running", 0), ("waiting", 2)]
    queue.leave("a", jobs[1])
    assert queue.status(jobs[3]).position == 1
    gated.gate.set()
    wait_for(lambda: not queue.is_busy)
    assert sorted(gated.started) == sorted([jobs[0], *jobs[2:]])


def test_the_queue_is_bounded(store, gated, monkeypatch):
    monkeypatch.setattr(queueing, "MAX_JOBS", 4)
    queue = JobQueue(store, gated)
    for n in range(3):
        submit(queue, "a", n)
    with pytest.raises(CatlabError, match="3 jobs under way"):
        submit(queue, "a", 3)
    submit(queue, "b", 3)
    with pytest.raises(CatlabError, match="queue is full"):
        submit(queue, "c", 4)


def test_a_stop_ends_a_job_only_for_its_last_watcher_and_is_never_cached(store, gated):
    queue = JobQueue(store, gated)
    job = submit(queue, "a", 1)
    submit(queue, "b", 1)
    copies = []
    queue.stop("a", job, copies.append)
    assert (queue.status(copies[0]).state, queue.status(job).state) == ("stopped", "running")
    queue.stop("b", job, copies.append)
    assert submit(queue, "c", 1) not in (job, *copies)
    wait_for(lambda: not queue.status(job).is_live)


def test_a_job_cut_off_by_a_restart_says_so(store, gated):
    job = submit(JobQueue(store, gated), "a", 1)
    status = JobQueue(store, gated).status(job)
    assert status.state == "interrupted"
    assert "restarted" in status.message
