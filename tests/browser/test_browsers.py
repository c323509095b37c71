"""Browsers that lack something, lose a request, or are closed and opened again."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from benchmarks.browser import CHROMIUM
from benchmarks.server import Server
from catlab.table.synthetic import synthetic_merchants
from catlab.vae.settings import VAESettings
from tests.browser.visitor import MAP, Visitor, new_context

SHOPS = synthetic_merchants(300).to_csv(index=False).encode()


@pytest.fixture(scope="module")
def token(server, stored_run):
    return stored_run(server, "shops.csv", SHOPS, VAESettings(epochs=2, latent_size=4))


def test_the_map_is_drawn_with_webgl_off(browser, server, token):
    flags = ["--disable-3d-apis", "--disable-background-networking"]
    with browser.browser_type.launch(executable_path=CHROMIUM, args=flags) as plain:
        visitor = Visitor(new_context(plain).new_page(), f"{server.url}/explore?token={token}")
        assert visitor.page.evaluate("!document.createElement('canvas').getContext('webgl')")
        visitor.press("PCA", "radio")
        points = visitor.page.locator(f"{MAP} .scatterlayer .point")
        expect(points).to_have_count(300)
        assert visitor.coloured_pixels() > 1_000
        visitor.page.get_by_role("radio", name=re.compile("3")).click()
        visitor.sees("the third axis is left out")
        expect(points).to_have_count(300)


def test_a_name_that_is_being_typed_outlasts_the_saving_of_its_start(visit, server, token):
    visitor = visit(f"{server.url}/explore?token={token}&tab=segments&view=pca", charts=False)
    visitor.press("Find segments")
    visitor.unfold("stable")
    name = visitor.page.get_by_role("textbox", name="Name").locator("visible=true")
    name.fill("Corner")
    name.press("Enter")
    visitor.page.keyboard.type(" shops and kiosks", delay=120)  # on while the server answers
    visitor.sees("1. Corner")
    visitor.settle()
    expect(name).to_have_value("Corner shops and kiosks", timeout=5_000)


def test_the_browser_keeps_the_work_and_no_address_shows_it(browser, server):
    with new_context(browser, charts=False) as context:
        early, visitor = (Visitor(context.new_page(), f"{server.url}/data") for _ in range(2))
        visitor.upload(SHOPS, "mine.csv")
        visitor.sees("mine.csv")
        assert "token" not in visitor.page.url
        early.sees("mine.csv")  # or its first upload would start other work, in the place of this
        kept = context.storage_state()
    lasting = [each for each in kept["cookies"] if each["expires"] > 0]
    for state in ({"cookies": lasting}, {"origins": kept["origins"]}):
        with new_context(browser, charts=False, storage_state=state) as reopened:
            Visitor(reopened.new_page(), f"{server.url}/data").sees("mine.csv")


def test_plotly_is_fetched_again_and_needs_no_temporary_folder(browser, tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    with Server(tmp_path, TMPDIR=str(temporary)) as server, new_context(browser) as context:
        context.route("**/*plotly*", lambda route: route.abort())
        context.route("**/*plotly*/*", lambda route: route.abort())
        visitor = Visitor(context.new_page(), f"{server.url}/data")
        visitor.sees("could not be loaded. Trying again")
        shutil.rmtree(temporary)
        context.unroute_all()
        visitor.page.wait_for_selector(".js-plotly-plot")
        expect(visitor.page.get_by_text("Trying again")).to_have_count(0)


@pytest.mark.parametrize("is_old", [True, False])
def test_an_old_browser_is_told_so(browser, server, is_old):
    with new_context(browser, charts=False) as context:
        context.add_init_script("delete window.DecompressionStream" * is_old + ";")
        visitor = Visitor(context.new_page(), f"{server.url}/lessons")
        expect(visitor.page.get_by_text("This browser is too old")).to_have_count(int(is_old))
