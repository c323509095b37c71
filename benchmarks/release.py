"""An earlier release, taken from git's history, as the baseline of the class."""

import io
import os
import re
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import ROOT, SHARED
from benchmarks.server import Server, wait_for, wait_until_idle
from catlab.simulation.scenario import REFERENCE_ENCODINGS, Scenario
from catlab.simulation.simulator import cells_by_model

COMMIT = "ae046f1"


class Waits(NamedTuple):
    clicks: float  # seconds within which 95% end
    moves: float  # likewise, of the sliders after the data settings were changed
    curve: float  # the median


def unpack(folder: Path) -> Path:
    archive = subprocess.check_output(["git", "archive", COMMIT], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder)
    return folder


def class_waits(source: Path, quick: bool) -> Waits:
    """What the release's own class benchmark prints, in its own words."""
    command = [sys.executable, "-m", "benchmarks", "--only", "class", *["--quick"] * quick]
    environment = os.environ | {"PYTHONPATH": str(source), "CATLAB_SHARED": str(SHARED)}
    printed = subprocess.run(
        command, cwd=source, env=environment, stdout=subprocess.PIPE, text=True, check=False
    ).stdout
    print(printed, flush=True)
    patterns = [r"clicks, s +(\S+)", r"moves in other worlds, s +(\S+)", r"curves.*median (\S+)"]
    return Waits(*(float(re.findall(pattern, printed)[0]) for pattern in patterns))


def first_start(source: Path, folder: Path) -> float:
    """Seconds from a server's very first start until the default encodings have every stop.

    Both versions store one file for each encoding and smoothing, the default encodings' first.
    """
    files = sum(cells[0].encoding in REFERENCE_ENCODINGS for cells in cells_by_model(Scenario()))
    wait_until_idle()
    started, fresh = time.perf_counter(), Path(tempfile.mkdtemp(dir=folder))
    with Server(fresh, PYTHONPATH=str(source), CATLAB_AHEAD="on") as server:
        wait_for(lambda: len(list(server.runs.glob("simulation/[!.]*.npy"))) >= files, 1_800)
        return time.perf_counter() - started
