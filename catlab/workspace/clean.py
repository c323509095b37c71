"""What the Clean page reads of its job, and what the visitor makes of each suspect."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import PurePath
from typing import Any

import pandas as pd

from catlab import migrate
from catlab.cache import MB, bounded_cache
from catlab.clean import checking
from catlab.clean.changes import changed_parquet, changed_texts, rewritten
from catlab.clean.filling import FIELDS, certainty, no_guesses
from catlab.clean.jobs import GUESSES, NOTES, SUSPECTS, CleanJob
from catlab.server.progress import reading_result
from catlab.server.store import Store
from catlab.table.export import to_bytes
from catlab.table.formats.text import ReadOptions
from catlab.workspace.record import TableRef
from catlab.workspace.runs import Run, usable_runs
from catlab.workspace.workspace import Workspace

TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".data")


def clean_job(workspace: Workspace, ref: TableRef) -> CleanJob:
    """The job for a table. It takes the visitor's current run if that is masked, and of it."""
    source, run = asdict(workspace.table_spec(ref)), ""
    for entry in usable_runs(workspace)[:1]:
        spec = Run(workspace.store, entry.job).spec
        if spec.settings.recipe.can_impute and source.items() <= asdict(spec).items():
            run = entry.job
    return CleanJob(**source, run=run)


def start_cleaning(workspace: Workspace, ref: TableRef) -> None:
    workspace.keep(ref)
    workspace.start(clean_job(workspace, ref), ref.name, ref.synthetic)


def has_result(store: Store, job: str, name: str) -> bool:
    return (store.job_folder(job) / name).exists()


@bounded_cache(200 * MB, lambda frame: int(frame.memory_usage().sum()) + MB)
def clean_result(store: Store, job: str, name: str) -> pd.DataFrame:
    with reading_result(path := store.job_folder(job) / name):
        return pd.read_parquet(path)


def job_guesses(store: Store, job: str) -> pd.DataFrame:
    """What a finished job would put into the blanks: nothing, if it had no model."""
    if not has_result(store, job, GUESSES):
        return no_guesses()
    return clean_result(store, job, GUESSES).reindex(columns=list(FIELDS)).astype(FIELDS)


def _suspects(store: Store, job: str) -> pd.DataFrame:
    return migrate.suspects(clean_result(store, job, SUSPECTS))


