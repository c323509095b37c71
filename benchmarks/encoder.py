"""`CategoryEncoder` on five real tasks, beside skrub and CatBoost, and on a million rows."""

import json
import sys

from benchmarks.harness import Bench, scored, timed

MUST_REACH = {"survey": 0.86, "payments": 0.915, "gas": 0.57, "merchants": 0.875, "movies": 0.04}


def tasks(bench: Bench) -> None:
    for task in ["survey"] if bench.quick else MUST_REACH:
        ours, skrub, catboost = (
            scored("score_encoder.py", method, task) for method in ("catlab", "skrub", "catboost")
        )
        detail = f"skrub {skrub['score']}, CatBoost {catboost['score']}"
        bench.report(f"encoder, {task}", ours["score"], detail, at_least=MUST_REACH[task])
        detail = "{} s a fold against {} s; CatBoost {} s".format(
            *(each["seconds"] for each in (ours, skrub, catboost))
        )
        ratio = ours["seconds"] / skrub["seconds"]
        bench.report(f"encoder, {task}, times skrub's CPU", ratio, detail, at_most=1)


def scale(bench: Bench) -> None:
    rows = 100_000 if bench.quick else 1_000_000
    tenth, whole = (
        timed(sys.executable, "-m", "benchmarks.many_names", each) for each in (rows // 10, rows)
    )
    little, long = (json.loads(each.output) for each in (tenth, whole))
    detail = f"{long:.1f} s against {little:.1f} s"
    bench.report("encoder, ten times the rows, times the time", long / little, detail, at_most=12)
    bench.report(f"encoder, {rows:,} rows, GB", whole.gigabytes, at_most=2)
