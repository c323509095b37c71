"""The app itself, on loopback: one visitor's waits, a class of thirty, and memory over time."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from typing import cast

import numpy as np
import psutil

from benchmarks.harness import SAMPLE, Bench, catlab
from benchmarks.server import Server, wait_for
from benchmarks.session import Session, open_socket
from catlab.embedding.vectors import load_embedding
from catlab.jobs.kinds.train import run_embedding
from catlab.jobs.queueing import JobQueue
from catlab.jobs.store import Store
from catlab.jobs.workspace import Workspace

SHARES = ["10%", "15%", "20%", "25%", "30%", "35%", "40%"]
SEEDS = 3  # the class splits over this many different trainings
MOVES, THINKING = 10, (0.5, 2.5)  # slider moves before and after Train, and seconds between them
DEADLINE = 600


def one_visitor(bench: Bench) -> None:
    with _server(bench, "alone") as server, open_socket(server.port) as socket:
        session = Session(socket)
        _slider_answers(session)
        _wait_until_idle()
        seconds = median(session.slide("Unseen share", share) for share in SHARES * 3)
        bench.report("a setting seen before, seconds", seconds, "whole page", at_most=0.1)

        session.open("train", f"token={_workspace(server, SAMPLE).token}")
        waits, memory = [], []
        for seed in range(3 if bench.quick else 20):
            _wait_until_idle()
            session.set("Seed", double_value=seed)
            started = time.perf_counter()
            session.click("Train")
            while not any("epoch" in e.text for name, e in session.elements if name == "progress"):
                if not session.poll():
                    break
            waits.append(time.perf_counter() - started)
            while session.poll():
                pass
            _wait_until_idle()
            memory.append(server.gigabytes())
        detail = f"slowest {max(waits):.1f} s"
        bench.report("Train to first point, seconds", median(waits), detail, at_most=3)
        half = len(memory) // 2
        detail = "GB after each: " + " ".join(f"{each:.2f}" for each in memory)
        growth = max(memory[half:]) / max(memory[:half])
        bench.report("retrainings, later peak over earlier", growth, detail, at_most=1.1)


def whole_class(bench: Bench) -> None:
    students = 8 if bench.quick else 30
    example, out = bench.folder / "example.csv", bench.folder / "alone.parquet"
    catlab("sample", "-o", example)
    vectors_alone = []
    for seed in range(SEEDS):
        catlab("embed", example, "-o", out, "--seed", seed)
        vectors_alone.append(load_embedding(out).vectors)

    with _server(bench, "class") as server, open_socket(server.port) as socket:
        lecturer = Session(socket)
        answers_alone = _slider_answers(lecturer)
        big = _workspace(server, bench.merchants(bench.rows))
        _wait_until_idle()
        lecturer.open("train", f"token={big.token}")
        lecturer.set("Epochs", double_value=200)  # so that it outlasts the class
        lecturer.click("Train")
        waits: list[float] = []
        deadline = time.monotonic() + DEADLINE

        def student(number: int) -> list[str]:
            rng = random.Random(number)
            with open_socket(server.port) as own:
                session, faults = Session(own), []

                def move_sliders() -> None:
                    session.open("simulate")
                    for share in rng.choices(SHARES, k=MOVES):
                        time.sleep(rng.uniform(*THINKING))
                        waits.append(session.slide("Unseen share", share))
                        if _answer(session) != answers_alone[share]:
                            faults.append(f"another answer at {share}")

                move_sliders()
                session.open("train")
                session.set("Seed", double_value=number % SEEDS)
                session.click("Train")
                workspace = Workspace(big.store, big.queue, session.token)
                for _ in range(5):
                    session.poll()
                move_sliders()
                session.open("train")
                while session.poll() and time.monotonic() < deadline:
                    pass
            vectors = run_embedding(big.store, workspace.entries("train")[0].job).vectors
            if not np.allclose(vectors, vectors_alone[number % SEEDS], atol=1e-4):
                faults.append("another embedding")
            return faults + session.errors

        peak = 0.0
        with ThreadPoolExecutor(students) as pool:
            futures = [pool.submit(student, number) for number in range(students)]
            while not all(future.done() for future in futures) and lecturer.poll():
                peak = max(peak, server.gigabytes())
        faults = [fault for future in futures for fault in future.result()] + lecturer.errors
        faults += ["the large job ended early"] * (lecturer.fragment is None)
        fits = len(big.store.jobs()) - 1

    bench.report(f"class of {students}, faults", len(faults), " ".join(faults[:3]), at_most=0)
    detail = f"median {median(waits):.2f} s of {len(waits)} moves; {fits} fits for the class"
    slowest = float(np.quantile(waits, 0.95))
    bench.report("class, 95% of slider moves within, seconds", slowest, detail, at_most=1)
    bench.report("class, all processes, GB", peak, at_most=5)


def _server(bench: Bench, name: str) -> Server:
    (bench.folder / name).mkdir()
    return Server(bench.folder / name)


def _workspace(server: Server, table: Path) -> Workspace:
    """A visitor who has uploaded a table. Their jobs go through the server's own queue."""
    workspace = Workspace(Store(server.runs), cast(JobQueue, None))
    workspace.upload("main", table.name, table.read_bytes())
    return workspace


def _answer(session: Session) -> str:
    return next(text for text in session.texts() if "The label code" in text)


def _slider_answers(session: Session) -> dict[str, str]:
    session.open("simulate")
    answers = {}
    for share in SHARES:
        session.slide("Unseen share", share)
        answers[share] = _answer(session)
    if len(set(answers.values())) < len(SHARES):
        raise RuntimeError("the slider does not move")
    return answers


def _wait_until_idle() -> None:
    """Until the workers are warm, and the simulator has worked ahead."""
    wait_for(lambda: psutil.cpu_percent(0.7) < 20)
