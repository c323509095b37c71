"""The Explore page without a browser: what its map is sent, and what the map would send back."""

import base64
import io
import json
import re

import numpy as np
import pandas as pd
from streamlit.runtime.media_file_manager import MediaFileManager

TERM = re.compile(r"\[([^]]*)]\(#term-[^)]*\)")


def unpacked(value):
    if "bdata" in value:
        return np.frombuffer(base64.b64decode(value["bdata"]), value["dtype"])
    return value


class MapPage:
    def __init__(self, app, monkeypatch):
        self.app, self.files, self.file_names = app, {}, []
        add = MediaFileManager.add_deferred

        def note(manager, make, *args, **named):
            self.files[file := add(manager, make, *args, **named)] = make
            self.file_names.append(named["file_name"])
            return file

        monkeypatch.setattr(MediaFileManager, "add_deferred", note)

    @property
    def component(self):
        found = [each.proto for each in self.app.get("bidi_component")]
        return next(each for each in found if each.component_name == "latent_map")

    @property
    def data(self):
        return json.loads(self.component.json)

    @property
    def figure(self):
        """Without the number of rows after each name in the legend."""
        figure = json.loads(self.data["figure"], object_hook=unpacked)
        for trace in (each for each in figure["data"] if "meta" in each):
            trace["name"] = trace["name"].rpartition(" (")[0]
        return figure

    @property
    def other_figures(self):
        found = [each.proto for each in self.app.get("bidi_component")]
        plain = [json.loads(each.json) for each in found if each.component_name == "figure"]
        return [json.loads(each["figure"]) for each in plain]

    @property
    def window(self):
        return self.figure["layout"]["xaxis"]["range"] + self.figure["layout"]["yaxis"]["range"]

    @property
    def legend(self):
        return [trace for trace in self.figure["data"] if "meta" in trace]

    @property
    def lit(self):
        """The rows that are neither dimmed nor hidden."""
        return {
            row for each in self.legend if each["visible"] is True for row in each["customdata"]
        }

    @property
    def words(self):
        kinds = ("markdown", "caption", "info", "warning", "error")
        texts = [each.value for kind in kinds for each in self.app.get(kind)]
        texts += [each.help for each in self.app.caption]
        return (
            TERM.sub(r"\1", " ".join(texts))
            .replace("\\", "")
            .replace("\u2060", "")
            .replace("*", "")
        )

    def trace(self, name):
        return next((each for each in self.figure["data"] if each.get("name") == name), None)

    def table(self, with_column):
        return next(each.value for each in self.app.dataframe if with_column in each.value)

    def act(self, *actions):
        """As latent_map.js does. AppTest has no public way to set a component's state."""
        data, states = self.data, self.app._tree.get_widget_states()
        numbered = [
            {"number": number, "map": data["map"]} | action
            for number, action in enumerate(actions, data["answered"] + 1)
        ]
        states.widgets.add(id=self.component.id, json_value=json.dumps({"actions": numbered}))
        self._check(self.app._run(states))

    def box(self, left, right, bottom, top, add=False):
        corners = [[left, bottom], [right, bottom], [right, top], [left, top]]
        self.act({"outline": corners, "add": add})

    def widget(self, label):
        kinds = ("selectbox", "multiselect", "text_input", "number_input", "date_input", "slider")
        widgets = [each for kind in (*kinds, "button_group") for each in self.app.get(kind)]
        return next(each for each in widgets if each.label.replace("\\", "") == label)

    def set(self, label, value):
        self._check(self.widget(label).set_value(value).run())

    def press(self, label):
        self._check(next(each for each in self.app.button if each.label == label).click().run())

    def search(self, query):
        self.widget("Search").set_value(query)
        self.press("Find")

    def open(self, key, value=True):
        """A tab or an expander."""
        self.app.session_state[key] = value
        self._check(self.app.run())

    def download(self, label):
        [button] = [each for each in self.app.get("download_button") if each.proto.label == label]
        return io.BytesIO(self.files[button.proto.deferred_file_id]())

    def places(self):
        self.open("export")
        return pd.read_parquet(self.download("Rows with their places"))

    def _check(self, app):
        assert not app.exception
