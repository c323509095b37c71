"""What the user leaves a comparison with: the encoded table, an encoder, and its Python."""

from typing import Any

import pandas as pd

from catlab.comparison.problem import MAX_CELLS, Problem
from catlab.comparison.question import Question
from catlab.comparison.results import Results
from catlab.encoders.encodings import ENCODINGS, TooWide, encoding_name
from catlab.encoders.fitted import EncodedRows, FittedEncoder
from catlab.encoders.sentence_model import DEFAULT_MODEL
from catlab.errors import CatlabError
from catlab.stored import pack
from catlab.wording import listing, quote


def unsavable_encodings(problem: Problem) -> dict[str, str]:
    """The encodings compared that cannot be applied to other rows, each with the reason."""
    reasons = {}
    for encoding in problem.encodings:
        start = f"“{encoding_name(encoding)}” cannot be saved"
        if not ENCODINGS[encoding].deployable:
            reasons[encoding] = f"{start}: it gives no encoding that another model could use."
        elif _is_joined_by_row(problem, encoding):
            reasons[encoding] = (
                f"{start}: it is joined by row number, which means nothing in another table. "
                "Join on a key column, or join nothing."
            )
    return reasons


def savable_encodings(results: Results) -> list[str]:
    """Those that can be saved: the best first, but one that leaks last, whatever it scored."""
    return [
        encoding
        for encoding in dict.fromkeys([*results.ranked, *results.encodings])
        if ENCODINGS[encoding].deployable and encoding not in results.unsavable
    ]


def winner(results: Results) -> str:
    """The encoding to save when none is named."""
    return _first_honest(savable_encodings(results))


def pipeline_encoding(problem: Problem, results: Results, encoding: str | None) -> str:
    """The encoding named, or else the winner. Here the model comes along, so any can be used."""
    if encoding is not None:
        _check_compared(problem, encoding)
        return encoding
    return _first_honest(
        [
            each
            for each in dict.fromkeys([*results.ranked, *results.encodings])
            if not _is_joined_by_row(problem, each) and (problem.features or each != "none")
        ]
    )


def check_savable(problem: Problem, encoding: str | None) -> None:
    """That this encoding can be saved or, with none named, that some winner can be."""
    unsavable = unsavable_encodings(problem)
    savable = [each for each in problem.encodings if each not in unsavable]
    if encoding is None:
        _first_honest(savable)
        return
    _check_compared(problem, encoding)
    if encoding in unsavable:
        others = f" These can be saved: {listing(savable, 20)}." if savable else ""
        raise CatlabError(unsavable[encoding] + others)


def fit_encoder(problem: Problem, encoding: str) -> FittedEncoder:
    """The encoding, fitted on all the rows that the comparison used."""
    check_savable(problem, encoding)
    return problem.data.fit(problem.settings(encoding))[0]


def encoded_rows(problem: Problem, encoding: str) -> EncodedRows:
    """A row that has a target is cross-fitted. One that has none is encoded as a new row."""
    _check_compared(problem, encoding)
    encoded = problem.data.encode(problem.settings(encoding))
    if len(encoded) * encoded.width > MAX_CELLS:
        raise TooWide(
            f"The table would get {encoded.width:,} more columns, which is too many to write out. "
            "Choose another encoding."
        )
    return encoded


def encoded_table(problem: Problem, encoding: str, own: pd.DataFrame) -> pd.DataFrame:
    """`own`, which has the table's rows, with the encoding's columns added and its index kept."""
    frame = encoded_rows(problem, encoding).beside(own)
    labels = [*own.columns, *frame.columns[own.shape[1] :]]
    return frame.set_axis(labels, axis="columns").set_axis(own.index)


def _is_joined_by_row(problem: Problem, encoding: str) -> bool:
    is_joined = not problem.joins.keys().isdisjoint(ENCODINGS[encoding].reads)
    return is_joined and problem.key not in problem.table.columns


def _first_honest(savable: list[str]) -> str:
    if not (honest := [encoding for encoding in savable if not ENCODINGS[encoding].leaks]):
        raise CatlabError(
            "None of the encodings compared is fit to be saved as the winner: each leaks, or "
            "cannot be applied to other rows. Add another, such as target_counts."
        )
    return honest[0]


def _check_compared(problem: Problem, encoding: str) -> None:
    if encoding not in problem.encodings:
        raise CatlabError(
            f"{quote(encoding)} is not among the encodings compared: "
            f"{listing(problem.encodings, 20)}."
        )


def python_snippet(question: Question, table: str, encoding: str, **sources: Any) -> str:
    """`sources` are further arguments of `catlab.compare`; those that are empty are left out."""
    defaults = pack(Question())
    arguments = {name: value for name, value in pack(question).items() if value != defaults[name]}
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
