"""`fill` and `check` beside random forests, `check` on planted slips, and their cost."""

import runpy
import sys

import numpy as np
import pandas as pd

from benchmarks.harness import SHARED, Bench, catlab

SMALL_ROWS = 2_000


def quality(bench: Bench) -> None:
    """Each of the scorer's tables, whole and as a small sample."""
    scorer = runpy.run_path(str(SHARED / "tools" / "score_repair.py"))
    for name, read in scorer["TABLES"].items():
        whole = read()
        small = whole.sample(SMALL_ROWS, random_state=0).reset_index(drop=True)
        for table in [small] if bench.quick else [whole, small]:
            ours, forests = (
                scorer["score"](table, *scorer["METHODS"][each]) for each in ("catlab", "forest")
            )
            targets = {
                "levels": forests["levels"] - 0.015,
                "numbers": forests["numbers"] - 0.05,
                "odd_cells": forests["odd_cells"] * 1.1,
            }
            for figure, target in targets.items():
                label, detail = (
                    f"{name}, {len(table):,} rows, {figure}",
                    f"forests {forests[figure]}",
                )
                bench.report(label, ours[figure], detail, at_least=round(target, 3))
        if bench.quick:
            return


def slips(bench: Bench) -> None:
    """Typos, slips of units, fillers, stray letters and conflicts, planted in real tables."""
    sys.path.append(str(SHARED / "tools"))  # the scorer imports its neighbour
    scorer = runpy.run_path(str(SHARED / "tools" / "score_check.py"))
    for name, read in list(scorer["TABLES"].items())[: 1 if bench.quick else None]:
        for kind, share in scorer["score"](read()).items():
            bench.report(f"{name}, {kind}", share, at_least=0.9)


def cost(bench: Bench) -> None:
    table, out = bench.merchants(bench.rows), bench.folder / "out.parquet"
    embed = catlab("embed", table, "-o", out)
    for command in "fill", "check":
        run = min(catlab(command, table, "-o", out) for _ in range(2))
        detail = f"{run.seconds:.0f} s against {embed.seconds:.0f} s"
        bench.report(f"{command}, times embed", run.seconds / embed.seconds, detail, at_most=3)
        bench.report(f"{command}, GB", run.gigabytes, at_most=2)


def wide(bench: Bench) -> None:
    """Memory on a small table of many columns."""
    rng, columns = np.random.default_rng(0), 100 if bench.quick else 600
    cells = rng.normal(size=(300, 5)) @ rng.normal(size=(5, columns)) + rng.normal(
        size=(300, columns)
    )
    table = pd.DataFrame(cells.round(3)).add_prefix("x").mask(rng.random(cells.shape) < 0.02)
    table.to_csv(path := bench.folder / "wide.csv", index=False)
    for command in "fill", "check":
        run = catlab(command, path, "-o", bench.folder / "out.csv")
        bench.report(f"{command}, {columns} columns, GB", run.gigabytes, at_most=2.5)
