"""From a real file on the front page to a map, on a projector and with a real worker."""

import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.server import wait_for
from catlab.vae.settings import VAESettings
from tests.browser.visitor import MAP, Visitor, new_context
from tests.support import shared

MERCHANTS = "data/elo_merchants_sample.csv"
PROJECTOR = {"width": 1366, "height": 768}
WORDS_IN_VIEW = r"""() => {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), words = []
    while (texts.nextNode()) {
        const text = texts.currentNode, range = document.createRange()
        range.selectNode(text)
        const box = range.getBoundingClientRect(), parent = text.parentElement
        const isShown = box.width && box.top < innerHeight && parent.checkVisibility()
        if (isShown && !parent.closest("[translate=no], #js-plotly-tester")) // icons, a ruler
            words.push(...text.data.split(/\s+/).filter(word => /\p{L}/u.test(word)))
    }
    return words
}"""


@pytest.fixture(scope="module")
def arrived(browser, server):
    """A visitor who has come to the map with one click, and the words on each screen on the way."""
    with new_context(browser, PROJECTOR) as context:
        visitor = Visitor(page := context.new_page(), server.url)
        screens = [page.evaluate(WORDS_IN_VIEW)]
        visitor.upload(shared(MERCHANTS))
        visitor.sees("Trained in")
        expect(page.locator(".player-stage")).to_contain_text("Reconstruction")
        expect(page.locator(".player-stage")).to_be_in_viewport(ratio=1)
        expect(page.get_by_role("button", name="See the map")).to_be_in_viewport(ratio=1)
        screens.append(page.evaluate(WORDS_IN_VIEW))
        visitor.press("See the map")
        visitor.sees("t-SNE, coloured by merchant_category_id")
        visitor.settle()
        yield visitor, [*screens, page.evaluate(WORDS_IN_VIEW)]


def test_the_merchants_reach_a_map_of_their_categories_in_few_words(arrived):
    visitor, screens = arrived
    assert min(map(len, screens)) > 20
    assert sum(map(len, screens)) < 300
    expect(visitor.page.locator(MAP)).to_be_in_viewport(ratio=1)
    same, chance = map(int, re.findall(r"(\d+)%", visitor.sees("nearest points share")))
    assert (same > 45, chance) == (True, 5)
    largest = pd.read_csv(shared(MERCHANTS))["merchant_category_id"].value_counts()[:10]
    legend = [f"category {level} ({rows:,})" for level, rows in largest.items()]
    assert visitor.page.locator(f"{MAP} .legendtext").all_text_contents()[:10] == legend
    assert visitor.page.locator(f"{MAP} .annotation-text").count() >= 7

    visitor.press("Fill the screen")
    wait_for(lambda: visitor.layout("width") > 0.95 * PROJECTOR["width"], 30)
    visitor.press("Fill the screen")
    wait_for(lambda: visitor.layout("width") < 0.7 * PROJECTOR["width"], 30)


def test_a_level_that_is_hidden_after_a_lasso_leaves_the_region(arrived):
    visitor, _ = arrived
    visitor.choose("Colour by", "most_recent_sales_range")
    visitor.press("Lasso")
    visitor.drag(visitor.centre_of_map() + 120 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]))
    before = visitor.sees("The region holds")
    entry = visitor.page.locator(f"{MAP} .traces").filter(has_text=": C (")
    entry.locator(".legendtoggle").click()
    wait_for(lambda: visitor.sees("The region holds") != before, 30)
    visitor.settle()
    lit = [row for each in visitor.traces() if each["name"] != "dimmed" for row in each["rows"]]
    found = pd.read_parquet(visitor.download("As Parquet")[1])
    wanted = pd.read_csv(shared(MERCHANTS))["merchant_id"][sorted(lit)]
    assert found["merchant_id"].tolist() == wanted.tolist()
    assert set(found["most_recent_sales_range"]) == set("ABDE")
    visitor.sees(f"The region holds {len(lit):,} rows")


def test_a_t_sne_that_is_stopped_while_it_forms_shows_the_map_so_far(server, stored_run, visit):
    path = shared("data/adult.data")  # it has repeated rows
    token = stored_run(server, path.name, path.read_bytes(), VAESettings(epochs=1))
    earlier = set(server.runs.glob("jobs/*/layout.npy"))
    visitor = visit(f"{server.url}/explore?token={token}", charts=False)
    wait_for(lambda: set(server.runs.glob("jobs/*/layout.npy")) - earlier)
    visitor.press("Stop")
    visitor.sees("t-SNE was stopped early")
    visitor.page.reload()
    visitor.sees("t-SNE, coloured by")
