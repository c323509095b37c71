"""Ranking a table's cells by how likely each is to be a mistake, from all the evidence."""

from collections.abc import Callable
from copy import copy

import numpy as np
import pandas as pd

from catlab.arrays import BoolArray, IntArray
from catlab.clean.anomalies import anomaly_scores, score_to_list, strongest_evidence
from catlab.clean.filling import check_guessable, model_guesses
from catlab.clean.findings import Cell, Finding, shown
from catlab.clean.rules import MAX_PAIRED, Rules
from catlab.clean.suspects import counted_suspects
from catlab.errors import CatlabError
from catlab.settings import Spec
from catlab.table.export import side_by_side
from catlab.table.table import Table
from catlab.vae.decoding.columns import Decoded
from catlab.vae.decoding.decoder import Imputer
from catlab.vae.inputs import fit_inputs
from catlab.vae.support import why_no_tensorflow
from catlab.wording import listing, quote

TOP = Spec("The number of cells", int, default=100, low=1, help="The most suspects to list.")
SUPPORT = 0.5  # the share of the model's score that is added to that of a counted suspect
FIELDS = {"row": "int64", "column": "str", "value": "str", "suggestion": "str"}
FIELDS |= {"surprise": "float64", "kind": "str", "reason": "str"}
ONLY_COUNTED = "Only the checks that need no model were run."
NEVER_LOOKED_FOR = (
    "Not looked for: repeated rows, blanks, sums that do not add up, rules among three or more "
    "columns, the wording of free text, and wrong values that look ordinary and fit their row."
)


def find_suspects(
    table: Table,
    imputer: Imputer | None,
    top: int,
    watch: Callable[[float], object] = lambda done: None,
) -> pd.DataFrame:
    """The likeliest mistakes first, with `FIELDS`, and after `row` the table's id if it has one."""
    rules = Rules(table)
    found = counted_suspects(rules)
    if imputer:
        found = _with_model(rules, imputer, found, top, watch)
    records = [
        (
            row,
            name,
            table[name].cells[row],
            each.suggestion or None,
            each.score,
            each.kind,
            each.reason,
        )
        for (row, name), each in _best(found, top).items()
    ]
    cells = pd.DataFrame(records, columns=list(FIELDS)).astype(FIELDS)
    if not table.has_id:
        return cells
    labelled = side_by_side(table.ids.iloc[cells["row"]], cells)  # an id named "row" gives way
    return labelled[["row", *labelled.columns.drop("row")]]


def why_no_model(table: Table) -> str:
    """A notice that no model can be trained to check the table, and why; "" if one can."""
    try:
        check_guessable(table)
        fit_inputs(table, "masked", sketch=True)
    except CatlabError as error:
        return f"{ONLY_COUNTED} {error}"
    return f"{ONLY_COUNTED} {obstacle}" if (obstacle := why_no_tensorflow()) else ""


def not_looked_for(table: Table, obstacle: str) -> list[str]:
    """`obstacle` is from `why_no_model`."""
    said, checked = [*filter(None, [obstacle]), NEVER_LOOKED_FOR], Rules(table).names
    if left := [quote(name) for name in table.columns if name not in checked]:
        said.append(f"Empty or set to ignored, and so not checked: {listing(left, 10)}.")
    if len(checked) > MAX_PAIRED:
        said.append(f"Dependencies and orders were sought among {MAX_PAIRED} columns at most.")
    return said


def _best(found: dict[Cell, Finding], top: int) -> dict[Cell, Finding]:
    return dict(sorted(found.items(), key=lambda each: (-each[1].score, each[0]))[:top])


def _with_model(
    rules: Rules,
    imputer: Imputer,
    counted: dict[Cell, Finding],
    top: int,
    watch: Callable[[float], object],
) -> dict[Cell, Finding]:
    """The model backs the counted suspects up, adds its own, and suggests what they do not.

    It is not asked about a cell that a dependency confirms.
    """
    table, names = rules.table, [imputer.header(column) for column in imputer.columns]
    is_counted = np.zeros((len(table), len(names)), bool)
    for row, name in counted:
        if name in names:
            is_counted[row, names.index(name)] = True
    imputer = _hiding(imputer, is_counted)
    ranked = [each.score for each in _best(counted, top).values()]
    at_least = max([score_to_list(imputer), *ranked[top - 1 :]])
    is_confirmed = np.column_stack([rules.confirmed(name) for name in names])
    scores = anomaly_scores(
        imputer, top, at_least, always=is_counted, never=is_confirmed, watch=watch
    )

    found = dict(counted)
    for row, number in np.argwhere((scores >= at_least) | (is_counted & (scores > 0))).tolist():
        cell, score = (row, names[number]), float(scores[row, number])
        if own := counted.get(cell):
            found[cell] = own._replace(score=max(own.score + SUPPORT * score, score))
        else:
            found[cell] = Finding("unlikely", score, "")
    found = _best(found, top)
    for column, name in zip(imputer.columns, names, strict=True):
        rows = [
            row for (row, own), each in found.items() if own == name and each.suggestion is None
        ]
        found |= _completed(table, imputer, column, np.array(rows), found) if rows else {}
    return {
        (row, name): each
        for (row, name), each in found.items()
        if each.kind != "unlikely" or each.suggestion is not None
    }


def _hiding(imputer: Imputer, cells: BoolArray) -> Imputer:
    """A wrong cell must not make the rest of its row look unlikely."""
    hidden, other = np.zeros_like(imputer.blanks), copy(imputer)
    hidden[:, [column.position for column in imputer.columns]] = cells
    other.data = imputer.model.inputs.hide(imputer.data, hidden)
    return other


def _completed(
    table: Table, imputer: Imputer, column: Decoded, rows: IntArray, found: dict[Cell, Finding]
) -> dict[Cell, Finding]:
    """These rows' findings with the model's guess, where it differs, and the model's reason."""
    name = imputer.header(column)
    guesses, _ = model_guesses(table, imputer, column, rows)
    completed = {
        (row, name): found[row, name]._replace(suggestion=guess)
        for row, guess in zip(rows.tolist(), guesses, strict=True)
        if guess and guess != table[name].cells[row]
    }
    unlikely = [row for (row, _), each in completed.items() if each.kind == "unlikely"]
    for row, others in zip(
        unlikely, strongest_evidence(imputer, column, np.array(unlikely)), strict=True
    ):
        cells = {
            other: imputer.table[other].cells[row]
            for other in others
            if other in imputer.table.columns
        }
        given = listing(f"{other} {shown(text)}" for other, text in cells.items() if pd.notna(text))
        times = float(f"{np.exp(completed[row, name].score):.2g}")
        reason = f"the VAE finds it {times:,.0f} times less likely than usual"
        reason = f"odd beside {given}: {reason}" if given else reason
        completed[row, name] = completed[row, name]._replace(reason=reason)
    return completed
