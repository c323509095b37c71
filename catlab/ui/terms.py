"""The glossary on the pages.

A term is a Markdown link to `#term-…`, so it can stand in any sentence, caption, alert or heading.
`explained` finds the terms in a text, and `terms.js` shows a term's two sentences beside its link.
"""

import json
import re
from functools import cache

from catlab.cache import bounded_cache
from catlab.glossary import GLOSSARY, OTHER_FORMS, heading
from catlab.ui import plot
from catlab.ui.text import JOINER

# Links, code and formulas, and the names that `wording.quote` has marked as the user's.
LEFT_ALONE = r'(?<!\\)\[[^\[\]]*\]\([^)]*\)|(?<!\\)`[^`]*`|(?<!\\)\$[^$]*\$|"[^"]*"'
# Each spelling with its term. The longest come first, so that "KL weight" is not taken for "KL".
FORMS = sorted(
    ((form, name) for name in GLOSSARY for form in (name, *OTHER_FORMS.get(name, ()))),
    key=lambda each: -len(each[0]),
)


@bounded_cache(2_000)
def explained(markdown: str) -> str:
    """The same Markdown, with the first mention of each term of the glossary made a link.

    The text may have been through `literal`.
    """
    met = set()

    def link(found: re.Match[str]) -> str:
        if found.lastindex is None or (name := FORMS[found.lastindex - 1][1]) in met:
            return found[0]
        met.add(name)
        return f"[{found[0]}]({address(name)})"

    return _mentions().sub(link, markdown)


def meaning(name: str) -> str:
    """The two sentences, for a widget's `help`."""
    return GLOSSARY[name]


def listen() -> None:
    """Makes the terms on this page work. `open_page` calls it."""
    plot.mount("ui/terms.js", entries(), "terms", needs=("ui/terms.css",), width=1)


@cache
def entries() -> dict[str, str]:
    """The glossary, as terms.js takes it. Streamlit would examine every value of a plain dict."""
    meanings = {address(name): [heading(name), text] for name, text in GLOSSARY.items()}
    return {"json": json.dumps(meanings)}


def address(name: str) -> str:
    if name not in GLOSSARY:
        raise KeyError(f"The glossary has no term {name!r}.")
    return "#term-" + re.sub(r"[^a-z]+", "-", name.lower().replace("±", "plus-minus")).strip("-")


@cache
def _mentions() -> re.Pattern[str]:
    """A group for each of `FORMS`. What it matches without one is to be left alone."""
    escapes = rf"[\\{JOINER}]*"
    spelt = [escapes.join(map(re.escape, form)) for form, _ in FORMS]
    words = "|".join(f"({each}(?:e?s)?)" for each in spelt[:-1])
    whole_word = rf"(?<![^\W_])(?<!\\_)(?:{words})(?![^\W_]|\\_)"
    return re.compile(f"{LEFT_ALONE}|{whole_word}|({spelt[-1]})", re.IGNORECASE)  # the last is ±
