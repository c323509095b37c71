import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from catlab.clean.checking import find_suspects
from catlab.clean.filling import guess_blanks
from catlab.clean.validation import validation_scores
from catlab.table.reading import load_table
from catlab.vae.decoding.decoder import Imputer
from catlab.vae.inputs import fit_inputs
from catlab.vae.saving import dump_model, load_model
from catlab.vae.settings import VAESettings
from catlab.vae.split import RowSplit, split_rows
from tests.shops import ROLES, WRONG_ROWS, clean_shops, damaged_shops
from tests.support import FIXTURES


def as_text(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def test_a_planted_rule_is_filled_right_and_other_cells_are_unchanged(run):
    said = run("fill shops.csv -o out.csv --model masked.catlab")
    given, filled, clean = as_text("shops.csv"), as_text("out.csv"), clean_shops()
    blank = given == ""
    pd.testing.assert_frame_equal(filled.mask(blank, ""), given)
    for name in ["state", "kind"]:  # the kind is written 1.0, as in the rest of its column
        assert filled[name][blank[name]].tolist() == clean[name][blank[name]].tolist()
    for name in ["price", "opened", "staff"]:
        assert set(filled[name]) <= set(given[name]) - {""}
    assert (filled["staff"].astype(int) // 20 == clean["staff"].astype(int) // 20).all()
    assert filled["shop_id"].equals(given["shop_id"])
    assert 'Left blank: "shop_id" (44)' in said
    assert "most common or median" in said


def test_violations_of_the_rule_rank_first_with_their_reason(masked, shops):
    cells = find_suspects(shops, Imputer(masked, shops), 40)
    assert cells["surprise"].is_monotonic_decreasing
    states = cells.head(8).query("column == 'state'").sort_values("row")
    assert states["row"].tolist() == WRONG_ROWS
    assert states["suggestion"].tolist() == clean_shops()["state"][WRONG_ROWS].tolist()
    assert states["reason"].str.contains("rows of city").all()


def test_the_model_finds_what_counting_cannot(masked):
    frame = clean_shops()
    row = frame.index[frame["kind"] == "1.0"][0]
    frame.loc[row, ["kind", "staff"]] = "3.0", "17"
    frame = frame.loc[row : row + 9]  # too few rows to show a rule
    table = load_table(frame, roles=ROLES)
    assert find_suspects(table, None, 5).empty
    first = find_suspects(table, Imputer(masked, table), 5).iloc[0]
    assert first[["row", "column", "suggestion", "kind"]].tolist() == [0, "kind", "1.0", "unlikely"]
    assert "price" in first["reason"] or "staff" in first["reason"]


@pytest.mark.parametrize("top", [1, 3, 30, 300])
def test_the_cells_that_are_skipped_could_not_have_been_listed(masked, top):
    frame = clean_shops()
    frame.loc[:150, "staff"] = frame["staff"][150::-1].to_numpy()
    table = load_table(frame, roles=ROLES)
    some, every = (find_suspects(table, Imputer(masked, table), n) for n in (top, 10**9))
    assert len(every) > 20
    pd.testing.assert_frame_equal(some, every.head(top))


def test_check_writes_the_promised_columns_and_only_suspects(run):
    said = run("check shops.csv -o out.csv --model masked.catlab --top 100000")
    cells, given = as_text("out.csv"), as_text("shops.csv")
    assert list(cells) == [
        "row",
        "shop_id",
        "column",
        "value",
        "suggestion",
        "surprise",
        "kind",
        "reason",
    ]
    assert len(WRONG_ROWS) <= len(cells) < 20
    assert (cells["value"] != cells["suggestion"]).all()
    places = list(zip(cells["row"].astype(int), cells["column"], strict=True))
    assert cells["value"].tolist() == given.stack()[places].tolist()
    assert f"Line {WRONG_ROWS[0] + 2}, state" in said
    assert "Not looked for" in said


@pytest.mark.parametrize(
    ("part", "why"), [(np.s_[:20, :], "too few"), (np.s_[:, 4:5], "only column")]
)
def test_a_table_that_no_model_can_learn_is_still_checked(run, part, why):
    frame = clean_shops().iloc[part]
    frame.assign(staff=frame["staff"].mask(frame.index == 3, "-999")).to_csv("t.csv", index=False)
    assert why in run("check t.csv -o out.csv")
    assert as_text("out.csv")[["row", "kind"]].to_numpy().tolist() == [["3", "filler"]]


def test_keep_format_changes_only_the_blanks_and_spells_them_as_the_file_does(run):
    frame = clean_shops().head(60)
    frame["opened"] = pd.to_datetime(frame["opened"], dayfirst=True).dt.strftime("%Y-%m-%d")
    frame = frame.assign(price=frame["price"].str.replace("[$,]", "", regex=True), note=" -")
    frame.loc[3, "state"] = frame.loc[4, "opened"] = frame.loc[5, "price"] = None
    before = frame.to_csv(index=False, sep=";", lineterminator="\r\n")
    Path("own.txt").write_bytes(before.encode("utf-16"))
    run("fill own.txt -o out.txt --model masked.catlab")
    pattern = re.escape(before).replace(";;", ";([^;]+);")
    state, opened, price = re.fullmatch(
        pattern, Path("out.txt").read_bytes().decode("utf-16")
    ).groups()
    assert state == clean_shops()["state"][3]
    assert re.fullmatch(r"202\d-\d\d-\d\d", opened)
    assert re.fullmatch(r"\d+\.\d\d", price)


def test_the_report_tells_a_rule_from_noise(masked, shops):
    report = validation_scores(Imputer(masked, shops)).set_index("column")
    assert report["trust"][["state", "kind", "coin", "opened"]].tolist() == [
        *["good", "good"],
        *["unproven", "unproven"],
    ]
    held_out = damaged_shops()["state"][split_rows(len(shops), masked.settings)[1]].dropna()
    commonest = damaged_shops()["state"].mode()[0]
    assert report.loc["state", "cells"] == len(held_out)
    assert report.loc["state", "plain"] == pytest.approx((held_out == commonest).mean())


def test_a_guess_says_how_sure_it_is(masked):
    frame = clean_shops().head(100).assign(state="?", coin=None)
    table = load_table(frame, roles=ROLES)
    sure = guess_blanks(table, Imputer(masked, table)).groupby("column")["sure"]
    assert sure.median()["state"] > 0.9
    assert sure.median()["coin"] < 0.8


def test_a_saved_model_fills_a_table_of_another_shape(run):
    frame = pd.DataFrame(
        {"Note": ["=x"], "STATE": [None], "city": ["town 01"], "kind": [2], "staff": [2**60 + 1]}
    )
    frame.assign(coin="edge").to_parquet("one.parquet")
    said = run("fill one.parquet -o out.parquet --model masked.catlab")
    assert pd.read_parquet("out.parquet").to_dict("list") == frame.assign(
        STATE="E", coin="edge"
    ).to_dict("list")
    assert "a new level" in said
    run("check one.parquet -o odd.csv --model masked.catlab")
    assert set(as_text("odd.csv")["column"]) <= {"city", "kind", "staff"}


def test_fill_trains_by_itself_and_makes_up_no_text(run):
    rng = np.random.default_rng(0)
    pet = rng.choice(["cat", "dog"], 40)
    notes = [" ".join(rng.choice(list("abcdefgh"), 6)) for _ in pet]
    frame = pd.DataFrame({"pet": pet, "says": np.where(pet == "cat", "miaow", "woof")})
    frame = frame.assign(note=notes, nothing=None)
    frame.mask(np.eye(40, 4, dtype=bool)).to_csv("pets.csv", index=False)
    run("fill pets.csv -o out.csv --role note=text --role nothing=categorical --save own.catlab")
    filled = as_text("out.csv")
    assert filled[["pet", "says"]].equals(frame[["pet", "says"]])
    assert filled["note"][2] == ""
    assert set(filled["nothing"]) == {""}
    assert Path("own.catlab").exists()


@pytest.mark.parametrize(
    ("command", "answer"),
    [
        ("fill few.csv -o out.csv", "too few"),
        ("check few.csv -o out.csv --save new.catlab", "too few"),
        ("fill one.csv -o out.csv", "only column"),
        ("fill shops.csv -o out.parquet --keep-format", "written as text"),
        ("fill shops.csv -o out.txt --no-keep-format", "must end in"),
        ("check shops.csv -o out.csv --top 0", "1 or more"),
        ("fill shops.csv -o shops.csv", "same file"),
        ("fill shops.csv -o out.csv --model masked.catlab --seed 1", "no use"),
        ("fill old.csv -o out.csv --model old.catlab", "Train it again"),
    ],
)
def test_what_cannot_be_done_gets_a_plain_answer(run, command, answer):
    damaged_shops()[20:30].to_csv("few.csv", index=False)
    damaged_shops()[["shop_id", "state"]].to_csv("one.csv", index=False)
    for name, old in {"old.csv": "shops.csv", "old.catlab": "model.catlab"}.items():
        Path(name).write_bytes((FIXTURES / "format-1" / old).read_bytes())
    assert answer in run(command, status=2)
    assert not Path("out.csv").exists()


def test_a_table_without_blanks_is_written_as_it_is(run):
    clean_shops().to_csv("whole.csv", index=False)
    assert "no blanks" in run("fill whole.csv -o out.csv")
    assert as_text("out.csv").equals(as_text("whole.csv"))


def test_held_out_rows_are_known_by_their_cells(masked):
    frame = damaged_shops()
    training, validation = split_rows(len(frame), masked.settings)
    new = frame[:50].assign(shop_id=[f"N{row}" for row in range(50)], price="$1.25")
    model, unseen = load_model(dump_model(masked)), {*frame.index[validation], *range(900, 950)}
    both = pd.concat([frame, new], ignore_index=True)
    for other in [
        frame.sort_values(["city", "price"]),
        frame[::3].drop(columns="shop_id").iloc[:, ::-1],
        frame.iloc[training],
        pd.concat([frame, frame]),
        both.sample(frac=1, random_state=0),
        both[900:],
    ]:
        found = Imputer(model, load_table(other)).held_out
        assert sorted(other.index[found]) == sorted(row for row in other.index if row in unseen)


def test_training_rows_do_not_pass_for_new_once_their_blanks_are_filled(masked):
    filled = load_table(damaged_shops().fillna(clean_shops()), roles=ROLES)
    found = Imputer(masked, filled).held_out
    assert len(found) > 50
    assert set(found) <= set(split_rows(len(filled), masked.settings)[1])


def test_sorting_the_table_changes_no_score(masked, shops):
    by_city = load_table(damaged_shops().sort_values("city"), roles=ROLES)
    before, after = Imputer(masked, shops), Imputer(masked, by_city)
    pd.testing.assert_frame_equal(validation_scores(after), validation_scores(before))
    scores = [
        find_suspects(table, each, 50)["surprise"]
        for table, each in [(shops, before), (by_city, after)]
    ]
    np.testing.assert_allclose(*scores, atol=1e-4)


def test_equal_rows_are_held_out_as_often_as_in_training():
    frame = pd.DataFrame({"a": list("xxy") * 40, "b": list("pq") * 60})
    table, settings = load_table(frame), VAESettings("masked")
    inputs, backwards = fit_inputs(table, "masked"), frame[::-1]
    found = RowSplit.of(table, inputs, settings).held_out_rows(load_table(backwards), inputs)
    expected = frame.iloc[split_rows(len(frame), settings)[1]]
    assert backwards.iloc[found].to_numpy().tolist() == expected.to_numpy().tolist()


@pytest.mark.parametrize("command", ["fill", "check"])
def test_a_model_that_cannot_tell_its_rows_says_so_and_claims_no_score(run, command):
    old = FIXTURES / "format-2"
    damaged_shops().drop(columns="coin").to_csv("narrow.csv", index=False)
    for table, model in [
        (old / "shops.csv", old / "masked.catlab"),
        ("narrow.csv", "masked.catlab"),
    ]:
        said = run(f"{command} -o out.csv", table, "--model", model)
        assert "cannot tell which of these rows" in said
        assert "hidden from training" not in said
