"""Imports point down only, and each heavy library and each kind of column has one home."""

import ast
import subprocess
import sys

from catlab.columns.kinds import KINDS
from tests.support import ROOT

LAYERS = [
    *(
        "parsing",
        "columns",
        "tables",
        "cleaning",
        "embedding",
        "decoding",
        "maps",
        "encoders",
        "comparison",
        "simulation",
    ),
    *("jobs", "runs", "lessons", "charts", "api", "ui", "cli"),
]
HOMES = {"streamlit": "ui", "plotly": "charts", "tensorflow": "embedding", "keras": "embedding"}
MODULES = list((ROOT / "catlab").rglob("*.py"))
FRONT_DOORS = ("__init__", "__main__")  # of the package itself, above every layer


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts)


def height(part):
    if part in FRONT_DOORS:
        return len(LAYERS)
    return LAYERS.index(part) if part in LAYERS else -1


def test_imports_point_down_and_libraries_stay_home():
    assert len(MODULES) > 50
    for path in MODULES:
        own = path.relative_to(ROOT / "catlab").parts[0].removesuffix(".py")
        for name in imports(path):
            package, _, rest = name.partition(".")
            assert HOMES.get(package, own) == own, (path, name)
            assert not name.startswith("importlib.metadata"), "the app must run uninstalled"
            if package == "catlab":
                assert height(rest.partition(".")[0]) <= height(own), (path, name)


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
    assert [name for name, roles in found.items() if roles] == ["catlab.columns.kinds.__init__"]


def test_heavy_libraries_are_not_loaded_early():
    pages = [name for name in map(module_name, MODULES) if name.startswith("catlab.ui.")]
    code = f"""
import sys, catlab.cli
catlab.cli.build_parser()
print("sklearn" in sys.modules)
import catlab.api, {", ".join(pages)}
print("tensorflow" in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["False"] * 2
