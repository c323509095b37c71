"""Following a link into a page whose choices are kept in the visitor's record."""

from collections.abc import Iterable

import streamlit as st

from catlab.links import Link

STEP = "step"  # in any page's address, the step of a lesson


def take_link(keys: Iterable[str]) -> Link:
    """These parameters, taken out of the address. Any others stay in it.

    So a link acts once, on arrival, and a refresh does not undo what the visitor has changed since.
    """
    return Link({key: st.query_params.pop(key) for key in keys if key in st.query_params})
