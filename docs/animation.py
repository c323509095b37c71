"""Make the manual's training.gif from the real Train page: `python -m docs.animation`."""

import io
import tempfile
from pathlib import Path

from PIL import Image, ImageOps
from playwright.sync_api import Page

from benchmarks.browser import chromium
from benchmarks.server import Server

GIF = Path(__file__).with_name("training.gif")
MILLISECONDS, LAST_MILLISECONDS = 110, 2_200
COLOURS, MARGIN = 26, 12
GREYS = [255, 243, 232, 218, 195, 165, 135, 100]  # or the faint grid and the prior would be lost


def pictures_of(page: Page) -> list[Image.Image]:
    """A replay from the start. The browser's clock stands still for each picture."""
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 10)
    page.evaluate("catlabTraining.player.seek(0)")
    page.clock.run_for(3_000)
    page.evaluate("catlabTraining.player.restart()")
    page.clock.run_for(20)
    pictures, is_playing = [], True
    while is_playing:
        is_playing = page.evaluate("catlabTraining.player.playing")
        shot = Image.open(io.BytesIO(page.locator(".player-stage").screenshot()))
        pictures.append(ImageOps.expand(shot.convert("RGB"), MARGIN, "white"))
        page.clock.run_for(MILLISECONDS * (1 if len(pictures) < 35 else 2))  # less happens later
    return pictures


def save(pictures: list[Image.Image]) -> None:
    """With one palette for all, what has not changed is left out of the next picture."""
    palette = pictures[len(pictures) // 2].quantize(COLOURS, Image.Quantize.FASTOCTREE)
    palette.putpalette([*(grey for grey in GREYS for _ in "rgb"), *palette.getpalette()])
    first, *others = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    durations = [MILLISECONDS] * len(others) + [LAST_MILLISECONDS]
    first.save(GIF, save_all=True, append_images=others, duration=durations, loop=0, optimize=True)


with (
    tempfile.TemporaryDirectory() as folder,
    Server(Path(folder), CATLAB_WORKERS="1") as server,
    chromium() as browser,
):
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    page.clock.install()
    page.goto(f"{server.url}/train?table=gapminder&start=1")
    page.get_by_text("Trained in").wait_for(timeout=300_000)
    save(pictures_of(page))
print(f"{GIF}: {GIF.stat().st_size / 1e6:.2f} MB")
