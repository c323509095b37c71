"""Samples keep what a user looks at first, and the page's figures notice when they do not."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mutual_info_score

from catlab import CatlabError, VAEEmbedder
from catlab.cli import main
from catlab.table.reading import load_table
from catlab.vae.decoding.decoder import Decoder
from catlab.vae.decoding.realism import likeness
from catlab.vae.decoding.sampler import SampleSettings, excess_copies, sample
from catlab.vae.population import Crosstab, Mixture, information
from catlab.vae.saving import dump_model, load_model
from catlab.vae.settings import VAESettings
from catlab.vae.training.loop import train
from tests.shops import STATE_OF, clean_shops

ROWS = 1_500


@pytest.fixture(scope="module")
def frame():
    """The shops, with a gain that is 92% zeros, and a staff that one kind often leaves blank."""
    rng, shops = np.random.default_rng(1), clean_shops(ROWS)
    gain = np.where(rng.random(ROWS) < 0.92, 0, rng.lognormal(8, 1, ROWS).astype(int))
    is_blank = (shops["kind"] == "3.0") & (rng.random(ROWS) < 0.6)
    return shops.assign(gain=gain, staff=shops["staff"].mask(is_blank))


@pytest.fixture(scope="module")
def table(frame):
    return load_table(frame, roles={"shop_id": "id", "kind": "categorical", "staff": "numeric"})


@pytest.fixture(scope="module", params=["standard", "deep"])
def model(table, request):
    return load_model(dump_model(train(table, VAESettings(request.param, epochs=25))[0]))


def test_samples_keep_rules_piles_tails_and_blanks(model, frame):
    samples = sample(Decoder(model), SampleSettings(6_000)).typed
    assert list(samples) == list(frame)[1:]
    named = samples[samples["city"].isin(STATE_OF)]
    assert (named["city"].map(STATE_OF) == named["state"]).mean() > 0.99
    for holds in (lambda gain: gain == 0, lambda gain: gain > 5_000):
        assert holds(samples["gain"]).mean() == pytest.approx(
            holds(frame["gain"]).mean(), abs=0.012
        )
    blank = samples["staff"].isna()
    assert blank.mean() == pytest.approx(frame["staff"].isna().mean(), abs=0.025)
    assert (samples["kind"][blank] == 3).mean() > 0.95
    assert samples["staff"].dtype == "Int64"


def test_the_figures_notice_a_lost_pile(model, table):
    decoder = Decoder(model)
    samples = sample(decoder, SampleSettings(600))
    assert not likeness(decoder, samples, table).can_be_told
    [gain] = (cells for column, cells in samples.cells.items() if column.name == "gain")
    gain[gain == 0] = 1  # the smallest gain but 0
    found = likeness(decoder, samples, table)
    assert found.is_poor
    assert found.telling_columns[0] == "gain"
    assert found.columns[-1].labels[0] == "0"
    assert found.columns[-1].overlap < 0.1
    assert next(each for each in found.columns if each.name == "staff").labels[-1] == "(blank)"


def test_the_command_and_python_draw_the_same_rows_from_either_source(model, tmp_path):
    saved, out = tmp_path / "model.catlab", tmp_path / "samples.csv"
    saved.write_bytes(dump_model(model))
    drawn = []
    for source in ("rows", "prior"):
        assert not main(
            ["sample", f"--model={saved}", "--rows=50", f"--source={source}", f"-o{out}"]
        )
        drawn.append(VAEEmbedder.load(saved).sample(50, source=source)["city"].tolist())
        assert pd.read_csv(out)["city"].tolist() == drawn[-1]
    assert drawn[0] != drawn[1]
    with pytest.raises(CatlabError, match="'rows' and 'prior'"):
        VAEEmbedder.load(saved).sample(5, source="posterior")


def test_a_model_with_crosstabs_out_of_order_is_refused(model):
    backwards = replace(model.population, crosstabs=model.population.crosstabs[::-1])
    with pytest.raises(CatlabError, match="damaged"):
        load_model(dump_model(replace(model, population=backwards)))


def test_the_mixture_leaves_the_gap_between_two_islands_empty():
    rng = np.random.default_rng(0)
    z = rng.normal(size=(3_000, 2)) @ [[0.2, 0.1], [0, 0.3]] + 4 * (rng.random((3_000, 1)) < 0.3)
    drawn = Mixture.fit(z, 8).draw(20_000, rng)
    assert not ((drawn[:, 0] > 1.5) & (drawn[:, 0] < 2.5)).any()
    np.testing.assert_allclose(np.cov(drawn.T), np.cov(z.T), rtol=0.05)


def test_information_is_the_mutual_information_but_is_not_fooled_by_many_levels():
    def measured(first, second):
        pairs, rows = np.unique_counts(first * 200 + second)
        return information(Crosstab("b", "a", [200, 200], pairs, rows))

    first, second = np.random.default_rng(0).integers(200, size=(2, 2_000))
    tied = (first % 5, first % 5 + second % 2)
    assert measured(*tied) == pytest.approx(mutual_info_score(*tied), abs=0.01)
    assert measured(first, second) < 0.01 < 2 < mutual_info_score(first, second)


def test_only_the_copies_beyond_what_real_rows_would_make_are_drawn_again():
    known, rng = np.array([1, 1, 2, 3, 4]), np.random.default_rng(0)  # 40% equal another row
    drawn = np.array([1, 1, 1, 2, 2, 3, 4, 7, 8, 9])
    excess = excess_copies(drawn, known, rng)
    assert len(excess) == 3
    assert set(drawn[excess]) <= {2, 3, 4}
    assert not len(excess_copies(drawn[5:], known, rng))
