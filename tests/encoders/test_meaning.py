"""These download the model, once, as a user would."""

import pickle
import shutil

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
        shutil.copy(
            huggingface_hub.hf_hub_download(DEFAULT_MODEL, file, local_files_only=True), copy
        )
    return tmp_path / "model"


@pytest.fixture
def downloads(reader, monkeypatch):
    """A machine with no model and no network. This lists the downloads that were tried."""
    tried = []

    def fail(name, file, local_files_only):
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
    with pytest.raises(CatlabError, match=r'pip install "catlab\[meaning\]"'):
        CategoryEncoder(meaning=True).fit(X, IS_ANIMAL)
    assert downloads == []


def test_a_stored_encoder_gives_the_numbers_that_it_gave(reader):
    """`reader` has fetched the model. Versions of ONNX Runtime differ a little in its vectors."""
    saved = FIXTURES / "format-3"
    encoded = CategoryEncoder.load(saved / "meaning.catenc").transform(
        saved / "encoders/new_rows.csv"
    )
    np.testing.assert_allclose(encoded, pd.read_csv(saved / "meaning.csv"), atol=0.1)
