"""Imports point down only, and each heavy library and each kind of column has one home."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter

from catlab.table.kinds import KINDS
from tests.support import ROOT

LAYERS = [
    *("theme", "table", "server", "vae", "maps", "encoders", "clean", "comparison", "simulation"),
    *("workspace", "lessons", "ui", "cli"),
]
HOMES = {
    "streamlit": ("catlab.ui.",),
    "tensorflow": ("catlab.vae.training.backend", "catlab.vae.notebook"),
    "keras": ("catlab.vae.training.backend",),
}
MODULES = list((ROOT / "catlab").rglob("*.py"))


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


NAMES = set(map(module_name, MODULES))


def imports(path):
    """Every module that a file imports: at its top, in a function, or only for its types."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            full_names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in NAMES else node.module for name in full_names)


IMPORTS = {module_name(path): set(imports(path)) for path in MODULES}


def height(module):
    if module in ("catlab", "catlab.__main__"):
        return len(LAYERS)
    part = module.split(".")[1]
    return LAYERS.index(part) if part in LAYERS else -1


def test_imports_point_down_and_libraries_stay_home():
    folders = {path.parent.name for path in ROOT.glob("catlab/*/__init__.py")}
    assert folders == set(LAYERS)
    for module, imported in IMPORTS.items():
        for name in imported:
            assert module.startswith(HOMES.get(name.partition(".")[0], "")), (module, name)
            assert not name.startswith("importlib.metadata"), "the app must run uninstalled"
            assert name not in NAMES or height(name) <= height(module), (module, name)


def test_no_files_import_each_other_in_a_cycle():
    order = list(TopologicalSorter(IMPORTS).static_order())  # raises if there is one
    assert order.index("catlab.table.table") < order.index("catlab.vae.model")


def roles_tested(source):
    """The roles of inputs that code compares with, picks columns by, or lists together."""
    roles = [role for role, kind in KINDS.items() if kind.holds]
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Compare() | ast.Match() if "role" in ast.unparse(node).partition("\n")[0]:
                parts, enough = ast.walk(node), 1
            case ast.Call(func=ast.Attribute(attr="named"), args=parts):
                enough = 1
            case ast.Tuple(elts=parts) | ast.List(elts=parts) | ast.Set(elts=parts):
                enough = 2
            case ast.Dict(keys=parts):
                enough = 2
            case _:
                continue
        found = [each.value for each in parts if getattr(each, "value", None) in roles]
        yield from found if len(found) >= enough else []


def test_only_the_registry_lists_roles_and_no_code_branches_on_one():
    bad = 'table.roles[name] == "tags" or table.named("text") or {"date": 1, "numeric": 2}'
    assert list(roles_tested(bad)) == ["tags", "text", "date", "numeric"]
    found = {module_name(path): list(roles_tested(path.read_text("utf-8"))) for path in MODULES}
    assert [name for name, roles in found.items() if roles] == ["catlab.table.kinds"]


def test_heavy_libraries_are_not_loaded_early():
    pages = [name for name in map(module_name, MODULES) if name.startswith("catlab.ui.")]
    code = f"""
import sys, catlab.cli
catlab.cli.build_parser()
print("sklearn" in sys.modules)
from catlab import *
import {", ".join(pages)}
print("tensorflow" in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["False"] * 2
