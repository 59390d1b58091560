#!/usr/bin/env python3
"""Edits a copy of the sample kernel at random, with a request after each edit. Now and then all
answers must equal those of a fresh index of the same text."""
import argparse
import json
import random
import re
import shutil
import sys
import tempfile
from pathlib import Path

from client import Client, Json, path_of, width
from fixture import ACME_H, BLK, CQ, EVERYWHERE, QP, SAMPLE, VERBS_H, rdmaxref

FILES = [BLK, QP, CQ, ACME_H, VERBS_H]
AT_POSITION = ["definition", "declaration", "references", "documentHighlight", "implementation", "hover",
               "prepareCallHierarchy"]
STATEMENT = re.compile(r"^\t+(?!return|goto|break|struct|int|u32|unsigned)[a-z].*\);\r?\n", re.M)
NAME = re.compile(r"[A-Za-z_]\w*")
QUESTIONS_IN_A_COMPARISON = 30


class Run:
    def __init__(self, folder: Path, seed: int) -> None:
        self.random = random.Random(seed)
        self.folder = folder
        self.client = self.serve(SAMPLE, folder / "edited", {})
        self.undo: list[tuple[str, int, int, str]] = []
        self.answers = self.findings = 0
        for path in FILES:
            self.client.open(path)

    def serve(self, source: Path, folder: Path, texts: dict[str, str]) -> Client:
        root = folder / "kernel"
        shutil.copytree(source, root, ignore=shutil.ignore_patterns(".rdmaxref"))
        for path, text in texts.items():
            (root / path).write_bytes(text.encode())
        rdmaxref(root, "index", ".")
        client = Client(["rdmaxref", "lsp"], root)
        client.initialize()
        return client

    def choose_edit(self, text: str) -> tuple[int, int, str, bool]:
        """What to replace by what, and whether that is likely to break the code."""
        choice, number = self.random.choice, self.random.randrange(10**6)
        statements = list(STATEMENT.finditer(text))
        line = choice([0] + [end.end() for end in re.finditer(r";\r?\n", text)])
        kind = self.random.randrange(8)
        if kind == 0 and statements:
            return *choice(statements).span(), "", False
        if kind == 1 and statements:
            statement = choice(statements)
            return statement.end(), statement.end(), choice([statement[0], "\tmsleep(1);\n"]), False
        if kind == 2:
            return line, line, choice(["\n", "\r\n", "/* é😀 */ ", f"// {number}\n", "#if 0\nqp->lock;\n#endif\n"]), False
        if kind == 3:
            return len(text), len(text), f"#define ADDED_{number} {number}\n", False
        if kind == 4 and (numbers := list(re.finditer(r"(?<=[ (])\d+\b", text))):
            return *choice(numbers).span(), str(1 + number % 99), False
        if kind == 5:
            return *choice(list(NAME.finditer(text))).span(), choice(NAME.findall(text)), True
        start = self.random.randrange(len(text))
        end = min(start + self.random.randrange(40), len(text))
        start, end = (at - (text[at - 1:at + 1] == "\r\n") for at in (start, end))
        return start, end, choice(["", "{", "}", "(", "/*", '"', "😀", "\n", "x"]), True

    def edit(self) -> None:
        """What breaks the code is taken back soon, so that most answers say something."""
        client = self.client
        if self.undo and self.random.random() < 0.8:
            client.edit(*self.undo.pop())
            return
        path = self.random.choice(FILES)
        text = client.texts[path]
        start, end, new, breaks = self.choose_edit(text)
        client.edit(path, start, end, new)
        if breaks or self.undo:
            self.undo.append((path, start, start + len(new), text[start:end]))
        elif (luck := self.random.random()) < 0.03:
            client.save(path)
        elif luck < 0.05:
            client.close(path)
            client.open(path)

    def question(self) -> tuple[str, str, Json]:
        path = self.random.choice(FILES)
        method = self.random.choice(AT_POSITION * 3 + ["documentSymbol", "inlayHint"])
        name = self.random.choice(list(NAME.finditer(self.client.texts[path])))
        return method, path, {"position": self.client.position(path, self.random.randint(*name.span())),
                              "range": EVERYWHERE, "context": {"includeDeclaration": False}}

    def ask_meanwhile(self) -> None:
        """Even before the index has caught up, a highlight lies on the name at the cursor."""
        method, path, params = self.question()
        answer = self.client.request(f"textDocument/{method}", {**self.client.document(path), **params})
        if method == "documentHighlight":
            names = {self.covered(path, found["range"]) for found in answer}
            assert all(re.fullmatch(r"[\w😀]+", name) for name in names), (path, params, names)

    def covered(self, path: str, span: Json) -> str:
        line = re.split("\r\n|\r|\n", self.client.texts[path])[span["start"]["line"]].encode("utf-16-le")
        return line[2 * span["start"]["character"]:2 * span["end"]["character"]].decode("utf-16-le")

    def answers_of(self, client: Client, questions: list[tuple[str, str, Json]]) -> list[Json]:
        answers = [client.diagnostics(path) for path in FILES]
        for method, path, params in questions:
            answer = client.request(f"textDocument/{method}", {**client.document(path), **params})
            if method == "prepareCallHierarchy" and answer:
                answer += [client.request(f"callHierarchy/{way}Calls", {"item": answer[0]})
                           for way in ("incoming", "outgoing")]
            answers.append(answer)
        return json.loads(json.dumps(answers).replace(str(client.root), ""))

    def compare_with_refs(self, fresh: Client) -> None:
        """The command line shares nothing with the server's conversion of places."""
        listed = map(json.loads, rdmaxref(fresh.root, "refs", "--json", "ib_cq.device").splitlines())
        expected = [(use["path"], use["line"] - 1, width(use["text"].encode()[:use["column"] - 1].decode(), "utf-16"))
                    for use in listed]
        for member in self.client.request("workspace/symbol", {"query": "ib_cq.device"})[:1]:
            found = self.client.request("textDocument/references", {
                "textDocument": {"uri": member["location"]["uri"]}, "position": member["location"]["range"]["start"]})
            actual = [(str(path_of(use["uri"]).relative_to(self.client.root)), *use["range"]["start"].values())
                      for use in found]
            assert actual == expected, (actual, expected)

    def compare(self, step: int) -> None:
        self.client.settle()
        fresh = self.serve(self.client.root, self.folder / "fresh", self.client.texts)
        for path in FILES:
            fresh.open(path)
        questions = [self.question() for _ in range(QUESTIONS_IN_A_COMPARISON)]
        answers = self.answers_of(self.client, questions)
        for question, actual, expected in zip(FILES + questions, answers, self.answers_of(fresh, questions)):
            if actual != expected:
                sys.exit(f"after edit {step}, {question} gives\n{actual}\nand a fresh index\n{expected}")
        self.compare_with_refs(fresh)
        self.answers += sum(map(bool, answers[len(FILES):]))
        self.findings += sum(map(len, answers[:len(FILES)]))
        assert fresh.stop() == 0
        shutil.rmtree(self.folder / "fresh")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--edits", type=int, default=1000)
    parser.add_argument("--every", type=int, default=1, help="compare after every so many edits")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        run = Run(Path(folder).resolve(), options.seed)
        for step in range(1, options.edits + 1):
            run.edit()
            run.ask_meanwhile()
            if step % options.every == 0:
                run.compare(step)
        assert run.client.stop() == 0
    asked = options.edits // options.every * QUESTIONS_IN_A_COMPARISON
    print(f"equal: {asked} answers, of which {run.answers} say something, and {run.findings} diagnostics")
    assert run.answers > asked / 4 and run.findings


main()
