import numpy as np
import pandas as pd
import pytest

import catlab
from catlab.comparison.results import Results, corrected_gap
from catlab.comparison.verdict import answer, details, remarks, verdict

WOBBLE = np.linspace(-0.002, 0.002, 5)


def results_of(unseen_share=0.5, **scores):
    """Each encoding's score on all rows and on unseen ones, with its own wobble over folds."""
    encodings = {
        encoding: {
            figure: list(value + np.roll(WOBBLE, turn))
            for figure, value in {
                "score": overall,
                "seen": overall,
                "train": overall,
                "unseen": unseen,
            }.items()
        }
        for turn, (encoding, (overall, unseen)) in enumerate(scores.items())
    }
    return Results("auc", unseen_share, 1, 0.25, [], [], encodings)


def test_the_corrected_interval():
    gap = corrected_gap(np.array([0.01, 0.02, 0.03, 0.04, 0.05]), test_to_train=0.25)
    assert (gap.mean, gap.margin) == pytest.approx(
        (0.03, 2.7764 * np.sqrt(0.45 * 0.00025)), rel=1e-4
    )


@pytest.mark.parametrize(
    ("lead", "words"),
    [
        (0.025, ["too close to call", "“VAE embedding” scores 0.735 and “Attributes” 0.710"]),
        (
            0.05,
            ["wins", "“VAE embedding” beats “Attributes” by 0.050 (95% interval 0.021 to 0.079)"],
        ),
        (-0.05, ["“Attributes” beats “VAE embedding”"]),
    ],
)
def test_the_verdict_uses_the_corrected_interval(lead, words):
    """A lead of 0.025 would pass a plain paired t-test, whose margin here is 0.020."""
    base = np.array([0.7, 0.6, 0.8, 0.7, 0.75])
    folds = {"attributes": base, "embedding": base + lead + np.linspace(-0.02, 0.02, 5)}
    encodings = {
        encoding: {"score": list(scores), "unseen": list(scores)}
        for encoding, scores in folds.items()
    }
    text = " ".join(verdict(Results("auc", 0.5, 1, 0.25, [], [], encodings)))
    assert all(word in text for word in words) and "±" not in text


@pytest.mark.parametrize("cure", ["embedding", "informed"])
@pytest.mark.parametrize(
    ("none", "target", "ending"),
    [
        (0.70, 0.50, "scores 0.600 and “No category” 0.700: it does harm."),
        (0.60, 0.50, "scores 0.600 and “No category” 0.600: too close to call."),
        (0.50, 0.55, "scores 0.600 and “Target mean” 0.550: it helps."),
    ],
)
def test_a_cure_must_beat_the_better_of_no_category_and_target_mean(cure, none, target, ending):
    results = results_of(none=(0.7, none), target=(0.8, target), **{cure: (0.75, 0.6)})
    assert details(results)[0].endswith(ending)


def test_stored_results_without_no_category_claim_no_help():
    sentence = details(results_of(target=(0.8, 0.5), embedding=(0.75, 0.6)))[0]
    assert sentence.endswith("it is ahead, but “No category” was not run.")


def test_each_figure_names_its_rows():
    _, winner, _, attributes = verdict(results_of(embedding=(0.8, 0.7), attributes=(0.809, 0.744)))
    assert winner.startswith("On all test rows, “Attributes”")
    unseen, overall = attributes.split("). ")
    assert unseen.startswith("On categories never seen") and "by 0.044" in unseen
    assert overall.startswith("On all test rows") and "by 0.009" in overall


@pytest.mark.parametrize(
    ("share", "folds", "reason"),
    [
        (0, [None] * 5, "No test row was unseen"),
        (0.01, [None] * 5, "in every fold, the unseen test rows are too few, or all have the same"),
        (0.01, [0.5, None, None, 0.5, 0.5], "leaves out 2 folds"),
    ],
)
def test_an_undefined_score_has_a_reason(share, folds, reason):
    results = results_of(share, target=(0.8, 0.5))
    results.encodings["target"]["unseen"] = folds
    [remark] = remarks(results)
    assert reason in remark


