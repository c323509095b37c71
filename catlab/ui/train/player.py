"""The training player on a page. Its script is maps/player.js.

It is two components. The scene stays in place for as long as its run is shown. The feed is
invisible, is all that a poll redraws, and carries only the frames that the browser has not had.
"""

import json
import secrets
from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from catlab.cache import MB, bounded_cache
from catlab.maps import player
from catlab.ui import plot
from catlab.ui.downloads import run_stem
from catlab.ui.jobs import watch
from catlab.workspace.record import Entry
from catlab.workspace.runs import Replay, Run, chosen_colour, replay
from catlab.workspace.workspace import Workspace

SENT, RESTART = "player.sent", "player.restart"
FEED = """
export default function ({ data, setTriggerValue }) {
  const training = (window.catlabTraining ??= { feeds: [] })
  const askForAll = () => setTriggerValue("missing", true)
  training.feeds.push({ ...JSON.parse(data.json), askForAll })
  training.takeFeeds?.()
}
"""


def watch_training(
    workspace: Workspace,
    entry: Entry,
    colour: str | None = None,
    again: Callable[[], object] | None = None,
    status: DeltaGenerator | None = None,
) -> bool:
    """As `watch`, in `status` or else above the player. With nothing to show, there is none."""
    status = status or st.container()
    run, is_live = Run(workspace.store, entry.job), workspace.status(entry).is_live
    is_shown = is_live or len(replay(run, is_live).frames) > 0
    with st.container():
        if is_shown:
            data = {
                "run": run.job,
                "scene": _scene(
                    run, colour or chosen_colour(workspace, run) or run.training_colour(not is_live)
                ),
            }
            data |= {"restart": st.session_state.get(RESTART, {}).get(run.job)}
            data |= {"file": f"{run_stem(entry)}_training"}
            needs = (*player.SCRIPTS, "ui/train/player.css")
            plot.mount("ui/train/player.js", data, "player", needs)
        if is_shown and not is_live:
            _feed(run, is_live)
    with status:
        return watch(workspace, entry, lambda: _feed(run, is_live), again)


def play_from_the_start(entry: Entry) -> None:
    """Also a run that has ended, as one has that another visitor trained first."""
    st.session_state[RESTART] = {entry.job: secrets.token_hex(4)}


@bounded_cache(64)
def _scene(run: Run, colour: str) -> dict[str, Any]:
    return player.scene(run.table(), run.settings, colour)


@bounded_cache(20 * MB, size=len)
def _feed_json(run: Run, found: Replay, first: int, is_live: bool) -> str:
    """A class watches one run, so this is written once for all who have had the same frames."""
    return json.dumps({"run": run.job, **player.feed(found, first, is_live)})


def _feed(run: Run, is_live: bool) -> None:
    """A browser that finds frames missing says so, and is then sent them all."""
    found = replay(run, is_live)
    first = min(st.session_state.get(SENT, {}).get(run.job, 0), len(found.frames))
    st.session_state[SENT] = {run.job: len(found.frames)}
    st.components.v2.component("player_feed", js=FEED)(
        data={"json": _feed_json(run, found, first, is_live)},
        key="player_feed",
        on_missing_change=lambda: st.session_state.pop(SENT, None),
    )
