"""A run as a notebook that needs no catlab: `notebook.py`, with its table's layout and settings."""

from typing import Any

from catlab.errors import CatlabError
from catlab.notebooks import notebook
from catlab.table.columns.kind import Holds
from catlab.table.formats.text import SEPARATORS
from catlab.table.kinds import numeric
from catlab.table.reading import thousands_mark
from catlab.table.table import Table
from catlab.vae.inputs import model_roles
from catlab.vae.settings import VAESettings

NOTHING_TO_LEARN = (
    "The notebook learns from categories and numbers, and this table has only text, tags or dates."
)


def can_have_notebook(table: Table) -> bool:
    return bool(table.holding(Holds.LEVELS) or table.named(numeric.KIND.role))


def vae_notebook(table: Table, settings: VAESettings, file: str, colour: str) -> bytes:
    """A table that came from no file is expected in `file` as catlab writes a CSV."""
    settings = settings.for_table(len(table), table.roles)
    roles = model_roles(table, settings.preset)
    used = [name for name in roles if settings.weights.get(name, 1) and len(table[name].texts)]
    numbers = [name for name in used if roles[name] == numeric.KIND.role and not table[name].clock]
    categories = [name for name in table.holding(Holds.LEVELS) if name in set(used) - {*numbers}]
    if not categories and not numbers:
        raise CatlabError(NOTHING_TO_LEARN)
    width = len(numbers) + sum(len(table[name].texts) for name in categories)
    recipe = settings.recipe
    is_deep = recipe.network != "plain"
    values = {
        "LATENT_SIZE": max(settings.latent_size, 2),
        "KL_WEIGHT": settings.kl_weight,
        "HIDDEN": [recipe.hidden_size(min(width, 2_000))] * (1 + is_deep),
        "LEAK": 0.1 if is_deep else recipe.leak,
        "EPOCHS": settings.epochs,
        "BATCH_SIZE": settings.batch_size,
        "LEARNING_RATE": settings.learning_rate,
        "VALIDATION_SHARE": settings.validation_share,
        "SEED": settings.seed,
        "FILE": file,
        "FORMAT": table.facts.get("format", "text"),
        "OPTIONS": _reading_options(table),
        "ROWS": len(table),
        "THOUSANDS": thousands_mark(table.facts),
        "COLUMNS": [name for name, column in table.columns.items() if len(column.texts)],
        "CATEGORIES": categories,
        "NUMBERS": numbers,
        "LEFT_OUT": [name for name in used if name not in {*categories, *numbers}],
        "WEIGHTS": dict(settings.weights),
        "COLOUR": colour if colour in categories else [*categories, *numbers][0],
    }
    return notebook("vae/notebook.py", values)


def _reading_options(table: Table) -> dict[str, Any]:
    """The arguments with which pandas finds the table's rows."""
    facts = table.facts
    if table.is_parquet:
        return {}
    first_line = next(iter(table.columns.values())).lines[0] if "header" in facts else 2
    if table.is_text:  # pandas counts a header with line breaks as one line
        first_line -= sum(name.count("\n") for name in table.columns)
    options: dict[str, Any] = {"skiprows": int(first_line) - 1, "header": None, "dtype": "str"}
    options |= {"keep_default_na": False, "na_values": [""]}
    if "sheet" in facts:
        return {"sheet_name": facts["sheet"]} | options
    separator = SEPARATORS[facts.get("separator", "comma")]
    as_text = {"sep": separator, "encoding": facts.get("encoding", "utf-8")}
    return as_text | options | {"skipinitialspace": True, "on_bad_lines": "warn"}
