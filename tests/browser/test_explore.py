"""What only a browser shows of the Explore page. Its logic is in tests/ui."""

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect
from scipy.spatial import Delaunay

from benchmarks.server import wait_for
from catlab.table.synthetic import synthetic_merchants
from catlab.vae.settings import VAESettings
from tests.browser.visitor import MAP, Visitor, new_context

SHOPS = synthetic_merchants(12_000).drop_duplicates("merchant_id", ignore_index=True)
IDS = SHOPS["merchant_id"]
PROJECTOR = {"width": 1366, "height": 768}


@pytest.fixture(scope="module")
def visitor(browser, server, stored_run):
    """On a map with more rows than points. Each test leaves it whole and unselected."""
    data = SHOPS.to_csv(index=False).encode()
    token = stored_run(server, "table.csv", data, VAESettings(epochs=3))
    with new_context(browser, PROJECTOR) as context:
        visitor = Visitor(
            context.new_page(), f"{server.url}/explore?token={token}&colour=merchant_category_id"
        )
        visitor.sees("t-SNE, coloured by merchant_category_id")
        visitor.press("PCA", "radio")
        visitor.sees(f"Showing 10,000 of {len(SHOPS):,} rows")
        yield visitor


def window_of(visitor):
    return visitor.layout("xaxis.range") + visitor.layout("yaxis.range")


def lit_rows(visitor):
    marks = ("dimmed", "chosen row", "neighbours", "matches")
    return {
        row for each in visitor.traces() if each["name"] not in marks for row in each["rows"] or []
    }


def click_a_point(visitor, near):
    points = pd.concat(pd.DataFrame(trace) for trace in visitor.traces() if trace["rows"])
    pixels = in_pixels(visitor, points)
    visitor.page.mouse.move(*pixels[np.hypot(*(pixels - near).T).argmin()], steps=2)
    visitor.page.wait_for_timeout(300)  # Plotly throttles hovering
    hovered = visitor.page.locator(".hovertext tspan").first.text_content()
    visitor.page.mouse.down()
    visitor.page.mouse.up()
    wait_for(lambda: list(IDS[visitor.marked("chosen row")]) == [hovered], 30)
    expect(visitor.page.locator(".st-key-side").get_by_text(f"◆ {hovered}")).to_be_in_viewport()


def in_pixels(visitor, places):
    origin, unit = np.array(visitor.pixel_of(0, 0)), np.array(visitor.pixel_of(1, 1))
    return origin + places[["x", "y"]].to_numpy() * (unit - origin)


def check_rules(visitor, inside):
    """Each rule on the screen, applied as it is printed, gives the shares beside it."""
    lines = visitor.page.locator(".st-key-side [data-testid=stTable] tbody tr:visible")
    expect(lines).to_have_count(6)
    for line in lines.all():
        rule, here, elsewhere = (text.strip() for text in line.locator("td").all_inner_texts())
        name, sign, value = rule.replace("\u2060", "").split(" ", 2)
        cells = SHOPS[name]
        if (sign, value) == ("is", "missing"):
            holds = cells.isna()
        else:
            compare = {"=": cells.eq, ">": cells.gt, "≤": cells.le}[sign]
            holds = compare(float(value) if cells.dtype.kind in "if" else value)
        shares = f"{holds[inside].mean():.1%}", f"{holds[~inside].mean():.1%}"
        assert shares == (here, elsewhere), rule


def test_the_zoom_and_the_selection_survive_everything(visitor):
    page, centre, whole = visitor.page, visitor.centre_of_map(), window_of(visitor)
    page.mouse.move(*centre)
    page.mouse.wheel(0, -300)
    visitor.drag([centre, centre + 20, centre + 40])
    visitor.press("+")
    zoomed = window_of(visitor)
    assert zoomed[1] - zoomed[0] < 0.5 * (whole[1] - whole[0])
    expect(page.get_by_text("zoom in for the rest")).to_have_count(0)

    visitor.press("Box")
    visitor.drag([centre - 150, centre - 50, centre])
    page.keyboard.down("Shift")
    visitor.drag([centre + 20, centre + 80, centre + 150])
    page.keyboard.up("Shift")
    selected = lit_rows(visitor)
    assert 0 < len(selected) < len(SHOPS) / 2

    def what_if():
        visitor.choose("city_id", "-1" if SHOPS["city_id"][123] != -1 else "69")
        wait_for(lambda: any(trace["name"] == "what if" for trace in visitor.traces()), 30)

    def search():
        visitor.type("Search", IDS[123])
        wait_for(lambda: visitor.marked("chosen row") == [123], 30)

    for step in [
        lambda: click_a_point(visitor, centre + np.array([-200, 60])),  # with Box still chosen
        lambda: visitor.choose("Colour by", "city_id") or visitor.sees("coloured by city_id"),
        search,
        lambda: visitor.press("What if", "tab"),
        what_if,
        lambda: page.reload() and visitor.sees("coloured by city_id") and visitor.traces(),
    ]:
        step()
        assert window_of(visitor) == pytest.approx(zoomed)
        assert (lit_rows(visitor), len(visitor.layout("shapes"))) == (selected, 2)
    assert wait_for(lambda: visitor.coloured_pixels() > 500, 20)

    visitor.press("Region", "tab")
    visitor.press("Clear")
    visitor.press("Options")  # for the first time since the page was loaded, some reruns ago
    visitor.unfold("More t-SNE settings")
    expect(page.get_by_role("spinbutton", name="Perplexity")).to_have_value("15")
    page.keyboard.press("Escape")
    visitor.press("Whole map")
    assert window_of(visitor) == pytest.approx(whole)
    assert (
        visitor.layout("shapes") == visitor.layout("selections") == visitor.marked("dimmed") == []
    )


