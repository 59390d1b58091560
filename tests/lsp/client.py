"""An editor's side of the protocol, for the tests and the benchmark."""
import json
import os
import re
import select
import subprocess
from pathlib import Path
from typing import Any, Callable, Sequence
from urllib.parse import unquote

Json = Any
PATIENCE_SECONDS = 300  # only a hung server meets it

CAPABILITIES: Json = {
    "window": {"workDoneProgress": True},
    "textDocument": {"hover": {"contentFormat": ["markdown"]},
                     "documentSymbol": {"hierarchicalDocumentSymbolSupport": True}},
}


def frame(body: bytes) -> bytes:
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def path_of(uri: str) -> Path:
    return Path(unquote(uri.removeprefix("file://")))


def width(text: str, encoding: str) -> int:
    unit = {"utf-8": 1, "utf-16": 2, "utf-32": 4}[encoding]
    return len(text.encode(encoding if unit == 1 else encoding + "-le")) // unit


class Client:
    """Paths are relative to `root`. What the server says unasked collects in `heard`."""

    def __init__(self, command: Sequence[str | Path], root: Path, **options: Any) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options)
        self.root = root
        self.encoding = "utf-16"
        self.texts: dict[str, str] = {}
        self.versions: dict[str, int] = {}
        self.heard: list[Json] = []
        self.last_id = 0
        self.input = b""

    def initialize(self, capabilities: Json = CAPABILITIES) -> Json:
        offered = self.request("initialize", {"rootUri": self.root.as_uri(), "capabilities": capabilities})
        self.encoding = offered["capabilities"].get("positionEncoding", "utf-16")
        self.notify("initialized", {})
        return offered["capabilities"]

    def write(self, data: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def encode(self, **message: Json) -> bytes:
        return frame(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def notify(self, method: str, params: Json) -> None:
        self.write(self.encode(method=method, params=params))

    def read_more(self) -> None:
        assert self.process.stdout
        if not select.select([self.process.stdout], [], [], PATIENCE_SECONDS)[0]:
            raise TimeoutError(f"the server is silent; it last said {self.heard[-3:]}")
        data = os.read(self.process.stdout.fileno(), 1 << 20)
        if not data:
            raise EOFError(f"the server ended with status {self.process.wait()}")
        self.input += data

    def receive(self) -> Json:
        while b"\r\n\r\n" not in self.input:
            self.read_more()
        header, self.input = self.input.split(b"\r\n\r\n", 1)
        length = int(header.removeprefix(b"Content-Length: "))
        while len(self.input) < length:
            self.read_more()
        message, self.input = json.loads(self.input[:length]), self.input[length:]
        if "method" in message:
            self.heard.append(message)
            if "id" in message:
                self.write(self.encode(id=message["id"], result=None))
        return message

    def wait_for(self, is_wanted: Callable[[Json], bool]) -> Json:
        while not is_wanted(message := self.receive()):
            pass
        return message

    def response(self) -> Json:
        return self.wait_for(lambda message: "method" not in message)

    def ask(self, method: str, params: Json) -> Json:
        self.last_id += 1
        self.write(self.encode(id=self.last_id, method=method, params=params))
        response = self.response()
        assert response["id"] == self.last_id, response
        return response

    def request(self, method: str, params: Json) -> Json:
        response = self.ask(method, params)
        assert "result" in response, response
        return response["result"]

    def settle(self) -> None:
        self.request("rdmaxref/settle", None)

    def stop(self) -> int:
        self.request("shutdown", None)
        self.notify("exit", None)
        self.process.communicate(timeout=PATIENCE_SECONDS)
        return self.process.returncode

    def uri(self, path: str) -> str:
        return (self.root / path).as_uri()

    def document(self, path: str) -> Json:
        return {"textDocument": {"uri": self.uri(path)}}

    def text(self, path: str) -> str:
        return self.texts[path] if path in self.texts else (self.root / path).read_bytes().decode()

    def position(self, path: str, offset: int) -> Json:
        lines = re.split("\r\n|\r|\n", self.text(path)[:offset])
        return {"line": len(lines) - 1, "character": width(lines[-1], self.encoding)}

    def at(self, path: str, marked: str) -> Json:
        """The parameters for the first place that has this text; "|" in it marks the cursor."""
        offset = self.text(path).index(marked.replace("|", "", 1)) + max(marked.find("|"), 0)
        return {**self.document(path), "position": self.position(path, offset)}

    def open(self, path: str, text: str | None = None) -> None:
        self.texts[path] = self.text(path) if text is None else text
        self.versions[path] = 1
        self.notify("textDocument/didOpen", {"textDocument": {
            "uri": self.uri(path), "languageId": "c", "version": 1, "text": self.texts[path]}})

    def edit(self, path: str, start: int, end: int, new: str) -> None:
        change = {"range": {"start": self.position(path, start), "end": self.position(path, end)}, "text": new}
        self.texts[path] = self.texts[path][:start] + new + self.texts[path][end:]
        self.versions[path] += 1
        self.notify("textDocument/didChange", {
            "textDocument": {"uri": self.uri(path), "version": self.versions[path]}, "contentChanges": [change]})

    def replace(self, path: str, old: str, new: str) -> None:
        start = self.texts[path].index(old)
        self.edit(path, start, start + len(old), new)

    def save(self, path: str) -> None:
        (self.root / path).write_bytes(self.texts[path].encode())
        self.notify("textDocument/didSave", self.document(path))

    def close(self, path: str) -> None:
        del self.texts[path]
        self.notify("textDocument/didClose", self.document(path))

    def said(self, method: str) -> list[Json]:
        return [message.get("params") for message in self.heard if message["method"] == method]

    def diagnostics(self, path: str) -> list[Json]:
        """Those of the document's present version; waits until there are some."""
        while True:
            own = [said for said in self.said("textDocument/publishDiagnostics") if said["uri"] == self.uri(path)]
            if own and own[-1].get("version") == self.versions[path]:
                return own[-1]["diagnostics"]
            self.receive()
