"""Settings that carry their own bounds: the one source for widgets, flags, links and files."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from numbers import Real
from typing import Any, Self

from catlab.errors import CatlabError
from catlab.stored import stored_keys
from catlab.wording import listing, quote

BAD_VALUE = "This link has a bad value, so the default is used. "


@dataclass(frozen=True)
class Spec:
    """What one setting is called, and which values it takes."""

    label: str
    kind: type
    default: Any = None
    low: float = -math.inf
    high: float = math.inf
    step: float | None = None
    choices: tuple[str, ...] = ()
    help: str = ""
    automatic: bool = False  # None, or "auto" in a flag, is valid although the default is a value

    def check(self, value: Any) -> Any:
        """Return `value` as this setting's own type, or say what is wrong with it."""
        if value is None and (self.default is None or self.automatic):
            return None
        if self.kind is tuple:
            items = [value] if isinstance(value, str) else value
            return tuple(dict.fromkeys(self._check_text(item) for item in items))
        if self.kind is str:
            return self._check_text(value)
        if (
            not isinstance(value, Real)
            or not math.isfinite(value)
            or not self.low <= float(value) <= self.high
            or self.kind(value) != value
        ):
            raise CatlabError(f"{self.label} must be {self._allowed()}, not {quote(value)}.")
        return self.kind(value)

    def parse(self, text: str) -> Any:
        """Read the value from a flag or a link. Lists are separated by commas."""
        if self.kind is tuple:
            return self.check([item.strip() for item in text.split(",") if item.strip()])
        if self.kind is str:
            return self.check(text)
        if self.automatic and text == "auto":
            return None
        try:
            return self.check(float(text))
        except ValueError:
            return self.check(text)  # refuses it, quoting what was typed

    def format(self, value: Any) -> str:
        """The inverse of `parse`."""
        if self.kind is tuple:
            return ",".join(value)
        return str(value) if self.kind is str else str(value).removesuffix(".0")

    def _check_text(self, value: Any) -> str:
        if self.choices and value not in self.choices:
            allowed = listing(map(repr, self.choices), at_most=20)
            raise CatlabError(f"{self.label}: {quote(value)} is not one of {allowed}.")
        return str(value)

    def _allowed(self) -> str:
        noun = "a whole number" if self.kind is int else "a number"
        if math.isfinite(self.high):
            return f"{noun} from {self.low:,} to {self.high:,}"
        return f"{noun} of {self.low:,} or more" if math.isfinite(self.low) else noun


def setting(default: Any, label: str, kind: type | None = None, **rest: Any) -> Any:
    """A dataclass field with a `Spec`. A default of None makes None a valid value."""
    spec = Spec(label, kind or type(default), default, **rest)
    return field(default=default, metadata={"spec": spec})


def specs(settings: Any) -> dict[str, Spec]:
    """The specs of a settings class, by field name."""
    return {each.name: each.metadata["spec"] for each in fields(settings) if each.metadata}


def public_specs(kind: type) -> list[tuple[str, str, Spec]]:
    """Each setting's field, the name that it has as a flag and in a link, and its spec."""
    return [(name, stored_keys(kind)[name], spec) for name, spec in specs(kind).items()]


@dataclass(frozen=True)
class Settings:
    """Base of all settings: an instance that exists is within its bounds."""

    def __post_init__(self) -> None:
        for name, spec in specs(self).items():
            object.__setattr__(self, name, spec.check(getattr(self, name)))

    def changed(self, values: Mapping[str, Any]) -> Self:
        """A copy with these values, by name."""
        return replace(self, **values)


def seed_setting(default: int = 0) -> Any:
    return setting(
        default, "Seed", low=0, high=2**31 - 1, help="The same seed makes the same choices."
    )


@dataclass
class Link:
    """A link's parameters. A bad value counts as absent, and leaves a notice that says why."""

    parameters: Mapping[str, str]
    notices: list[str] = field(default_factory=list)

    def values(self, kind: type, prefix: str = "") -> dict[str, Any]:
        """Those settings of the class `kind` that the link gives, by field name."""
        found: dict[str, Any] = {}
        for name, key, spec in public_specs(kind):
            found |= self._read(name, prefix + key, spec)
        return found

    def value(self, key: str, spec: Spec) -> Any:
        """One parameter that belongs to no settings class, or else its default."""
        return self._read(key, key, spec).get(key, spec.default)

    def _read(self, name: str, key: str, spec: Spec) -> dict[str, Any]:
        try:
            return {name: spec.parse(self.parameters[key])} if key in self.parameters else {}
        except CatlabError as error:
            self.notices.append(f"{BAD_VALUE}{error}")
            return {}


def link_keys(kind: type) -> list[str]:
    """The parameters that `Link.values` reads for a settings class."""
    return [key for _, key, _ in public_specs(kind)]


def to_parameters(
    settings: Settings, prefix: str = "", always: Collection[str] = ()
) -> dict[str, str]:
    """The inverse of `Link.values`. Settings at their defaults are left out, except `always`."""
    return {
        prefix + key: spec.format(getattr(settings, name))
        for name, key, spec in public_specs(type(settings))
        if name in always or getattr(settings, name) != spec.default
    }
