import base64
import json
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.plain_simulation import plain_simulation
from catlab.cli import main
from catlab.simulation.links import Screen, from_link, to_link
from catlab.simulation.run import run_simulation
from catlab.simulation.scenario import (
    EXTRA_ENCODINGS,
    REFERENCE_ENCODINGS,
    SMOOTHING_STEPS,
    DataSettings,
    Scenario,
)
from catlab.simulation.sentences import takeaways, why_undefined
from tests.support import run_notebook, shared

ONE = DataSettings(datasets=1)


def test_every_reference_figure():
    entries = json.loads(shared("reference/simulation.json").read_text())
    assert len(entries) == 6
    for entry in entries:
        found = run_simulation(Scenario(entry["unseen_share"], entry["smoothing"])).to_dict()
        assert found.keys() == {*entry, "smoothing_error", "best_smoothing"}
        for key, expected in entry.items():
            assert found[key] == pytest.approx(expected, abs=0.001), key


def test_it_equals_the_plain_implementation_off_the_grid():
    plain = plain_simulation(0.37, 4.5, datasets=1)
    found = run_simulation(Scenario(0.37, 4.5, data=ONE)).to_frame().set_index("arm")
    np.testing.assert_allclose(found[plain.columns], plain, atol=1e-6)


def test_share_1_and_m_0():
    result = run_simulation(Scenario(1, 0, data=ONE))
    assert set(result.to_dict()["auc_seen"].values()) == {None}
    assert result.auc("target_prior") == result.auc("target_prior", "unseen") > 0.6
    assert why_undefined(result) == ["AUC on seen rows is undefined: there are none."]


def test_extra_encodings_leave_the_reference_encodings_alone_and_rank_as_they_should():
    scenario = Scenario(0.5, extra_encodings=EXTRA_ENCODINGS, data=ONE)
    result, plain = run_simulation(scenario), run_simulation(Scenario(0.5, data=ONE))
    assert all(result.auc(encoding) == plain.auc(encoding) for encoding in REFERENCE_ENCODINGS)
    assert max(scenario.encodings, key=result.auc) == "truth"
    assert result.auc("attributes", "unseen") > result.auc("target", "unseen")
    assert result.auc("target_naive", "train") > result.auc("target", "train")
    assert run_simulation(replace(scenario, attribute_signal=1)).auc("attributes") == result.auc(
        "truth"
    )


def test_the_informed_encoding_needs_an_attribute_with_signal():
    lesson = Scenario(0.5, extra_encodings=("informed", "truth"), data=ONE)
    cured, blind = (
        run_simulation(lesson).auc,
        run_simulation(replace(lesson, attribute_signal=0)).auc,
    )
    plain = cured("target_prior", "unseen")
    assert plain + 0.02 < cured("informed", "unseen") < cured("truth", "unseen")
    assert blind("informed", "unseen") == pytest.approx(plain, abs=0.015)


def test_the_edges_of_the_data_set_settings():
    data = DataSettings(rows=500, categories=10, skew=0, effect=0, rarity=0, datasets=1)
    result = run_simulation(Scenario(0, extra_encodings=EXTRA_ENCODINGS, data=data))
    assert np.isfinite(result.to_frame()["auc_all"]).all()
    assert why_undefined(result) == ["AUC on unseen rows is undefined: there are none."]


def test_takeaways_follow_the_result():
    assert takeaways(run_simulation(Scenario(0.5)))[:2] == [
        "“Label code” is 0.073 AUC behind “No category”, and does harm in 5 of 6 data sets.",
        "“Target + count, new = 0” is 0.077 AUC behind “Target + count”, "
        "where a new category gets the prior.",
    ]
    assert "0.076 AUC ahead of" in takeaways(run_simulation(Scenario(0)))[0]


def test_a_link_reproduces_the_screen():
    scenario = Scenario(0.33, 7.5, ("truth", "hashing"), 0.2, DataSettings(rows=2_000, seed=5))
    for screen in (Screen(), Screen(scenario, Scenario(), "train", "gain", ("label",), "zero")):
        assert from_link(to_link(screen)) == (screen, [])


def test_bad_values_in_a_link_fall_back_with_a_notice():
    link = {"unseen_share": "2", "smoothing": "nan", "rows": "1e9", "view": "x", "worlds": "2"}
    screen, notices = from_link(link)
    assert screen == Screen(Scenario(data=DataSettings(datasets=2)))
    assert len(notices) == 4


@pytest.mark.parametrize("view", ["overall", "share", "smoothing", "shrinkage"])
def test_other_names_of_the_first_view_open_it(view):
    assert from_link({"view": view}) == (Screen(), [])


def test_the_notebook_gives_the_commands_figures_without_catlab(tmp_path, capsys):
    flags = "--unseen-share 0.4 --smoothing 3 --rows 900 --categories 120 --skew 1.2 --effect 1"
    flags += " --rarity -0.2 --worlds 2 --seed 9 --json --notebook"
    main(["simulate", *flags.split(), str(tmp_path / "mine.ipynb")])
    expected = json.loads(capsys.readouterr().out)
    printed, (by_share, dots, by_m) = run_notebook((tmp_path / "mine.ipynb").read_bytes(), tmp_path)
    scores = {name: float(auc) for name, auc, *_ in map(str.split, printed.splitlines()[2:])}
    assert scores == pytest.approx(expected["auc"], abs=0.000501)
    assert [trace["name"] for trace in by_share["data"]] == list(REFERENCE_ENCODINGS)
    assert dots["layout"]["xaxis"]["title"]["text"] == "True rate"
    errors = by_m["data"][0]["y"]
    errors = np.frombuffer(base64.b64decode(errors["bdata"]), errors["dtype"])
    assert errors[SMOOTHING_STEPS.index(3)] == pytest.approx(expected["smoothing_error"], abs=1e-6)
