"""The app with one visitor: retraining, large uploads, and the full-size table in a browser."""

import re
import time
from pathlib import Path
from statistics import median

import pandas as pd
from playwright.sync_api import Page

from benchmarks.browser import chromium
from benchmarks.harness import SAMPLE, Bench, catlab
from benchmarks.server import wait_until_idle
from benchmarks.session import Session, open_socket

PATIENCE = 600_000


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
            while session.poll():
                pass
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
        page.goto(f"{server.url}/data")
        wait_until_idle()
        started = time.perf_counter()
        _upload(page, table, bench.rows)
        page.get_by_test_id("stTopNavLink").filter(has_text="Train").click()
        page.get_by_role("button", name=re.compile(r"(^|\s)Train$")).click()
        page.get_by_text("Trained in").wait_for()
        page.get_by_role("link", name="Export the embedding").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Embedding as CSV").click()
        vectors = download.value.path()
        seconds = time.perf_counter() - started
        ids = pd.read_csv(vectors, usecols=[0]).iloc[:, 0]
    if not ids.equals(pd.read_csv(table, usecols=["merchant_id"])["merchant_id"]):
        raise RuntimeError("the download does not have the table's rows")
    detail = f"{seconds:.0f} s against {command:.0f} s"
    bench.report("upload to download in Chromium, times `embed`", seconds / command, detail)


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
