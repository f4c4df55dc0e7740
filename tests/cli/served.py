"""A running `likeness serve`, whose every answer is held to server/openapi.json."""

import http.client
import json
import re
import signal
import socket
import time
from dataclasses import dataclass
from urllib.parse import parse_qs, urlencode, urlsplit

from conftest import ROOT, TIMEOUT
from jsonschema import Draft202012Validator

API = json.loads((ROOT / "server/openapi.json").read_text())


def resolve(node):
    """The node itself, or the one that it refers to."""
    if "$ref" not in node:
        return node
    _, _, section, name = node["$ref"].split("/")
    return API["components"][section][name]


def operation_of(method, path):
    for pattern, operations in API["paths"].items():
        if re.fullmatch(re.sub(r"{\w+}", "[^/]+", pattern), path):
            return operations.get(method.lower())
    return None


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    def json(self):
        return json.loads(self.body)

    def check_against(self, operation):
        responses = operation["responses"]
        described = resolve(responses[str(self.status) if self.status < 400 else "default"])
        if "content" not in described:
            assert not self.body
            return
        kind = self.headers.get_content_type()
        (media,) = (
            media
            for pattern, media in described["content"].items()
            if re.fullmatch(pattern.replace("*", ".+"), kind)
        )
        if "schema" in media:
            schema = media["schema"] | {"components": API["components"]}
            Draft202012Validator(schema).validate(self.json())


class Served:
    """Use it in a `with`, at whose end the server must stop cleanly on Ctrl-C."""

    def __init__(self, likeness, *args, **options):
        self.process = likeness.start("serve", "--port", 0, *args, **options)
        self.url = self.process.stdout.readline().decode().strip()
        assert self.url, self.process.communicate()[1]
        self.port = urlsplit(self.url).port
        (self.token,) = parse_qs(urlsplit(self.url).query)["token"]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.send_signal(signal.SIGINT)
        try:
            self.remarks = self.process.communicate(timeout=TIMEOUT)[1].decode()
        finally:
            self.process.kill()
        assert self.process.returncode == 0, self.remarks

    def ask(self, method, path, status=None, /, body=None, headers=None, **parameters):
        """Sends the token, unless `headers` sets Authorization to None."""
        headers = {"Authorization": f"Bearer {self.token}"} | (headers or {})
        address = f"{path}?{urlencode(parameters, doseq=True)}" if parameters else path
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=TIMEOUT)
        connection.request(method, address, body, {k: v for k, v in headers.items() if v})
        response = connection.getresponse()
        answer = Answer(response.status, response.headers, response.read())
        connection.close()
        assert status in (None, answer.status), answer.body
        if operation := operation_of(method, path):
            answer.check_against(operation)
        return answer

    def get(self, path, **parameters):
        """The JSON of a successful answer from under /api/."""
        return self.ask("GET", f"/api/{path}", 200, **parameters).json()

    def refusal(self, path, status, method="GET", /, **parameters):
        return self.ask(method, f"/api/{path}", status, **parameters).json()["error"]

    def search(self, **parameters):
        return self.get("search", **parameters)["results"]

    def upload(self, body, **parameters):
        return self.ask("POST", "/api/uploads", 201, body=body, **parameters).json()["id"]

    def items(self):
        """The item that stands for each stack, by its base name, newest first."""
        items = self.get("photos")["item"]
        paths = self.get("names", item=items)["names"] if items else []
        return {path.rsplit("/", 1)[1]: item for path, item in zip(paths, items, strict=True)}

    def indexing_when(self, holds=lambda state: not state["running"]):
        deadline = time.monotonic() + TIMEOUT
        while not holds(state := self.get("indexing")):
            assert time.monotonic() < deadline, state
            time.sleep(0.02)
        return state

    def dupes(self, **parameters):
        while (answer := self.ask("GET", "/api/dupes", **parameters)).status == 202:
            continue
        return answer.json()

    def connect(self, sent=""):
        """A bare connection, with the start of a request on it."""
        connection = socket.create_connection(("127.0.0.1", self.port), TIMEOUT)
        connection.sendall(sent.encode())
        return connection

    def head(self, request, *lines):
        """All that comes before a request's body."""
        token = f"Authorization: Bearer {self.token}"
        return "\r\n".join([f"{request} HTTP/1.1", "Host: localhost", token, *lines, "", ""])
