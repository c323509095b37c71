"""Notebooks to take home. Each is kept as an ordinary Python file, cut into cells by `# %%`."""

import ast
import pprint
import re
from collections.abc import Mapping
from importlib.resources import files

CELL = re.compile(r"^# %%( \[markdown\])?\n", re.MULTILINE)
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def notebook(source: str, values: Mapping[str, object]) -> bytes:
    """The package's file `source` as an .ipynb file, with `values` in place of its own settings.

    A value goes only into code, and there as a literal, so a user's text is never run or rendered.
    Whatever stands above the first cell is left out.
    """
    from nbformat import v4, writes  # slow to import

    code = (files("catlab") / source).read_text("utf-8")
    _, *parts = CELL.split(_with_values(code, values))
    cells = [
        v4.new_markdown_cell(re.sub(r"(?m)^# ?", "", text.strip()))
        if is_markdown
        else v4.new_code_cell(text.strip())
        for is_markdown, text in zip(parts[::2], parts[1::2], strict=True)
    ]
    for number, cell in enumerate(cells):  # and not at random, so that equal settings give one file
        cell.id = f"cell-{number}"
    return str(writes(v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL}))).encode()


def _with_values(code: str, values: Mapping[str, object]) -> str:
    """Each statement `NAME = …` that has one of these names gets that value. Its comment stays."""
    lines, left = code.split("\n"), dict(values)
    for statement in reversed(ast.parse(code).body):
        match statement:
            case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)) if name in left:
                start, end = statement.lineno - 1, statement.end_lineno or 0
                comment = lines[end - 1].encode()[statement.end_col_offset :].decode()
                literal = pprint.pformat(
                    left.pop(name), width=95 - len(name), compact=True, sort_dicts=False
                )
                ast.literal_eval(literal)  # which refuses anything but plain data
                indented = literal.replace("\n", "\n" + " " * len(f"{name} = "))
                lines[start:end] = [f"{name} = {indented}{comment}"]
    if left:
        raise KeyError(f"the notebook has no setting {', '.join(left)}")
    return "\n".join(lines)
