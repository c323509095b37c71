"""Settings as the parameters of a link, and back. Every page reads its link in this way."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from catlab.errors import CatlabError
from catlab.settings import Settings, Spec, public_specs

BAD_VALUE = "This link has a bad value, so the default is used. "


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
