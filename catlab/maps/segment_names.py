"""A short name for each segment, from what sets it apart."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from catlab.maps.traits import Trait
from catlab.wording import shorten

NAME_LENGTH, PART_LENGTH = 48, 22
TELLING_GAP = 0.1
WORD = re.compile(r"[^\s_]+")


def name_segments(profiles: Sequence[Sequence[Trait]], columns: Iterable[str]) -> list[str]:
    """Each segment's best trait, with the next best that makes the name its own."""
    labels = _short_labels(list(columns))
    ambiguous = _in_several_columns(trait for profile in profiles for trait in profile)
    names: list[str] = []
    taken: list[set[str]] = []
    for number, profile in enumerate(profiles, start=1):
        telling = [trait for trait in profile if trait.gap >= TELLING_GAP] or profile[:1]
        parts = [_phrase(trait, labels[trait.column], ambiguous) for trait in telling]
        options = [[parts[0], part] for part in parts[1:] if part != parts[0]] + [parts[:1]]
        options = [each for each in options if each and len(", ".join(each)) <= NAME_LENGTH]
        name = next((each for each in options if set(each) not in taken), None)
        taken.append(set(name or []))
        names.append(", ".join(name or [*parts[:1], f"segment {number}"]))
    return names


def _phrase(trait: Trait, label: str, ambiguous: set[str]) -> str:
    """A level like Married speaks for itself. Yes and 705 need their column."""
    sign, _, value = trait.condition.removesuffix(" (with its look-alikes)").partition(" ")
    speaks = re.search(r"[^\W\d]{4}", value) and trait.condition not in ambiguous
    speaks = speaks and value.lower() not in ("true", "false", "other", "unknown", "none")
    if sign in ("=", "has", "lacks") and speaks:
        phrase = "no " * (sign == "lacks") + shorten(value, PART_LENGTH)
    else:
        phrase = f"{label} {sign} {shorten(value, PART_LENGTH)}"
    return phrase if trait.inside >= 0.5 else f"often {phrase}"


def _in_several_columns(traits: Iterable[Trait]) -> set[str]:
    uses = Counter(condition for _, condition in {(each.column, each.condition) for each in traits})
    return {condition for condition, columns in uses.items() if columns > 1}


def _short_labels(columns: list[str]) -> dict[str, str]:
    """A long column name loses the words that it shares with the others, as in a survey."""
    uses = Counter(word for name in columns for word in set(WORD.findall(name)))
    labels = {}
    for name in columns:
        own = " ".join(word for word in WORD.findall(name) if uses[word] < 3)
        labels[name] = name if len(name) <= PART_LENGTH else shorten(own or name, PART_LENGTH)
    return labels
