"""Make the README's training.gif from the real Train page: `python -m docs.animation`."""

import io
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from playwright.sync_api import Page

from benchmarks.browser import chromium
from benchmarks.server import Server

GIF = Path(__file__).with_name("training.gif")
PICTURES, MILLISECONDS, LAST_MILLISECONDS = 56, 100, 2_200
COLOURS, MARGIN = 28, 12
SEEK = """async (share) => {
  const { player } = window.catlabTraining
  if (!share) player.restart()
  player.seek(share * player.last)
  await new Promise(requestAnimationFrame)
}"""


def pictures_of(page: Page) -> list[Image.Image]:
    """The player, from the first frame to the last. It lingers at the start, where most happens."""
    pictures = []
    for share in np.linspace(0, 1, PICTURES) ** 1.6:
        page.evaluate(SEEK, share)
        shot = page.locator(".player-stage").screenshot()
        pictures.append(
            ImageOps.expand(Image.open(io.BytesIO(shot)).convert("RGB"), MARGIN, "white")
        )
    return pictures


def save(pictures: list[Image.Image]) -> None:
    """With one palette for all, what has not changed is left out of the next picture."""
    palette = pictures[PICTURES // 2].quantize(COLOURS, Image.Quantize.FASTOCTREE)
    first, *others = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    durations = [MILLISECONDS] * len(others) + [LAST_MILLISECONDS]
    first.save(GIF, save_all=True, append_images=others, duration=durations, loop=0, optimize=True)


with (
    tempfile.TemporaryDirectory() as folder,
    Server(Path(folder), CATLAB_WORKERS="1") as server,
    chromium() as browser,
):
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    page.goto(f"{server.url}/train?table=gapminder&start=1")
    page.get_by_text("Trained in").wait_for(timeout=300_000)
    save(pictures_of(page))
print(f"{GIF}: {GIF.stat().st_size / 1e6:.2f} MB")