def test_the_leaky_mean_never_leads():
    results = results_of(target_naive=(0.9, 0.8), target=(0.8, 0.5), label=(0.7, 0.6))
    advice, winner, unseen, leak = verdict(results)
    assert advice == "Use “Target mean”."
    assert winner.startswith("On all test rows, “Target mean” wins")
    assert unseen.endswith("it scores AUC 0.500, clearly behind “Label code” at 0.600.")
    assert "is not ranked, although it scores 0.900 on all test rows and 0.800 on cat" in leak
    assert results.ranked[-1] == "target_naive"


def test_a_tie_is_called_a_tie_however_steady_the_difference():
    results = results_of(embedding=(0.8, 0.7), attributes=(0.8, 0.7))
    steady = {
        name: [x + 1e-4 for x in each] for name, each in results.encodings["embedding"].items()
    }
    results.encodings["attributes"] = steady
    text = " ".join(verdict(results))
    assert "“Attributes” ties with “VAE embedding” at AUC 0.800" in text
    assert not {"beats", "wins", "leads"} & set(text.split())


def test_scores_far_apart_are_never_called_close_and_a_bad_one_is_called_bad():
    results = results_of(target=(0.45, 0.5), label=(0.2, 0.5))
    results.encodings["label"]["score"] = [0.0, 0.6, 0.0, 0.4, 0.0]
    guessing, winner, _ = verdict(results)
    assert "close" not in winner and "the folds disagree" in winner
    assert guessing.endswith("no better than guessing, which scores AUC 0.5.")


@pytest.mark.parametrize(
    ("target", "advice"),
    [
        (0.8, "Use “Target mean”."),
        (0.702, "do not clearly help."),
        (0.6, "encoding of them helps."),
    ],
)
def test_the_answer_is_three_sentences_and_starts_with_what_to_use(target, advice):
    first, lead, unseen = answer(results_of(none=(0.7, 0.7), target=(target, 0.7)))
    assert first.endswith(advice) and f"by {abs(target - 0.7):.3f}" in lead and "noise" in lead
    assert "within noise of" in unseen


def test_any_two_encodings_differ_as_their_fold_scores_do(frame):
    result = catlab.compare(frame, target="paid", columns=["shop"], arms=["label", "target"])
    folds = result.fold_scores["score"]
    assert folds.groupby("arm").mean().to_dict() == pytest.approx(result.scores["score"].to_dict())
    gaps, found = folds["target"] - folds["label"], result.difference("target", "label")
    margin = 2.7764 * np.sqrt((1 / 5 + 1 / 4) * gaps.var())
    expected = [gaps.mean(), gaps.mean() - margin, gaps.mean() + margin]
    assert list(found.loc["score", ["difference", "low", "high"]]) == pytest.approx(expected, 1e-3)
    with pytest.raises(catlab.CatlabError, match="not among the encodings"):
        result.difference("target", "hashing")


def by_time(levels, learner):
    rng = np.random.default_rng(0)
    shop = rng.integers(0, levels, 1_200)
    y = rng.normal(size=1_200) < np.linspace(-2, 2, levels)[shop]
    frame = pd.DataFrame(
        {"shop": [f"s{each}" for each in shop], "day": np.arange(1_200) / 8, "y": y}
    )
    asked = {"columns": ["shop"], "arms": ["target", "target_naive"], "learner": learner}
    return catlab.compare(frame, target="y", time="day", folds=2, **asked)


@pytest.mark.parametrize("learner", ["trees", "linear"])
def test_a_split_by_time_reports_a_leak_only_where_there_is_one(learner):
    few, many = by_time(4, learner), by_time(600, learner)
    assert "means leak" not in few.verdict
    assert "means leak" in many.verdict
    assert few.scores.loc["target", "train"] > few.scores.loc["target_naive", "train"] - 0.02
    assert few.encode("target")["shop_target"].isna().sum() == 200
    assert any("the earliest have none: 200 rows (17%)" in note for note in few.notes)
