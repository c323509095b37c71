"""A run of two dimensions, taken away as one file."""

import re

from playwright.sync_api import expect

from catlab.vae.settings import VAESettings
from catlab.workspace.examples import EXAMPLES


def test_the_file_replays_the_training_and_decodes_with_no_network(
    server, stored_run, visit, browser, tmp_path
):
    data = (
        EXAMPLES["penguins"]
        .frame[["species", "island", "body_mass_g"]]
        .to_csv(index=False)
        .encode()
    )
    token = stored_run(server, "birds.csv", data, VAESettings(preset="deep", epochs=20))
    visitor = visit(f"{server.url}/explore?token={token}&tab=export")
    visitor.sees("hold the table's rows")
    (saved := tmp_path / "run.html").write_bytes(visitor.download("Map as HTML")[1].read())
    assert saved.stat().st_size < 12e6

    with browser.new_context(offline=True) as context:
        page, errors = context.new_page(), []
        page.on("pageerror", errors.append)
        page.goto(saved.as_uri())
        slider = page.get_by_role("slider", name="Moment of the training")
        slider.press("Home")
        expect(page.get_by_text("Before training")).to_be_visible()
        slider.press("End")
        expect(page.get_by_text("Epoch 20")).to_be_visible()

        expect(page.locator(".js-plotly-plot image")).to_have_count(1)
        page.locator(".nsewdrag").hover(force=True)
        expect(page.locator(".readout")).to_contain_text("Under the pointer")
        cells = ["Adelie|Gentoo|Chinstrap", "Biscoe|Dream|Torgersen", r"^\d{4}"]
        expect(page.locator(".readout dd")).to_have_text(list(map(re.compile, cells)))
        assert errors == []
