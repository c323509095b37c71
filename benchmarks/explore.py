"""Explore and Decode at full size: how long the server takes to answer, and to find segments."""

import json
import re
import time
from statistics import median

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState

from benchmarks.harness import Bench
from benchmarks.server import wait_until_idle
from benchmarks.session import Session, open_socket

COLOURS = ["subsector_id", "city_id", "avg_sales_lag3", "merchant_group_id", "category_2"]
LIMIT = 0.5


class Explorer(Session):
    """A session that can also act on the map and change tabs."""

    tabs = ""

    def act(self, **action: object) -> float:
        """Do something on the map, as its script in the browser would."""
        components = [each for name, each in self.elements if name == "bidi_component"]
        component = next(each for each in components if each.component_name == "latent_map")
        data = json.loads(component.json)
        action |= {"number": data["answered"] + 1, "map": data["map"]}
        return self._run(WidgetState(id=component.id, json_value=json.dumps({"actions": [action]})))

    def search(self, query: str) -> float:
        self.set("Search", string_value=query)
        return self.click("Find")

    def open_tab(self, name: str) -> None:
        self.values[self.tabs] = WidgetState(id=self.tabs, string_value=name)
        self._run()

    def _take(self, message: ForwardMsg) -> bool:
        self.tabs = message.delta.add_block.tab_container.id or self.tabs
        return super()._take(message)


def answers(bench: Bench) -> None:
    """Every action is a new one, so that no answer comes from a cache."""
    with bench.server("explore") as server, open_socket(server.port) as socket:
        workspace = server.visitor_with(bench.merchants(bench.rows))
        session = Explorer(socket)
        session.open("explore", f"token={workspace.token}")
        session.click(_label(session, "Train one on"))
        session.watch()
        _expect(session, "SNE, coloured by")
        wait_until_idle()

        def report(name: str, waits: list[float], at_most: float | None = LIMIT) -> None:
            detail = f"slowest of {len(waits)}; median {median(waits):.2f} s"
            bench.report(f"{name}, seconds", max(waits), detail, at_most=at_most)

        report("a recolouring", [session.set("Colour by", string_value=name) for name in COLOURS])
        _expect(session, "coloured by category_2")
        report("a click", [session.act(row=row) for row in range(0, bench.rows, bench.rows // 5)])
        _expect(session, "Zoom to it")
        report("a zoom", [session.act(window=[-side, side] * 2) for side in (40, 20, 10, 5)])
        session.act(window=None)
        report("a search", [session.search(query) for query in ("M_ID_1", "705", "0.9")], None)

        session.set("Filter on", string_array_value={"data": ["most_recent_sales_range"]})
        label = _label(session, "is any of")
        waits = [session.set(label, string_array_value={"data": [x]}) for x in "ABCDE"]
        both = ["most_recent_sales_range", "avg_purchases_lag3"]
        session.set("Filter on", string_array_value={"data": both})
        label = _label(session, "lag3 from")
        report("a filter", waits + [session.set(label, double_value=x) for x in (0.5, 1, 1.5)])
        _expect(session, "The region holds")

        session.values.clear()  # a browser would follow the page, which will change the colour
        session.open_tab("Segments")
        started = time.perf_counter()
        session.click("Find segments")
        session.watch()
        _expect(session, "coloured by Segments")
        bench.report("segments on the page, seconds", time.perf_counter() - started, at_most=10)

        session.open("decode", f"token={workspace.token}")
        session.open_tab("Interpolation")
        steps = range(0, 101, 10)
        waits = [session.set("Along the way", double_array_value={"data": [x]}) for x in steps]
        _expect(session, "Along the way")
        report("a step of the interpolation", waits, at_most=0.2)


def _label(session: Session, part: str) -> str:
    labels = [getattr(each, "label", "") for _, each in session.elements]
    return str(next(label for label in labels if part in label))


def _expect(session: Session, words: str) -> None:
    shown = [getattr(each, "body", getattr(each, "label", "")) for _, each in session.elements]
    plain = re.sub(
        r"\\|\[|\]\(#term-.*?\)", "", " ".join(shown)
    )  # without escapes and terms' links
    if session.errors or words not in plain:
        raise RuntimeError(f"the page does not say {words!r}: {session.errors}")
