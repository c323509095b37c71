import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from catlab.cli import main
from tests.support import shared


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(command, *more, status=0):
        assert main([*command.split(), *map(str, more)]) == status
        return capsys.readouterr()

    run("sample -o shops.csv --rows 300 --transactions purchases.csv")
    return run


def test_inspect(run):
    output = run("inspect shops.csv --json --role city_id=ignored")
    found, plain = json.loads(output.out), pd.read_csv("shops.csv")
    assert found["rows"] == 300
    assert [(c["name"], c["levels"], c["missing"]) for c in found["columns"]] == list(
        zip(plain, plain.nunique(), plain.isna().sum(), strict=True)
    )
    assert {c["name"]: c["role"] for c in found["columns"]}["city_id"] == "ignored"
    assert "inf occurs" in output.err


def test_reading_flags(run):
    Path("odd.txt").write_text("a|b|c\nx|y\n1,250|p\n2,500|q\n")
    output = run("inspect odd.txt --separator | --header-row 2 --decimal ,")
    assert "2 rows; format: text" in output.out
    assert "two ways" not in output.err


def test_embed_map_and_compare(run):
    output = run("embed shops.csv -o e.csv --epochs 4 --report r.json --save m.catlab")
    assert output.out == ""
    embedding, report = pd.read_csv("e.csv"), json.loads(Path("r.json").read_text())
    assert list(embedding) == ["merchant_id"] + [f"z{n}" for n in range(64)]
    assert embedding["merchant_id"].equals(pd.read_csv("shops.csv")["merchant_id"])
    assert [each["epoch"] for each in report["history"]] == [1, 2, 3, 4]
    assert {"loss", "val_loss", "seconds"} <= report["history"][0].keys()
    assert report["quality"]["columns"]["city_id"].keys() == {"vae", "pca"}

    run("embed shops.csv -o e.parquet --model m.catlab")
    np.testing.assert_allclose(
        pd.read_parquet("e.parquet").iloc[:, 1:], embedding.iloc[:, 1:], rtol=1e-6
    )
    for method in ("pca", "tsne --points 100"):
        run(f"map e.csv -o map.csv --method {method}")
        places = pd.read_csv("map.csv")
        assert list(places) == ["merchant_id", "x", "y"]
        assert len(places.dropna()) == 300

    joined = (
        "--embedding e.parquet --attributes shops.csv --on merchant_id --hold-out 0.5 --folds 2"
    )
    asked = (
        "--target in_installments --columns merchant_id --arms target,embedding --smoothing auto"
    )
    found = json.loads(run(f"compare purchases.csv {asked} {joined} --json").out)
    assert (found["metric"], found["matched_share"]) == ("auc", 1)
    assert found["unseen_share"] == pytest.approx(0.5, abs=0.01)
    assert found["arms"]["attributes"]["unseen"] > found["arms"]["target"]["unseen"] == 0.5
    assert "attributes" in found["verdict"]
    leak = run("compare shops.csv --target category_4 --embedding e.parquet", status=2)
    assert "has seen the answers" in leak.err


def test_a_large_file_is_read_in_another_process_to_the_same_end(run, monkeypatch):
    run("embed shops.csv -o here.csv --epochs 1 --role city_id=ignored")
    monkeypatch.setattr("catlab.cli.models.SLOW_TO_READ", 0)
    run("embed shops.csv -o there.csv --epochs 1 --role city_id=ignored")
    assert Path("there.csv").read_bytes() == Path("here.csv").read_bytes()
    refusal = run("embed shops.csv -o out.csv --role nope=id", status=2).err
    assert 'no column "nope"' in refusal
    assert refusal.count("\n") == 1


def test_simulate_takes_any_value_and_prints_null_for_undefined(run):
    output = run("simulate --unseen-share 1 --smoothing 3.7 --worlds 1 --json")
    found = json.loads(output.out)
    assert (found["smoothing"], found["auc_seen"]["label"]) == (3.7, None)
    assert "undefined" in output.err


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("embed absent.csv -o out.csv", "Cannot read absent.csv"),
        ("embed shops.csv -o out.txt", ".csv or .parquet"),
        ("embed shops.csv -o out.csv --report no/r.json", "no folder"),
        ("embed shops.csv -o out.csv --epochs many", "Epochs must be a whole number"),
        ("embed shops.csv -o out.csv --role city_id", "NAME=ROLE"),
        ("embed shops.csv -o out.csv --model shops.csv", "not a catlab model"),
        ("embed shops.csv -o out.csv --model m --epochs 3", "--epochs has no use"),
        ("embed shops.csv", "required: -o"),
        ("embed shops.csv -o ./shops.csv", "same file as shops.csv, an input"),
        ("embed shops.csv -o out.csv --report out.csv", "another output"),
        ("embed shops.csv -o out.csv --save shops.csv", "an input"),
        ("map shops.csv -o shops.csv", "an input"),
        ("segment shops.csv -o out.csv --report shops.csv", "an input"),
        ("fill shops.csv -o shops.csv", "an input"),
        ("check shops.csv -o out.csv --save out.csv", "another output"),
        ("compare shops.csv --target city_id --save-encoder shops.csv", "an input"),
        ("encode shops.csv --encoder e --attributes purchases.csv -o purchases.csv", "an input"),
        ("map shops.csv -o out.csv", "not an embedding"),
        ("sample -o out.csv --rows 0", "Rows must be"),
        ("simulate --unseen-share 1.5", "from 0 to 1"),
        ("compare shops.csv --target nope", 'no column "nope"'),
        ("--port 0", "--port must be"),
    ],
)
def test_bad_input_exits_2_with_one_message_and_no_file(run, command, message):
    output = run(command, status=2)
    assert output.out == ""
    assert message in output.err
    assert output.err.count("\n") == 1
    assert sorted(path.name for path in Path().iterdir()) == ["purchases.csv", "shops.csv"]


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("elo_transactions_sample.csv", 25_314),
        ("amazon_employee_access.csv", 32_769),
        ("adult.data", 32_561),
        ("bank-additional.csv", 4_119),
        ("anp_lpg_prices.csv", 18_652),
    ],
)
def test_real_tables_embed_with_no_corrections(run, name, rows):
    run("embed -o out.parquet --epochs 1", shared(f"data/{name}"))
    frame = pd.read_parquet("out.parquet")
    assert frame["row"].tolist() == list(range(rows))
    assert frame.iloc[:, 1:].std().min() > 0


def test_lesson_refuses_a_bad_name_or_a_faulty_lesson_before_any_work(run, monkeypatch):
    assert "must end in .html" in run("lesson -o shops.csv", status=2).err
    assert "there is no folder" in run("lesson -o nowhere/lesson.html", status=2).err
    monkeypatch.setenv("CATLAB_LESSONS", ".")
    Path("own.toml").write_text('title = "Mine"')
    assert "own.toml: It needs at least one [[steps]]" in run("lesson -o a.html", status=2).err
