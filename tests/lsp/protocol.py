"""Framing, errors, cancellation, encodings and URIs."""
import json
import unittest

from client import Client, frame
from fixture import ServerTest

SOURCE = 'int total;\r\nconst char *s = "é😀"; int *p = &total;\r\n'


class Protocol(ServerTest):
    def setUp(self) -> None:
        super().setUp()
        self.put("a b%.c", SOURCE)
        self.index()

    def test_life_cycle(self) -> None:
        client = Client(["rdmaxref", "lsp", "--stdio"], self.root)
        self.assertEqual(client.ask("workspace/symbol", {"query": ""})["error"]["code"], -32002)
        client.initialize()
        self.assertEqual(client.ask("initialize", {})["error"]["code"], -32600)
        self.assertIsNone(client.request("shutdown", None))
        self.assertEqual(client.ask("workspace/symbol", {"query": ""})["error"]["code"], -32600)
        client.notify("exit", None)
        client.process.communicate()
        self.assertEqual(client.process.returncode, 0)

        # What was asked before the stream ends is answered.
        self.start()
        question = self.client.encode(id="é", method="workspace/symbol", params={"query": "total"})
        answer = json.loads(self.client.process.communicate(question)[0].split(b"\r\n\r\n")[1])
        self.assertEqual((answer["id"], answer["result"][0]["name"], self.client.process.returncode), ("é", "total", 1))

    def test_malformed_messages(self) -> None:
        self.start()
        at = self.client.at("a b%.c", "total")
        for message, code, cause in (
            (frame(b"{nonsense"), -32700, "not JSON"),
            (frame(b""), -32700, "not JSON"),
            (frame(b"[" * 100000), -32700, "not JSON"),
            (frame(b"[1]"), -32600, "no object"),
            (frame(b'{"id": 1}'), -32600, "no object with a method"),
            (frame(b'{"id": [], "method": "shutdown"}'), -32600, "neither a number"),
            (b"Content-Length: -5\r\n\r\n{}", -32700, "no valid Content-Length"),
            (b"Content-Type: text\r\n\r\n{}", -32700, "no valid Content-Length"),
            (b"\x00\xff garbage\r\n", -32700, "not 'Name: value'"),
            (b"x" * 20000, -32700, "larger than 8 KB"),
            (b"Content-Length: 99999999999999999999999\r\n\r\n" + b"x" * 300000, -32700, "larger than 128 MB"),
            (b"Content-Length: 5000\r\n\r\n{}", -32700, "shorter than"),
            (self.client.encode(id=0, method="no/such"), -32601, "no/such"),
            (self.client.encode(id=0, method="textDocument/hover"), -32602, "textDocument.uri"),
            (self.client.encode(id=0, method="textDocument/hover", params={**at, "position": {"line": -1}}),
             -32602, "position"),
        ):
            with self.subTest(message[:40]):
                self.client.write(message + self.client.encode(id="next", method="textDocument/definition", params=at))
                error = self.client.response()["error"]
                self.assertEqual(error["code"], code)
                self.assertIn(cause, error["message"])
                self.assertEqual(len(self.client.response()["result"]), 1)

        self.client.notify("$/unknown", None)
        self.client.notify("textDocument/didOpen", self.client.document("a b%.c"))
        for uri in "untitled:1", "file://elsewhere/a.c", "file:///a%2", "file:///a%00":
            self.client.notify("textDocument/didOpen", {"textDocument": {"uri": uri, "text": "total"}})
            self.assertIsNone(self.client.request("textDocument/hover", {**at, "textDocument": {"uri": uri}}))
        self.assertIn("lacks its document's text", self.client.said("window/showMessage")[0]["message"])
        self.assertIsNone(self.client.request("textDocument/hover", {**at, "position": {"line": 2**40, "character": 9}}))

    def test_cancellation(self) -> None:
        self.start()
        ask = [self.client.encode(id=number, method="workspace/symbol", params={"query": "total"}) for number in range(3)]
        cancel = [self.client.encode(method="$/cancelRequest", params={"id": number}) for number in (1, 77)]
        self.client.write(b"".join(ask + cancel))
        responses = [self.client.response() for _ in ask]
        self.assertEqual([(each["id"], each.get("error", {}).get("code")) for each in responses],
                         [(1, -32800), (0, None), (2, None)])

    def test_encodings(self) -> None:
        for offered, chosen, start in (([], "utf-16", 33), (["utf-8", "utf-16"], "utf-8", 36),
                                       (["ebcdic", "utf-32"], "utf-32", 32)):
            capabilities = self.start(capabilities={"general": {"positionEncodings": offered}})
            self.assertEqual(capabilities["positionEncoding"], chosen)
            use = {"start": {"line": 1, "character": start}, "end": {"line": 1, "character": start + 5}}
            self.assertEqual([found["range"] for found in self.ask("references", "a b%.c", "total")], [use])
            self.assertEqual(self.ask("hover", "a b%.c", "&|total")["range"], use)

            self.client.open("a b%.c", "\ufeff" + SOURCE)
            self.client.replace("a b%.c", '"; int *p', '😀"; int *q')
            self.assertEqual(self.rules("a b%.c"), [])
            self.assertTrue(self.has_symbol("q"))
            [found] = self.ask("definition", "a b%.c", "&|total")
            self.assertEqual(found["range"]["start"], self.client.at("a b%.c", "total")["position"])

    def test_links_and_escapes(self) -> None:
        self.put("sub/b.c", "extern int total;\nint get(void) { return total; }\n")
        self.index()
        link = self.root.with_name("link")
        link.symlink_to(self.root)
        self.start(root=link)
        self.assertEqual([found["uri"] for found in self.ask("definition", "sub/b.c", "return |total")],
                         [link.as_uri() + "/a%20b%25.c"])

        # The root is real, but the editor came by the link, and escapes more than it must.
        self.start()
        uri = link.as_uri() + "/sub/%62.c"
        self.client.notify("textDocument/didOpen", {"textDocument": {"uri": uri, "text": self.client.text("sub/b.c")}})
        found = self.client.request("textDocument/references", {
            **self.client.at("sub/b.c", "return |total"), "textDocument": {"uri": uri}})
        self.assertEqual([each["uri"] for each in found], [link.as_uri() + "/a%20b%25.c", uri])


unittest.main()
