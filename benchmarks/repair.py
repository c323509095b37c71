"""`fill` and `check` beside random forests, and their cost beside that of `embed`."""

import runpy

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


def cost(bench: Bench) -> None:
    table, out = bench.merchants(bench.rows), bench.folder / "out.parquet"
    embed = catlab("embed", table, "-o", out)
    for command in "fill", "check":
        run = catlab(command, table, "-o", out)
        detail = f"{run.seconds:.0f} s against {embed.seconds:.0f} s"
        bench.report(f"{command}, times embed", run.seconds / embed.seconds, detail, at_most=3)
        bench.report(f"{command}, GB", run.gigabytes, at_most=2)
