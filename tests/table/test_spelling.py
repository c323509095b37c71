"""A slip is read as the level that was meant, and a word of its own never is."""

import numpy as np
import pandas as pd
import pytest

import catlab
from catlab.clean.rules import Rules
from catlab.clean.suspects import counted_suspects
from catlab.table.lookalikes import propose
from catlab.table.reading import load_table
from catlab.vae.inputs import fit_inputs
from tests.support import shared

OTHER_WORDS = [
    *[("Strongly agree", "Strongly disagree"), ("Male", "Female"), ("Employed", "Unemployed")],
    *[("Australia", "Austria"), ("Ireland", "Iceland"), ("Employee", "Employer")],
    *[("Very likely", "Very unlikely"), ("Typical", "Atypical"), ("Slovakia", "Slovenia")],
    *[("Hypertension", "Hypotension"), ("Southern California", "Northern California")],
    *[("StronglyAgree", "StronglyDisagree"), ("Empregado", "Desempregado")],
    *[("Store 12", "Store 13"), ("Grade A", "Grade B"), ("Microeconomics", "Macroeconomics")],
]
SLIPS = [
    *[("Midwest", "Midwset"), ("Midwest", "nidwest"), ("Bachelors", "bachelros")],
    *[("Strongly agree", "Strongly agre"), ("Florianopolis", "Florainopolis")],
]


def table_of(*cells):
    return load_table(pd.DataFrame({"x": cells}), roles={"x": "categorical"})


def taken_for_a_slip(common, rare):
    """By the VAE, by the Data page's merges and by check."""
    table = table_of(*[common] * 400, *["Other"] * 100, rare)
    nudges = fit_inputs(table, "standard").nudges(table)
    by_vae = any(each.toarray().any() for _, each in nudges)
    return by_vae, bool(propose(table)), bool(counted_suspects(Rules(table)))


@pytest.mark.parametrize(("common", "rare"), OTHER_WORDS)
def test_a_word_of_its_own_is_no_slip(common, rare):
    assert taken_for_a_slip(common, rare) == (False, False, False)


@pytest.mark.parametrize(("common", "rare"), SLIPS)
def test_a_slip_is_one(common, rare):
    assert taken_for_a_slip(common, rare) == (True, True, True)


def test_outside_english_another_ending_is_only_a_suspect():
    assert taken_for_a_slip("Solteiro", "Solteira") == (False, False, True)


def test_the_user_is_told_of_each_respelling():
    frame = pd.DataFrame({"x": ["Midwest", "South"] * 200 + ["Midwset"], "n": np.arange(401) / 7})
    with pytest.warns(UserWarning, match='"Midwset" as "Midwest"'):
        vae = catlab.VAEEmbedder(epochs=1).fit(frame)
    with pytest.warns(UserWarning) as said:
        vectors = vae.transform(pd.DataFrame({"x": ["Suoth", "South", "Mouth"], "n": 1.0}))
    assert 'that was meant: "Suoth" as "South".' in str(said[0].message)
    assert 'a new level, such as "Mouth"' in str(said[1].message)
    np.testing.assert_allclose(vectors[0], vectors[1], atol=1e-5)


def test_the_survey_s_real_misspellings_are_matched():
    table = load_table(pd.read_csv(shared("data/midwest_survey.csv"), dtype="str").iloc[:, 1:2])
    inputs = fit_inputs(table, "standard")
    for typed, meant in [
        *((each, "Midwest") for each in ("midwesr", "midewest", "Widwest", "midwwest", "Midweat")),
        *[("Norhteast", "Northeast"), ("Sourheast", "Southeast"), ("Mid alantic", "Mid Atlantic")],
        *[("Southern clifornia", "Southern California"), ("upper midweat", "Upper Midwest")],
    ]:
        [novelty] = inputs.respellings(load_table(pd.DataFrame({inputs.columns[0]: [typed]})))
        assert f'"{typed}" as "{meant}"' in novelty.treatment
