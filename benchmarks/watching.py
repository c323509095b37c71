"""Watching a VAE learn: how soon and how smoothly the points move, and what the frames cost."""

import time
from pathlib import Path
from statistics import median

import numpy as np
from playwright.sync_api import Page

from benchmarks.browser import chromium
from benchmarks.harness import SAMPLE, Bench, catlab
from benchmarks.server import wait_until_idle
from benchmarks.visitor import PATIENCE
from catlab.files import append_bytes
from catlab.maps.sweeps import VARIATIONS
from catlab.server.workers import Process
from catlab.table.reading import load_table
from catlab.table.table import Table
from catlab.vae.settings import VAESettings
from catlab.workspace.examples import EXAMPLES

# Clicks Train, and notes the player's position at each of the browser's repaints until the end.
FOLLOW = """async (button) => {
  const [clicked, positions] = [performance.now(), []]
  const seconds = () => (performance.now() - clicked) / 1000
  button.click()
  while (window.catlabTraining?.player?.run.live ?? true) {
    await new Promise(requestAnimationFrame)
    const position = window.catlabTraining?.player?.position
    if (position) positions.push([seconds(), position])
  }
  return { positions, ended: seconds() }
}"""


def penguins(bench: Bench) -> None:
    """Each run has another seed, so that none is found among the stored ones."""
    with bench.server("watching") as server, chromium() as browser:
        runs = []
        for seed in range(1 if bench.quick else 5):
            with browser.new_page(viewport={"width": 1280, "height": 800}) as page:
                page.goto(f"{server.url}/train?table=penguins&seed={seed}")
                page.wait_for_selector(".js-plotly-plot .annotation")
                wait_until_idle()
                runs.append(watch(page))
    for name, bound in [
        ("Train to moving points, seconds", {"at_most": 2}),
        ("frames of the training a second", {"at_least": 5}),
        ("pictures drawn a second", {"at_least": 5}),
        ("Train to the end, seconds", {"at_most": 12}),
    ]:
        values = [run[name] for run in runs]
        detail = f"median of {len(values)}, from {min(values):.1f} to {max(values):.1f}"
        bench.report(f"penguins, {name}", median(values), detail, **bound)


def watch(page: Page) -> dict[str, float]:
    followed = page.get_by_role("button", name="Train", exact=True).evaluate(FOLLOW)
    seconds, positions = np.array(followed["positions"]).T
    moving = seconds[-1] - seconds[0]
    return {
        "Train to moving points, seconds": seconds[0],
        "frames of the training a second": positions[-1] / moving,
        "pictures drawn a second": len(np.unique(positions)) / moving,
        "Train to the end, seconds": followed["ended"],
    }


def sweeps(bench: Bench) -> None:
    """Each sweep has another seed, so that none finds a run among the stored ones."""
    full = bench.merchants(bench.rows)
    embed = catlab("embed", full, "-o", bench.folder / "by-command.parquet").seconds
    with bench.server("sweeps") as server, chromium() as browser:
        for name, yardstick in [("penguins", "one run"), ("full size", "`embed`")]:
            page = browser.new_page()
            page.set_default_timeout(PATIENCE)
            page.goto(server.url)
            if name == "penguins":
                page.goto(f"{server.url}/train?table=penguins")
                wait_until_idle()
                started = time.perf_counter()
                page.get_by_role("button", name="Train", exact=True).click()
            else:
                page.locator("input[type=file]").first.set_input_files(full)
            page.get_by_text("Trained in").wait_for()
            one = time.perf_counter() - started if name == "penguins" else embed
            for seed, setting in enumerate(VARIATIONS, start=1):
                wait_until_idle()
                started = time.perf_counter()
                page.goto(f"{server.url}/train?vary={setting}&seed={10 * seed}")
                last = 2 if setting in ("preset", "seed") else 3
                page.locator("[class*=st-key-sweep-map]").nth(last).wait_for()
                seconds = time.perf_counter() - started
                what, detail = f"{name}, sweep of {setting}", f"{seconds:.1f} s against {one:.1f} s"
                bench.report(f"{what}, times {yardstick}", seconds / one, detail, at_most=4)


def frames(bench: Bench) -> None:
    """In a worker, as in the app. The two kinds take turns, and the quickest of each counts."""
    tables = {"penguins": EXAMPLES["penguins"].table, "real sample": load_table(SAMPLE)}
    if not bench.quick:
        tables["full size"] = load_table(bench.merchants(bench.rows))
    worker, frames_file = Process(), bench.folder / "frames.bin"
    for name, table in tables.items():
        pairs = [
            [worker.submit(_seconds, table, path).result() for path in (None, frames_file)]
            for _ in range(2 if bench.quick else 4)
        ]
        plain, recorded = np.min(pairs, axis=0)
        detail = f"{recorded:.2f} s against {plain:.2f} s"
        label = f"standard with frames, times without, {name}"
        bench.report(label, recorded / plain, detail, at_most=1.1)
    worker.close()


def _seconds(table: Table, path: Path | None) -> float:
    from catlab.vae.training.loop import train  # loads TensorFlow

    keep = (lambda frame: append_bytes(path, frame.tobytes())) if path else None
    started = time.perf_counter()
    train(table, VAESettings(), keep_frame=keep)
    return time.perf_counter() - started
