"""Showing messages. Streamlit reads labels and alerts as Markdown; users' text must stay text."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import streamlit as st

from catlab.errors import CatlabError

# Emoji codes, bare links and arrows are replaced even when escaped. An invisible joiner stops it.
REPLACED = re.compile(r"(:(?=[\w/+-])|@|(?<=www)\.|[-<>~](?=[-=>]))", re.IGNORECASE)
PUNCTUATION = re.compile(r"([!-/:-@\[-`{-~])")
# What Markdown acts on only in pairs, and an underscore that is not inside a word.
PAIRED = re.compile(r"[*`$~]|(?<![^\W_])_|_(?![^\W_])")
OPENERS = re.compile(r"([<&\]]|^(?=[-+#>*]|\d+[.)]))")
JOINER, TO_FULL_WIDTH = "\u2060", 0xFEE0


def literal(text: object) -> str:
    """Markdown that shows exactly this text, on one line."""
    return PUNCTUATION.sub(r"\\\1", _unreplaced(text))


def literal_label(text: object) -> str:
    """As `literal`, for a widget's label. A screen reader is given that unparsed, backslashes too.

    So nothing is escaped, and the few marks that no joiner can disarm take their full-width forms.
    """
    line = OPENERS.sub(rf"\1{JOINER}", _unreplaced(text)).replace("\\", "＼")
    marks = Counter(PAIRED.findall(line))
    return PAIRED.sub(lambda mark: chr(ord(mark[0]) + TO_FULL_WIDTH * (marks[mark[0]] > 1)), line)


def _unreplaced(text: object) -> str:
    return REPLACED.sub(rf"\1{JOINER}", " ".join(str(text).split()))


def bullets(sentences: Iterable[str]) -> str:
    return "\n".join(f"- {literal(sentence)}" for sentence in sentences)


def show_error(message: object) -> None:
    st.error(literal(message), icon=":material/error:")


def show_warnings(messages: Iterable[str]) -> None:
    for message in messages:
        st.warning(literal(message), icon=":material/warning:")


@contextmanager
def showing_errors() -> Iterator[None]:
    """A `CatlabError` ends the block with its message, and the rest of the page goes on."""
    try:
        yield
    except CatlabError as error:
        show_error(error)


@contextmanager
def deferring_errors(place: str = "title") -> Iterator[None]:
    """For callbacks, which run before the page: `show_deferred` shows the message."""
    try:
        yield
    except CatlabError as error:
        st.session_state[f"error.{place}"] = str(error)


def defer_notice(message: str) -> None:
    """For a message that is to outlast `st.rerun`."""
    st.session_state["notice.title"] = message


def show_deferred(place: str = "title") -> None:
    with st.container():  # always there, so that what follows keeps its place and its state
        if message := st.session_state.pop(f"error.{place}", None):
            show_error(message)
        if message := st.session_state.pop(f"notice.{place}", None):
            st.info(literal(message))
