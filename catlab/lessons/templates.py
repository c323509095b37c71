"""A lesson's sentences and conditions, which are Jinja, worked out from a page's figures."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from jinja2 import StrictUndefined, Template, TemplateError, meta
from jinja2.sandbox import ImmutableSandboxedEnvironment

from catlab.errors import CatlabError
from catlab.wording import figure, listing, quote


def _written(value: Any) -> Any:
    return figure(value).replace("-", "−") if isinstance(value, float) else value


JINJA = ImmutableSandboxedEnvironment(undefined=StrictUndefined, finalize=_written)
JINJA.filters |= {
    "percent": lambda share: f"{share:.0%}",
    "places": lambda value, places: f"{value:z,.{places}f}".replace("-", "−"),
    "plain": lambda value: f"{value:g}",
    "listing": listing,
}


def fill(template: str, figures: object) -> str:
    """Only those of the figures that the template names are worked out."""
    compiled, names = _compiled(template)
    with _blaming(template):
        return compiled.render({name: getattr(figures, name) for name in names})


def holds(condition: str, figures: object) -> bool:
    return bool(fill(as_template(condition), figures))


def as_template(condition: str) -> str:
    return f"{{% if {condition} %}}yes{{% endif %}}"


def check_names(template: str, figures: type) -> None:
    """Refuse a template that is malformed, or that names a figure which its page lacks."""
    known = [name for name in dir(figures) if not name.startswith("_")]
    if unknown := sorted(_compiled(template)[1] - set(known)):
        raise CatlabError(
            f"This page has no figure {quote(unknown[0])}. It has {listing(known, 30)}."
        )


@lru_cache(maxsize=1_000)
def _compiled(template: str) -> tuple[Template, set[str]]:
    with _blaming(template):
        return JINJA.from_string(template), meta.find_undeclared_variables(JINJA.parse(template))


@contextmanager
def _blaming(template: str) -> Iterator[None]:
    try:
        yield
    except (TemplateError, ArithmeticError, LookupError, TypeError, ValueError) as error:
        text = template.removeprefix("{% if ").removesuffix(" %}yes{% endif %}")
        raise CatlabError(f"{quote(text)} cannot be worked out: {error}") from error
