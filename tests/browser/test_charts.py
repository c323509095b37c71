"""The scripts that draw figures, in a page with no server."""

import io
import json
from importlib.resources import files

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from catlab.maps.charts import plain_map
from catlab.maps.detail import Window
from catlab.maps.exports import figure_html
from catlab.maps.plane import PLANE_SCRIPTS, on_plane
from catlab.table.columns.colours import MISSING, Groups
from catlab.theme.figures import PLOTLY_JS, to_json
from catlab.theme.scripts import DRAW_SCRIPT
from catlab.ui.plot import PLOT_SCRIPT
from catlab.vae.decoding.decoder import decoder_steps
from catlab.vae.presets import PRESETS
from tests.support import read
from tests.vae.test_steps import untrained_decoder

PLACES = np.random.default_rng(0).random((60, 3))
TABLE = read("kind\n" + "a\nb\n" * 30)
THEME = "--st-text-color: #31333f; --st-background-color: #ffffff; --st-font: sans-serif"
MAP_SCRIPT = "ui/explore/latent_map.js"
BARS = {"data": [{"type": "bar", "y": [1, 2]}], "layout": {"xaxis": {"title": {"text": "x"}}}}


def source(name):
    return (files("catlab") / name).read_text("utf-8")


def map_of(labels=("a", "b"), axes=2):
    codes = np.r_[MISSING, np.arange(59) % len(labels)]
    return plain_map(PLACES[:, :axes], Groups("kind", codes, list(labels)), TABLE)


@pytest.fixture(scope="module")
def loaded(browser):
    with browser.new_context(viewport={"width": 1280, "height": 800}, offline=True) as context:
        page = context.new_page()
        page.add_script_tag(content=PLOTLY_JS.read_text("utf-8"))
        page.add_style_tag(content=source("ui/explore/page.css"))
        page.evaluate("() => { window.catlabPlotly = Promise.resolve() }")
        yield page


@pytest.fixture
def page(loaded):
    """An empty box, as wide as the map is in a window of this size. No script may fail."""
    errors = []

    def note(error):
        errors.append(error.message)

    loaded.on("pageerror", note)
    box = f'<div id="box" style="width: 810px; {THEME}"></div>'
    loaded.evaluate("html => { window.unmount?.(); document.body.innerHTML = html }", box)
    yield loaded
    loaded.remove_listener("pageerror", note)
    assert errors == []


def mount(page, script, figure, then=""):
    """Run a component as Streamlit does. The server answers each action with the same figure."""
    scripts = "\n".join(
        map(source, [DRAW_SCRIPT, PLOT_SCRIPT, *PLANE_SCRIPTS, "ui/plane.js", script])
    )
    data = {"figure": to_json(figure), "answered": 0, "pixels": [810, 592], "selects": True}
    page.evaluate(f"""async () => {{
        {scripts.replace("export default", "const component =")}
        const data = {json.dumps(data)}, parentElement = document.getElementById("box")
        const setStateValue = (_, actions) => setTimeout(() => run(actions.at(-1).number), 100)
        const run = (answered) =>
            component({{ data: {{ ...data, answered }}, parentElement, setStateValue }})
        window.unmount = run(0)
        {then}
    }}""")


def open_saved(page, html):
    """Run a stand-alone file's own script. The page has Plotly already."""
    page.evaluate(
        """text => document.body.append(
            document.createElement("div"),
            Object.assign(document.createElement("script"), {text}))""",
        html.rpartition("<script>")[2].removesuffix("</script>"),
    )


def test_a_chart_keeps_its_height_and_its_buttons_below_it_when_it_narrows(page):
    mount(page, "ui/figure.js", BARS | {"layout": {"height": 300}})
    picture = page.locator(".main-svg").first
    expect(picture).to_have_attribute("width", "810")
    page.locator("#box").evaluate("box => box.style.width = '350px'")
    expect(picture).to_have_attribute("width", "350")
    box = picture.bounding_box()
    assert box["height"] == 300
    assert page.locator(".save-chart").bounding_box()["y"] >= box["y"] + 300


@pytest.mark.parametrize("preset", PRESETS)
def test_the_browser_decodes_as_python_does(page, preset):
    decoder, z = untrained_decoder(preset)
    script = f"""text => {{
        {source("maps/decoder.js")}
        const [steps, points] = JSON.parse(text), decoder = new Decoder(steps)
        return JSON.stringify(points.map((z) => decoder.row(z)))}}"""
    rows = json.loads(page.evaluate(script, json.dumps([decoder_steps(decoder), z.tolist()])))
    for column, cells in zip(decoder.columns, zip(*rows, strict=True), strict=True):
        chances, best = decoder.predict(z, column)
        assert [column.texts[each["position"]] for each in cells] == [
            column.texts[each] for each in best
        ]
        if column.name == "town":
            np.testing.assert_allclose([each["chances"] for each in cells], chances, atol=1e-4)


