"""What the Clean page reads of its job, and what the visitor makes of each suspect."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import PurePath
from typing import Any

import pandas as pd

from catlab.cache import MB, bounded_cache
from catlab.jobs.kinds.repair import NOTES, SUSPECTS, RepairJob
from catlab.jobs.record import TableRef
from catlab.jobs.store import Store
from catlab.jobs.workspace import Workspace
from catlab.runs.run import Run, usable_runs
from catlab.tables.changes import changed_parquet, changed_texts
from catlab.tables.export import to_bytes
from catlab.tables.rewriting import rewritten
from catlab.tables.sources import ReadOptions

TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".data")


def repairing(workspace: Workspace, ref: TableRef) -> RepairJob:
    """The job for a table. It takes the visitor's current run if that is masked, and of it."""
    source, run = asdict(workspace.table_spec(ref)), ""
    for entry in usable_runs(workspace)[:1]:
        spec = Run(workspace.store, entry.job).spec
        if spec.settings.recipe.can_impute and source.items() <= asdict(spec).items():
            run = entry.job
    return RepairJob(**source, run=run)


def start_repair(workspace: Workspace, ref: TableRef) -> None:
    workspace.keep(ref)
    workspace.start(repairing(workspace, ref), ref.name, ref.synthetic)


def has_result(store: Store, job: str, name: str) -> bool:
    return (store.job_folder(job) / name).exists()


@bounded_cache(200 * MB, lambda frame: int(frame.memory_usage().sum()) + MB)
def repair_result(store: Store, job: str, name: str) -> pd.DataFrame:
    return pd.read_parquet(store.job_folder(job) / name)


class Review:
    """The suspects of a finished job on the main table, and the visitor's decisions on them."""

    def __init__(self, workspace: Workspace, job: str) -> None:
        self._workspace, self._key = workspace, f"review.{job}"
        self._table = workspace.table(workspace.table_ref())
        self.found = repair_result(workspace.store, job, SUSPECTS)
        self.is_outdated = not has_result(workspace.store, job, NOTES)
        if self.is_outdated:  # an earlier catlab had only the model's evidence
            against = self.found["against"].fillna("").replace("", "the rest of the row")
            reasons = "the VAE finds it unlikely beside " + against
            self.found = self.found.drop(columns="against").assign(kind="unlikely", reason=reasons)
        self.notes = (
            [] if self.is_outdated else list(repair_result(workspace.store, job, NOTES)["note"])
        )

    @property
    def cells(self) -> pd.DataFrame:
        """`found` with each `line`, whether to `accept` it, and the suggestions as retyped."""
        cells = self.found.fillna({"suggestion": ""}).assign(accept=False)
        cells["line"] = self._table.spreadsheet_lines[cells["row"]]
        for place, decided in self._workspace.recall(self._key).items():
            for name, value in decided.items():
                cells.at[int(place), name] = value
        return cells

    def decide(self, decisions: Mapping[int, Mapping[str, Any]]) -> None:
        """By place in `found`: whether to `accept`, or another `suggestion`, which is accepted."""
        saved = self._workspace.recall(self._key)
        for place, decided in decisions.items():
            if "suggestion" in decided:
                decided = {
                    "accept": True,
                    **decided,
                    "suggestion": (decided["suggestion"] or "").strip(),
                }
            saved[str(place)] = saved.get(str(place), {}) | dict(decided)
        self._workspace.remember(self._key, saved)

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
    def log(self) -> pd.DataFrame:
        """The accepted changes, in the table's order."""
        cells = self.cells.query("accept and suggestion != value").sort_values("row", kind="stable")
        log = cells[["line", "row", "column", "value", "suggestion", "kind", "reason"]]
        return log.rename(columns={"value": "old", "suggestion": "new"})

    @property
    def changes(self) -> pd.DataFrame:
        """As `tables.changes` takes them."""
        log = self.log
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