def test_a_lasso_gives_the_rows_shown_whether_drawn_or_not(visitor):
    visitor.choose("Colour by", "subsector_id")
    everything = pd.read_parquet(visitor.export("Rows with their places")[1])
    hidden = SHOPS["subsector_id"].value_counts().index[0]
    visitor.page.locator(f"{MAP} .legendtoggle").first.click()
    wait_for(lambda: not visitor.marked(f"subsector {hidden}"), 30)
    visitor.press("Lasso")
    centre = visitor.centre_of_map()
    corners = centre + np.array([(-290, -140), (280, -160), (300, 150), (-150, 170)])
    visitor.drag(corners)
    visitor.sees("The region holds")
    found = pd.read_csv(visitor.download("Download these rows")[1])

    pixels, shown = in_pixels(visitor, everything), SHOPS["subsector_id"] != hidden
    surely, possibly = (
        set(IDS[shown & (Delaunay(centre + (corners - centre) * scale).find_simplex(pixels) >= 0)])
        for scale in (0.98, 1.02)
    )
    assert set() < surely <= set(found["merchant_id"]) <= possibly
    source = SHOPS[IDS.isin(found["merchant_id"])].reset_index(drop=True)
    pd.testing.assert_frame_equal(found, source, check_dtype=False)
    check_rules(visitor, IDS.isin(found["merchant_id"]))
    visitor.press("Clear")


def test_a_filter_and_a_segment_agree_with_the_downloads(visitor):
    visitor.press("Segments", "tab")
    visitor.press("Find segments")
    visitor.sees("coloured by Segments")
    segments = pd.read_csv(visitor.download("Each row's segment")[1])
    assert segments["merchant_id"].tolist() == IDS.tolist()
    second = segments["segment"] == 2
    title = visitor.page.locator(".st-key-side summary").nth(1)
    expect(title).to_contain_text(f"{second.sum():,} rows, {second.mean():.1%}")
    title.click()
    visitor.sees("Typical rows")
    check_rules(visitor, second)

    visitor.press("Only this")
    visitor.page.locator(".st-key-filters button").locator("visible=true").first.click()
    visitor.page.get_by_role("combobox", name="Filter on").fill("numerical_1")
    visitor.press("numerical_1", "option")
    lowest = visitor.page.get_by_role("spinbutton", name=" from")
    lowest.fill("-0.05")
    lowest.press("Enter")
    visitor.page.keyboard.press("Escape")
    wanted = second & (SHOPS["numerical_1"] >= -0.05)
    visitor.sees(f"The region holds {wanted.sum():,} rows")
    found = pd.read_csv(visitor.download("Download these rows")[1])
    assert found["merchant_id"].tolist() == IDS[wanted].tolist()
    assert lit_rows(visitor) == set(np.flatnonzero(wanted))
    check_rules(visitor, wanted)
    visitor.press("Clear")


def test_a_recolouring_and_a_download_leave_t_sne_as_it_is(visitor, server):
    jobs = set(server.runs.glob("jobs/*"))
    visitor.press("t-SNE", "radio")
    visitor.choose("Colour by", "state_id")
    visitor.sees("t-SNE, coloured by state_id")
    wait_for(lambda: visitor.marked("state -1"), 30)
    name, data = visitor.export("Embedding as CSV")
    assert name == "table_run_1_embedding.csv"
    assert pd.read_csv(data).shape == (len(SHOPS), 65)
    visitor.sees("t-SNE, coloured by state_id")
    assert set(server.runs.glob("jobs/*")) == jobs
    visitor.press("PCA", "radio")


def test_the_map_downloads_and_fits_a_phone(visitor, browser, tmp_path):
    picture = np.asarray(Image.open(visitor.download("Save this chart as PNG")[1]).convert("RGB"))
    assert (np.ptp(picture, axis=2) > 50).sum() > 10_000
    (saved := tmp_path / "map.html").write_bytes(visitor.export("Map as HTML")[1].read())
    legend = visitor.page.locator(f"{MAP} .legendtext").all_text_contents()
    with browser.new_context(offline=True) as context:
        (page := context.new_page()).goto(saved.as_uri())
        expect(page.locator(".legendtext")).to_have_text(legend)

    drawn = visitor.page.locator(MAP).bounding_box()
    assert drawn["y"] + drawn["height"] < PROJECTOR["height"]
    assert drawn["width"] > 0.6 * PROJECTOR["width"]
    visitor.page.set_viewport_size({"width": 390, "height": 800})
    wait_for(lambda: visitor.layout("width") < 390, 30)
    drawn, side = (visitor.page.locator(each).bounding_box() for each in (MAP, ".st-key-side"))
    assert side["y"] > drawn["y"] + drawn["height"]
    main = visitor.page.get_by_test_id("stMain")
    assert main.evaluate("main => main.scrollWidth <= main.clientWidth")
    visitor.page.set_viewport_size(PROJECTOR)
