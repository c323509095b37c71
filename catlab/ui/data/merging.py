"""The proposals to merge levels that look alike."""

from functools import partial

import streamlit as st

from catlab.cache import bounded_cache
from catlab.files import fingerprint
from catlab.jobs.workspace import Workspace
from catlab.tables.lookalikes import LookAlikes, decide, propose
from catlab.tables.table import Table
from catlab.ui.text import deferring_errors, literal
from catlab.ui.widgets import action
from catlab.wording import count, listing, shorten

GROUPS_PER_PAGE, SPELLINGS_SHOWN = 40, 30


def look_alikes(workspace: Workspace, slot: str) -> None:
    ref = workspace.table_ref(slot)
    table = workspace.table(ref)
    if not (proposed := _proposed(f"{ref.id}.{fingerprint(ref.roles)}", table)):
        st.markdown("No levels look alike.")
        return

    def choose(groups: list[LookAlikes], accept: bool) -> None:
        with deferring_errors():
            workspace.set_merges(slot, decide(workspace.table_ref(slot).merges, groups, accept))

    st.caption(
        "These levels differ in case, accents, punctuation or a slip of the keys. Tick a group to "
        "count it as one level. The cells stay as written, and a run or a model keeps your choice."
    )
    key = f"merge.{slot}.{ref.id}"
    name = st.selectbox(
        "Column with look-alikes",
        list(proposed),
        format_func=lambda name: f"{name} ({count(len(proposed[name]), 'group')})",
        key=key,
    )
    groups = proposed[name]
    merged = [group.is_merged(ref.merges) for group in groups]
    with st.container(horizontal=True, vertical_alignment="center"):
        levels, gone = len(table[name].levels.categories), len(table[name].merges)
        before = f", down from {levels + gone:,}" if gone else ""
        st.markdown(f"**{count(levels, 'level')}**{before}", width="stretch")
        action("Merge all", partial(choose, groups, True), disabled=all(merged))
        action("Keep all apart", partial(choose, groups, False), disabled=not any(merged))

    shown = _page(len(groups), f"{key}.{name}")
    with st.container(height=320 if len(shown) > 6 else "content", border=True):
        for at in shown:
            st.checkbox(
                _label(groups[at]),
                merged[at],
                key=f"{key}.{name}.{at}.{merged[at]}",  # so that the box shows what is stored
                on_change=partial(choose, [groups[at]], not merged[at]),
            )


def _page(groups: int, key: str) -> range:
    pages = [range(groups)[at : at + GROUPS_PER_PAGE] for at in range(0, groups, GROUPS_PER_PAGE)]
    if len(pages) == 1:
        return pages[0]
    return st.selectbox(
        "Groups shown",
        pages,
        format_func=lambda page: f"Groups {page.start + 1} to {page.stop}",
        key=key,
        label_visibility="collapsed",
        width=220,
    )


def _label(group: LookAlikes) -> str:
    first, *others = (
        (literal(shorten(level, 60)), f":gray[({rows:,})]") for level, rows in group.counts.items()
    )
    return f"**{first[0]}** {first[1]} ← {listing(map(' '.join, others), SPELLINGS_SHOWN)}"


@bounded_cache(32, key=lambda key, table: key)
def _proposed(key: str, table: Table) -> dict[str, list[LookAlikes]]:
    return propose(table)
