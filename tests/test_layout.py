"""Imports point down only, and each heavy library has one home."""

import ast
import subprocess
import sys

from tests.support import ROOT

LAYERS = [
    *("tables", "embedding", "decoding", "maps", "encoders", "comparison", "simulation"),
    *("jobs", "charts", "api", "ui", "cli"),
]
HOMES = {"streamlit": "ui", "plotly": "charts", "tensorflow": "embedding", "keras": "embedding"}
MODULES = [path for path in (ROOT / "catlab").rglob("*.py") if not path.stem.startswith("__")]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts)


def height(part):
    return LAYERS.index(part) if part in LAYERS else -1


def test_imports_point_down_and_libraries_stay_home():
    assert len(MODULES) > 50
    for path in MODULES:
        own = path.relative_to(ROOT / "catlab").parts[0].removesuffix(".py")
        for name in imports(path):
            package, _, rest = name.partition(".")
            assert HOMES.get(package, own) == own, (path, name)
            assert name != "importlib.metadata", "the app must run from a checkout, uninstalled"
            if package == "catlab":
                assert height(rest.partition(".")[0]) <= height(own), (path, name)


def test_heavy_libraries_are_not_loaded_early():
    pages = [name for name in map(module_name, MODULES) if name.startswith("catlab.ui.")]
    code = f"""
import sys, catlab.cli
catlab.cli.build_parser()
print("sklearn" in sys.modules)
import catlab.api, {", ".join(pages)}
print("tensorflow" in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["False"] * 2
