"""The app with one visitor: retraining, large uploads, and the full-size table in a browser."""

import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

import pandas as pd
from playwright.sync_api import Page

from benchmarks.browser import chromium
from benchmarks.harness import SAMPLE, Bench, catlab
from benchmarks.server import Server, wait_until_idle
from benchmarks.session import Session, open_socket
from benchmarks.student import train

PATIENCE = 600_000
LOOKING = 3  # seconds that a newcomer spends on the front page
TABLES = "penguins", "gapminder", "merchants"
TOUR: list[tuple[str, str, list[str]]] = [  # a page, its link, and the buttons to press there
    ("", "", []),
    ("data", "table={table}", []),
    ("train", "start=1", []),
    ("explore", "view=levels", []),
    ("explore", "view=pca&row=0", []),
    ("explore", "view=tsne&tab=segments", []),
    ("decode", "tab=interpolation", []),
    ("decode", "tab=samples", []),
    ("decode", "tab=steps", []),
    ("train", "vary=kl_weight", []),
    ("simulate", "", []),
    ("simulate", "column=country&target=lifeExp", []),
    ("compare", "", ["Compare"]),
    ("clean", "", ["Check the table"]),
    ("lessons", "", []),
]


def retraining(bench: Bench) -> None:
    with bench.server("retraining") as server, open_socket(server.port) as socket:
        session = Session(socket)
        session.open("train", f"token={server.visitor_with(SAMPLE).token}")
        waits, memory = [], []
        for seed in range(3 if bench.quick else 20):
            wait_until_idle()
            session.set("Seed", double_value=seed)
            started = time.perf_counter()
            session.click("Train")
            while not any("epoch" in e.text for name, e in session.elements if name == "progress"):
                if not session.poll():
                    break
            waits.append(time.perf_counter() - started)
            session.watch()
            wait_until_idle()
            memory.append(server.gigabytes())
    detail = f"slowest {max(waits):.1f} s"
    bench.report("Train to first point, seconds", median(waits), detail, at_most=3)
    _report_growth(bench, "retrainings", memory)


def uploads(bench: Bench) -> None:
    """Each is another table to the server, as its last row is repeated once more."""
    rows, file = bench.rows * 5 // 4, bench.folder / "upload.csv"  # 50 MB at full size
    data = bench.merchants(rows).read_bytes()
    last_row, count = data.splitlines(keepends=True)[-1], 4 if bench.quick else 20
    for visitors, who in [(1, "one visitor"), (count, "a visitor each")]:
        with bench.server(f"uploads-{visitors}") as server, chromium() as browser:
            memory = []
            for extra in range(count):
                if extra < visitors:
                    (page := browser.new_page()).goto(f"{server.url}/data")
                file.write_bytes(data + last_row * extra)
                _upload(page, file, rows + extra)
                memory.append(server.family()[0].memory_info().rss / 1e9)
        _report_growth(bench, f"uploads of {len(data) / 1e6:.0f} MB, {who}", memory)


def journey(bench: Bench) -> None:
    table = bench.merchants(bench.rows)
    command = catlab("embed", table, "-o", bench.folder / "by-command.csv").seconds
    with bench.server("journey") as server, chromium() as browser:
        page = browser.new_page()
        page.goto(server.url)
        wait_until_idle()
        started = time.perf_counter()
        page.set_default_timeout(PATIENCE)
        page.locator("input[type=file]").first.set_input_files(table)
        page.get_by_text("Trained in").wait_for()
        page.get_by_role("button", name="Download").first.click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Embedding as CSV").click()
        vectors = download.value.path()
        seconds = time.perf_counter() - started
        ids = pd.read_csv(vectors, usecols=[0]).iloc[:, 0]
    if not ids.equals(pd.read_csv(table, usecols=["merchant_id"])["merchant_id"]):
        raise RuntimeError("the download does not have the table's rows")
    detail = f"{seconds:.0f} s against {command:.0f} s"
    bench.report(
        "upload to download in Chromium, times `embed`", seconds / command, detail, at_most=1.5
    )


def small_host(bench: Bench) -> None:
    """One visitor does something on every page with each built-in table, from a first start."""
    (folder := bench.folder / "small-host").mkdir()
    server, peaks = Server(folder, CATLAB_WORKERS="1", CATLAB_AHEAD="on"), [0.0]
    with server, open_socket(server.port) as socket, ThreadPoolExecutor(1) as pool:
        tour = pool.submit(
            tour_of_every_page, Session(socket), TABLES[: 1 if bench.quick else None]
        )
        while not tour.done():
            peaks.append(server.gigabytes())
            time.sleep(0.2)
        tour.result()
    bench.report("one worker, every page, all processes, GB", max(peaks), at_most=1.5)


def tour_of_every_page(session: Session, tables: Sequence[str]) -> None:
    """Raises if a page shows an error."""
    for table in tables:
        for page, query, buttons in TOUR:
            session.open(page, query.format(table=table))
            session.watch()
            for button in buttons:
                session.click(button)
                session.watch()
            if session.errors:
                raise RuntimeError(f"{table}, {page}?{query}: {session.errors}")


def newcomer(bench: Bench) -> None:
    """The first training on a new server, while that works ahead and while it does not."""
    waits: dict[str, list[float]] = {"on": [], "off": []}
    for ahead in ["on", "off"] * (1 if bench.quick else 3):
        wait_until_idle()
        server = Server(Path(tempfile.mkdtemp(dir=bench.folder)), CATLAB_AHEAD=ahead)
        with server, open_socket(server.port) as socket:
            session = Session(socket)
            session.open("")
            time.sleep(LOOKING)
            waits[ahead].append(train(session, seed=0))
    on, off = map(median, waits.values())
    detail = f"{on:.1f} s against {off:.1f} s"
    bench.report("first training, times that with no work ahead", on / off, detail, at_most=1)


def _upload(page: Page, file: Path, rows: int) -> None:
    page.set_default_timeout(PATIENCE)
    page.locator("input[type=file]").first.set_input_files(file)
    page.get_by_text(f"{rows:,}").first.wait_for()
    page.wait_for_selector("[data-test-script-state=notRunning]")


def _report_growth(bench: Bench, name: str, gigabytes: list[float]) -> None:
    half = len(gigabytes) // 2
    detail = "GB after each: " + " ".join(f"{each:.2f}" for each in gigabytes)
    growth = max(gigabytes[half:]) / max(gigabytes[:half])
    bench.report(f"{name}, later peak over earlier", growth, detail, at_most=1.1)
