"""A lecture hall on one server. Most students are websockets; one is a real Chromium."""

import random
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import numpy as np
from playwright.sync_api import Page

from benchmarks.browser import chromium
from benchmarks.harness import Bench
from benchmarks.server import Server, wait_for, wait_until_idle
from benchmarks.session import Session, open_socket
from benchmarks.student import (
    CHECKED,
    SEEDS,
    Notes,
    Student,
    any_stops,
    download_of,
    is_right_file,
    train,
)
from catlab.simulation.run import run_simulation
from catlab.simulation.scenario import REFERENCE_ENCODINGS, SHARE_STEPS, SMOOTHING_STEPS, Scenario
from catlab.simulation.sentences import on_the_share
from catlab.simulation.simulator import cells_by_model
from catlab.workspace.runs import Run

# From the slider's event until the browser has painted the figures of the new stops.
MOVE = """async ([share, smoothing]) => {
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))
  const started = performance.now()
  document.querySelectorAll(".sim-sliders input").forEach((input, i) => {
    input.value = [share, smoothing][i]
    input.dispatchEvent(new Event("input"))
  })
  do await painted()
  while (document.querySelector(".sim-picture").ariaBusy === "true")
  return [(performance.now() - started) / 1000, document.querySelector(".sim-picture").textContent]
}"""


def sliders(bench: Bench) -> None:
    """Every pair of stops of the default data set, on an idle server."""
    with bench.server("sliders") as server, chromium() as browser:
        page = _open_simulate(browser.new_page(), server)
        stops = [(i, j) for i in range(len(SHARE_STEPS)) for j in range(len(SMOOTHING_STEPS))]
        random.Random(0).shuffle(stops)
        before = _cpu_seconds(server)
        waits = [_move(page, *stop) for stop in stops]
        each = (_cpu_seconds(server) - before) / len(stops)
    bench.report("a slider move, seconds of the server's time", each, at_most=0.015)
    detail = f"slowest {max(waits):.3f} s of {len(waits)}"
    bench.report("a slider move, median seconds in Chromium", median(waits), detail)


def first_start(bench: Bench) -> None:
    """From a server's very first start until the default encodings have every stop."""
    files = sum(cells[0].encoding in REFERENCE_ENCODINGS for cells in cells_by_model(Scenario()))
    wait_until_idle()
    started = time.perf_counter()
    with Server(Path(tempfile.mkdtemp(dir=bench.folder)), CATLAB_AHEAD="on") as server:
        wait_for(lambda: len(list(server.runs.glob("simulation/[!.]*.npy"))) >= files, 1_800)
        bench.report("a first start, seconds", time.perf_counter() - started)


