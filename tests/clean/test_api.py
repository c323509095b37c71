"""`catlab.check`, `fill`, `segment` and `simulate`, beside the commands of the same names."""

import json

import numpy as np
import pandas as pd
import pytest

import catlab
from catlab.vae.support import NO_TENSORFLOW
from tests.clean.test_cleaner import as_text
from tests.clean.test_suspects import STATES, people
from tests.shops import damaged_shops

pytestmark = pytest.mark.filterwarnings("ignore:Left blank")


def test_check_and_fill_give_what_their_commands_write(run):
    run("check shops.csv -o odd.parquet --model masked.catlab --top 20")
    cells = catlab.check("shops.csv", 20, model=catlab.VAEEmbedder.load("masked.catlab"))
    pd.testing.assert_frame_equal(cells, pd.read_parquet("odd.parquet"))
    run("fill shops.csv -o out.csv --model masked.catlab")
    with pytest.warns(UserWarning, match='Left blank: "shop_id"'):
        filled = catlab.fill(damaged_shops(), model="masked.catlab")
    pd.testing.assert_frame_equal(filled.fillna(""), as_text("out.csv"))
    typed = catlab.fill("shops.csv", model="masked.catlab")
    assert typed["staff"].tolist() == filled["staff"].astype(int).tolist()


def test_segment_gives_what_its_command_writes(run):
    run("segment shops.csv -o out.csv --model masked.catlab --segments 3")
    frame = damaged_shops().rename(index=str)
    found = catlab.segment(frame, 3, model="masked.catlab")
    assert found.index.equals(frame.index)
    assert found["name"].tolist() == as_text("out.csv")["name"].tolist()
    assert found.attrs["verdict"]


def test_simulate_takes_the_flags_of_its_command(run):
    said = run("simulate --json --rows 500 --categories 50 --worlds 1 --unseen-share 0.5")
    found = catlab.simulate(rows=500, categories=50, worlds=1, unseen_share=0.5)
    assert dict(found[["arm", "auc_all"]].to_numpy()) == pytest.approx(
        json.loads(said.split("\n")[0])["auc"], abs=1e-4
    )
    with pytest.raises(catlab.CatlabError, match=r'no setting "unseen".*unseen_share'):
        catlab.simulate(unseen=0.5)


def test_the_quality_card_is_that_of_the_report(run):
    run("embed shops.csv -o out.csv --model masked.catlab --report report.json")
    report = pd.read_json("report.json", typ="series")["quality"]
    card = catlab.VAEEmbedder.load("masked.catlab").quality("shops.csv")
    assert card["better"].to_dict() == report["better_by_column"]
    assert card.loc["city", "vae"] == pytest.approx(report["columns"]["city"]["vae"], abs=1e-4)
    assert card.attrs["verdict"] == report["verdict"]


def test_fill_keeps_types_dependencies_and_orders():
    whole = people(600)[["city", "state", "start", "end", "age"]].rename(index=lambda row: -row)
    whole = whole.astype({"city": "category", "age": "Int64"})
    whole[["start", "end"]] = whole[["start", "end"]].apply(pd.to_datetime, format="%d/%m/%Y")
    whole["west"] = (whole["state"] == "West").astype("boolean")
    blank = np.random.default_rng(0).random(whole.shape) < 0.1
    filled = catlab.fill(whole.mask(blank))
    pd.testing.assert_frame_equal(filled.mask(blank), whole.mask(blank))
    assert filled.notna().all().all()
    assert (filled["end"] - filled["start"]).dt.days.between(1, 14).all()
    assert filled["state"].tolist() == filled["city"].map(STATES).tolist()
    assert (filled["west"] == (filled["state"] == "West")).all()


def test_without_tensorflow_the_checks_that_count_still_run(monkeypatch):
    monkeypatch.setattr("catlab.clean.checking.why_no_tensorflow", lambda: NO_TENSORFLOW)
    frame = people()
    frame.loc[7, "age"] = "999"
    with pytest.warns(UserWarning, match="need no model were run. Training needs TensorFlow"):
        assert catlab.check(frame)["row"].tolist() == [7]
