import json
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.plain_simulation import one_dataset
from catlab.simulation.links import TOPICS, Screen, from_link, to_link
from catlab.simulation.run import run_simulation
from catlab.simulation.scenario import EXTRA_ENCODINGS, REFERENCE_ENCODINGS, DataSettings, Scenario
from catlab.simulation.sentences import takeaways, why_undefined
from catlab.simulation.shrinkage import shrinkage
from tests.support import shared

ONE = DataSettings(datasets=1)


def test_every_reference_figure():
    entries = json.loads(shared("reference/simulation.json").read_text())
    assert len(entries) == 6
    for entry in entries:
        found = run_simulation(Scenario(entry["unseen_share"], entry["smoothing"])).to_dict()
        assert found.keys() == entry.keys()
        for key, expected in entry.items():
            assert found[key] == pytest.approx(expected, abs=0.001), key


def test_it_equals_the_plain_implementation_off_the_grid():
    plain = one_dataset(3600, 0.37, 4.5)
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
    lesson = replace(TOPICS["cure"].scenario, data=ONE)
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


def test_the_worked_category_follows_m():
    raw, smooth = (shrinkage(DataSettings(), m) for m in (0, 20))
    assert raw.worked["smoothed"] == raw.worked["raw"] == smooth.worked["raw"] == 0.8
    assert smooth.worked["smoothed"] == pytest.approx((4 + 20 * smooth.prior) / 25)


def test_a_link_reproduces_the_screen():
    scenario = Scenario(0.33, 7.5, ("truth", "hashing"), 0.2, DataSettings(rows=2_000, seed=5))
    for screen in (Screen(), Screen(scenario, Scenario(), "share", "gain", "zero")):
        assert from_link(to_link(screen)) == (screen, [])


def test_bad_values_in_a_link_fall_back_with_a_notice():
    link = {"unseen_share": "2", "smoothing": "nan", "rows": "1e9", "view": "x", "worlds": "2"}
    screen, notices = from_link(link)
    assert screen == Screen(Scenario(data=DataSettings(datasets=2)))
    assert len(notices) == 4


def test_a_link_that_names_only_a_lesson_opens_it_and_a_released_one_is_read_as_it_was():
    assert from_link({"lesson": "leakage"}) == (Screen.of_topic("leakage"), [])
    moved = from_link({"lesson": "leakage", "smoothing": "5"})[0]
    assert (moved.scenario.smoothing, moved.scenario.unseen_share, moved.view) == (5, 0.1, "train")
    released = {"unseen_share": "0.5", "smoothing": "10", "extra_arms": "informed,truth"}
    screen, notices = from_link(released | {"lesson": "cure"})
    assert (screen, notices) == (Screen(TOPICS["cure"].scenario, topic="cure"), [])
