"""The glossary on the pages.

A term is a Markdown link to `#term-…`, so it can stand in any sentence, caption, alert or heading.
`terms.js` catches a click or a key on such a link, and shows the term's two sentences beside it.
"""

import json
import re
from functools import cache

import streamlit as st

from catlab.cache import bounded_cache
from catlab.glossary import GLOSSARY, OTHER_FORMS, heading
from catlab.ui import plot
from catlab.ui.text import JOINER

# Links, code and formulas, and the names that `wording.quote` has marked as the user's.
LEFT_ALONE = r'(?<!\\)\[[^\[\]]*\]\([^)]*\)|(?<!\\)`[^`]*`|(?<!\\)\$[^$]*\$|"[^"]*"'


def term(name: str, shown: str | None = None) -> str:
    """Markdown for one term of the glossary, spelt as `shown`."""
    return f"[{shown or name}]({address(name)})"


@bounded_cache(2_000)
def explained(markdown: str, *names: str) -> str:
    """The same Markdown, with the first mention of each of these terms made to explain itself.

    A term that is not mentioned is passed over. The text may have been through `literal`.
    """
    for name in sorted(names, key=len, reverse=True):  # "KL weight" before "KL"
        if found := next((each for each in mentions(name).finditer(markdown) if each[1]), None):
            markdown = markdown[: found.start()] + term(name, found[1]) + markdown[found.end() :]
    return markdown


def show_terms(*names: str) -> None:
    """A line of terms, for those that stand in a chart, a table or a widget's label."""
    st.caption(line_of(*names))


def line_of(*names: str) -> str:
    return "What these mean: " + " · ".join(map(term, names))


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
def mentions(name: str) -> re.Pattern[str]:
    """Its first group is a mention of the term. What it matches without that is to be skipped."""
    escapes = rf"[\\{JOINER}]*"
    forms = [escapes.join(map(re.escape, form)) for form in (name, *OTHER_FORMS.get(name, ()))]
    word = rf"(?<![^\W_])(?<!\\_)((?:{'|'.join(forms)})(?:e?s)?)(?![^\W_]|\\_)"
    return re.compile(f"{LEFT_ALONE}|{'(±)' if name == '±' else word}", re.IGNORECASE)
