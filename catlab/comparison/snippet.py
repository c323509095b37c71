"""The Python that the page shows. Every name goes through `repr`, so it stays text."""

from dataclasses import asdict
from typing import Any

from catlab.comparison.question import Question


def python_snippet(question: Question, table: str, arm: str, **sources: Any) -> str:
    """`sources` are further arguments of `catlab.compare`; those that are empty are left out."""
    defaults = asdict(Question())
    arguments = {name: value for name, value in asdict(question).items() if value != defaults[name]}
    if arguments.pop("chose_smoothing", False):
        arguments["smoothing"] = question.smoothing
    arguments |= {name: value for name, value in sources.items() if value}
    lines = [
        f"    {name}={list(value) if isinstance(value, tuple) else value!r},"
        for name, value in arguments.items()
    ]
    return "\n".join(
        [
            "import catlab",
            "",
            "comparison = catlab.compare(",
            f"    {table!r},",
            *lines,
            ")",
            "print(comparison.scores)",
            "print(comparison.verdict)",
            f"encoded = comparison.encode({arm!r})",
        ]
    )


def encoder_snippet(file_name: str) -> str:
    return "\n".join(
        [
            "from catlab import CategoryEncoder",
            "",
            f"encoder = CategoryEncoder.load({file_name!r})",
            "numbers = encoder.transform('new_rows.csv')  # or a DataFrame",
            f"# In a shell: catlab encode new_rows.csv --encoder {file_name} -o encoded.csv",
        ]
    )
