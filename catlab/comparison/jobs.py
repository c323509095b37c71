"""Comparing encodings in a worker, and then encoding rows with one of them."""

import codecs
import io
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow.parquet as pq

from catlab.cache import bounded_cache
from catlab.comparison.export import encoded_rows, fit_encoder
from catlab.comparison.problem import Problem
from catlab.comparison.question import Question
from catlab.comparison.results import Results
from catlab.comparison.run import FOLDS_AT_ONCE, run_comparison
from catlab.encoders.encodings import encoding_name
from catlab.encoders.fitted import FittedEncoder, class_key, dump_encoder, load_encoder
from catlab.encoders.sentence_model import progress_to
from catlab.files import write_bytes
from catlab.server.job import Job, TableSpec
from catlab.server.progress import Progress, reading_result, report
from catlab.server.store import Store
from catlab.settings import specs
from catlab.stored import pack, stored, unpack
from catlab.table.export import read_batches, side_by_side, to_bytes, write_batches, write_csv
from catlab.table.table import Table
from catlab.vae.jobs import run_embedding
from catlab.vae.vectors import Embedding, load_embedding
from catlab.wording import count, duration, listing, quote

ENCODED = "encoded.parquet"
CSV_BATCH_CELLS = 4_000_000

ENCODER = "encoder.catenc"


@stored("compare")
@dataclass(frozen=True, kw_only=True)
class CompareJob(TableSpec, Job):
    doing = "Comparing: the first encoding"
    useful_if_stopped = True

    question: Question
    run: str | None = None  # the embedding is this run's…
    embedding: str | None = None  # …or this upload
    attributes: TableSpec | None = None
    # What the visitor calls the "attributes" and the "embedding".
    names: dict[str, str] = field(default_factory=dict, compare=False)

    def progress(self, reported: dict[str, Any]) -> Progress:
        done, so_far = reported.get("done", 0.0), results_in(reported)
        if not so_far or not so_far.encodings:
            return Progress(done, reported.get("text", self.doing))
        each = so_far.to_frame()["seconds"].mean() / FOLDS_AT_ONCE
        left = duration(each * len(self.question.encodings or ()) * (1 - done))
        finished = count(len(so_far.encodings), "encoding")
        return Progress(done, f"Comparing: {finished} done, roughly {left} left")

    def work(self, store: Store, folder: Path) -> None:
        with reporting_names(folder):
            run_comparison(
                self.problem(store),
                lambda done, results: report(folder, {"done": done, "results": pack(results)}),
            )

    def problem(self, store: Store) -> Problem:
        attributes = self.attributes.open(store) if self.attributes else None
        return Problem(self.open(store), self.question, self.open_embedding(store), attributes)

    def open_embedding(self, store: Store) -> Embedding | None:
        if self.run:
            return run_embedding(store, self.run)
        return load_embedding(store.upload_path(self.embedding)) if self.embedding else None

    @property
    def sides(self) -> list[str]:
        given = {"attributes": self.attributes, "embedding": self.run or self.embedding}
        return [side for side, source in given.items() if source]

    def describe(self, store: Store, table_name: str) -> str:
        """All that the result is computed from, in a sentence or two."""
        sentences = [self.question.describe(table_name)]
        if joined := [
            f"the {side} ({self.names[side]})" if side in self.names else f"the {side}"
            for side in self.sides
        ]:
            key = f" on {quote(self.question.on)}" if self.question.on else ""
            sentences.append(f"Joined{key}: {listing(joined)}.")
        for whose, table in [("Roles", self), ("The attributes' roles", self.attributes)]:
            if table and (roles := table.changed_roles(store)):
                changes = (f"{quote(name)} {role}" for name, role in roles.items())
                sentences.append(f"{whose} as corrected: {listing(changes, at_most=3)}.")
        if self.merges:
            sentences.append(f"Levels merged in {listing(map(quote, self.merges), at_most=3)}.")
        return " ".join(sentences)

    def differences(self, other: "CompareJob") -> list[str]:
        """What the other would compute differently, in words; nothing if they are equal."""
        if self.table != other.table:
            return ["table"]
        ours, theirs = self._choices(), replace(other, names=self.names)._choices()
        return [name for name in ours if ours[name] != theirs[name]]

    def distinctions(self, others: Sequence["CompareJob"]) -> list[str]:
        """Its own choices, wherever one of the others has chosen differently."""
        phrases, theirs = [], [other._choices() for other in others]
        for name, own in self._choices().items():
            if rivals := [choices[name] for choices in theirs if choices[name] != own]:
                special = [each for each in own if any(each not in rival for rival in rivals)]
                lacking = dict.fromkeys(
                    each for rival in rivals for each in rival if each not in own
                )
                if special or not lacking:
                    phrases.append(f"{name}: {listing(special or own, 20)}")
                else:
                    phrases.append(f"{name}: without {listing(lacking, 20)}")
        return phrases

    def _choices(self) -> dict[str, list[str]]:
        """All that decides the result, in words: for each choice, what was chosen."""
        question = self.question
        choices = {
            spec.label[0].lower() + spec.label[1:]: _in_words(getattr(question, name))
            for name, spec in specs(Question).items()
        }
        smoothing = "estimated" if question.smoothing is None else f"{question.smoothing:g}"
        embedding, attributes = self.run or self.embedding, self.attributes
        return choices | {
            "encodings": [encoding_name(encoding) for encoding in question.encodings or ()],
            "smoothing M": [smoothing],
            "meaning of names": ["read" if question.meaning else "not read"],
            "table": [_version(self.table)],
            "roles": _roles(self),
            "merged levels": _merges(self),
            "embedding": [self._source("embedding", embedding)] if embedding else [],
            "attributes": (
                [
                    self._source("attributes", attributes.table),
                    *_roles(attributes),
                    *_merges(attributes),
                ]
                if attributes
                else []
            ),
        }

    def _source(self, side: str, stored_id: str) -> str:
        return f"{self.names.get(side, '')} {_version(stored_id)}".strip()


