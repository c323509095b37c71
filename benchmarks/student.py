"""What one student of the class does, and what they meet."""

import io
import random
import time
from dataclasses import dataclass, field
from functools import partial

import pandas as pd

from benchmarks.session import Session
from catlab.lessons.reading import find_step, topics
from catlab.simulation.scenario import SHARE_STEPS, SMOOTHING_STEPS
from catlab.workspace.runs import Run

SEEDS = 3  # the class splits over this many trainings of its own
MOVES = 10  # of the sliders, before training and again after it
ARRIVING = 20  # seconds over which the students open the page
THINKING, READING = (0.5, 2.5), (4, 12)  # seconds between moves, and over a lesson's text
CHECKED = 10, 6  # the stops at which every student's sentences are compared with the command's
DOWNLOADS = "Embedding as CSV", "Embedding as Parquet", "Model"  # each student takes one


@dataclass
class Notes:
    """What the students met. All but the faults are waits, in seconds."""

    faults: list[str] = field(default_factory=list)
    clicks: list[float] = field(default_factory=list)  # and page loads, outside the lesson
    lesson_clicks: list[float] = field(default_factory=list)
    other_datasets: list[float] = field(default_factory=list)  # slider moves there
    curves: list[float] = field(default_factory=list)
    trainings: list[float] = field(default_factory=list)
    downloads: list[float] = field(default_factory=list)


class Student:
    def __init__(self, session: Session, number: int, notes: Notes) -> None:
        self.session, self.number, self.notes = session, number, notes
        self.rng = random.Random(number)

    def attend(self, sentences: list[str]) -> bytes:
        """Move the sliders, train, download, move them again, and follow the VAE lesson.

        One in twenty changes the data settings. The file that was downloaded is returned.
        """
        session, notes = self.session, self.notes
        self._pause((0, ARRIVING))
        notes.clicks.append(session.open("simulate"))
        if any(self._move_sliders()) or session.frame(*CHECKED)["scores_words"] != sentences:
            notes.faults.append("the default data set was not there, or was another")
        notes.clicks.append(session.pick("Lessons", self.rng.choice(list(topics().values())).title))
        self._pause(THINKING)

        notes.trainings.append(train(session, self.number % SEEDS))
        self._pause(THINKING)
        started = time.perf_counter()
        file = download(session, download_of(self.number))
        notes.downloads.append(time.perf_counter() - started)

        notes.clicks.append(session.open("simulate", "smoothing=10"))
        if self.number % 20 == 2:
            self._change_the_data()
        else:
            self._move_sliders()
        self._follow_the_lesson()
        return file

    def _follow_the_lesson(self) -> None:
        """Predict at every step, watch whatever trains, read the explanation, and go on."""
        session, (lesson, first) = self.session, find_step("vae-1")
        waits = [session.open(first.page, f"step={first.name}")]
        for step in lesson.steps:
            self._pause(READING)
            waits.append(session.click(step.answer))
            session.watch()
            if not any(step.answer in text for text in session.texts("alert")):
                self.notes.faults.append(f"step {step.number} was not explained")
            self._pause(READING)
            waits.append(session.click("Next"))
        self.notes.lesson_clicks += waits

    def _change_the_data(self) -> None:
        self.session.unfold("Data settings")
        started = time.perf_counter()
        self.session.set("Rarity effect", double_value=self.rng.choice([0, 0.2]))
        self.session.watch()
        self.notes.curves.append(time.perf_counter() - started)
        self.notes.other_datasets += self._move_sliders()

    def _move_sliders(self) -> list[float]:
        waits = []
        for _ in range(MOVES):
            self._pause(THINKING)
            waits.append(self.session.slide(*any_stops(self.rng)) or 0)
        return waits

    def _pause(self, seconds: tuple[float, float]) -> None:
        time.sleep(self.rng.uniform(*seconds))


def train(session: Session, seed: int) -> float:
    """The seconds from the click until the page shows the result."""
    session.open("train")
    session.set("Seed", double_value=seed)
    started = time.perf_counter()
    session.click("Train")
    session.watch()
    return time.perf_counter() - started


def download(session: Session, label: str) -> bytes:
    session.open("train", f"token={session.token}")
    return session.download(label)


def download_of(student: int) -> str:
    """Every file is taken from every one of the trainings."""
    return DOWNLOADS[student // SEEDS % len(DOWNLOADS)]


def is_right_file(label: str, file: bytes, run: Run) -> bool:
    """Whether a download holds what is stored of this run."""
    if label == "Model":
        return file == run.model_file()
    expected = run.embedding().to_frame()
    read_csv = partial(pd.read_csv, dtype=expected.dtypes.to_dict())
    read = read_csv if label.endswith("CSV") else pd.read_parquet
    try:
        pd.testing.assert_frame_equal(
            read(io.BytesIO(file)), expected, check_dtype=False, check_categorical=False, atol=1e-5
        )
    except (AssertionError, ValueError, OSError):
        return False
    return True


def any_stops(rng: random.Random) -> tuple[int, int]:
    return rng.randrange(len(SHARE_STEPS)), rng.randrange(len(SMOOTHING_STEPS))
