"""Comparing encodings."""

from dataclasses import asdict, dataclass
from pathlib import Path

from catlab.comparison.problem import Problem
from catlab.comparison.question import Question
from catlab.comparison.run import run_comparison
from catlab.embedding.vectors import Embedding, load_embedding
from catlab.jobs.kinds.train import run_embedding
from catlab.jobs.progress import report
from catlab.jobs.spec import Job, TableSpec
from catlab.jobs.store import Store


@dataclass(frozen=True, kw_only=True)
class Comparing(TableSpec, Job):
    question: Question
    run: str | None = None  # the embedding is this run's…
    embedding: str | None = None  # …or this upload
    attributes: TableSpec | None = None

    def work(self, store: Store, folder: Path) -> None:
        run_comparison(
            self.problem(store),
            lambda done, results: report(folder, {"done": done, "results": asdict(results)}),
        )

    def problem(self, store: Store) -> Problem:
        attributes = self.attributes.open(store) if self.attributes else None
        return Problem(self.open(store), self.question, self.open_embedding(store), attributes)

    def open_embedding(self, store: Store) -> Embedding | None:
        if self.run:
            return run_embedding(store, self.run)
        return load_embedding(store.upload_path(self.embedding)) if self.embedding else None
