"""The classic recipe, trained in full on Elo's merchants, against its reference figures."""

import json

import pandas as pd

from benchmarks.harness import SAMPLE, SHARED, Bench, catlab, fidelity
from catlab.comparison.problem import Problem
from catlab.comparison.question import Question
from catlab.comparison.run import run_comparison
from catlab.table.reading import load_table
from catlab.vae.vectors import load_embedding

TRANSACTIONS = SHARED / "data" / "elo_transactions_sample.csv"
REFERENCE_LOSS = 18.75
# The embedding's AUC on all test rows, and on those of unseen merchants.
REFERENCE_AUCS = {
    "installments": (0.87, 0.85),
    "purchase_amount": (0.73, 0.69),
    "authorized_flag": (0.65, 0.59),
}


def elo_question(target: str, encodings: list[str]) -> Question:
    """Predict a purchase's `target` from its merchant and month, for cards not seen in training."""
    median_amount = float(pd.read_csv(TRANSACTIONS)["purchase_amount"].median())
    return Question(
        target,
        above={"installments": 1, "purchase_amount": median_amount}.get(target),
        positive="N" if target == "authorized_flag" else None,
        columns=("merchant_id",),
        features=("month_lag",),
        group="card_id",
        encodings=tuple(encodings),
    )


def reference(bench: Bench) -> None:
    out, report = bench.folder / "out.parquet", bench.folder / "report.json"
    catlab("embed", SAMPLE, "-o", out, "--preset=classic", "--report", report)
    best = min(each["val_loss"] for each in json.loads(report.read_text())["history"])
    detail = f"{best:.2f} against {REFERENCE_LOSS}; {fidelity(SAMPLE, out)}"
    gap = abs(best / REFERENCE_LOSS - 1)
    bench.report("classic, validation loss, relative gap", gap, detail, at_most=0.03)

    purchases, merchants = load_table(TRANSACTIONS), load_table(SAMPLE)
    for target, expected in REFERENCE_AUCS.items():
        question = elo_question(target, ["embedding"])
        results = run_comparison(Problem(purchases, question, load_embedding(out), merchants))
        aucs = [results.mean("embedding", rows) for rows in ("score", "unseen")]
        gap = max(abs(auc - wanted) for auc, wanted in zip(aucs, expected, strict=True))
        detail = "{:.3f} and {:.3f} against {} and {}".format(*aucs, *expected)
        bench.report(f"classic, {target}, gap in AUC", gap, detail, at_most=0.04)
