"""The steps of the main job, each by itself, and what the pages make of awkward files."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.server import wait_for
from catlab.vae.settings import VAESettings
from tests.browser.visitor import MAP
from tests.support import shared

MERCHANTS = "data/elo_merchants_sample.csv"
COLUMN, LEVEL = "![x](y) **b** $1$", "<b>%{x}</b>"


def dots(visitor):
    """The picture of the rows in the training player."""
    return visitor.page.locator(".player canvas").evaluate("canvas => canvas.toDataURL()")


def test_a_real_table_is_uploaded_and_its_points_move_as_it_trains(server, visit):
    visitor = visit(server.url)
    visitor.go("Data")
    visitor.sees("Palmer penguins")
    visitor.upload(shared(MERCHANTS))
    visitor.sees("7,589 rows × 22 columns")
    visitor.sees("Merchants schema recognised")

    visitor.go("Train")
    visitor.type("KL weight", "0.11")  # so that no other test has trained this run
    visitor.press("Train")
    visitor.sees("Training: epoch")
    visitor.sees(re.compile(r"PCA of 64 dimensions: \d+%"))
    early = dots(visitor)
    wait_for(lambda: dots(visitor) != early)
    visitor.sees("Trained in")
    visitor.sees("The VAE keeps")

    slider = visitor.page.get_by_role("slider", name="Moment of the training")
    slider.press("End")
    last = visitor.sees(re.compile(r"^Epoch 2\d$"))
    end = dots(visitor)
    slider.press("Home")
    visitor.sees("Before training")
    assert dots(visitor) != end
    visitor.press("Play")
    visitor.sees(last)
    wait_for(lambda: dots(visitor) == end, 30)
    assert visitor.download("Save this chart as SVG")[1].read().count(b"<circle") > 2_000

    # A browser that has lost its frames asks for them again.
    visitor.go("Data")
    visitor.page.evaluate("delete window.catlabTraining")
    visitor.go("Train")
    visitor.sees(last)


def test_an_interpolation_joins_two_real_rows_and_samples_hold_real_values(
    server, stored_run, visit
):
    path = shared(MERCHANTS)
    real = pd.read_csv(path, dtype="str")
    token = stored_run(server, path.name, path.read_bytes(), VAESettings())
    visitor = visit(f"{server.url}/decode?tab=interpolation&token={token}")
    visitor.sees("levels came back")
    visitor.unfold("Where each column changes")

    def category_here():
        strips = visitor.page.locator(".st-key-interpolation-strips .annotation-text")
        return strips.nth(list(real).index("merchant_category_id") - 1).text_content()

    start, end = (real[real["merchant_category_id"] == each].iloc[0] for each in ("705", "307"))
    visitor.type("From", start["merchant_id"])
    visitor.type("To", end["merchant_id"])
    slider = visitor.page.get_by_role("slider", name="Along the way")
    slider.press("Home")
    wait_for(lambda: category_here() == "705", 30)
    slider.press("End")
    wait_for(lambda: category_here() == "307", 30)
    expect(visitor.page.locator(".st-key-interpolation-map .annotation-text")).to_have_text(
        ["From", "To"]
    )

    visitor.press("Samples", "tab")
    visitor.sees("of 1,000. That is no guarantee of privacy")
    samples = pd.read_csv(visitor.download("Download the samples")[1], dtype="str")
    assert (len(samples), list(samples)) == (1_000, list(real)[1:])
    assert samples["avg_sales_lag3"].isin(real["avg_sales_lag3"]).all()


def test_bad_files_get_one_message_and_the_table_stays(server, visit):
    visitor = visit(f"{server.url}/data", charts=False)
    visitor.upload(b"a,b\nx,1\ny,2\nx,5\n", "good.csv")
    visitor.sees("good.csv")
    for data, message in [
        (b"", "The file is empty"),
        (b"a,b\n", "a header but no rows"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a table"),
    ]:
        visitor.upload(data)
        expect(visitor.page.get_by_test_id("stAlertContentError")).to_have_text(
            [re.compile(message)]
        )
        visitor.sees("good.csv: 3 rows × 2 columns")


@pytest.fixture
def marked_up(server, stored_run):
    """The token of a visitor whose file, column and level have names that look like markup."""
    frame = pd.DataFrame({COLUMN: [LEVEL, LEVEL, "bee", "cat", None] * 6, "n": range(3, 93, 3)})
    data = frame.assign(side=["left", "right"] * 15).to_csv(index=False).encode()
    return stored_run(server, "*a* :smile: [b](c).csv", data, VAESettings())


def test_users_text_stays_text(server, marked_up, visit):
    visitor = visit(f"{server.url}/data?token={marked_up}")
    assert visitor.sees("30 rows").replace("\u2060", "").startswith("*a* :smile: [b](c).csv")
    expect(visitor.page.locator(".ytick text").filter(has_text="**b**")).to_have_text(COLUMN)
    visitor.go("Explore")
    visitor.choose("Colour by", COLUMN)
    visitor.sees(f"coloured by {COLUMN}")
    expect(visitor.page.locator(f"{MAP} .legendtext")).to_have_text(
        [f"{LEVEL} (12)", "bee (6)", "cat (6)", "no value (6)"]
    )
    trace = visitor.traces()[1]
    visitor.page.mouse.move(*visitor.pixel_of(trace["x"][0], trace["y"][0]), steps=3)
    expect(visitor.page.locator(".hovertext")).to_contain_text(f"{COLUMN}: {LEVEL}")
    trace = visitor.traces()[0]
    visitor.page.mouse.move(*visitor.pixel_of(trace["x"][0], trace["y"][0]), steps=3)
    expect(visitor.page.locator(".hovertext")).to_contain_text(f"{COLUMN}: no value")
    expect(visitor.page.locator('img[src$="y"], .katex')).to_have_count(0)


def test_the_camera_survives_a_recolouring(server, marked_up, visit):
    """On a small map, since turning 10,000 points takes long with no graphics card."""
    visitor = visit(f"{server.url}/explore?token={marked_up}")
    visitor.sees("t-SNE, coloured by")
    visitor.traces()
    centre = visitor.centre_of_map()
    visitor.press("3-D", "radio")
    visitor.sees("PCA, coloured by")
    start = wait_for(lambda: visitor.layout("scene?.camera.eye"))
    visitor.settle()  # the first drawing is followed by one at the size that the browser reports
    visitor.drag([centre, centre + 40, centre + 80])
    turned = visitor.layout("scene.camera.eye")
    visitor.choose("Colour by", "side")
    expect(visitor.page.locator(f"{MAP} .legendtext")).to_have_count(2)
    assert (
        visitor.layout("scene._scene.getCamera().eye") == pytest.approx(turned, abs=0.01) != start
    )
