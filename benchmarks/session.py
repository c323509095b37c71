"""A Streamlit session with no browser: the same websocket and the same messages."""

import json
import time
import uuid
from contextlib import closing
from functools import lru_cache
from http.client import HTTPConnection
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import ClientConnection, connect
from websockets.typing import Subprotocol

TIMEOUT = 120
DOWNLOAD_LAG = 0.2  # seconds between hearing a file's address and fetching it, as on a busy network


def open_socket(port: int) -> Any:
    address = f"ws://127.0.0.1:{port}/_stcore/stream"
    return connect(address, subprotocols=[Subprotocol("streamlit")], max_size=None, proxy=None)


_parse_book = lru_cache(maxsize=32)(json.loads)


class Session:
    def __init__(self, socket: ClientConnection) -> None:
        self.socket = socket
        self.page = self.page_hash = self.query = self.token = self.id = ""
        self.values: dict[str, WidgetState] = {}
        self.elements: list[tuple[str, Any]] = []  # of the last run
        self.fragment: tuple[str, float] | None = None  # what the server wants polled, how often
        self.expanders: dict[str, str] = {}  # ids by label
        self.errors: list[str] = []
        self.cached: dict[str, ForwardMsg] = {}  # large messages, which the server sends once
        self.moved: WidgetState | None = None  # of sliders that the server has not been told of

    def open(self, page: str, query: str = "") -> float:
        self._tell()
        self.page, self.page_hash, self.query, self.values = page, "", query, {}
        return self._run()

    def texts(self, kind: str = "markdown") -> list[str]:
        return [each.body for name, each in self.elements if name == kind]

    def set(self, label: str, **value: Any) -> float:
        """Change a widget, and return the seconds until the page had been redrawn."""
        self._tell()
        state = WidgetState(id=self._widget(label), **value)
        self.values[state.id] = state
        return self._run()

    def unfold(self, label: str) -> None:
        self._tell()
        self.values[self.expanders[label]] = WidgetState(id=self.expanders[label], bool_value=True)
        self._run()

    def slide(self, share: int, smoothing: int) -> float | None:
        """Move Simulate's sliders to these stops. None if the server was not needed for it."""
        sliders = self.component("sliders")
        moved = {"turn": json.loads(sliders.json)["turn"], "at": [share, smoothing]}
        self.moved = WidgetState(id=sliders.id, json_value=json.dumps({"moved": moved}))
        return None if "table" in self.frame(share, smoothing) else self._tell()

    def frame(self, share: int, smoothing: int) -> dict[str, Any]:
        """What the browser would show at these stops, if it has been sent that."""
        book = _parse_book(self.component("picture").bytes)
        indices = book["frames"].get(f"{share},{smoothing}", {})
        return {name: json.loads(book["parts"][index]) for name, index in indices.items()}

    def component(self, name: str) -> Any:
        named = (e for _, e in reversed(self.elements) if getattr(e, "component_name", "") == name)
        return next(named)

    def pick(self, label: str, option: str) -> float:
        """Choose from a menu button."""
        told = self._tell()
        state = WidgetState(id=self._widget(label))
        state.string_trigger_value.data = option
        return told + self._run(state)

    def click(self, label: str) -> float:
        return self._tell() + self._run(WidgetState(id=self._widget(label), trigger_value=True))

    def download(self, label: str) -> bytes:
        """Ask the server to make a button's file, then fetch it. Raises `OSError` if none comes."""
        self._tell()
        request = BackMsg()
        operation = request.backend_operation_request
        operation.request_id, operation.session_id = str(uuid.uuid4()), self.id
        operation.deferred_file.file_id = self._element(label).deferred_file_id
        self.socket.send(request.SerializeToString())
        while (message := self._receive()).WhichOneof("type") != "backend_operation_response":
            self._take(message)
        answer = message.backend_operation_response
        if answer.error_msg:
            raise OSError(f'"{label}" gave no file: {answer.error_msg}')
        time.sleep(DOWNLOAD_LAG)
        host, port = self.socket.remote_address
        with closing(HTTPConnection(host, port, timeout=TIMEOUT)) as connection:
            connection.request("GET", answer.deferred_file.url)
            response = connection.getresponse()
            if response.status != 200:
                raise OSError(f'"{label}" gave no file: {response.status} {response.reason}')
            return response.read()

    def poll(self) -> bool:
        """Do what the browser does while a job is live. False once there is nothing to poll."""
        if self.fragment is None:
            return False
        time.sleep(self.fragment[1])
        self._run(fragment=self.fragment[0])
        return True

    def watch(self) -> None:
        """Until no job is live."""
        while self.poll():
            pass

    def _tell(self) -> float:
        """A browser reports its sliders when the visitor reaches for anything else."""
        if self.moved is None:
            return 0
        self.values[self.moved.id], self.moved = self.moved, None
        return self._run()

    def _widget(self, label: str) -> str:
        return str(self._element(label).id)

    def _element(self, label: str) -> Any:
        return next(e for _, e in reversed(self.elements) if getattr(e, "label", "") == label)

    def _receive(self) -> ForwardMsg:
        return ForwardMsg.FromString(self.socket.recv(TIMEOUT, decode=False))

    def _run(self, *triggers: WidgetState, fragment: str = "") -> float:
        request = BackMsg()
        state = request.rerun_script
        state.page_name, state.query_string = self.page, self.query
        state.page_script_hash = self.page_hash
        state.fragment_id, state.is_auto_rerun = fragment, bool(fragment)
        state.cached_message_hashes.extend(self.cached)
        state.widget_states.widgets.extend([*self.values.values(), *triggers])
        if not fragment:
            self.elements, self.fragment = [], None
        started = time.perf_counter()
        self.socket.send(request.SerializeToString())
        while not self._take(self._receive()):
            pass
        return time.perf_counter() - started

    def _take(self, message: ForwardMsg) -> bool:
        """Note a message from the server. True if it ends the run."""
        if message.metadata.cacheable:
            self.cached[message.hash] = message
        message = self.cached.get(message.ref_hash, message)
        kind = message.WhichOneof("type")
        rerun = (
            kind == "script_finished"
            and message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
        )
        if rerun:
            self.elements, self.fragment = [], None
        elif kind == "new_session":
            self.id = message.new_session.initialize.session_id
        elif kind == "navigation":
            self.page_hash = message.navigation.page_script_hash
        elif kind == "page_info_changed":
            self.query = message.page_info_changed.query_string
        elif kind == "auto_rerun":
            self.fragment = message.auto_rerun.fragment_id, message.auto_rerun.interval
        elif kind == "delta" and (block := message.delta.add_block).HasField("expandable"):
            self.expanders[block.expandable.label] = block.expandable.id or block.id
        elif kind == "delta" and block.HasField("popover"):
            self.expanders[block.popover.label] = block.popover.id or block.id
        elif kind == "delta" and (name := message.delta.new_element.WhichOneof("type")):
            element = getattr(message.delta.new_element, name)
            self.elements.append((name, element))
            if getattr(element, "component_name", "") == "visitor":
                self.token = json.loads(element.json)["token"] or self.token
            if name == "exception" or (name == "alert" and element.format == element.ERROR):
                self.errors.append(str(element))
        return kind == "script_finished" and not rerun
