import json
import subprocess
import sys

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.support import shared


def keep_only(visitor, *arms):
    visitor.unfold("Encodings and settings")
    for pill in visitor.page.locator('[class*="st-key-compare-arms"] button').all():
        if pill.inner_text() not in ("Entity embedding", *arms):
            pill.click()
            visitor.settle()


def test_real_merchants_real_transactions_and_the_verdict(server, visit):
    visitor = visit(f"{server.url}/data")
    visitor.upload(shared("data/elo_merchants_sample.csv"))
    visitor.sees("7,589 rows")
    visitor.train()
    visitor.go("Compare")
    visitor.unfold("Upload a second table")
    visitor.upload(shared("data/elo_transactions_sample.csv"))
    visitor.sees("25,314 rows")
    visitor.unfold("Upload a second table")

    visitor.choose("Target", "category_1")
    visitor.sees("has seen the answers")
    expect(visitor.page.get_by_role("button", name="Compare", exact=True)).to_be_disabled()
    visitor.press("Retrain without category_1")
    expect(visitor.page.get_by_role("button", name="Compare", exact=True)).to_be_enabled()

    visitor.choose("Target", "installments")
    visitor.page.get_by_text("Only whether it is above a value").click()
    visitor.type("Above", "1")
    visitor.choose("Split", "Grouped by a column")
    keep_only(visitor, "Target mean", "VAE embedding")
    visitor.press("Compare")
    verdict = visitor.page.locator(".st-key-verdict")
    expect(verdict).to_contain_text("On categories never seen, the embedding scores 0.8")
    expect(verdict).to_contain_text("it helps")
    expect(verdict).to_contain_text("plain attributes")
    visitor.sees('"installments" above 1 in elo_transactions_sample.csv from "merchant_id"')
    visitor.sees("99.7% of rows found")
    visitor.sees("never their labels")


def test_the_example_tells_the_story_and_its_snippet_runs(server, visit, tmp_path):
    visitor = visit(f"{server.url}/compare")
    visitor.press("Train one on synthetic merchants")
    expect(visitor.page.get_by_role("combobox", name="Embedding")).to_have_value(
        "Run 1: standard on synthetic merchants"
    )
    visitor.press("Compare")
    visitor.sees("encodings done")
    visitor.press("Stop")
    visitor.sees("Stopped early")
    keep_only(visitor, "Target mean", "VAE embedding")
    visitor.type("Folds", "3")
    visitor.press("Compare")
    visitor.sees("On categories never seen")

    shown = pd.read_csv(visitor.download("Results as CSV")[1], index_col="arm")
    visitor.choose("Encode the table with", "Target mean")
    visitor.press("Encode")
    encoded = pd.read_parquet(visitor.download("As Parquet")[1])
    visitor.unfold("The same in Python")
    for name in ("table.parquet", "embedding.parquet", "attributes.parquet"):
        (tmp_path / name).write_bytes(visitor.download(name)[1].read())
    snippet = visitor.page.get_by_test_id("stCode").inner_text()
    snippet += (
        "\nencoded.to_parquet('encoded.parquet')\nprint(comparison.scores['score'].to_json())"
    )
    printed = subprocess.check_output([sys.executable, "-c", snippet], cwd=tmp_path, text=True)
    scores = pd.Series(json.loads(printed.splitlines()[-1]))
    np.testing.assert_allclose(scores[shown.index], shown["score"], atol=1e-5)
    again = pd.read_parquet(tmp_path / "encoded.parquet")
    np.testing.assert_array_equal(again["merchant_id_target"], encoded["merchant_id_target"])
    assert len(encoded) == 15_000
