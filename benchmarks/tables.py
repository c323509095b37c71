"""Reading a wide table, and finding segments."""

import sys
import time

import numpy as np
import pandas as pd

from benchmarks.harness import Bench, catlab, timed
from catlab.arrays import IntArray

PLAIN_READ = "import sys, pandas; pandas.read_csv(sys.argv[1], dtype=str)"


def wide(bench: Bench) -> None:
    random, rows, pairs = np.random.default_rng(0), 2_000, 190 if bench.quick else 950
    columns = {}
    for pair in range(pairs):
        columns[f"number_{pair}"] = random.normal(size=rows).round(4)
        columns[f"level_{pair}"] = random.choice([f"kind {each}" for each in "abcdefgh"], rows)
    path = bench.folder / "wide.csv"
    pd.DataFrame(columns).to_csv(path, index=False)
    ours = min(catlab("inspect", path).seconds for _ in range(3))
    plain = min(timed(sys.executable, "-c", PLAIN_READ, path).seconds for _ in range(3))
    detail = f"{ours:.1f} s against {plain:.1f} s, on {rows:,} × {2 * pairs:,}"
    bench.report("inspect, against reading as text with pandas", ours / plain, detail, at_most=4)


def segments(bench: Bench) -> None:
    from sklearn.metrics import adjusted_rand_score

    from catlab import VAEEmbedder
    from catlab.maps.segments import find_segments
    from catlab.table.reading import load_table

    right, agreements, claimed = [], [], []
    for count in [4] if bench.quick else [2, 4, 7]:
        frame, truth = planted(3_000, count, seed=count)
        found = find_segments(load_table(frame), VAEEmbedder().fit(frame).transform(frame))
        right.append(found.suggested == count)
        agreements.append(adjusted_rand_score(truth, found.numbers))
        frame = shuffled(frame)
        found = find_segments(load_table(frame), VAEEmbedder().fit(frame).transform(frame))
        claimed.append(found.has_structure)
    bench.report("planted segments: share suggested right", float(np.mean(right)), at_least=1)
    bench.report("planted segments: lowest adjusted Rand index", min(agreements), at_least=0.9)
    bench.report("shuffled columns: tables with structure claimed", sum(claimed), at_most=0)

    path, embedding = bench.merchants(bench.rows), bench.folder / "segments.parquet"
    catlab("embed", path, "-o", embedding)
    table, vectors = load_table(path), pd.read_parquet(embedding).iloc[:, 1:].to_numpy()
    started = time.perf_counter()
    found = find_segments(table, vectors)
    detail = f"{len(found.segments)} segments in {len(table):,} rows"
    bench.report("segments, seconds", time.perf_counter() - started, detail, at_most=10)


def planted(rows: int, count: int, seed: int) -> tuple[pd.DataFrame, IntArray]:
    """Segments of unequal size, shown by five levels and two numbers among five of noise."""
    random, sizes = np.random.default_rng(seed), np.arange(2, count + 2)
    truth = random.choice(count, rows, p=sizes / sizes.sum())
    letters = np.array(list("abcdefghijkl"))[: max(count, 4)]
    columns = {}
    for at in range(5):
        usual, any_letter = random.permutation(letters)[truth], random.choice(letters, rows)
        columns[f"level_{at}"] = np.where(random.random(rows) < 0.8, usual, any_letter)
        columns[f"noise_{at}"] = random.choice(letters[: 2 + at % 3], rows)
    for at in range(2):
        columns[f"number_{at}"] = 3 * random.permutation(count)[truth] + random.normal(size=rows)
    return pd.DataFrame(columns), truth


def shuffled(frame: pd.DataFrame) -> pd.DataFrame:
    """Each column in an order of its own."""
    random = np.random.default_rng(0)
    return pd.DataFrame({name: random.permutation(cells.tolist()) for name, cells in frame.items()})
