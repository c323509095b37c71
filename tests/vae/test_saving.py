import io
import json
import re
import zipfile

import numpy as np
import pandas as pd
import pytest

from catlab.errors import CatlabError
from catlab.table.export import write_table
from catlab.table.reading import load_table
from catlab.vae.saving import dump_model, load_model
from catlab.vae.vectors import Embedding, load_embedding
from tests.support import FIXTURES


def with_member(data, name, content):
    old, buffer = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as new:
        for each in old.namelist():
            new.writestr(each, content if each == name else old.read(each))
    return buffer.getvalue()


def npy(array):
    buffer = io.BytesIO()
    np.save(buffer, array)
    return buffer.getvalue()


def test_saving_then_loading_gives_the_same_vectors(model, merchants, vectors):
    np.testing.assert_array_equal(load_model(dump_model(model)).embed(merchants), vectors)


def test_a_model_of_format_1_opens():
    folder = FIXTURES / "format-1"
    vectors = load_model(folder / "model.catlab").embed(load_table(folder / "shops.csv"))
    np.testing.assert_allclose(vectors, pd.read_csv(folder / "vectors.csv").iloc[:, 1:], atol=1e-4)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data[: len(data) // 2], "cut short"),
        (lambda data: b"a,b\n1,2\n", "not a catlab model"),
        (
            lambda data: with_member(data, "model.json", json.dumps({"format": 99})),
            "format 99.*Upgrade",
        ),
        (lambda data: with_member(data, "model.json", "[]"), "damaged"),
        (lambda data: with_member(data, "mean_bias.npy", npy(np.zeros(3))), "damaged"),
        (lambda data: with_member(data, "mean_bias.npy", npy(np.array([{}] * 16))), "damaged"),
        (lambda data: with_member(data, "mean_bias.npy", bytes(101 * 10**6)), "limit of 100 MB"),
    ],
    ids=["truncated", "other", "newer", "json", "shape", "pickle", "oversized"],
)
def test_a_bad_model_gets_a_message(model, spoil, message):
    with pytest.raises(CatlabError, match=message):
        load_model(spoil(dump_model(model)))


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
def test_an_embedding_file_reads_back(tmp_path, suffix):
    vectors = np.random.default_rng(0).normal(size=(3, 4)).astype(np.float32)
    embedding = Embedding(pd.Series(["007", "=x", "NA"], name="key"), vectors, ["a"])
    write_table(embedding.to_frame(), tmp_path / f"e{suffix}", embedding.metadata)
    found = load_embedding(tmp_path / f"e{suffix}")
    assert (found.ids.name, list(found.ids)) == ("key", ["007", "=x", "NA"])
    np.testing.assert_array_equal(found.vectors, vectors)
    assert found.trained_on == (["a"] if suffix == ".parquet" else None)


def test_a_notebooks_embedding_file_is_read(tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(5, 64)))
    frame.assign(merchant_id=list("abcde")).to_csv(tmp_path / "e.csv")
    found = load_embedding(tmp_path / "e.csv")
    assert (found.ids.name, list(found.ids)) == ("merchant_id", list("abcde"))
    np.testing.assert_allclose(found.vectors, frame, rtol=1e-6)


def test_a_file_that_is_no_embedding():
    with pytest.raises(CatlabError, match="not an embedding"):
        load_embedding(pd.DataFrame({"a": [1]}))
    with pytest.raises(CatlabError, match='"z0" has no number in row 2'):
        load_embedding(pd.DataFrame({"z0": ["1", "x"]}))


@pytest.mark.parametrize("number", ["NaN", "-Infinity", "1e999", "null"])
@pytest.mark.parametrize("key", ["fill", "knots", "scaled", "shares", "leak"])
@pytest.mark.parametrize("version", [1, 2])
def test_a_model_whose_json_holds_no_number_is_refused(model, version, key, number):
    data = dump_model(model) if version == 2 else (FIXTURES / "format-1/model.catlab").read_bytes()
    text = zipfile.ZipFile(io.BytesIO(data)).read("model.json").decode()
    spoilt = re.sub(rf'("{key}": \[?)[-\d.e]+', rf"\g<1>{number}", text, count=1)
    assert spoilt != text
    with pytest.raises(CatlabError, match="damaged"):
        load_model(with_member(data, "model.json", spoilt))
