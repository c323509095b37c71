import pandas as pd
from playwright.sync_api import expect

from benchmarks.server import wait_for
from tests.support import shared


def test_walk_dream_and_download_the_odd_cells(server, visit):
    path = shared("data/elo_merchants_sample.csv")
    real = pd.read_csv(path, dtype="str")
    visitor = visit(f"{server.url}/data")
    visitor.upload(path)
    visitor.sees("7,589 rows")
    visitor.go("Decode")
    visitor.press("Train one on elo_merchants_sample.csv")
    visitor.sees("levels came back")

    def category_here():
        strips = visitor.page.locator(".st-key-walk-strips .annotation-text")
        return strips.nth(list(real).index("merchant_category_id") - 1).text_content()

    visitor.press("Walk", "tab")
    start, end = (real[real["merchant_category_id"] == each].iloc[0] for each in ("705", "307"))
    visitor.type("From", start["merchant_id"])
    visitor.type("To", end["merchant_id"])
    slider = visitor.page.get_by_role("slider", name="Along the way")
    slider.press("Home")
    wait_for(lambda: category_here() == "705", 30)
    slider.press("End")
    wait_for(lambda: category_here() == "307", 30)
    expect(visitor.page.locator(".st-key-walk-map .annotation-text")).to_have_text(["From", "To"])

    visitor.press("Dream", "tab")
    visitor.sees("of 1,000. That is no guarantee of privacy")
    dreams = pd.read_csv(visitor.download("Download the dreams")[1], dtype="str")
    assert (len(dreams), list(dreams)) == (1_000, list(real)[1:])
    assert dreams["avg_sales_lag3"].isin(real["avg_sales_lag3"]).all()

    visitor.press("Check", "tab")
    visitor.press("Find the odd cells")
    visitor.sees("The oddest cells")
    odd = pd.read_csv(visitor.download("Download the odd cells")[1], dtype={"value": "str"})
    assert odd["surprise"].is_monotonic_decreasing
    assert odd["merchant_id"].tolist() == real["merchant_id"][odd["row"]].tolist()
    assert odd["value"].tolist() == [
        real.at[cell] for cell in zip(odd["row"], odd["column"], strict=True)
    ]
