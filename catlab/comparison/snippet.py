"""The Python that the page shows. Every name goes through `repr`, so it stays text."""

from typing import Any

from catlab.comparison.question import Question
from catlab.encoders.sentence_model import DEFAULT_MODEL
from catlab.stored import pack


def python_snippet(question: Question, table: str, encoding: str, **sources: Any) -> str:
    """`sources` are further arguments of `catlab.compare`; those that are empty are left out."""
    defaults = pack(Question())
    arguments = {name: value for name, value in pack(question).items() if value != defaults[name]}
    if arguments.pop("chose_smoothing", False):
        arguments["smoothing"] = question.smoothing
    if question.meaning == DEFAULT_MODEL:
        arguments["meaning"] = True
    arguments |= {name: value for name, value in sources.items() if value}
    lines = [f"    {name}={value!r}," for name, value in arguments.items()]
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
            f"encoded = comparison.encode({encoding!r})",
            "model = comparison.pipeline()  # the winner, fitted: model.predict(new_rows)",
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
