"""catlab installs on every machine that the README names, with or without TensorFlow."""

import os
import re
import shutil
import subprocess
import sys
from itertools import product

import pytest
from packaging.requirements import Requirement

from tests.support import FIXTURES, ROOT

TRAINS = {
    "x86_64-pc-windows-msvc": True,
    "aarch64-apple-darwin": True,
    "x86_64-apple-darwin": False,
    "x86_64-manylinux_2_28": True,
    "aarch64-manylinux_2_28": True,
}
PYTHONS = ["3.11", "3.12", "3.13", "3.14"]


def uv(folder, *words):
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"}
    command = [sys.executable, "-m", "uv", *words]
    ran = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return ran.stderr


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """What the README's test command would install from a clean clone, on any machine."""
    clone = tmp_path_factory.mktemp("clone")
    for name in ("catlab", "pages", ".streamlit"):
        (clone / name).mkdir()
    for name in ("pyproject.toml", "requirements.txt", "README.md", "app.py", "catlab/version.py"):
        shutil.copy(ROOT / name, clone / name)
    flags = ["--extra=dev", "--no-emit-project", "--no-hashes", f"--python={sys.executable}"]
    uv(clone, "export", *flags, "--output-file=exported.txt")
    return clone / "exported.txt"


@pytest.mark.parametrize(("platform", "python"), list(product(TRAINS, PYTHONS)))
def test_all_that_uv_run_installs_has_a_wheel(exported, platform, python):
    machine = [f"--python-platform={platform}", f"--python-version={python}"]
    flags = ["--dry-run", "--no-deps", "--only-binary=:all:", "--target=empty"]
    plan = uv(exported.parent, "pip", "install", "-r", exported.name, *machine, *flags)
    names = set(re.findall(r"\+ ([\w-]+)==", plan))
    assert {"streamlit", "pytest"} <= names
    assert bool(names & {"tensorflow", "tensorflow-cpu"}) == TRAINS[platform]


def required_on(system, machine):
    lines = (ROOT / "requirements.txt").read_text("utf-8").splitlines()
    required = [Requirement(line) for line in lines if not line.startswith("#")]
    where = {"sys_platform": system, "platform_machine": machine}
    return {each.name for each in required if not each.marker or each.marker.evaluate(where)}


def test_windows_on_arm_gets_what_its_python_for_x86_64_can_run():
    assert required_on("win32", "ARM64") == required_on("win32", "AMD64")


@pytest.mark.parametrize("machine", [("linux", "x86_64"), ("win32", "AMD64"), ("darwin", "arm64")])
def test_a_users_own_tensorflow_meets_the_requirement(machine):
    assert {name for name in required_on(*machine) if "tensorflow" in name} == {"tensorflow"}


def test_ci_calls_the_readmes_test_command():
    [command] = re.findall(r"^uv run .*pytest", (ROOT / "README.md").read_text("utf-8"), re.M)
    assert command in (ROOT / ".ci" / "run").read_text("utf-8").splitlines()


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
