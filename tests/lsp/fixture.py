"""A copy of the sample kernel, and a server on it."""
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from client import CAPABILITIES, Client, Json, path_of

SAMPLE = Path(__file__).resolve().parents[2] / "sample_trees" / "kernel"
BLK = "drivers/infiniband/ulp/blk/blk.c"
QP = "drivers/infiniband/hw/acme/qp.c"
ACME_H = "drivers/infiniband/hw/acme/acme.h"
CQ = "drivers/infiniband/core/cq.c"
VERBS_H = "include/rdma/ib_verbs.h"
EVERYWHERE: Json = {"start": {"line": 0, "character": 0}, "end": {"line": 99999, "character": 0}}


def rdmaxref(root: Path, *arguments: str) -> str:
    done = subprocess.run(["rdmaxref", *arguments], cwd=root, capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    return done.stdout


class ServerTest(unittest.TestCase):
    maxDiff = None
    client: Client

    def setUp(self) -> None:
        self.root = Path(tempfile.mkdtemp(dir=".")).resolve() / "a tree #1 é"
        self.root.mkdir()

    def put(self, path: str, text: str) -> None:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_bytes(text.encode())

    def index(self) -> None:
        rdmaxref(self.root, "index", ".")

    def start(self, *options: str, capabilities: Json = CAPABILITIES, root: Path | None = None) -> Json:
        self.client = client = Client(["rdmaxref", "lsp", *options], root or self.root)
        self.addCleanup(lambda: client.process.returncode is not None or self.assertEqual(client.stop(), 0))
        return client.initialize(capabilities)

    def start_on_sample(self) -> None:
        shutil.copytree(SAMPLE, self.root, dirs_exist_ok=True)
        self.index()
        self.start()

    def ask(self, method: str, path: str, marked: str, **more: Json) -> Json:
        return self.client.request(f"textDocument/{method}", {**self.client.at(path, marked), **more})

    def marked(self, uri: str, span: Json) -> str:
        """"file: its line, with «the range» marked", for UTF-16."""
        path = path_of(uri).relative_to(self.client.root)
        line = self.client.text(str(path)).splitlines()[span["start"]["line"]].encode("utf-16-le")
        start, end = 2 * span["start"]["character"], 2 * span["end"]["character"]
        before, name, after = (part.decode("utf-16-le") for part in (line[:start], line[start:end], line[end:]))
        return f"{path.name}: " + f"{before}«{name}»{after}".strip()

    def places(self, method: str, path: str, marked: str, **more: Json) -> list[str]:
        return [self.marked(found["uri"], found["range"]) for found in self.ask(method, path, marked, **more)]

    def hover(self, path: str, marked: str) -> str:
        return self.ask("hover", path, marked)["contents"]["value"]

    def rules(self, path: str) -> list[str]:
        return [diagnostic.get("code", diagnostic["message"]) for diagnostic in self.client.diagnostics(path)]

    def has_symbol(self, name: str) -> bool:
        return any(found["name"] == name for found in self.client.request("workspace/symbol", {"query": name}) or [])
