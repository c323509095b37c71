"""A student's predictions and solved tasks, kept in the workspace that their lessons have."""

from dataclasses import dataclass

from catlab.jobs.workspace import Workspace
from catlab.lessons.lesson import Lesson, Step

ANSWERS, SOLVED = "lesson.answers", "solved"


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
