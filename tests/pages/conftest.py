import json
import re
from urllib.parse import parse_qs
from uuid import uuid4

import pytest
from streamlit.testing.v1 import AppTest

from app import SCRIPTS


class Page:
    """The app under AppTest, read as a visitor would read it."""

    def __init__(self, query="", name="descend"):
        self.app = AppTest.from_string("from app import main\nmain()", default_timeout=60)
        if name != "descend":
            self.app.run().switch_page(str(SCRIPTS / f"{name}.py"))
        self.app.query_params.update(parse_qs(query))
        self.run()

    def run(self):
        self.app.run()
        assert not self.app.exception
        return self

    def go(self, name):
        self.app.switch_page(str(SCRIPTS / f"{name}.py"))
        return self.run()

    def type(self, key, text):
        if key not in self.live:
            self.app.text_input(key).set_value(text)
            return self.run()
        # AppTest cannot work a component, so send what the browser would.
        states, entry = self.app._tree.get_widget_states(), {"id": uuid4().hex, "text": text}
        (part,) = (part for part in self.components("live_control") if _key(part) == key)
        states.widgets.add(id=part.proto.id, json_value=json.dumps({"entry": entry}))
        assert not self.app._run(states).exception
        return self

    @property
    def live(self):
        """What each live control shows, by its key."""
        return {_key(part): json.loads(part.proto.json) for part in self.components("live_control")}

    def choose(self, key, value):
        self.app.get_by_key(key).set_value(value)
        return self.run()

    def press(self, label):
        next(button for button in self.app.button if button.label.startswith(label)).click()
        return self.run()

    def upload(self, content, name="data.csv"):
        self.app.main.file_uploader[0].upload(name, content)
        return self.run()

    @property
    def text(self):
        kinds = ("markdown", "caption", "info", "warning", "error")
        return _unescaped(" ".join(part.value for kind in kinds for part in self.app.get(kind)))

    @property
    def error(self):
        return _unescaped(" ".join(error.value for error in self.app.error))

    @property
    def tables(self):
        """The rows of the tables below the fold."""
        markup = "".join(part.proto.body for part in self.app.get("html"))
        return [re.findall("<t[dh]>(.*?)</t", row) for row in re.findall("<tr>.*?</tr>", markup)]

    @property
    def controls(self):
        return {key for part in self.app.sidebar if (key := _key(part))}

    def components(self, name):
        parts = self.app.get("bidi_component")
        return [part for part in parts if part.proto.component_name == name]

    @property
    def scene(self):
        (player,) = self.components("player")
        return json.loads(player.proto.bytes)

    @property
    def url(self):
        return dict(self.app.query_params)


def _key(part):
    if getattr(part, "type", None) == "bidi_component":
        return part.proto.id.split("-", 2)[2]
    return getattr(part, "key", None)


def _unescaped(markdown):
    return re.sub(r"\\(.)|\*\*|\u2060", r"\1", markdown)


@pytest.fixture
def page():
    return Page
