"""What a comparison is asked: the target, the columns, the split, the encodings and the model."""

from collections.abc import Collection
from dataclasses import dataclass

from catlab.encoders.encodings import ENCODINGS
from catlab.encoders.settings import check_target_settings, target_type_setting
from catlab.errors import CatlabError
from catlab.settings import Settings, seed_setting, setting
from catlab.stored import stored
from catlab.vae.support import has_tensorflow
from catlab.wording import listing, quote

COMPARE_ENCODINGS = tuple(name for name, encoding in ENCODINGS.items() if encoding.compared)
OFF_BY_DEFAULT = [name for name in COMPARE_ENCODINGS if not ENCODINGS[name].default]
LEARNERS = {"trees": "gradient-boosted trees", "linear": "a linear model"}


@stored(encodings="arms")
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
    features: tuple[str, ...] = setting(
        (), "Other features", help="Inputs that every encoding gets."
    )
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
    encodings: tuple[str, ...] | None = setting(
        None,
        "Encodings",
        tuple,
        choices=COMPARE_ENCODINGS,
        help=f"By default, all that apply except {listing(OFF_BY_DEFAULT)}.",
    )
    smoothing: float | None = setting(
        None,
        "Smoothing M",
        float,
        low=0,
        automatic=True,
        help="M. By default, or with auto, each column's is chosen by cross-validation.",
    )
    folds: int = setting(5, "Folds", low=2, high=20)
    seed: int = seed_setting()
    learner: str = setting(
        "trees",
        "Model",
        choices=tuple(LEARNERS),
        help="The model that every encoding feeds. The best encoding depends on it.",
    )
    target_type: str = target_type_setting()
    column_smoothing: dict[str, float] | None = None  # in place of `smoothing`, for these columns
    meaning: str | None = None  # the sentence model that reads the names

    def __post_init__(self) -> None:
        super().__post_init__()
        check_target_settings(self.target_type, self.positive, self.above)
        if sum(choice is not None for choice in (self.group, self.time, self.hold_out)) > 1:
            raise CatlabError("Choose one split: by group, by time, or with categories held out.")
        if self.target in (*(self.columns or ()), *self.features):
            raise CatlabError("The target cannot also be a category column or a feature.")
        if self.columns == ():
            raise CatlabError("Choose at least one category column to encode.")
        if self.encodings == ():
            raise CatlabError("Choose at least one encoding to compare.")
        chosen = self.encodings or COMPARE_ENCODINGS
        if self.meaning and not any(ENCODINGS[encoding].reads_meaning for encoding in chosen):
            raise CatlabError(
                "Only “Informed” reads the meaning of names. Add it to the encodings."
            )
        for encoding in self.encodings or ():
            if ENCODINGS[encoding].trees_only and self.learner != "trees":
                raise CatlabError(f"The encoding {quote(encoding)} needs trees as the learner.")

    @property
    def aim(self) -> str:
        """What is predicted, in words."""
        if self.above is not None:
            return f"{quote(self.target)} above {self.above:g}"
        level = "" if self.positive is None else f" = {quote(self.positive)}"
        return quote(self.target) + level

    @property
    def split_words(self) -> str:
        if self.group is not None:
            return f"{self.folds} folds grouped by {quote(self.group)}"
        if self.time is not None:
            return f"{self.folds} folds in order of {quote(self.time)}"
        if self.hold_out is not None:
            return f"{self.folds} draws with {self.hold_out:.0%} in held-out categories"
        return f"{self.folds} random folds"

    def describe(self, table_name: str) -> str:
        inputs = listing(map(quote, self.columns or ()), at_most=3) or "its categories"
        if self.meaning:
            inputs += ", with the meaning of names"
        if self.features:
            inputs += f", beside {listing(map(quote, self.features), at_most=3)}"
        model = LEARNERS[self.learner]
        if self.smoothing is not None:
            model += f" and M = {self.smoothing:g}"
        seed = f" (seed {self.seed})" if self.seed else ""
        return (
            f"Predicting {self.aim} in {table_name} from {inputs}, with {model}, "
            f"over {self.split_words}{seed}."
        )


def offered_encodings(sides: Collection[str], learner: str) -> dict[str, bool]:
    """The encodings that can run with these joined `sides`, and whether each does by default."""
    return {
        name: ENCODINGS[name].default
        for name in COMPARE_ENCODINGS
        if ENCODINGS[name].needs in (None, *sides)
        and (learner == "trees" or not ENCODINGS[name].trees_only)
        and (not ENCODINGS[name].needs_tensorflow or has_tensorflow())
    }
