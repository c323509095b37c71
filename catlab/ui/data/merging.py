"""The proposals to merge levels that look alike."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from catlab.cache import bounded_cache
from catlab.files import fingerprint
from catlab.table.lookalikes import LookAlikes, Merges, decide, propose, regroup, rows_by_level
from catlab.table.table import Table
from catlab.ui.text import deferring_errors
from catlab.ui.widgets import action, bound
from catlab.wording import count, listing, shorten
from catlab.workspace.workspace import Workspace

GROUPS_PER_PAGE, SPELLINGS_SHOWN = 40, 30

Change = Callable[[Callable[[Merges], Merges]], None]  # stores what a function makes of the merges


def look_alikes(workspace: Workspace, slot: str) -> None:
    ref = workspace.table_ref(slot)
    table = workspace.table(ref)
    if not (proposed := _proposed(f"{ref.id}.{fingerprint(ref.roles)}", table)):
        return

    def change(changed: Callable[[Merges], Merges]) -> None:
        with deferring_errors():
            workspace.set_merges(slot, changed(workspace.table_ref(slot).merges))

    st.subheader("Merge look-alikes", anchor=False)
    st.caption(
        "Tick a group to count it as one level. The cells stay as written, and a run or a model "
        "keeps your choice."
    )
    key = f"merge.{slot}.{ref.id}"
    name = st.selectbox(
        "Column with look-alikes",
        list(proposed),
        format_func=lambda name: f"{name} ({count(len(proposed[name]), 'group')})",
        key=key,
    )
    key, merges = f"{key}.{name}", ref.merges
    counts = rows_by_level(table[name].merged({}))
    spellings = [group for group in proposed[name] if not group.is_slip]
    slips = [group for group in proposed[name] if group.is_slip]
    added = _added(name, proposed[name], counts, merges)

    with st.container(horizontal=True, vertical_alignment="center"):
        levels = len(table[name].levels.categories)
        before = f", down from {len(counts):,}" if levels < len(counts) else ""
        st.markdown(f"**{count(levels, 'level')}**{before}", width="stretch")
        apart = [group for group in spellings if not group.is_merged(merges)]
        action(
            "Merge all",
            partial(change, partial(decide, groups=apart, accept=True)),
            disabled=not apart,
            help="Takes the differences of case, accents and punctuation, but no possible slip.",
        )
        action(
            "Keep all apart",
            partial(change, lambda now: {other: now[other] for other in now if other != name}),
            disabled=name not in merges,
        )

    for part, title, groups in [
        ("spellings", "Differences of case, accents or punctuation", spellings),
        ("slips", "Possible slips of the keys. Check each: it may be another word.", slips),
        ("added", "Added by you", added),
    ]:
        if groups:
            st.caption(title)
            _tick_boxes(groups, merges, change, f"{key}.{part}")
    grouped = dict.fromkeys(group.level for group in proposed[name] + added)
    _edit_group(name, list(grouped), counts, merges, change, key)


def _added(
    column: str, proposed: list[LookAlikes], counts: dict[str, int], merges: Merges
) -> list[LookAlikes]:
    """The merges that no proposal accounts for, each as a group of two."""
    ticked = {other for group in proposed for other in group.merged(merges)}
    return [
        LookAlikes(column, {each: counts.get(each, 0) for each in (level, spelling)})
        for spelling, level in merges.get(column, {}).items()
        if spelling not in ticked
    ]


def _tick_boxes(groups: list[LookAlikes], merges: Merges, change: Change, key: str) -> None:
    def tick(group: LookAlikes, accept: bool) -> None:
        change(partial(decide, groups=[group], accept=accept))

    shown = _page(len(groups), key)
    with st.container(height=240 if len(shown) > 5 else "content", border=True):
        for at in shown:
            merged = groups[at].merged(merges)
            label, take = _label(groups[at], merged), partial(tick, groups[at])
            bound(st.checkbox, label, bool(merged), take, f"{key}.{fingerprint(groups[at].counts)}")


def _edit_group(
    column: str, levels: list[str], counts: dict[str, int], merges: Merges, change: Change, key: str
) -> None:
    left, right = st.columns([1, 2])
    level = left.selectbox(
        "Add a spelling to a group, or take one out",
        levels,
        index=None,
        placeholder="Choose a group",
        key=f"{key}.group",
    )
    if level is None:
        return
    members = [spelling for spelling, meant in merges.get(column, {}).items() if meant == level]
    key = f"{key}.{fingerprint([level, members])}"
    right.multiselect(
        "Spellings that count as this level",
        [spelling for spelling in dict.fromkeys([*counts, *members]) if spelling != level],
        members,
        placeholder="Type to find a spelling",
        key=key,
        on_change=lambda: change(lambda now: regroup(now, column, level, st.session_state[key])),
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


def _label(group: LookAlikes, merged: list[str]) -> str:
    def spelt(level: str) -> str:
        return f"{shorten(level, 60)} ({group.counts[level]:,})"

    taken = merged or group.others
    label = f"{spelt(group.level)} ← {listing(map(spelt, taken), SPELLINGS_SHOWN)}"
    if left_out := [other for other in group.others if other not in taken]:
        return f"{label}, but not {listing(map(spelt, left_out), SPELLINGS_SHOWN)}"
    return label


@bounded_cache(32, key=lambda key, table: key)
def _proposed(key: str, table: Table) -> dict[str, list[LookAlikes]]:
    return propose(table)
