"""These download the model, once, as a user would."""

import json
import os
import pickle
import shutil
import sys
from importlib.util import find_spec
from types import SimpleNamespace

import huggingface_hub
import numpy as np
import pandas as pd
import pytest

from catlab import CategoryEncoder, CatlabError, TableEncoder
from catlab.cli import main
from catlab.encoders import sentence_model
from catlab.encoders.meaning import are_codes
from catlab.encoders.sentence_model import DEFAULT_MODEL, NETWORKS, TOKENIZER, progress_to
from tests.support import FIXTURES

if not find_spec("onnxruntime"):
    pytest.skip("ONNX Runtime has no build for this machine", allow_module_level=True)

ANIMALS = "dog cat horse cow sheep goat rabbit tiger lion wolf bear deer fox zebra monkey donkey"
TOOLS = (
    "hammer wrench drill chisel pliers shovel axe spanner screwdriver knife clamp rake nail bolt"
)
X = pd.DataFrame({"thing": f"{ANIMALS} {TOOLS}".split() * 20})
IS_ANIMAL = X["thing"].isin(ANIMALS.split())
NEW = pd.DataFrame({"thing": ["giraffe", "puppy", "elephant", "crowbar", "hacksaw", "screw"]})


@pytest.fixture(scope="module")
def reader():
    return CategoryEncoder(meaning=True).fit(X, IS_ANIMAL)


@pytest.fixture
def folder(reader, tmp_path):
    for file in TOKENIZER, NETWORKS[0]:
        (copy := tmp_path / "model" / file).parent.mkdir(exist_ok=True)
        where = {"revision": sentence_model.REVISIONS[DEFAULT_MODEL], "local_files_only": True}
        shutil.copy(huggingface_hub.hf_hub_download(DEFAULT_MODEL, file, **where), copy)
    return tmp_path / "model"


@pytest.fixture
def downloads(reader, monkeypatch):
    """A machine with no model and no network. This lists the downloads that were tried."""
    tried = []

    def fail(name, file, local_files_only, **_):
        tried.extend([] if local_files_only else [name])
        raise FileNotFoundError(file)

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", fail)
    monkeypatch.setattr(sentence_model, "_readers", {})
    monkeypatch.setattr(sentence_model, "_open", sentence_model._open.__wrapped__)
    return tried


def test_new_names_get_what_they_mean_even_if_every_known_name_is_common(reader):
    shares = reader.transform(NEW)[:, 0]
    assert shares[:3].min() > 0.5 > shares[3:].max()


def test_a_name_is_encoded_alike_in_any_batch(reader):
    alone = [reader.transform(NEW[at : at + 1]) for at in range(len(NEW))]
    np.testing.assert_array_equal(np.vstack(alone), reader.transform(NEW))


def test_why_names_the_nearest_in_meaning(reader):
    why = reader.why("puppy")
    assert why.similar["category"][0] == "dog"
    assert why.reasons["reason"][0] == "what the name means"
    assert why.prior == pytest.approx(why.overall + why.reasons["effect"].sum(), abs=1e-4)
    assert "nearest in meaning" in str(why)


def test_each_name_is_embedded_once_and_codes_never(reader):
    reports = []
    with progress_to(lambda done, total: reports.append((done, total))):
        coded = X.assign(code=[f"N{number}AA" for number in range(len(X))])
        CategoryEncoder(meaning=True).fit_transform(coded, IS_ANIMAL)
    assert reports == [(done, 30) for done in range(1, 31)]


def test_the_text_of_an_attribute_is_read_too():
    things = pd.concat([X[:30], NEW], ignore_index=True).rename_axis("id").reset_index()
    encoder = CategoryEncoder(
        attributes=things, on="id", attribute_roles={"thing": "text"}, meaning=True
    ).fit(things[["id"]][:30], IS_ANIMAL[:30].rename("is_animal"))
    shares = encoder.transform(things[["id"]][30:])[:, 0]
    assert shares[:3].min() > shares[3:].max()


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["Norway", "Chad", "Sri Lanka", "USA"], False),
        (["NURSE", "TRUCK DRIVER", "CEO"], False),
        (["Boeing 737", "Airbus A320", "Cessna 172"], False),
        (["北京大学", "上海银行"], False),
        (["AL", "OH", "IA", "TX"], True),
        (["10115", "20095", "80331"], True),
        ([f"Shop {number}" for number in range(20)], True),
        ([np.random.default_rng(seed).bytes(8).hex() for seed in range(50)], True),
    ],
)
def test_codes_are_told_from_words(texts, expected):
    assert are_codes(pd.Index(texts)) == expected


def test_a_saved_file_never_starts_a_download(reader, folder, tmp_path, request):
    expected, known = reader.transform(NEW), reader.transform(X[:5])
    reader.save(saved := tmp_path / "saved.catenc")
    downloads = request.getfixturevalue("downloads")
    loaded = CategoryEncoder.load(saved)
    assert loaded.meaning is True
    np.testing.assert_array_equal(loaded.transform(X[:5]), known)
    with pytest.raises(CatlabError, match="never starts a download"):
        loaded.transform(NEW)
    assert downloads == []

    with pytest.raises(CatlabError, match="could not be downloaded"):
        CategoryEncoder.load(saved, meaning=True)
    with pytest.raises(CatlabError, match="could not be downloaded"):
        pickle.loads(pickle.dumps(reader)).transform(NEW)
    assert downloads == [DEFAULT_MODEL] * 2

    NEW.to_csv(new := tmp_path / "new.csv", index=False)
    out = tmp_path / "out.csv"
    main(["encode", str(new), "--encoder", str(saved), "-o", str(out), "--meaning", str(folder)])
    np.testing.assert_allclose(pd.read_csv(out)["thing_informed"], expected[:, 0])


