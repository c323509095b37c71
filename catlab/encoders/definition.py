"""What defines an encoding. A new one is a module with such a record, and a line in `ENCODINGS`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from catlab.encoders.parts import FittedPart
from catlab.encoders.training import Categories, TrainingData

Fit = Callable[[TrainingData], Iterable[FittedPart]]


@dataclass(frozen=True)
class Encoding:
    name: str
    about: str
    colour: str
    fit: Fit
    needs: str | None = None  # "attributes" or "embedding", if it cannot run without
    uses: tuple[str, ...] = ()  # those of the two that it learns from if they are given
    compared: bool = True  # offered in a comparison; the others belong to the simulation
    default: bool = True  # compared unless the encodings are chosen
    supervised: bool = False  # learns from the target
    replaces_key: bool = False  # only; the other columns are encoded as by "target"
    smoothed: bool = False  # depends on M
    estimates_smoothing: bool = False  # is meant to find its own M, unless the user gives one
    deployable: bool = True  # is worth saving, to apply to other rows for any model
    trees_only: bool = False
    needs_tensorflow: bool = False
    explains: bool = False  # can show the formula behind any category's encoding
    reads_meaning: bool = False  # of the names, if a sentence model is given

    # What the simulation does with it.
    model_of: str = ""  # an encoding that is the same on training rows, so that one model serves
    unseen_value: float | None = None  # put in every column of a category never seen

    # What a comparison's verdict does with it.
    predicts_unseen: bool = False  # claims to know something of a category never seen
    baseline: str = ""  # such a claim must beat each kind of baseline; this is its kind
    rival: str = ""  # a plainer encoding of the same knowledge, which is run beside it
    leaky_form_of: str = ""  # the encoding that it would be if it were cross-fitted
    caveat: str = ""  # shown under its scores

    @property
    def reads(self) -> tuple[str, ...]:
        return (self.needs, *self.uses) if self.needs else self.uses

    def reads_target(self, columns: Iterable[str], key: str) -> bool:
        return self.supervised or (self.replaces_key and any(name != key for name in columns))

    @property
    def leaks(self) -> bool:
        """Whether a training row's encoding holds its own label."""
        return bool(self.leaky_form_of)


def each_column(fit: Callable[[str, Categories, TrainingData], FittedPart]) -> Fit:
    return lambda training: (
        fit(name, column.present(), training) for name, column in training.columns.items()
    )
