import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from catlab.cli import main
from tests.support import shared

PLACE = "What_would_you_call_the_part_of_the_country_you_live_in_now"
SPELLING = "Mid-wesst"


def clear(visitor, name):
    visitor.page.get_by_role("heading", level=1).click()  # closes any list that is open
    visitor.page.locator(f'[class*="st-key-"][class*="-{name}"]').get_by_label("Clear all").click()
    visitor.settle()


def keep_only(visitor, *encodings):
    visitor.press("Encodings")
    chosen = visitor.page.locator('[class*="settings-arms"] button[aria-pressed=true]')
    expect(chosen.first).to_be_visible()
    for name in set(chosen.all_inner_texts()) - set(encodings):
        chosen.get_by_text(name, exact=True).click()
    visitor.settle()
    expect(chosen).to_have_text(encodings)
    visitor.page.keyboard.press("Escape")


def run_the_code_shown(visitor, containing):
    variables = {}
    exec(visitor.page.get_by_test_id("stCode").filter(has_text=containing).inner_text(), variables)
    return variables


def test_compare_ask_why_and_take_the_encoder_away(server, visit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    survey = shared("data/midwest_survey.csv")
    assert SPELLING.lower() not in survey.read_text().lower()
    visitor = visit(f"{server.url}/compare")
    page = visitor.page
    page.set_viewport_size({"width": 1366, "height": 768})
    visitor.press("Upload")
    visitor.upload(survey)
    visitor.sees("2,494 rows")
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Compare", exact=True)).to_be_disabled()
    page.get_by_role("combobox", name="Target").fill("Census")
    visitor.press("Census_Region", "option")
    visitor.choose("Positive level", "Is it East North Central?")
    clear(visitor, "columns")
    visitor.sees("Choose at least one category column")
    visitor.choose("Category columns", PLACE)
    clear(visitor, "features")
    expect(page.get_by_role("combobox", name="Other features")).to_have_attribute(
        "placeholder", "None"
    )
    keep_only(visitor, "Target mean", "Informed")
    expect(page.get_by_role("button", name="Compare", exact=True)).to_be_in_viewport(ratio=1)
    visitor.press("Compare")
    verdict = page.locator(".st-key-verdict")
    expect(verdict).to_contain_text("On all test rows, “Informed”")
    expect(verdict).to_contain_text("On categories never seen")
    take_away = page.get_by_role("button", name="Download the encoder: Informed")
    for part in (verdict, page.locator(".st-key-scores"), take_away.locator("visible=true")):
        expect(part).to_be_in_viewport(ratio=1)

    page.reload()
    expect(verdict).to_be_visible()
    expect(page.get_by_text("The controls now ask something else")).to_have_count(0)
    visitor.press("Details", "tab")
    visitor.sees("it helps")
    visitor.sees("95% interval")
    visitor.unfold("All the figures")
    scores = pd.read_csv(visitor.download("Results as CSV")[1], index_col="arm")["score"]

    visitor.press("Explain", "tab")
    visitor.type("Type any category", SPELLING)
    visitor.sees("was never seen")
    visitor.sees('name has "mid')
    shown = float(page.locator(".st-key-formula .katex-html .mathbf").first.text_content())
    assert shown > 0.4  # the overall share is 0.3

    visitor.press("Export", "tab")
    name, encoder = visitor.download("Download the encoder")
    (tmp_path / name).write_bytes(encoder.read())
    pd.DataFrame({PLACE: [SPELLING, "the south"], "n": [1, 2]}).to_csv("new_rows.csv", index=False)
    assert main(["encode", "new_rows.csv", "--encoder", name, "-o", "encoded.csv"]) == 0
    encoded = pd.read_csv("encoded.csv")
    assert encoded[f"{PLACE}_informed"][0] == pytest.approx(shown, abs=1e-4)
    assert encoded[f"{PLACE}_informed"][1] < 0.1

    numbers = run_the_code_shown(visitor, "CategoryEncoder")["numbers"]
    np.testing.assert_allclose(numbers, encoded.iloc[:, 2:], atol=1e-9)
    page.locator('[class*="st-key-new_rows"] input[type=file]').set_input_files("new_rows.csv")
    visitor.sees("not seen in training")
    pd.testing.assert_frame_equal(pd.read_csv(visitor.download("New rows as CSV")[1]), encoded)

    visitor.unfold("Repeat this comparison in Python")
    name, copy = visitor.download("midwest_survey_comparison_1_table.parquet")
    (tmp_path / name).write_bytes(copy.read())
    again = run_the_code_shown(visitor, "catlab.compare")["comparison"].scores["score"]
    np.testing.assert_allclose(again[scores.index], scores, atol=1e-5)


def test_the_example_of_meaning_places_a_country_that_was_never_seen(server, visit):
    visitor = visit(f"{server.url}/compare", charts=False)
    visitor.press("Example")
    expect(visitor.page.locator(".st-key-verdict")).to_contain_text("“Informed” wins")
    visitor.press("Explain", "tab")
    visitor.type("Type any category", "Luxembourg")
    visitor.sees("was never seen")
    visitor.sees("nearest in meaning")
    shown = visitor.page.locator(".st-key-formula .katex-html .mathbf").first
    assert float(shown.text_content()) > 70  # years; the overall mean is 59