def whole_class(bench: Bench) -> Notes:
    students = 8 if bench.quick else 100
    print(f"A class of {students} students, with a full-size training running", flush=True)
    with bench.server("idle") as server, ThreadPoolExecutor(SEEDS) as pool:
        wait_until_idle()
        alone = list(pool.map(lambda seed: _train_alone(server, seed), range(SEEDS)))
    checked = Scenario(SHARE_STEPS[CHECKED[0]], SMOOTHING_STEPS[CHECKED[1]])
    scores = run_simulation(checked).to_frame().set_index("arm")["auc_all"].to_dict()
    sentences = [on_the_share(scores, checked.unseen_share)]
    notes, waits, peak = Notes(), [], 0.0

    def attend(number: int) -> tuple[Session, bytes]:
        with open_socket(server.port) as socket:
            session = Session(socket)
            try:
                return session, Student(session, number, notes).attend(sentences)
            finally:
                notes.faults += session.errors

    server = bench.server("class")
    with keeping_the_log(server, notes.faults):
        with (
            server,
            open_socket(server.port) as socket,
            chromium() as browser,
            ThreadPoolExecutor(students) as pool,
        ):
            page, lecturer = _open_simulate(browser.new_page(), server), Session(socket)
            token = server.visitor_with(bench.merchants(bench.rows)).token
            lecturer.open("train", f"token={token}")
            lecturer.set("Epochs", double_value=1_000)  # so that it outlasts the class
            lecturer.click("Train")
            futures, rng = [pool.submit(attend, each) for each in range(students)], random.Random(0)
            while not all(future.done() for future in futures) and lecturer.poll():
                waits.append(_move(page, *any_stops(rng)))
                peak = max(peak, server.gigabytes())
            notes.faults += lecturer.errors
            notes.faults += ["the large job ended early"] * (not lecturer.fragment)

        for number, future in enumerate(futures):  # only now, as reading the files takes a core
            if error := future.exception():
                notes.faults.append(repr(error))
                continue
            session, file = future.result()
            run, label = _run_of(server, session), download_of(number)
            if not np.allclose(run.embedding().vectors, alone[number % SEEDS][1], atol=1e-4):
                notes.faults.append("another embedding")
            if not is_right_file(label, file, run):
                notes.faults.append(f'"{label}" gave a wrong file')

    def report_waits(name: str, seconds: list[float], at_most: float | None = None) -> None:
        detail = f"median {median(seconds):.2f} s of {len(seconds)}"
        bench.report(f"class, 95% of {name}, s", np.quantile(seconds, 0.95), detail, None, at_most)

    bench.report("class, faults", len(notes.faults), " ".join(notes.faults[:3]), at_most=0)
    report_waits("slider moves in Chromium", waits, at_most=0.1)
    report_waits("slider moves in other data sets", notes.other_datasets)
    report_waits("clicks outside the lesson", notes.clicks, at_most=1.5)
    report_waits("clicks in the lesson", notes.lesson_clicks, at_most=1.5)
    report_waits("downloads", notes.downloads)
    report_waits("curves in other data sets", notes.curves)
    slowest, idle = max(notes.trainings), max(wait for wait, _ in alone)
    detail = f"the longest wait is {slowest:.1f} s against {idle:.1f} s"
    bench.report("class, trainings, times an idle server's", slowest / idle, detail, at_most=4)
    bench.report("class, all processes, GB", peak, at_most=4)
    return notes


@contextmanager
def keeping_the_log(server: Server, faults: list[str]) -> Iterator[None]:
    """After a fault or an exception, copy the server's log to a file that outlasts the run."""
    try:
        yield
    except Exception as error:
        faults.append(repr(error))
        raise
    finally:
        if faults:
            with tempfile.NamedTemporaryFile(
                "w", prefix="catlab-class-", suffix=".log", encoding="utf-8", delete=False
            ) as kept:
                print("Faults:", *faults, "\nServer:", server.log.read_text(), sep="\n", file=kept)
            print(f"The faults and the server's log are in {kept.name}", flush=True)


def _train_alone(server: Server, seed: int) -> tuple[float, np.ndarray]:
    with open_socket(server.port) as socket:
        session = Session(socket)
        return train(session, seed), _run_of(server, session).embedding().vectors


def _run_of(server: Server, session: Session) -> Run:
    workspace = server.visitor(session.token)
    return Run(workspace.store, workspace.entries("train")[0].job)


def _open_simulate(page: Page, server: Server) -> Page:
    wait_until_idle()
    page.goto(f"{server.url}/simulate")
    page.wait_for_selector(".sim-picture .scatterlayer .trace")
    wait_until_idle()
    return page


def _move(page: Page, share: int, smoothing: int) -> float:
    seconds, text = page.evaluate(MOVE, [share, smoothing])
    if f"{SHARE_STEPS[share]:.0%} unseen, M = {SMOOTHING_STEPS[smoothing]:g}," not in text:
        raise RuntimeError("the picture does not follow the sliders")
    return float(seconds)


def _cpu_seconds(server: Server) -> float:
    return sum(sum(each.cpu_times()[:2]) for each in server.family())
