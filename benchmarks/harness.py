"""What the benchmarks share: their inputs, timing a process, and reporting a figure."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from benchmarks.server import CATLAB, Server, wait_for
from catlab.simulation.simulator import Grid

ROOT = Path(__file__).resolve().parents[1]
SHARED = Path(os.environ.get("CATLAB_SHARED", ROOT.parent / "shared"))
SAMPLE = SHARED / "data" / "elo_merchants_sample.csv"
FULL_ROWS = 334_696
MEASURED = Path(__file__).with_name("measured.py")


class Timed(NamedTuple):
    seconds: float
    gigabytes: float
    output: str


def timed(*command: object) -> Timed:
    """Wall time and peak memory of a whole process, imports and all."""
    words = [sys.executable, "-P", *map(str, [MEASURED, *command])]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return Timed(*json.loads(done.stdout))


def catlab(*arguments: object) -> Timed:
    return timed(*CATLAB, *arguments)


def scored(scorer: str, *arguments: object) -> dict[str, float]:
    """What one of the scorers prints. They share no code with catlab."""
    command = [sys.executable, SHARED / "tools" / scorer, *arguments]
    return dict(json.loads(subprocess.check_output(list(map(str, command)))))


def fidelity(table: Path, embedding: Path) -> dict[str, float]:
    return scored("score_embedding.py", table, embedding)


@dataclass
class Bench:
    folder: Path
    quick: bool
    missed: list[str] = field(default_factory=list)

    @property
    def rows(self) -> int:
        return FULL_ROWS // 5 if self.quick else FULL_ROWS

    def merchants(self, rows: int) -> Path:
        path = self.folder / f"merchants-{rows}.csv"
        if not path.exists():
            timed(sys.executable, SHARED / "tools" / "grow_merchants.py", path, rows)
        return path

    def server(self, name: str) -> Server:
        """A server that has had its first minutes. Servers of one run share that work."""
        grid = Grid(self.folder / "grid")
        if grid.share_done < 1:
            started = time.perf_counter()
            grid.fill_in_background()
            wait_for(lambda: grid.share_done == 1, 1_800)
            self.report("working out the default data set, seconds", time.perf_counter() - started)
        server = Server(self.folder / name, CATLAB_AHEAD="on")
        server.runs.mkdir(parents=True)
        (server.runs / "simulation").symlink_to(self.folder / "grid")
        return server

    def report(
        self,
        name: str,
        value: float,
        detail: str = "",
        at_least: float | None = None,
        at_most: float | None = None,
    ) -> None:
        """Print a figure. Its target applies only at full size."""
        target = ""
        if not self.quick and (at_least is not None or at_most is not None):
            met = value >= at_least if at_least is not None else value <= (at_most or 0)
            bound = f"≥ {at_least}" if at_least is not None else f"≤ {at_most}"
            target = f"{bound} {'met' if met else 'MISSED'}"
            self.missed += [] if met else [name]
        print(f"{name:<50} {value:>8.3f}  {target:<14} {detail}", flush=True)
