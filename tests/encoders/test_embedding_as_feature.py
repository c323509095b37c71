"""A VAE's vectors as a feature: set fairly against other encodings, and from one model only."""

import pickle

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from sklearn.base import clone

import catlab
from catlab import CategoryEncoder, CatlabError, VAEEmbedder
from catlab.cli import main
from tests.encoders.conftest import NEW, NEW_SHOPS, OLD, OLD_SHOPS

SHOPS = pd.concat([OLD_SHOPS, NEW_SHOPS], ignore_index=True)
KEY, ROLES = ["shop_id"], {"name": "ignored", "shop_id": "id"}


def trained(seed):
    return VAEEmbedder(epochs=10, latent_size=8, seed=seed, roles=ROLES).fit(OLD_SHOPS)


@pytest.fixture(scope="module")
def vae():
    return trained(seed=0)


@pytest.fixture(scope="module")
def other():
    return trained(seed=1)


def plain(vae, shops):
    """Vectors that do not say where they come from."""
    return pd.DataFrame(vae.transform(shops)).assign(shop_id=shops["shop_id"].to_numpy())


def written(vae, shops, path):
    vae.save(model := path.with_suffix(".catlab"))
    shops.to_csv(table := path.with_suffix(".txt"), index=False)
    assert main(["embed", str(table), "--model", str(model), "-o", str(path)]) == 0
    return path


def fitted_on(embedding, method="embedding", **more):
    return CategoryEncoder(method, embedding=embedding, **more).fit(OLD[KEY], OLD["paid"])


def test_the_other_columns_are_encoded_as_by_the_target_mean(vae):
    sales = OLD.assign(paid=OLD["till"].isin(["1", "A"]))
    asked = {"columns": ["shop_id", "till"], "arms": ["target", "embedding"], "folds": 2}
    result = catlab.compare(
        sales, target="paid", embedding=plain(vae, SHOPS), attributes=SHOPS, **asked
    )
    assert result.scores["score"].to_dict() == {"target": 1, "embedding": 1, "attributes": 1}
    for arm in "embedding", "attributes":
        encoded = result.encode(arm)
        assert encoded["till_target"].equals(result.encode("target")["till_target"])
        assert "shop_id_target" not in encoded


def test_only_the_key_can_be_encoded_with_no_target(vae):
    encoder = CategoryEncoder("embedding", embedding=plain(vae, SHOPS))
    assert encoder.fit_transform(OLD[KEY]).shape == (len(OLD), 8)
    with pytest.raises(CatlabError, match=r"requires y.*columns=\['shop_id'\]"):
        encoder.fit(OLD[["shop_id", "till"]])


def test_a_file_from_another_model_is_refused_also_after_saving(vae, other, tmp_path, capsys):
    fitted_on(written(vae, OLD_SHOPS, tmp_path / "old.parquet")).save(saved := tmp_path / "saved")
    ours = written(vae, NEW_SHOPS, tmp_path / "ours.parquet")
    theirs = written(other, NEW_SHOPS, tmp_path / "theirs.parquet")
    for form in str, pd.read_parquet, pq.read_table:
        with pytest.raises(CatlabError, match="another model"):
            CategoryEncoder.load(saved).add_entities(embedding=form(theirs))
    encoded = CategoryEncoder.load(saved).add_entities(embedding=ours).transform(NEW_SHOPS[KEY])
    np.testing.assert_array_equal(encoded, vae.transform(NEW_SHOPS))

    NEW.to_csv(rows := tmp_path / "rows.csv", index=False)
    flags = ["--encoder", saved, "--embedding", theirs, "-o", tmp_path / "out.csv"]
    assert main(["encode", *map(str, [rows, *flags])]) == 2
    assert "another model" in capsys.readouterr().err


@pytest.mark.filterwarnings("error")
def test_vectors_with_no_record_are_judged_by_the_entities_that_both_hold(vae, other):
    encoder = fitted_on(plain(vae, OLD_SHOPS))
    with pytest.raises(CatlabError, match="another model"):
        encoder.add_entities(embedding=plain(other, SHOPS))
    with pytest.warns(UserWarning, match="may come from another model"):
        pickle.loads(pickle.dumps(encoder)).add_entities(embedding=plain(other, NEW_SHOPS))
    encoder.add_entities(embedding=plain(vae, NEW_SHOPS))
    grown = SHOPS.assign(staff=SHOPS["staff"].mask(SHOPS.index % 2 == 0, 39))
    encoder.add_entities(embedding=plain(vae, grown).round(3))
    np.testing.assert_allclose(encoder.transform(grown[KEY]), vae.transform(grown), atol=1e-3)