class Corrections:
    """The suspects of a finished job on the main table, and the visitor's decisions on them.

    A change of role makes another job. What was decided in any job on the same cells still holds.
    """

    def __init__(self, workspace: Workspace, job: str) -> None:
        self._workspace, self._job, store = workspace, job, workspace.store
        self._table = workspace.table(workspace.table_ref())
        self.found, self.guesses = _suspects(store, job), job_guesses(store, job)
        self.is_outdated = not has_result(store, job, NOTES)
        self.notes = [] if self.is_outdated else list(clean_result(store, job, NOTES)["note"])

    @property
    def cells(self) -> pd.DataFrame:
        """`found` with each `line`, whether to `accept` it, and the suggestions as retyped.

        After them come the cells that only another job lists, if they were decided on there.
        """
        workspace, cell = self._workspace, ["row", "column"]
        others = [
            entry.job
            for entry in workspace.entries(CleanJob.kind())
            if entry.job != self._job and workspace.recall(f"review.{entry.job}")
            if workspace.spec(entry, CleanJob).table == workspace.table_ref().id
        ]
        every = pd.concat(map(self._decided, [self._job, *others]), ignore_index=True)
        every = every[every["is_decided"] | (every["job"] == self._job)]
        every["turn"] = every.groupby(cell, sort=False).ngroup()
        every = every.sort_values(["turn", "is_decided"], ascending=[True, False], kind="stable")
        cells = every.drop_duplicates(cell).reset_index(drop=True)
        return cells.assign(line=self._table.spreadsheet_lines[cells["row"]])

    def _decided(self, job: str) -> pd.DataFrame:
        cells = _suspects(self._workspace.store, job)[list(checking.FIELDS)]
        cells = cells.fillna({"suggestion": ""})
        cells = cells.assign(job=job, place=cells.index, accept=False, is_decided=False)
        for place, decided in self._workspace.recall(f"review.{job}").items():
            for name, value in (decided | {"is_decided": True}).items():
                cells.at[int(place), name] = value
        return cells

    def decide(self, decisions: Mapping[int, Mapping[str, Any]]) -> None:
        """By place in `cells`: whether to `accept`, or another `suggestion`, which is accepted."""
        for job, own in self.cells.loc[list(decisions)].groupby("job"):
            saved = self._workspace.recall(f"review.{job}")
            for at, place in own["place"].items():
                decided = dict(decisions[at])
                if "suggestion" in decided:
                    typed = (decided["suggestion"] or "").strip()
                    decided = {"accept": True, **decided, "suggestion": typed}
                saved[str(place)] = saved.get(str(place), {}) | decided
            self._workspace.remember(f"review.{job}", saved)

    def accept_all(self, cells: pd.DataFrame) -> None:
        """But no blank unless for a filler, and only the likelier side of a broken rule.

        Where a code and its name disagree, both are suspects, and to change both mends nothing.
        """
        is_mended = (cells["suggestion"] != "") | (cells["kind"] == "filler")
        is_second = (cells["kind"] == "dependency") & cells.duplicated(["row", "kind"])
        self.decide({place: {"accept": True} for place in cells.index[is_mended & ~is_second]})

    def reject_all(self, cells: pd.DataFrame) -> None:
        self.decide({place: {"accept": False} for place in cells.index})

    @property
    def corrections(self) -> pd.DataFrame:
        return self.cells.query("accept and suggestion != value")

    def log(self, with_fills: bool) -> pd.DataFrame:
        """Each change, in the table's order. A cell that was corrected is not also filled."""
        log = self.corrections.rename(columns={"value": "old", "suggestion": "new"})
        if with_fills:
            fills = self.guesses.rename(columns={"value": "new"})
            cells = self._table.cells
            old = fills.groupby("column")["row"].transform(
                lambda rows: cells[rows.name].iloc[rows].astype("str").to_numpy()
            )
            reason = "the VAE's guess: " + certainty(self.guesses)
            log = pd.concat([log, fills.assign(old=old, kind="filled", reason=reason)])
        log = log.drop_duplicates(["row", "column"]).sort_values("row", kind="stable")
        log["line"] = self._table.spreadsheet_lines[log["row"]]
        return log[["line", "row", "column", "old", "new", "kind", "reason"]]

    def changes(self, with_fills: bool) -> pd.DataFrame:
        """As `tables.changes` takes them."""
        log = self.log(with_fills)
        return log[["row", "column"]].assign(value=log["new"].mask(log["new"] == ""))


class Original:
    """The main table's file. A workbook, or a table that has no file here, comes back as CSV."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._upload = workspace, workspace.record.uploads.get("main")
        self._table = workspace.table(workspace.table_ref())
        self.is_kept = bool(self._upload) and (self._table.is_text or self._table.is_parquet)

    @property
    def suffix(self) -> str:
        if not (self._upload and self.is_kept):
            return ".csv"
        own = [
            each for each in PurePath(self._upload.name.lower()).suffixes if each in TEXT_SUFFIXES
        ]
        return ".parquet" if self._table.is_parquet else own[-1] if own else ".csv"

    def changed(self, changes: pd.DataFrame) -> bytes:
        if not (self._upload and self.is_kept):
            return to_bytes(changed_texts(self._table, changes), ".csv")
        data = self._workspace.file(self._upload)
        if self._table.is_parquet:
            return changed_parquet(data, self._table, changes)
        return rewritten(data, ReadOptions(**self._upload.options), changes)