def reporting_names(folder: Path) -> AbstractContextManager[None]:
    """Within this, a job tells the page how many names the sentence model has read."""

    def tell(done: int, total: int) -> None:
        if done % 200 == 1:
            text = f"Reading the meaning of names: {done:,} of {total:,}"
            report(folder, {"done": done / total, "text": text})

    return progress_to(tell)


def results_in(reported: dict[str, Any]) -> Results | None:
    return unpack(Results, reported["results"]) if "results" in reported else None


def _in_words(value: object) -> list[str]:
    values = value if isinstance(value, tuple) else () if value is None else (value,)
    return [str(each) for each in values]


def _version(stored_id: str) -> str:
    """Enough of an id to tell two files of one name apart."""
    return f"version {stored_id[:6]}"


def _roles(table: TableSpec) -> list[str]:
    return [f"{name} {role}" for name, role in sorted(table.roles.items())]


def _merges(table: TableSpec) -> list[str]:
    merges = ((*pair, name) for name, levels in table.merges.items() for pair in levels.items())
    return [f"{level} as {merged} in {name}" for level, merged, name in sorted(merges)]


@stored("encode", encoding="arm")
@dataclass(frozen=True, kw_only=True)
class EncodeJob(Job):
    doing = "Encoding every row"

    comparison: str
    encoding: str

    def work(self, store: Store, folder: Path) -> None:
        problem = CompareJob.load(store, self.comparison).problem(store)
        with reporting_names(folder):
            encoded = encoded_rows(problem, self.encoding)
        write_batches(encoded.batches_beside(problem.table.typed), folder / ENCODED)
        key = class_key(encoded.encoder, problem.target.classes)
        report(folder, {"notes": problem.data.note_on_blanks(encoded) + key})


@bounded_cache(32)
def csv_size(parquet: Path) -> int:
    """About how many bytes an encoded table has as CSV, to judge by its first rows."""
    with reading_result(parquet):
        first = next(read_batches(parquet, cells=200_000))
    header = len(to_bytes(first.iloc[:0], ".csv"))
    per_row = (len(to_bytes(first, ".csv")) - header) / len(first)
    return int(header + per_row * pq.read_metadata(parquet).num_rows)


def encoded_csv(parquet: Path, table: Table) -> bytes:
    """An encoded table as CSV, where the table's own cells are as they were written."""
    buffer = io.BytesIO()
    write_csv(_with_own_cells(parquet, table), buffer)
    return buffer.getvalue()


def zipped_csv(parquet: Path, table: Table, name: str) -> bytes:
    """The same, in a zip. The CSV is never whole in memory."""
    buffer = io.BytesIO()
    with (
        zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open(name, "w", force_zip64=True) as file,
    ):
        file.write(codecs.BOM_UTF8)  # or Excel would misread accents
        write_csv(_with_own_cells(parquet, table), file)
    return buffer.getvalue()


def _with_own_cells(parquet: Path, table: Table) -> Iterator[pd.DataFrame]:
    start = 0
    for batch in read_batches(parquet, CSV_BATCH_CELLS):
        own = table.cells.iloc[start : start + len(batch)]
        yield side_by_side(own, batch.iloc[:, len(table.columns) :], keep=0)
        start += len(batch)


@stored("fit", encoding="arm")
@dataclass(frozen=True, kw_only=True)
class FitJob(Job):
    doing = "Fitting the encoder on all rows"

    comparison: str
    encoding: str

    def work(self, store: Store, folder: Path) -> None:
        problem = CompareJob.load(store, self.comparison).problem(store)
        with reporting_names(folder):
            encoder = fit_encoder(problem, self.encoding)
        write_bytes(folder / ENCODER, dump_encoder(encoder))
        report(folder, {"width": len(encoder.names), "class_key": encoder.class_key})


@bounded_cache(8)
def fitted_encoder(store: Store, job: str) -> FittedEncoder:
    """The encoder of a job that is done."""
    return load_encoder(store.job_folder(job) / ENCODER)


@dataclass(frozen=True)
class NewEntities:
    """What is known of entities that came after the encoder was fitted."""

    attributes: TableSpec | None = None
    embedding: str | None = None  # an upload

    def open(self, store: Store, key: str) -> tuple[Table | None, Embedding | None]:
        path = store.upload_path(self.embedding) if self.embedding else None
        return (
            self.attributes.open(store) if self.attributes else None,
            load_embedding(path, id_name=key) if path else None,
        )


@stored("apply")
@dataclass(frozen=True, kw_only=True)
class ApplyJob(TableSpec, Job):
    doing = "Encoding the new rows"

    encoder: str  # the job that fitted it
    entities: NewEntities = field(default_factory=NewEntities)

    def work(self, store: Store, folder: Path) -> None:
        table, fitted = self.open(store), load_encoder(store.job_folder(self.encoder) / ENCODER)
        encoded, notes = fitted.apply(
            table, *self.entities.open(store, fitted.encoder.entities.key)
        )
        with reporting_names(folder):
            write_batches(encoded.batches_beside(table.typed), folder / ENCODED)
        report(folder, {"notes": [*table.notes, *notes], "width": encoded.width})
