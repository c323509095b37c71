"""Comparing encodings."""

from dataclasses import dataclass, field
from pathlib import Path

from catlab.comparison.problem import Problem
from catlab.comparison.question import Question
from catlab.comparison.run import run_comparison
from catlab.embedding.vectors import Embedding, load_embedding
from catlab.jobs.kinds.train import run_embedding
from catlab.jobs.progress import report
from catlab.jobs.spec import Job, TableSpec
from catlab.jobs.store import Store
from catlab.settings import specs
from catlab.stored import pack, stored
from catlab.wording import listing, quote


@stored("compare")
@dataclass(frozen=True, kw_only=True)
class Comparing(TableSpec, Job):
    question: Question
    run: str | None = None  # the embedding is this run's…
    embedding: str | None = None  # …or this upload
    attributes: TableSpec | None = None
    # What the visitor calls the "attributes" and the "embedding".
    names: dict[str, str] = field(default_factory=dict, compare=False)

    def work(self, store: Store, folder: Path) -> None:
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

    def differences(self, other: "Comparing") -> list[str]:
        """What the other would compute differently, in words; nothing if they are equal."""
        if self.table != other.table:
            return ["table"]
        ours, theirs = self._parts(), other._parts()
        return [name for name in ours if ours[name] != theirs[name]]

    def _parts(self) -> dict[str, object]:
        question = {
            spec.label[0].lower() + spec.label[1:]: getattr(self.question, name)
            for name, spec in specs(Question).items()
        }
        return question | {
            "smoothing M": (self.question.smoothing, self.question.chose_smoothing),
            "roles": self.roles,
            "merged levels": self.merges,
            "embedding": (self.run, self.embedding),
            "attributes": self.attributes,
        }
