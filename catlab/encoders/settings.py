"""All that decides what an encoder learns from given rows. It is saved with the encoder."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from catlab.errors import CatlabError
from catlab.settings import Settings, Spec, seed_setting, setting
from catlab.wording import quote

TARGET_TYPES = ("auto", "continuous", "binary", "multiclass")


def target_type_setting() -> Any:
    return setting(
        "auto",
        "Target type",
        choices=TARGET_TYPES,
        help="Whether the target is a quantity or classes; auto goes by its name and values.",
    )


def check_target_settings(target_type: str, positive: str | None, above: float | None) -> None:
    if positive is not None and above is not None:
        raise CatlabError("Give a positive level or a value to be above, not both.")
    if (positive, above) != (None, None) and target_type not in ("auto", "binary"):
        raise CatlabError(
            f"A positive level or a value to be above makes the target binary, not {target_type}. "
            "Leave one or the other out."
        )


def smoothing_settings(smoothing: float | Mapping[str, float] | None) -> dict[str, Any]:
    """The argument `smoothing`, which is one M or an M for each column, as two settings."""
    if not isinstance(smoothing, Mapping):
        return {"smoothing": smoothing}
    by_column = {
        str(name): Spec(f"Smoothing M of {quote(name)}", float, low=0).check(each)
        for name, each in smoothing.items()
        if each is not None
    }
    return {"column_smoothing": by_column or None}


@dataclass(frozen=True)
class EncoderSettings(Settings):
    """The fields are the arguments of `CategoryEncoder`, apart from what is joined."""

    method: str = "informed"
    columns: tuple[str, ...] = ()
    smoothing: float | None = setting(None, "Smoothing M", float, low=0, automatic=True)
    ridge: float | None = setting(None, "Ridge", float, low=1e-3, automatic=True)
    seed: int = seed_setting()
    target_type: str = target_type_setting()
    positive: str | None = setting(None, "Positive level", str)
    above: float | None = setting(None, "Above", float)
    all_levels: bool = False  # one-hot has a column for every level, not only for the commonest
    attribute_roles: dict[str, str] | None = None
    meaning: str | None = None  # the sentence model that reads names: on the hub, or a folder
    column_smoothing: dict[str, float] | None = None  # `smoothing`, if it was given by column

    def __post_init__(self) -> None:
        super().__post_init__()
        check_target_settings(self.target_type, self.positive, self.above)

    @property
    def describes_target(self) -> bool:
        return (self.target_type, self.positive, self.above) != ("auto", None, None)
