"""What a comparison is asked: the target, the columns, the split and the arms."""

from dataclasses import dataclass

from catlab.encoders.arms import ARMS
from catlab.errors import CatlabError
from catlab.settings import Settings, seed_setting, setting

COMPARE_ARMS = tuple(name for name, arm in ARMS.items() if arm.compared)
JOINED_ARMS = tuple(name for name in COMPARE_ARMS if ARMS[name].needs)
COLUMN_ARMS = tuple(name for name in COMPARE_ARMS if ARMS[name].default and not ARMS[name].needs)


@dataclass(frozen=True)
class Question(Settings):
    target: str = setting("", "Target", help="The column to predict.")
    positive: str | None = setting(
        None, "Positive level", str, help="Predict whether the target has this level."
    )
    above: float | None = setting(
        None, "Above", float, help="Predict whether the target is above this value."
    )
    columns: tuple[str, ...] | None = setting(
        None, "Category columns", tuple, help="The categories to encode; by default all of them."
    )
    features: tuple[str, ...] = setting((), "Other features", help="Inputs that every arm gets.")
    group: str | None = setting(
        None, "Group", str, help="Keep rows that share this column's value in one fold."
    )
    time: str | None = setting(
        None, "Time", str, help="Always train on earlier rows and test on later ones."
    )
    hold_out: float | None = setting(
        None,
        "Held-out share",
        float,
        low=0,
        high=1,
        help="Hold out whole categories, until this share of the test rows is unseen.",
    )
    on: str | None = setting(
        None, "Key", str, help="The column on which the embedding and attributes are joined."
    )
    arms: tuple[str, ...] | None = setting(
        None,
        "Encodings",
        tuple,
        choices=COMPARE_ARMS,
        help="By default, all that apply except entity.",
    )
    smoothing: float | None = setting(
        10.0, "Smoothing M", low=0, automatic=True, help="M, or auto to estimate it from the data."
    )
    folds: int = setting(5, "Folds", low=2, high=20)
    seed: int = seed_setting()

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.positive is not None and self.above is not None:
            raise CatlabError("Give a positive level or a value to be above, not both.")
        if sum(choice is not None for choice in (self.group, self.time, self.hold_out)) > 1:
            raise CatlabError("Choose one split: by group, by time, or with categories held out.")
        if self.target in (*(self.columns or ()), *self.features):
            raise CatlabError("The target cannot also be a category column or a feature.")
        if self.arms == ():
            raise CatlabError("Choose at least one encoding to compare.")
