"""Run the benchmarks one after another. Leave the machine alone meanwhile."""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks import (
    classic,
    classroom,
    deep,
    embedding,
    encoder,
    explore,
    models,
    repair,
    tables,
    visitor,
    watching,
    whole_table,
)
from benchmarks.harness import SAMPLE, Bench

BENCHMARKS = {
    "training": models.training,
    "scale": models.scale,
    "quality": models.quality,
    "classic": classic.reference,
    "plane": deep.plane,
    "samples": deep.samples,
    "deep": deep.cost,
    "cards": models.cards,
    "words": embedding.embedding,
    "tsne": models.tsne,
    "segments": tables.segments,
    "wide": tables.wide,
    "simulation": models.simulation,
    "comparison": models.comparison,
    "encoder": encoder.tasks,
    "names": encoder.scale,
    "table": whole_table.against_skrub,
    "repair": repair.quality,
    "repair-slips": repair.slips,
    "repair-cost": repair.cost,
    "repair-wide": repair.wide,
    "watching": watching.penguins,
    "sweeps": watching.sweeps,
    "frames": watching.frames,
    "visitor": visitor.retraining,
    "uploads": visitor.uploads,
    "journey": visitor.journey,
    "sliders": classroom.sliders,
    "explore": explore.answers,
    "small-host": visitor.small_host,
    "newcomer": visitor.newcomer,
    "class": classroom.whole_class,
    "first-start": classroom.first_start,
}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("--quick", action="store_true", help="Smaller sizes, with no targets.")
parser.add_argument("--only", nargs="+", choices=BENCHMARKS, default=BENCHMARKS)
options = parser.parse_args()
if not SAMPLE.exists():
    sys.exit(f"The benchmarks need {SAMPLE}. See docs/development.md.")

with tempfile.TemporaryDirectory() as folder:
    bench = Bench(Path(folder), options.quick)
    for name in options.only:
        BENCHMARKS[name](bench)
sys.exit(f"Missed: {'; '.join(bench.missed)}" if bench.missed else 0)
