"""What a person does in the app, in the words of the screen."""

import io
import json
import re
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from catlab.ui.pages import PAGES

PATIENCE = 120_000
IDLE = "[data-testid=stApp][data-test-script-state=notRunning]"
MAP = ".st-key-latent_map .js-plotly-plot"

# Streamlit polls a job with setInterval, and each answer keeps the browser's core from the job.
POLL_SELDOM = """{
const every = setInterval
window.setInterval = (run, ms, ...rest) => every(run, ms === 500 ? 1500 : ms, ...rest)}"""


def new_context(browser, viewport=None, charts=True, **options):
    """A browser of one's own. Without `charts` it is spared the seconds that Plotly takes."""
    viewport = viewport or {"width": 1280, "height": 1100}
    context = browser.new_context(viewport=viewport, reduced_motion="reduce", **options)
    context.add_init_script(POLL_SELDOM)
    if not charts:
        context.add_init_script("window.catlabPlotly = new Promise(() => {})")
    return context


class Visitor:
    def __init__(self, page, url):
        self.page = page
        page.set_default_timeout(PATIENCE)
        page.goto(url)
        expect(page.get_by_role("heading", level=1)).to_be_visible()
        self.settle()

    def settle(self):
        self.page.wait_for_timeout(300)
        expect(self.page.locator(f"{MAP}[aria-busy]")).to_have_count(0)
        self.page.wait_for_selector(IDLE)
        assert not self.page.get_by_test_id("stException").count()

    def sees(self, text):
        found = self.page.get_by_text(text).locator("visible=true").first
        expect(found).to_be_visible()
        return found.text_content()

    def go(self, name):
        if menu := PAGES[name.lower()].menu:
            self.page.get_by_test_id("stTopNavSection").filter(has_text=menu).click()
        self.page.locator("[data-testid^=stTopNav][href]").filter(has_text=name).click()
        self.page.wait_for_url(f"**/{name.lower()}*")
        self.settle()

    def press(self, name, role="button"):
        label = re.compile(rf"(^|\s){re.escape(name)}$")
        self.page.get_by_role(role, name=label).locator("visible=true").first.click()
        self.settle()

    def unfold(self, title):
        self.page.locator("summary").filter(has_text=title).first.click()

    def choose(self, label, option):
        box = self.page.get_by_role("combobox", name=label)
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option, exact=True).click()
        self.page.keyboard.press("Escape")
        self.settle()

    def type(self, label, text):
        box = self.page.locator(f'input[aria-label^="{label}"]')
        box.fill(text)
        box.press("Enter")
        self.settle()

    def slide(self, label, steps):
        for _ in range(abs(steps)):
            self.page.get_by_role("slider", name=label).press(
                "ArrowRight" if steps > 0 else "ArrowLeft"
            )
        self.settle()

    def upload(self, source, name="table.csv"):
        if isinstance(source, Path):
            source, name = source.read_bytes(), source.name
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": source}
        self.page.locator("input[type=file]").first.set_input_files(file)
        self.settle()

    def download(self, name):
        with self.page.expect_download() as waiting:
            self.press(name)
        return waiting.value.suggested_filename, io.BytesIO(Path(waiting.value.path()).read_bytes())

    def private_link(self):
        self.press("Your work")
        self.press("Make a private link")
        link = self.sees("?token=")
        self.page.keyboard.press("Escape")
        return link

    def export(self, name):
        """A download from the menu above the map."""
        self.page.locator(".st-key-export button").locator("visible=true").first.click()
        file = self.download(name)
        self.page.keyboard.press("Escape")
        self.settle()
        return file

    def traces(self):
        """The map's traces, as the browser has them, without the legend's counts."""
        expect(self.page.locator(f"{MAP} .legend")).to_be_visible()
        script = """plot => JSON.stringify(plot._fullData
            .filter(t => t.type == "scattergl" && t.visible === true)
            .map(t => ({name: t.name.replace(/ \\([\\d,]+\\)$/, ""),
                x: [...t.x], y: [...t.y], rows: t.customdata ?? null})))"""
        return json.loads(self.page.locator(MAP).evaluate(script))  # far quicker than as objects

    def marked(self, name):
        """The rows that carry a mark: "chosen row", "neighbours" or "matches"."""
        return next((each["rows"] for each in self.traces() if each["name"] == name), [])

    def layout(self, part):
        return self.page.locator(MAP).evaluate(f"plot => plot._fullLayout.{part}")

    def drag(self, corners):
        """Through some pixels, slowly enough for Plotly to note each."""
        self.page.mouse.move(*corners[0])
        self.page.mouse.down()
        for corner in corners[1:]:
            self.page.mouse.move(*corner)
            self.page.wait_for_timeout(120)
        self.page.mouse.up()
        self.settle()

    def centre_of_map(self):
        box = self.page.locator(f"{MAP} .nsewdrag").bounding_box()
        return np.round([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])

    def pixel_of(self, x, y):
        script = """(plot, [x, y]) => {
            const box = plot.getBoundingClientRect(), {xaxis, yaxis} = plot._fullLayout
            return [box.x + xaxis._offset + xaxis.l2p(x), box.y + yaxis._offset + yaxis.l2p(y)]}"""
        return self.page.locator(MAP).evaluate(script, [float(x), float(y)])

    def coloured_pixels(self):
        """Inside the map's axes, so that the legend does not count."""
        box = self.page.locator(f"{MAP} .nsewdrag").bounding_box()
        pixels = np.asarray(Image.open(io.BytesIO(self.page.screenshot(clip=box))).convert("RGB"))
        return int((np.ptp(pixels, axis=2) > 50).sum())
