"""The main job from end to end, and the Data page's refusals."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.server import wait_for
from tests.browser.visitor import MAP
from tests.support import shared


def curve_points(visitor):
    script = "plots => plots[0]?.data?.[1].x.length ?? 0"
    return visitor.page.locator(".st-key-loss .js-plotly-plot").evaluate_all(script)


def test_from_upload_to_decoder_and_sliders(server, visit):
    visitor = visit(server.url)
    visitor.go("Data")
    visitor.sees("Synthetic example")
    visitor.upload(shared("data/elo_merchants_sample.csv"))
    visitor.sees("7,589 rows × 22 columns")
    visitor.sees("Merchants schema recognised")

    visitor.go("Train")
    visitor.press("Train")
    early = wait_for(lambda: (points := curve_points(visitor)) > 2 and points)
    wait_for(lambda: curve_points(visitor) > early)
    assert visitor.page.get_by_text("Training: epoch").is_visible()
    visitor.sees("Trained in")
    visitor.sees("latent dimensions are active")

    visitor.go("Explore")
    visitor.sees("t-SNE, coloured by merchant_category_id")
    jobs = set(server.runs.glob("jobs/*"))
    visitor.choose("Colour by", "city_id")
    visitor.sees("t-SNE, coloured by city_id")
    wait_for(lambda: visitor.marked("-1"))
    assert set(server.runs.glob("jobs/*")) == jobs
    visitor.press("Export", "tab")
    name, data = visitor.download("Embedding as CSV")
    assert name == "merchant_id_embedding.csv"
    assert pd.read_csv(data).shape == (7_589, 65)
    visitor.sees("t-SNE, coloured by city_id")

    walk_dream_and_download_the_odd_cells(visitor)

    visitor.go("Simulate")
    figures = visitor.page.get_by_role("table")
    expect(figures).to_contain_text("0.613")
    visitor.slide("Smoothing M", -4)
    expect(figures).to_contain_text("0.765")
    visitor.slide("Unseen share", 5)
    expect(figures).to_contain_text("0.573")
    assert visitor.page.url.endswith("/simulate?unseen_share=0.5&smoothing=1")


def walk_dream_and_download_the_odd_cells(visitor):
    real = pd.read_csv(shared("data/elo_merchants_sample.csv"), dtype="str")
    visitor.go("Decode")
    visitor.sees("levels came back")

    def category_here():
        strips = visitor.page.locator(".st-key-interpolation-strips .annotation-text")
        return strips.nth(list(real).index("merchant_category_id") - 1).text_content()

    visitor.press("Interpolation", "tab")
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

    visitor.go("Train")
    visitor.page.get_by_text("Masked", exact=True).click()
    visitor.unfold("Settings")
    visitor.type("Epochs", "4")
    visitor.press("Train")
    visitor.sees(re.compile(r"Trained in .* of 4 "))
    visitor.go("Decode")
    visitor.press("Check", "tab")
    visitor.sees("with your current masked run")
    visitor.press("Find the odd cells")
    visitor.sees("The oddest cells")
    odd = pd.read_csv(visitor.download("Download the odd cells")[1], dtype={"value": "str"})
    assert odd["surprise"].is_monotonic_decreasing
    assert odd["merchant_id"].tolist() == real["merchant_id"][odd["row"]].tolist()
    assert odd["value"].tolist() == [
        real.at[cell] for cell in zip(odd["row"], odd["column"], strict=True)
    ]


def test_bad_files_get_one_message_and_the_table_stays(server, visit):
    visitor = visit(f"{server.url}/data")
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

    visitor.train()
    visitor.go("Explore")
    visitor.sees("t-SNE needs at least 4 different rows")
    visitor.go("Data")
    visitor.upload(b"a,b\nx,1\ny,2\nz,6\n", "later.csv")
    visitor.go("Explore")
    visitor.sees("3 rows of good.csv. Another table, later.csv, has been loaded since")


def test_users_text_stays_text(server, visit):
    column, level = "![x](y) **b** $1$", "<b>%{x}</b>"
    frame = pd.DataFrame({column: [level, level, "b", "c", None] * 6, "n": range(3, 93, 3)})
    frame["side"] = ["left", "right"] * 15
    visitor = visit(f"{server.url}/data")
    visitor.upload(frame.to_csv(index=False).encode(), "*a* :smile: [b](c).csv")
    assert visitor.sees("30 rows").replace("\u2060", "").startswith("*a* :smile: [b](c).csv")
    expect(visitor.page.locator(".ytick text").filter(has_text="**b**")).to_have_text(column)
    visitor.train()
    visitor.go("Explore")
    visitor.sees(f"coloured by {column}")
    expect(visitor.page.locator(f"{MAP} .legendtext")).to_have_text([level, "b", "c", "no value"])
    trace = visitor.traces()[1]
    visitor.page.mouse.move(*visitor.pixel_of(trace["x"][0], trace["y"][0]), steps=3)
    expect(visitor.page.locator(".hovertext")).to_contain_text(f"{column}: {level}")
    trace = visitor.traces()[0]
    visitor.page.mouse.move(*visitor.pixel_of(trace["x"][0], trace["y"][0]), steps=3)
    expect(visitor.page.locator(".hovertext")).to_contain_text(f"{column}: no value")
    expect(visitor.page.locator('img[src$="y"], .katex')).to_have_count(0)
    check_that_the_camera_survives_a_recolouring(visitor)


def check_that_the_camera_survives_a_recolouring(visitor):
    """On a small map, since turning 10,000 points takes long with no graphics card."""
    centre = visitor.centre_of_map()
    visitor.press("3-D", "radio")
    visitor.sees("These 3 axes explain")
    start = wait_for(lambda: visitor.layout("scene?.camera.eye"))
    visitor.drag([centre, centre + 40, centre + 80])
    turned = visitor.layout("scene.camera.eye")
    visitor.choose("Colour by", "side")
    expect(visitor.page.locator(f"{MAP} .legendtext")).to_have_count(2)
    assert (
        visitor.layout("scene._scene.getCamera().eye") == pytest.approx(turned, abs=0.01) != start
    )
