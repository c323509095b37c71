"""The Simulate page as one file, opened from the disk with the network off."""

from urllib.parse import urlsplit

import pytest
from PIL import Image
from playwright.sync_api import expect

from benchmarks.server import Server
from catlab.simulation.links import VIEWS
from catlab.simulation.run import run_simulation
from catlab.simulation.scenario import DataSettings, Scenario
from tests.browser.visitor import Visitor, new_context
from tests.lessons.support import own_lesson

DATA, SMALL = DataSettings(rows=500, datasets=1), "rows=500&worlds=1"


@pytest.fixture(scope="module")
def app(browser, tmp_path_factory):
    """A visitor of a server that has a lecturer's lesson, on the same small data."""
    folder = tmp_path_factory.mktemp("one_file")
    own_lesson(folder)
    context = new_context(browser, charts=False)
    with Server(folder, CATLAB_LESSONS=str(folder)) as server, context:
        yield Visitor(context.new_page(), f"{server.url}/simulate?{SMALL}")
    assert "Traceback" not in server.log.read_text()


@pytest.fixture(scope="module")
def file(app, tmp_path_factory):
    app.press("Download")
    app.page.get_by_role("button", name="Save this page as one file").click()
    app.page.get_by_role("button", name="Download lesson.html").wait_for(timeout=300_000)
    name, content = app.download("MB)")
    path = tmp_path_factory.mktemp("saved") / name
    assert path.write_bytes(content.read()) < 12_000_000
    return path


@pytest.fixture
def page(browser):
    faults = []
    with new_context(browser, offline=True) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda each: each.url.startswith("http") and faults.append(each.url))
        yield page
    assert faults == []


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def test_the_sliders_and_every_view_work(file, page):
    page.goto(file.as_uri())
    page.get_by_role("slider", name="Unseen share").fill("12")
    page.get_by_role("slider", name="Smoothing M").fill("2")
    expected = run_simulation(Scenario(0.6, 1, data=DATA)).to_dict()["auc"].values()
    expect(page.locator(".sim-scores td:nth-child(2)")).to_have_text([f"{a:.3f}" for a in expected])
    expect(page.locator(".sim-of-share .trace")).to_have_count(6)
    expect(page.locator(".sim-of-smoothing")).to_contain_text("is best here")
    with page.expect_download() as saving:
        press(page, "Save this chart as PNG")
    assert Image.open(saving.value.path()).width >= 1920

    for name, title in reversed(VIEWS.items()):
        press(page, title)
        expect(page.locator(".sim-working" if name == "rows" else ".xtitle").first).to_be_visible()
    # The curves come after the dots, whose axis they must not inherit.
    expect(page.locator(".xtitle").first).to_have_text("Unseen share")
    expect(page.locator(".sim-of-share .ytick").last).to_contain_text("0.")
    expect(page).to_have_url(f"{file.as_uri()}?unseen_share=0.6&smoothing=1")
    page.get_by_role("link", name="Smoothing M").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("prior")


@pytest.mark.parametrize(
    "link",
    [
        "lesson=cure",
        "lesson=leakage&view=rows&cell=3.target.0",
        "lesson=smoothing&unseen_share=0.9&smoothing=50",
        "view=shrinkage&smoothing=2&unseen_share=none",
    ],
)
def test_a_link_shows_what_it_shows_in_the_app(file, page, app, link):
    app.page.goto(urlsplit(app.page.url)._replace(query=f"{link}&{SMALL}").geturl())
    page.goto(f"{file.as_uri()}?{link}&{SMALL}")
    for part in (".sim-figures details:has(table)", ".sim-rows", ".sim-sliders"):
        expect(page.locator(part)).to_have_text(app.page.locator(part).text_content())
    expect(page.locator("#notices p")).to_have_count(link.count("none"))


def test_a_link_to_what_the_file_lacks_says_so(file, page):
    page.goto(f"{file.as_uri()}?unseen_share=0.33&rarity=0&view=<b>&extra_arms=ordered&step=vae-1")
    for notice in ("the nearest, 35%", "this link's rarity", '"<b>" is not one of', "no step"):
        expect(page.get_by_role("alert")).to_contain_text(notice)
    expect(page.locator(".sim-scores")).to_contain_text("Ordered")


def test_a_lesson_asks_explains_and_checks(file, page):
    page.goto(file.as_uri())
    press(page, "Hashing (10 minutes)")
    expect(page.get_by_role("slider")).to_have_count(0)
    press(page, "Worse")
    panel, share = page.locator("#step"), page.get_by_role("slider", name="Unseen share")
    expect(panel).to_contain_text("Worse, as you predicted.")
    for stop in (2, 3):
        share.fill(str(stop))
        auc = run_simulation(Scenario(stop / 20, extra_encodings=("hashing",), data=DATA)).auc(
            "hashing"
        )
        expect(panel).to_contain_text(f"scores {auc:.3f}")
    press(page, "Next")
    expect(panel).to_contain_text("Set the page up again")
    share.fill("20")
    expect(panel).to_contain_text("Solved.")
    page.go_back()
    expect(panel).to_contain_text("as you predicted")


def test_the_file_opens_on_the_lesson_that_was_open(page, app, tmp_path):
    """Also once the data has been changed, which the lesson's steps would not open on."""
    app.page.goto(urlsplit(app.page.url)._replace(query="step=hashing-2&rarity=0").geturl())
    app.press("Download")
    app.page.get_by_role("button", name="Save this page as one file").click()
    app.page.get_by_role("button", name="Download lesson.html").wait_for(timeout=300_000)
    (path := tmp_path / "lesson.html").write_bytes(app.download("MB)")[1].read())
    page.goto(path.as_uri())
    expect(page.locator("#step")).to_contain_text("Set the page up again")
