"""Reading what scikit-learn hands to an encoder: X, y, groups, times and weights."""

import re
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils import check_array

from catlab.arrays import FloatArray, sample_rows
from catlab.encoders.entities import embed_attributes
from catlab.encoders.fitted import FittedEncoder
from catlab.encoders.settings import EncoderSettings
from catlab.encoders.splits import RandomSplit, split_by
from catlab.encoders.targets import Target, is_continuous, read_target
from catlab.errors import CatlabError
from catlab.table.columns.judgement import Judgement
from catlab.table.columns.kind import Holds
from catlab.table.formats.cells import cells_of_frame
from catlab.table.formats.frames import as_frame, with_named_index
from catlab.table.formats.layout import unique_names
from catlab.table.kinds import categorical, date, numeric
from catlab.table.reading import TableLike, load_table, table_of
from catlab.table.review import reviewed, warn
from catlab.table.table import Table
from catlab.vae.embedder import VAEEmbedder, model_of
from catlab.vae.vectors import Embedding, load_embedding
from catlab.wording import listing, quote

Rows: TypeAlias = TableLike | ArrayLike
WERE_IN_TRAINING = (
    "These rows were in training, so their encoding holds their own labels. "
    "To train a model on them, use what fit_transform returns."
)


def read_training_table(X: Rows) -> tuple[Table, list[str]]:
    """The table, and its headers as they are spelt: none, unless they are all texts."""
    if isinstance(X, str | PathLike):
        table = load_table(X)
        _check_rows(len(table))
        return table, list(table.columns)
    frame, headers = training_frame(X)
    return table_of_categories(frame), headers


def read_later_file(path: str | PathLike[str]) -> Table:
    """Its columns will be read as in training, so only its layout has anything to warn of."""
    table = load_table(path)
    warn(table.notes)
    return table


def training_frame(X: Rows) -> tuple[pd.DataFrame, list[str]]:
    """As `read_training_table`, for rows in memory, which keep their types.

    Columns that are only numbered are called x0, x1, …, as elsewhere in scikit-learn.
    """
    frame = _frame(X, at_least=1)
    _check_rows(len(frame))
    labels = list(frame.columns)
    names = _positions(len(labels)) if _is_numbered(frame) else names_of(labels)
    are_texts = all(isinstance(label, str) for label in labels)
    return frame.set_axis(names, axis="columns"), labels if are_texts else []


def named_as_in_training(X: Rows, encoder: FittedEncoder) -> pd.DataFrame:
    return named_by(X, encoder.layout, headers_of(encoder), "CategoryEncoder")


def named_by(X: Rows, layout: list[str], headers: list[str], reader: str) -> pd.DataFrame:
    """Columns are matched by their labels wherever those allow it, and else by position."""
    frame = _frame(X, at_least=0)
    respelt = dict(zip(headers, layout, strict=False)) if len(set(headers)) == len(layout) else {}
    names = names_of(respelt.get(label, label) for label in frame.columns)
    if hasattr(X, "__arrow_c_stream__"):
        if not headers and {f"x{name}" for name in names} == set(layout):
            names = [f"x{name}" for name in names]
        had_labels = bool(headers) or layout != _positions(len(layout))
        if set(names) == set(layout) or (had_labels and not _is_numbered(frame)):
            return frame.set_axis(names, axis="columns")
    if len(names) != len(layout):
        raise CatlabError(
            f"X has {len(names)} features, but {reader} is expecting {len(layout)} features "
            "as input."
        )
    return frame.set_axis(layout, axis="columns")


def headers_of(encoder: FittedEncoder) -> list[str]:
    """If a saved encoder does not say whether x0, x1, … were names, they count as positions."""
    if encoder.headers is not None:
        return encoder.headers
    return [] if encoder.layout == _positions(len(encoder.layout)) else encoder.layout


def names_of(labels: Iterable[object]) -> list[str]:
    """What a table calls the columns that have these labels."""
    return unique_names(str(label).strip() for label in labels)


def names_out(
    names: list[str], layout: list[str], headers: list[str], input_features: Any
) -> np.ndarray:
    """For `get_feature_names_out`: columns that had no names take those of `input_features`."""
    if input_features is not None:
        given = [str(name) for name in input_features]
        if len(given) != len(layout):
            raise CatlabError(f"input_features should have length equal to {len(layout)}.")
        if not headers:
            renamed = dict(zip(layout, given, strict=True))
            column = rf"(?:^|(?<=_and_))(?:{'|'.join(map(re.escape, layout))})(?=_|$)"
            names = [re.sub(column, lambda found: renamed[found[0]], name) for name in names]
        elif names_of(given) != layout:
            raise CatlabError("input_features is not equal to feature_names_in_.")
    return np.array(names, dtype=object)


def column_name(column: str | int, layout: list[str]) -> str:
    """A column given by its name or its position."""
    if (name := str(column).strip()) in layout:
        return name
    if isinstance(column, int | np.integer) and -len(layout) <= column < len(layout):
        return layout[column]
    raise CatlabError(f"X has no column {quote(column)}. It has {listing(map(quote, layout), 30)}.")


def table_of_categories(frame: pd.DataFrame) -> Table:
    cells = cells_of_frame(frame)
    judgement = Judgement(categorical.KIND.role, "to be encoded")
    return table_of(cells, dict.fromkeys(cells.frame, judgement))