def test_a_saved_table_encoder_takes_its_model_from_a_folder(folder, tmp_path, request):
    encoder = TableEncoder(meaning=True).fit(X, IS_ANIMAL)
    encoder.save(saved := tmp_path / "saved.catenc")
    expected, downloads = encoder.transform(NEW), request.getfixturevalue("downloads")
    assert expected[:3, 0].min() > expected[3:, 0].max()
    with pytest.raises(CatlabError, match="never starts a download"):
        TableEncoder.load(saved).transform(NEW)
    np.testing.assert_array_equal(TableEncoder.load(saved, meaning=folder).transform(NEW), expected)
    assert downloads == []


def test_other_or_damaged_files_are_refused(reader, folder, downloads, tmp_path):
    reader.save(tmp_path / "saved")
    with (folder / TOKENIZER).open("a") as file:
        file.write(" ")
    with pytest.raises(CatlabError, match="not those that the encoder was fitted with"):
        CategoryEncoder.load(tmp_path / "saved", meaning=folder)
    (folder / NETWORKS[0]).write_bytes(b"cut short")
    with pytest.raises(CatlabError, match="cannot be run as a sentence model"):
        CategoryEncoder(meaning=folder).fit(X, IS_ANIMAL)
    with pytest.raises(CatlabError, match="holds no sentence model"):
        CategoryEncoder(meaning=tmp_path).fit(X, IS_ANIMAL)


def test_without_the_extra_the_message_says_what_to_install(downloads, monkeypatch):
    monkeypatch.setattr(sentence_model, "find_spec", lambda package: None)
    CategoryEncoder().fit(X, IS_ANIMAL)
    with pytest.raises(CatlabError, match=r'pip install "\.\[meaning\]"'):
        CategoryEncoder(meaning=True).fit(X, IS_ANIMAL)
    assert downloads == []


def test_a_stored_encoder_gives_the_numbers_that_it_gave(reader):
    """`reader` has fetched the model. Versions of ONNX Runtime differ a little in its vectors."""
    saved = FIXTURES / "format-3"
    encoded = CategoryEncoder.load(saved / "meaning.catenc").transform(
        saved / "encoders/new_rows.csv"
    )
    np.testing.assert_allclose(encoded, pd.read_csv(saved / "meaning.csv"), atol=0.1)


def test_the_default_model_is_asked_for_at_one_commit(folder, downloads, monkeypatch):
    revisions = set()

    def serve(name, file, local_files_only, revision=None):
        revisions.add(revision)
        return shutil.copytree(folder, folder.with_name(str(revision)), dirs_exist_ok=True) / file

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", serve)
    sentence_model.fetch(DEFAULT_MODEL)
    assert revisions == {"751bff37182d3f1213fa05d7196b954e230abad9"}


@pytest.mark.parametrize("failing", [TOKENIZER, "1_Pooling/config.json", NETWORKS[0]])
def test_a_hub_that_is_down_gets_the_message_of_no_network(folder, downloads, monkeypatch, failing):
    class HTTPStatusError(Exception):  # as in httpx, it is no OSError
        response = SimpleNamespace(status_code=503)

    def serve(name, file, local_files_only, **_):
        if local_files_only:
            raise FileNotFoundError(file)
        if file == failing:
            raise HTTPStatusError
        return folder / file

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", serve)
    with pytest.raises(CatlabError, match="could not be downloaded"):
        sentence_model.fetch("someone/model")


@pytest.mark.parametrize(
    ("config", "pool"),
    [
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, lambda x: x[0]),
        ({"pooling_mode_max_tokens": True}, lambda x: x.max(axis=0)),
        ({"pooling_mode": "lasttoken"}, lambda x: x[-1]),
    ],
)
def test_tokens_are_pooled_as_the_model_says(reader, folder, config, pool):
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling/config.json").write_text(json.dumps(config))
    model = sentence_model.fetch(str(folder))
    opened = sentence_model._readers[model.checksum]
    ids = np.array([opened.tokenizer.encode("a small dog").ids])
    given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
    tokens = opened.session.run(None, given)[0][0]
    earlier = sentence_model.SentenceModel(model.name, model.checksum)  # as format 3 saved it
    for each, vector in (model, pool(tokens)), (earlier, tokens.mean(axis=0)):
        found = each.embed(["a small dog"])[0]
        np.testing.assert_allclose(found, vector / np.linalg.norm(vector), atol=1e-3)


def test_telemetry_is_off_before_onnxruntime_is_imported(folder, monkeypatch):
    found = []

    def find_spec(name, *_):
        if name == "onnxruntime":
            found.append(os.environ.get("ORT_DISABLE_TELEMETRY"))
            raise ImportError

    monkeypatch.setattr(sentence_model, "check_installed", lambda: None)
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    monkeypatch.delitem(sys.modules, "onnxruntime")
    monkeypatch.setattr(sys, "meta_path", [SimpleNamespace(find_spec=find_spec), *sys.meta_path])
    with pytest.raises(CatlabError):
        sentence_model.fetch(str(folder))
    assert found == ["1"]
