"""Resolve every dependency afresh, and keep the versions as the constraints in pyproject.toml."""

import re
import subprocess
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1] / "pyproject.toml"
CONSTRAINTS = re.compile(r"(?<=^constraint-dependencies = \[\n).*?(?=^\])", re.M | re.S)
EXPORT = "uv export --upgrade --extra dev --no-emit-project --no-hashes --no-annotate --no-header"

before = PROJECT.read_text("utf-8")
try:
    PROJECT.write_text(CONSTRAINTS.sub("", before), "utf-8")
    pins = subprocess.check_output(EXPORT.split(), cwd=PROJECT.parent, text=True).splitlines()
except BaseException:
    PROJECT.write_text(before, "utf-8")
    raise
names = [pin.partition("==")[0] for pin in pins]
# Only a package with several versions needs its marker.
lines = [
    pin if names.count(name) > 1 else pin.partition(" ;")[0]
    for name, pin in zip(names, pins, strict=True)
]
PROJECT.write_text(CONSTRAINTS.sub("".join(f'    "{line}",\n' for line in lines), before), "utf-8")
