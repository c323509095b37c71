"""The reference figures on Elo's tables. Those of the classic preset are a benchmark."""

import numpy as np
import pytest

import catlab
from benchmarks.classic import elo_question
from benchmarks.harness import fidelity
from catlab.comparison.problem import Problem
from catlab.comparison.question import Question
from catlab.comparison.run import run_comparison
from catlab.table.export import write_table
from catlab.table.reading import load_table
from catlab.vae.quality import judge_quality
from catlab.vae.settings import VAESettings
from catlab.vae.training.loop import train
from catlab.vae.vectors import Embedding
from tests.support import shared


@pytest.fixture(scope="module")
def elo():
    return [
        load_table(shared(f"data/elo_{name}_sample.csv")) for name in ("transactions", "merchants")
    ]


@pytest.fixture(scope="module")
def real_standard(elo):
    return train(elo[1], VAESettings())[0]


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("installments", [0.70, 0.48, 0.87, 0.86]),
        ("purchase_amount", [0.65, 0.52, 0.72, 0.67]),
        ("authorized_flag", [0.57, 0.50, 0.65, 0.59]),
    ],
)
def test_the_elo_figures(elo, target, expected):
    question = elo_question(target, ["target", "attributes"])
    results = run_comparison(Problem(elo[0], question, attributes=elo[1]))
    assert results.unseen_share == pytest.approx(0.55, abs=0.03)
    np.testing.assert_allclose(
        results.to_frame()[["score", "unseen"]].to_numpy().ravel(), expected, atol=0.04
    )


def test_the_standard_embedding_helps_on_unseen_merchants(elo, real_standard):
    question = elo_question("installments", ["embedding"])
    results = run_comparison(Problem(elo[0], question, Embedding.of(real_standard, elo[1]), elo[1]))
    assert results.mean("embedding", "unseen") >= 0.82
    assert "attributes" in results.encodings


def test_the_real_giveaway(elo):
    question = Question(
        "installments", above=1, columns=["category_3", "state_id"], encodings=["none"]
    )
    [warning] = run_comparison(Problem(elo[0], question)).warnings
    assert warning.startswith('"category_3" all but equals the target')


def test_standard_is_faithful_and_its_card_agrees_with_the_independent_scorer(
    elo, real_standard, tmp_path
):
    path = shared("data/elo_merchants_sample.csv")
    table, model = elo[1], real_standard
    embedding = Embedding.of(model, table)
    write_table(embedding.to_frame(), tmp_path / "out.parquet")
    scores = fidelity(path, tmp_path / "out.parquet")
    assert scores["fidelity"] >= 0.76
    assert scores["same_category"] >= 0.58
    card = judge_quality(model, table, embedding.vectors).scores["vae"]
    scored = card[~card.index.str.contains("group|active")]
    assert scored.mean() == pytest.approx(scores["fidelity"], abs=0.02)


@pytest.mark.filterwarnings("ignore")
def test_the_untouched_merchants_have_few_suspects():
    suspects = catlab.check(shared("data/elo_merchants_sample.csv"), top=1_000)
    assert len(suspects) <= 15
    assert "outlier" not in set(suspects["kind"])
