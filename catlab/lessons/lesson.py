"""What a lesson is, and a student's progress. Its file has the same fields: see docs/lesson.md."""

from dataclasses import dataclass, field

from catlab.workspace.workspace import Workspace

Parameters = dict[str, str]  # of a page's link
NO_GUESS = "I can't guess"  # a last choice of every question


ANSWERS, SOLVED = "lesson.answers", "solved"


@dataclass(frozen=True, kw_only=True)
class Step:
    name: str  # of its link and its stored answer: "vae-3", or "vae-loss" if the file names it
    number: int  # its place in the lesson, from 1
    title: str
    minutes: int
    page: str
    set_up: Parameters = field(default_factory=dict)
    run: Parameters = field(default_factory=dict)  # the table and settings of the VAE on show
    intro: str
    topic: str = ""  # a name by which `?lesson=` sets Simulate up as this step does
    summary: str = ""  # of the step, to stand above that page


@dataclass(frozen=True, kw_only=True)
class Prediction(Step):
    """The student predicts, the page is set up, and the result is explained."""

    question: str
    choices: list[str]
    answer: str  # one of the choices
    look: str  # where to look, and what to try
    finding: str  # a condition on the figures, which the answer and the explanation rest on
    explanation: str  # a template

    def verdict(self, choice: str | None) -> str:
        if choice == self.answer:
            return f"**{self.answer}**, as you predicted."
        predicted = f" You predicted “{choice}”." if choice in self.choices else ""
        return f"The answer is: **{self.answer}**.{predicted}"


@dataclass(frozen=True, kw_only=True)
class Goal:
    text: str  # a template
    holds: str  # a condition


@dataclass(frozen=True, kw_only=True)
class Task(Step):
    """The student changes the page until every goal holds."""

    goals: list[Goal]
    hint: str
    solution: Parameters
    why: str  # it works


@dataclass(frozen=True, kw_only=True)
class Lesson:
    name: str  # its file's
    title: str
    about: str
    terms: list[str] = field(default_factory=list)  # of the glossary, to list above the solutions
    run: Parameters = field(default_factory=dict)  # what every step's `run` starts from
    steps: list[Prediction]
    tasks: list[Task] = field(default_factory=list)

    @property
    def in_order(self) -> list[Step]:
        return [*self.steps, *self.tasks]

    @property
    def minutes(self) -> int:
        return sum(step.minutes for step in self.in_order)

    def position(self, step: Step) -> str:
        if isinstance(step, Task):
            return f"Task {step.number - len(self.steps)} of {len(self.tasks)}"
        return f"Step {step.number} of {len(self.steps)}"


@dataclass(frozen=True)
class Progress:
    workspace: Workspace

    def answer(self, step: Step) -> str | None:
        """The choice that was made, or `SOLVED` for a task; None if there is none yet."""
        return self.workspace.recall(ANSWERS).get(step.name)

    def give(self, step: Step, answer: str) -> None:
        self.workspace.remember(ANSWERS, {step.name: answer})

    def forget(self, lesson: Lesson) -> None:
        self.workspace.remember(ANSWERS, {step.name: None for step in lesson.in_order})

    def summary(self, lesson: Lesson) -> str:
        right = sum(self.answer(step) == step.answer for step in lesson.steps)
        solved = sum(self.answer(task) == SOLVED for task in lesson.tasks)
        return (
            f"Predicted right: {right} of {len(lesson.steps)}. "
            f"Tasks solved: {solved} of {len(lesson.tasks)}."
        )