def test_an_embedding_that_has_seen_the_target_is_refused(vae, tmp_path):
    path = written(vae, SHOPS, tmp_path / "vectors.parquet")
    in_pandas = pickle.loads(pickle.dumps(vae)).set_output(transform="pandas")
    frame = in_pandas.transform(SHOPS.set_index("shop_id"))
    trade = OLD[KEY].merge(SHOPS, how="left")["trade"]
    cases = [(each, None, trade) for each in (pd.read_parquet(path), frame)]
    cases += [(path, None, trade.rename("Trade")), (path, SHOPS, trade.to_numpy())]
    for embedding, attributes, y in [*cases, (vae, SHOPS, list(trade))]:
        encoder = CategoryEncoder("embedding_target", attributes=attributes, embedding=embedding)
        with pytest.raises(CatlabError, match='trained on "trade"'):
            encoder.fit(OLD[KEY], y)
    with pytest.raises(CatlabError, match='trained on "trade"'):
        clone(CategoryEncoder.of(fitted_on(path)._fitted)).fit(OLD[KEY], trade)
    with pytest.raises(CatlabError, match='trained on "trade"'):
        catlab.compare(OLD.assign(y=trade), target="y", embedding=vae, attributes=SHOPS)


@pytest.mark.parametrize("method", ["embedding", "informed"])
def test_a_fitted_embedder_embeds_the_attributes_of_later_entities_too(vae, method, tmp_path):
    encoder = clone(CategoryEncoder(method, attributes=OLD_SHOPS, embedding=vae))
    encoder.fit(OLD[KEY], OLD["paid"]).save(tmp_path / "saved")
    later = CategoryEncoder.load(tmp_path / "saved").add_entities(NEW_SHOPS)
    by_hand = fitted_on(plain(vae, SHOPS), method, attributes=SHOPS)
    np.testing.assert_allclose(later.transform(NEW[KEY]), by_hand.transform(NEW[KEY]), atol=1e-5)
    with pytest.raises(CatlabError, match='lacks "staff"'):
        later.add_entities(NEW_SHOPS.drop(columns="staff"))


def test_an_embedder_needs_attributes_and_vectors_need_an_id(vae):
    with pytest.raises(CatlabError, match="Give that as the attributes"):
        fitted_on(vae)
    with pytest.raises(CatlabError, match="must be fitted"):
        fitted_on(VAEEmbedder(), attributes=SHOPS)
    for on in None, "shop_id":
        vectors = pd.DataFrame(vae.transform(SHOPS))
        with pytest.raises(CatlabError, match=r"has no id.*VAEEmbedder"):
            fitted_on(vectors, on=on)
        with pytest.raises(CatlabError, match=r"has no id.*VAEEmbedder"):
            catlab.compare(OLD, target="paid", embedding=vectors, on=on)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("side", ["embedding", "attributes"])
def test_a_pipeline_warns_of_new_entities_until_it_is_given_them(vae, side):
    def pipeline(shops):
        asked = {"target": "paid", "columns": KEY, "arms": [side], "folds": 2}
        return catlab.compare(OLD, **asked, **{side: given(shops)}).pipeline(side)

    def given(shops):
        return plain(vae, shops) if side == "embedding" else shops.drop(columns="name")

    model = pipeline(OLD_SHOPS)
    with pytest.warns(UserWarning, match=f'such as "S05.*not in the {side}.*add_entities'):
        model.predict(NEW)
    model.add_entities(**{side: given(NEW_SHOPS)})
    np.testing.assert_array_equal(model.predict_proba(NEW), pipeline(SHOPS).predict_proba(NEW))


def test_an_embedder_refuses_a_frame_that_lacks_a_column(vae):
    with pytest.raises(CatlabError, match='lacks "staff"'):
        vae.transform(SHOPS.drop(columns="staff"))
    np.testing.assert_array_equal(vae.transform(SHOPS[["staff", "trade"]]), vae.transform(SHOPS))