def test_a_plane_is_painted_and_read_out_with_no_server(page):
    decoder, _ = untrained_decoder("standard")
    town, colours = decoder.columns[0], [[255, 0, 0], [0, 255, 0], [0, 0, 255], [0, 0, 0]]
    base = plain_map(
        np.full((1, 2), 99.0),
        Groups("town", np.zeros(1, int), ["a"]),
        None,
        600,
        Window(-9, 9, -6, 6),
    )
    figure = on_plane(base, {"column": "town", "colours": colours})
    open_saved(page, figure_html(figure, json.dumps(decoder_steps(decoder))))
    expect(page.locator(".js-plotly-plot image")).to_have_count(1)
    box = page.locator(".nsewdrag").bounding_box()
    picture, seen = Image.open(io.BytesIO(page.screenshot())), set()
    for across, down in [(0.1, 0.1), (0.9, 0.15), (0.15, 0.9), (0.85, 0.8)]:
        x, y = round(box["x"] + across * box["width"]), round(box["y"] + down * box["height"])
        page.mouse.move(x, y)
        z = [18 * (x - box["x"]) / box["width"] - 9, 6 - 12 * (y - box["y"]) / box["height"]]
        row = decoder.rows(np.float32([z]))
        expect(page.locator(".readout dd")).to_have_text(
            row.written.astype("str").fillna("(blank)").iloc[0].tolist()
        )
        tint = np.array(picture.getpixel((x, y))[:3]) == 255  # the page is white
        assert (255 * tint).tolist() == colours[row.cells[town][0]]
        seen.add(row.cells[town][0])
    assert len(seen) > 1


@pytest.mark.parametrize(("axes", "turning"), [(2, []), (3, ["Turntable rotation"])])
def test_a_saved_figure_has_no_button_that_sends_it_away(page, axes, turning):
    open_saved(page, figure_html(map_of(axes=axes)))
    buttons = page.locator(".modebar-btn")
    expect(buttons.first).to_be_attached()
    titles = buttons.evaluate_all("all => all.map(each => each.dataset.title)")
    zooming = ["Reset camera to default"] if turning else ["Zoom in", "Zoom out", "Reset axes"]
    assert titles == ["Pan", *turning, "Zoom", *zooming]


@pytest.mark.parametrize("length", [12, 24])
def test_every_line_of_a_full_legend_is_whole(page, length):
    mount(page, MAP_SCRIPT, map_of([f"{n} Wholesale and retail trade"[:length] for n in range(12)]))
    entries = page.locator(".legendtext")
    expect(entries).to_have_count(13)
    edges = "all => all.map(each => each.getBoundingClientRect().bottom)"
    frames = page.locator(".legend .bg, .latent-map").evaluate_all(edges)
    assert max(entries.evaluate_all(edges)) <= min(frames)


def test_no_tooltip_is_left_after_a_box_selection(page):
    mount(page, MAP_SCRIPT, map_of())
    page.get_by_role("button", name="Box").click()
    x, y = page.locator(".latent-map").evaluate(
        """(plot, [x, y]) => {
            const box = plot.getBoundingClientRect(), {xaxis, yaxis} = plot._fullLayout
            return [box.x + xaxis.l2p(x), box.y + yaxis.l2p(y)]}""",
        PLACES[0, :2].tolist(),
    )
    page.mouse.move(x, y)
    expect(page.locator(".hovertext")).to_have_count(1)
    page.mouse.down()
    page.mouse.move(x - 150, y - 150, steps=3)
    page.mouse.up()
    page.wait_for_function("box.map.data.answered > 0 && !box.plot.ariaBusy")
    page.wait_for_timeout(200)  # Plotly throttles hovering
    assert page.locator(".hovertext").count() == 0


@pytest.mark.parametrize("script", ["ui/figure.js", MAP_SCRIPT])
def test_a_figure_can_be_left_at_any_step_of_drawing(page, script):
    for steps in (0, 1, 2, 4):
        leave = f"""window.left = parentElement.plot
            for (let step = 0; step < {steps}; step++) await null
            unmount()
            await new Promise((done) => setTimeout(done, 50))"""
        mount(page, script, BARS, then=leave)
        page.wait_for_function("!left.layout", timeout=5_000)
    page.evaluate("delete window.unmount")


def test_a_figure_can_be_left_while_its_layout_changes(page):
    leave = """await new Promise((done) => setTimeout(done, 300))
        Plotly.relayout(parentElement.plot, {width: 300})
        await null
        unmount()
        await new Promise((done) => setTimeout(done, 50))"""
    mount(page, "ui/figure.js", BARS, then=leave)
    assert page.locator(".js-plotly-plot").count() == 0
