"""Training, t-SNE, the simulation and the comparison, each beside its plain baseline."""

import json
import sys
import time
from statistics import mean, median

import numpy as np
from sklearn.manifold import TSNE

from benchmarks.harness import SAMPLE, SHARED, Bench, catlab, fidelity, timed
from benchmarks.plain_simulation import plain_simulation
from catlab.arrays import sample_rows
from catlab.maps.settings import TSNESettings
from catlab.maps.tsne import fit_tsne, plan_tsne
from catlab.neighbours import neighbours_kept
from catlab.simulation.scenario import Scenario
from catlab.simulation.simulator import Grid, Simulator
from catlab.table.export import write_table
from catlab.table.reading import load_table
from catlab.vae.inputs import fit_inputs
from catlab.vae.quality import pca_baseline
from catlab.vae.vectors import Embedding, load_embedding

CARD_TABLES = [
    SAMPLE,
    *(path for name in ("amazon", "adult", "bank") for path in SHARED.glob(f"data/{name}*")),
]


def training(bench: Bench) -> None:
    """The plain recipe's 80 epochs are extrapolated from three, the first of which warms up."""
    table, out = bench.merchants(bench.rows), bench.folder / "out.parquet"
    plain = timed(sys.executable, "-m", "benchmarks.plain_vae", table, out, 3)
    plain_epoch = mean(json.loads(plain.output)[1:])
    plain_total = plain.seconds + 77 * plain_epoch

    standard = catlab("embed", table, "-o", out)
    detail = f"{standard.seconds:.1f} s against {plain_total / 60:.1f} min"
    bench.report("standard, times faster", plain_total / standard.seconds, detail, at_least=80)
    bench.report("standard, GB", standard.gigabytes, f"plain {plain.gigabytes:.1f}", at_most=2)
    bench.report("standard, fidelity", fidelity(table, out)["fidelity"], at_least=0.87)

    report = bench.folder / "report.json"
    classic = catlab(
        "embed", table, "-o", out, "--preset=classic", "--epochs=3", "--report", report
    )
    epoch = mean(each["seconds"] for each in json.loads(report.read_text())["history"][1:])
    detail = f"{epoch:.1f} s against {plain_epoch:.1f} s"
    bench.report("classic, times faster per epoch", plain_epoch / epoch, detail, at_least=1.7)
    bench.report("classic, GB", classic.gigabytes, at_most=2)


def scale(bench: Bench) -> None:
    out = bench.folder / "out.parquet"
    once, large = (catlab("embed", bench.merchants(n * bench.rows), "-o", out) for n in (1, 10))
    detail = f"{large.seconds:.0f} s against {once.seconds:.0f} s"
    ratio = large.seconds / once.seconds
    bench.report("ten times the rows, times the time", ratio, detail, at_most=10)
    bench.report("ten times the rows, GB", large.gigabytes, at_most=8)


def quality(bench: Bench) -> None:
    out, scores = bench.folder / "out.parquet", []
    for seed in range(1 if bench.quick else 3):
        catlab("embed", SAMPLE, "-o", out, "--seed", seed)
        scores.append(fidelity(SAMPLE, out))
    table = load_table(SAMPLE)
    write_table(
        Embedding(
            table.ids, pca_baseline(fit_inputs(table, "standard"), table, np.arange(len(table)), 64)
        ).to_frame(),
        out,
    )
    pca = fidelity(SAMPLE, out)
    for name, target in [("fidelity", 0.76), ("same_category", 0.58)]:
        value = mean(each[name] for each in scores)
        bench.report(f"real sample, {name}", value, f"PCA {pca[name]}", at_least=target)


def cards(bench: Bench) -> None:
    """The quality card on the tables that the defaults were chosen on."""
    out, report = bench.folder / "out.parquet", bench.folder / "report.json"
    for path in CARD_TABLES[: 1 if bench.quick else None]:
        catlab("embed", path, "-o", out, "--report", report)
        columns = json.loads(report.read_text())["quality"]["columns"].values()
        vae, rival = (mean(column[name] for column in columns) for name in ("vae", "pca"))
        bench.report(f"quality card, {path.name}", vae, f"PCA {rival:.3f}")


def tsne(bench: Bench) -> None:
    out, points = bench.folder / "out.parquet", 4_000 if bench.quick else 20_000
    catlab("embed", bench.merchants(bench.rows), "-o", out)
    vectors = load_embedding(out).vectors
    vectors = vectors[sample_rows(len(vectors), points)]

    started = time.perf_counter()
    plain = TSNE(random_state=0).fit_transform(vectors)
    middle = time.perf_counter()
    plan = plan_tsne(vectors, TSNESettings(points))
    ours = fit_tsne(vectors, plan)
    plain_seconds, seconds = middle - started, time.perf_counter() - middle

    detail = f"{seconds:.1f} s against {plain_seconds:.0f} s"
    bench.report("t-SNE, times faster", plain_seconds / seconds, detail, at_least=7)
    kept = neighbours_kept(vectors[plan.rows], ours, queries=points)
    plain_kept = neighbours_kept(vectors, plain, queries=points)
    detail = f"{kept:.3f} against {plain_kept:.3f}"
    bench.report("t-SNE, neighbours kept less plain", kept - plain_kept, detail, at_least=-0.02)


def simulation(bench: Bench) -> None:
    """With no grid and no working ahead, so that every setting is really new."""
    simulator = Simulator(Grid(bench.folder / "no-grid"), may_guess=lambda: False)
    simulator.get(Scenario())
    plain_simulation(0.25, 10)
    rounds = 2 if bench.quick else 5
    changes = {
        "a new share": (12, [Scenario(0.3 + step / 10, 10) for step in range(rounds)]),
        "a new M": (6, [Scenario(0.25, 2 ** (step + 1)) for step in range(rounds)]),
    }
    for name, (target, scenarios) in changes.items():
        plain_seconds, seconds, gap = [], [], 0.0
        for scenario in scenarios:
            started = time.perf_counter()
            ours = simulator.get(scenario).to_frame().set_index("arm")
            middle = time.perf_counter()
            plain = plain_simulation(scenario.unseen_share, scenario.smoothing)
            seconds.append(middle - started)
            plain_seconds.append(time.perf_counter() - middle)
            gap = max(gap, (ours[plain.columns] - plain).abs().max().max())
        detail = f"{median(seconds):.2f} s against {median(plain_seconds):.1f} s"
        detail += f"; AUCs differ by {gap:.0e}"
        ratio = median(plain_seconds) / median(seconds)
        bench.report(f"simulation, {name}, times faster", ratio, detail, at_least=target)
    simulator.close()


def comparison(bench: Bench) -> None:
    amazon = SHARED / "data" / "amazon_employee_access.csv"
    run = catlab("compare", amazon, "--target=ACTION", "--json", *["--folds=2"] * bench.quick)
    encodings = json.loads(run.output)["arms"]
    detail = ", ".join(
        f"{encoding} {figures['score']:.3f}" for encoding, figures in encodings.items()
    )
    bench.report("default encodings on Amazon, seconds", run.seconds, detail, at_most=60)
