"""catlab installs on every machine that the README names, with or without TensorFlow."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest

from tests.support import FIXTURES, ROOT

TRAINS = {
    "x86_64-pc-windows-msvc": True,
    "aarch64-apple-darwin": True,
    "x86_64-apple-darwin": False,
    "x86_64-manylinux_2_28": True,
    "aarch64-manylinux_2_28": True,
}
MACHINES = list(product(TRAINS, ["3.11", "3.14"]))


def resolve(platform, python):
    flags = [f"--python-platform={platform}", f"--python-version={python}", "--only-binary=:all:"]
    command = [sys.executable, "-m", "uv", "pip", "compile", "requirements.txt", *flags]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


@pytest.fixture(scope="module")
def resolutions():
    with ThreadPoolExecutor(len(MACHINES)) as pool:  # each of them mostly waits for the network
        return {machine: pool.submit(resolve, *machine) for machine in MACHINES}


@pytest.mark.parametrize(("platform", "python"), MACHINES)
def test_every_requirement_has_a_wheel(resolutions, platform, python):
    resolved = resolutions[platform, python].result()
    assert resolved.returncode == 0, resolved.stderr
    names = {line.split("==")[0] for line in resolved.stdout.splitlines()}
    assert "streamlit" in names
    assert bool(names & {"tensorflow", "tensorflow-cpu"}) == TRAINS[platform]


def test_without_tensorflow_a_saved_model_works_and_training_says_why(tmp_path):
    script = """
import sys
sys.modules["tensorflow"] = sys.modules["keras"] = None
from catlab.cli import main
table, model, output = sys.argv[1:]
print(main(["embed", table, "-o", output, "--model", model]), main(["embed", table, "-o", output]))
"""
    files = [
        FIXTURES / "format-2/shops.csv",
        FIXTURES / "format-2/model.catlab",
        tmp_path / "vectors.csv",
    ]
    ran = subprocess.run([sys.executable, "-c", script, *files], capture_output=True, text=True)
    assert ran.stdout.split() == ["0", "2"], ran.stderr
    assert ran.stderr.splitlines()[-1].startswith("catlab: Training needs TensorFlow")
