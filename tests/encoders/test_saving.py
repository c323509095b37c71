import json
import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import catlab
from catlab import CategoryEncoder, CatlabError
from catlab.archive import ENCODER_FILE
from catlab.cli import main
from catlab.encoders import fitted as saving
from catlab.encoders.encodings import ENCODINGS
from tests.encoders.conftest import COLUMNS, NEW, NEW_SHOPS, OLD, OLD_SHOPS
from tests.encoders.test_informed import vectors_of
from tests.support import FIXTURES
from tests.vae.test_saving import npy, with_member

MIXED = pd.concat([OLD[:20], NEW[:20]], ignore_index=True)


@pytest.mark.parametrize(
    "encoding",
    [n for n, encoding in ENCODINGS.items() if encoding.compared and encoding.deployable],
)
@pytest.mark.filterwarnings("ignore:.*add_entities")
def test_every_encoding_gives_the_same_numbers_after_saving_and_pickling(encoding, tmp_path):
    sides = {"attributes": OLD_SHOPS, "embedding": vectors_of(OLD_SHOPS), "on": "shop_id"}
    encoder = CategoryEncoder(encoding, ["name"] if encoding == "entity" else COLUMNS, **sides)
    expected = encoder.fit(OLD, OLD["size"]).transform(MIXED)
    assert np.nanstd(expected, axis=0).max() > 0
    encoder.save(tmp_path / "saved")
    for copy in CategoryEncoder.load(tmp_path / "saved"), pickle.loads(pickle.dumps(encoder)):
        np.testing.assert_array_equal(copy.transform(MIXED), expected)
        assert list(copy.get_feature_names_out()) == list(encoder.get_feature_names_out())


@pytest.mark.parametrize(
    "path",
    sorted(FIXTURES.glob("format-*/encoders/*.catenc")),
    ids=lambda path: f"{path.parts[-3]}-{path.stem}",
)
def test_a_stored_encoder_gives_the_numbers_that_it_gave(path):
    encoded = CategoryEncoder.load(path).transform(path.with_name("new_rows.csv"))
    np.testing.assert_allclose(encoded, pd.read_csv(path.with_suffix(".csv")), atol=1e-5)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data[: len(data) // 2], "cut short"),
        (lambda data: b"a,b\n1,2\n", "not a catlab encoder"),
        (lambda data: (FIXTURES / "format-1/model.catlab").read_bytes(), "a saved VAE"),
        (lambda data: with_member(data, "encoder.json", json.dumps({"format": 99})), "99.*Upgrade"),
        (lambda data: with_member(data, "encoder.json", "[]"), "damaged"),
        (lambda data: with_member(data, "0.npy", npy(np.zeros(3))), "damaged"),
        (lambda data: with_member(data, "0.npy", npy(np.array([{}]))), "damaged"),
        (lambda data: with_member(data, "0.npy", bytes(2 * 10**6)), "limit of 1 MB"),
    ],
    ids=["truncated", "other", "model", "newer", "json", "shape", "pickle", "oversized"],
)
def test_a_bad_file_gets_a_message(fitted, tmp_path, monkeypatch, spoil, message):
    monkeypatch.setattr(saving, "ENCODER_FILE", replace(ENCODER_FILE, max_bytes=10**6))
    fitted.save(tmp_path / "saved")
    with pytest.raises(CatlabError, match=message):
        saving.load_encoder(spoil((tmp_path / "saved").read_bytes()))


def test_the_leaky_encoding_is_never_the_one_to_save():
    asked = {"target": "paid", "columns": ["name"], "folds": 2}
    comparison = catlab.compare(OLD, **asked, arms=["target_naive", "hashing"])
    assert comparison.scores["score"].idxmax() == "target_naive"
    assert comparison.encoder().method == "hashing"
    assert comparison.encoder("target_naive").method == "target_naive"


def test_compare_saves_what_encode_applies(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    files = {"old": OLD, "new": MIXED, "shops": OLD_SHOPS, "later": NEW_SHOPS}
    for name, frame in files.items():
        frame.to_csv(f"{name}.csv", index=False)
    asked = "--target paid --columns shop_id --attributes shops.csv --group shop_id --folds 2"
    saving = "--arms target,informed --save-encoder e.catenc"
    assert main(f"compare old.csv {asked} {saving}".split()) == 0
    command = "encode new.csv --encoder e.catenc --attributes later.csv -o out.parquet"
    assert main(command.split()) == 0
    said = capsys.readouterr().err
    assert "20 of 40 rows" in said
    assert "not seen in training" in said

    encoder, out = CategoryEncoder.load("e.catenc"), pd.read_parquet("out.parquet")
    assert list(out) == [*MIXED, *encoder.get_feature_names_out()]
    np.testing.assert_allclose(out["amount"], MIXED["amount"])
    expected = encoder.add_entities(NEW_SHOPS).transform(MIXED)
    np.testing.assert_allclose(out.iloc[:, MIXED.shape[1] :], expected)
    assert out["shop_id_informed"][20:].std() > 0.1