def per_row(values: Any, what: str, rows: int) -> Any:
    """`values` as a Series, by position; None stays None."""
    if values is None:
        return None
    is_named = hasattr(values, "__arrow_c_stream__")
    frame = as_frame(values if is_named or isinstance(values, list) else np.asarray(values))
    if frame.shape != (rows, 1):
        raise CatlabError(f"{what} needs one value for each of {rows:,} rows, not {frame.shape}.")
    return frame.iloc[:, 0].rename(frame.columns[0] or None)


def read_y(y: pd.Series, settings: EncoderSettings) -> Target:
    """As a table's column of that name would be read."""
    table = table_of(cells_of_frame(y.to_frame("y" if y.name is None else y.name)))
    [name], positive, above = table.columns, settings.positive, settings.above
    if y.infer_objects().dtype.kind == "b" and positive not in ("False", "True"):
        positive = above = None  # it is yes or no already
    target_type = settings.target_type if settings.describes_target else type_of(y, table, name)
    return read_target(table, name, target_type, positive, above)


def type_of(y: pd.Series, table: Table, name: str) -> str:
    """The target type to ask for. A table's cells no longer show that whole numbers were floats."""
    are_floats = y.infer_objects().dtype.kind == "f"
    return "continuous" if are_floats and is_continuous(table, name, are_floats) else "auto"


def class_values(y: pd.Series, target: Target, settings: EncoderSettings) -> list[Any] | None:
    """The classes as `y` has them, where they are its own numbers or truth values."""
    if not target.classes or (settings.positive, settings.above) != (None, None):
        return None
    _, firsts = np.unique(target.values[target.labelled], return_index=True)
    values = y.iloc[target.labelled[firsts]].astype(object).infer_objects()
    return values.tolist() if values.dtype.kind in "biuf" and np.isfinite(values).all() else None


def read_attributes(
    source: TableLike | None, roles: Mapping[str, str] | None = None
) -> Table | None:
    if isinstance(source, pd.DataFrame):
        source = with_named_index(source)
    return None if source is None else reviewed(load_table(source, roles=roles))


def read_weights(sample_weight: Any, rows: int) -> FloatArray | None:
    if sample_weight is None:
        return None
    given = per_row(sample_weight, "sample_weight", rows)
    weights = pd.to_numeric(given, errors="coerce").to_numpy(float, na_value=np.nan)
    if (is_bad := ~np.isfinite(weights) | (weights < 0)).any():
        row = int(is_bad.argmax())
        raise CatlabError(
            f"sample_weight must be a number of 0 or more, and row {row} has "
            f"{quote(given.iloc[row])}."
        )
    if not weights.any():
        raise CatlabError("sample_weight must be above zero in some rows.")
    return np.asarray(weights)


def quantities_in(X: Rows) -> list[str]:
    """The columns that hold amounts or dates. Numbers that come as texts are taken to be codes."""
    if isinstance(X, str | PathLike):
        return load_table(X).holding(Holds.QUANTITY)
    frame = training_frame(X)[0]
    frame = frame.iloc[sample_rows(len(frame), 5_000)].infer_objects()
    typed = [name for name, cells in frame.items() if cells.dtype.kind in "iufmM"]
    return load_table(frame[typed]).holding(Holds.QUANTITY) if typed else []


def read_split(seed: int, groups: Any, times: Any, rows: int) -> RandomSplit:
    if groups is not None and times is not None:
        raise CatlabError("Give groups or times, not both.")
    if groups is not None:
        table = table_of_categories(per_row(groups, "groups", rows).to_frame("groups"))
        return split_by(table, seed, group="groups", time=None)
    if times is None:
        return RandomSplit(seed)
    table = table_of_categories(per_row(times, "times", rows).to_frame("times"))
    column = table["times"]
    kind = date.KIND if numeric.KIND.unreadable(column).any() else numeric.KIND
    if (timeless := np.isnan(kind.quantity(column))).any():
        raise CatlabError(f"Row {timeless.argmax()} has no date or number as its time.")
    table = table.with_roles({"times": kind.role})
    return split_by(table, seed, group=None, time="times")


def _frame(X: Any, at_least: int) -> pd.DataFrame:
    if not hasattr(X, "__arrow_c_stream__"):
        kind = object if isinstance(X, list | tuple) else None  # or None would become "None"
        try:
            X = check_array(X, dtype=kind, ensure_all_finite=False, ensure_min_samples=at_least)
        except ValueError as error:
            raise CatlabError(str(error)) from error
    return as_frame(X)


def _check_rows(rows: int) -> None:
    if rows < 2:
        raise CatlabError(f"X has {rows} sample(s); at least 2 are needed.")


def _is_numbered(frame: pd.DataFrame) -> bool:
    return list(frame.columns) == list(range(frame.shape[1]))


def _positions(width: int) -> list[str]:
    return [f"x{position}" for position in range(width)]


def read_embedding_argument(
    source: TableLike | VAEEmbedder | Embedding | None, attributes: Table | None, key: str | None
) -> Embedding | None:
    """What `embedding=` stands for: vectors as they are, or a fitted embedder's of `attributes`."""
    if source is None or isinstance(source, Embedding):
        return source
    if not isinstance(source, VAEEmbedder):
        return load_embedding(source, id_name=key)
    if not source.__sklearn_is_fitted__():
        raise CatlabError("The VAEEmbedder that is given as the embedding must be fitted first.")
    if attributes is None:
        raise CatlabError(
            "A VAEEmbedder as the embedding needs the table that it is to embed. Give that as the "
            "attributes."
        )
    model = model_of(source)
    return embed_attributes(model, attributes, key or model.adopt(attributes).id_name)
