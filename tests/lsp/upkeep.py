"""How the server follows edits, saves, and changes from outside."""
import fcntl
import os
import signal
import sqlite3
import subprocess
import unittest
from contextlib import closing
from pathlib import Path

from fixture import ServerTest, rdmaxref

LOCKED = """#include <pthread.h>
#include "b.h"
static pthread_mutex_t lock;
int work(int fails)
{
    pthread_mutex_lock(&lock);
    helper(fails);
    pthread_mutex_unlock(&lock);
    return 0;
}
"""
EARLY_RETURN = "    if (fails > 1)\n        return 0;\n    helper("


class Upkeep(ServerTest):
    def setUp(self) -> None:
        super().setUp()
        self.put("a.c", LOCKED)
        self.put("b.h", "void helper(int);\n")
        self.put("b.c", '#include "b.h"\nvoid helper(int n) {}\n')
        self.database = self.root / ".rdmaxref/xref.db"

    def hold_writers_lock(self) -> None:
        """As a running `index` does, until the test ends or closes `self.lock`."""
        path = self.root / ".rdmaxref/xref.db.work/lock"
        path.parent.mkdir(parents=True, exist_ok=True)
        self.lock = path.open("w")
        self.addCleanup(self.lock.close)
        fcntl.lockf(self.lock, fcntl.LOCK_EX)

    def stored(self) -> dict[Path, int]:
        return {path: hash(path.read_bytes()) for path in self.root.rglob("*")
                if path.is_file() and not path.name.endswith(("-shm", "-wal"))}

    def test_first_index(self) -> None:
        self.hold_writers_lock()
        self.start()
        self.client.open("a.c")
        self.assertIsNone(self.ask("definition", "a.c", "helper"))
        self.lock.close()
        self.assertEqual(self.rules("a.c"), [])
        self.assertEqual(self.places("definition", "a.c", "helper"), ["b.c: void «helper»(int n) {}"])
        self.assertEqual([(said["value"]["kind"], said["value"].get("percentage")) for said in self.client.said("$/progress")],
                         [("begin", 0), ("report", 50), ("report", 100), ("end", None)])
        self.assertIn("b.c:2", rdmaxref(self.root, "def", "helper"))

    def test_unsaved_text(self) -> None:
        self.index()
        rdmaxref(self.root, "lint")
        before = self.stored()
        self.start()
        self.client.open("a.c")
        self.client.open("b.h")
        self.client.replace("a.c", "    helper(", EARLY_RETURN)
        self.client.replace("b.h", "void", "int never_saved(void);\nvoid")
        [rule] = self.rules("a.c")
        self.assertIn("lock", rule)
        self.assertTrue(self.has_symbol("never_saved"))
        self.assertEqual(self.stored(), before)
        self.assertEqual(rdmaxref(self.root, "def", "never_saved"), "")

        self.client.close("b.h")
        self.client.save("a.c")
        self.client.settle()
        self.assertFalse(self.has_symbol("never_saved"))
        self.assertEqual(self.rules("a.c"), [rule])
        self.assertIn(rule, rdmaxref(self.root, "lint"))

        # The save ran beside a draft. The next one folds its log in.
        self.client.replace("a.c", EARLY_RETURN, "    helper(")
        self.assertEqual(self.rules("a.c"), [])
        self.assertEqual(os.path.getsize(f"{self.database}-wal"), 0)
        self.client.close("a.c")
        self.client.settle()
        self.assertEqual(self.client.said("textDocument/publishDiagnostics")[-1],
                         {"uri": self.client.uri("a.c"), "diagnostics": []})

    def test_lint_keeps_memos_of_saved_text(self) -> None:
        self.index()
        memos = self.root / ".rdmaxref/xref.db.work/lint-memos"
        for text in LOCKED, LOCKED.replace("    helper(", EARLY_RETURN):
            memos.unlink(missing_ok=True)
            self.start()
            self.client.open("a.c", text)
            self.assertEqual(len(self.rules("a.c")), text != LOCKED)
            kept = memos.read_bytes()
            rdmaxref(self.root, "lint")
            self.assertEqual(memos.read_bytes(), kept)

    def test_no_request_waits(self) -> None:
        self.index()
        self.start()
        self.hold_writers_lock()
        self.client.open("a.c")
        self.client.replace("a.c", "static", "/* 😀 */\n\nstatic")
        self.client.replace("a.c", "    helper(fails);", "    if (1) helper(fails);\n")
        self.client.replace("a.c", "    return 0;", "    return work(fails);")
        self.assertEqual(self.places("references", "b.c", "helper"), ["a.c: if (1) «helper»(fails);"])
        self.assertEqual(self.places("definition", "a.c", "unlock(&|lock"), ["a.c: static pthread_mutex_t «lock»;"])
        self.assertEqual(self.places("definition", "a.c", "work(|fails)"), ["a.c: int work(int «fails»)"])
        self.assertIn("Matched by name only", self.hover("a.c", "return |work"))
        self.lock.close()
        self.client.diagnostics("a.c")
        self.assertNotIn("Matched by name only", self.hover("a.c", "return |work"))

    def test_changes_from_outside(self) -> None:
        def git(*arguments: str) -> None:
            subprocess.run(["git", "-c", "user.name=a", "-c", "user.email=a@example.org", *arguments],
                           cwd=self.root, check=True, capture_output=True)

        git("init", "-b", "first")
        git("add", ".")
        git("commit", "-m", "first")
        git("checkout", "-b", "second")
        self.put("new/deep/c.c", "int on_second;\n")
        git("add", ".")
        git("commit", "-m", "second")
        git("checkout", "first")
        self.index()
        self.put("b.c", "int while_away;\n")
        self.start()
        self.client.settle()
        self.assertTrue(self.has_symbol("while_away"))
        for branch in "second", "first":
            git("checkout", branch)
            self.client.settle()
            self.assertEqual(self.has_symbol("on_second"), branch == "second")

        self.put("../other/d.c", "int in_other_tree;\n")
        rdmaxref(self.root, "index", "../other")
        self.assertTrue(self.has_symbol("in_other_tree"))
        self.client.open("a.c", LOCKED + "int unsaved;\n")
        self.client.settle()
        rdmaxref(self.root, "index", "--forget", "other")
        self.client.settle()
        self.assertEqual((self.has_symbol("in_other_tree"), self.has_symbol("unsaved")), (False, True))

    def test_crashes(self) -> None:
        self.index()
        self.start()
        self.client.open("a.c", LOCKED.replace("    helper(", EARLY_RETURN))
        self.client.open("b.c", "#pragma clang __debug crash\nint dies;\n")
        self.client.settle()
        self.assertIn("the parser died", self.client.diagnostics("b.c")[0]["message"])
        self.assertEqual(len(self.rules("a.c")), 1)

        pid = self.client.process.pid
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            os.kill(int(child), signal.SIGKILL)
        self.client.ask("workspace/symbol", {"query": "dies"})
        self.client.settle()
        self.assertTrue(self.has_symbol("dies"))

    def test_file_outside_the_index(self) -> None:
        rdmaxref(self.root, "index", "b.c")
        self.start()
        self.client.open("a.c")
        self.assertEqual(self.rules("a.c"), [])
        self.assertIn("a.c is not in the index", self.client.said("window/logMessage")[0]["message"])
        self.assertEqual(self.places("definition", "a.c", "helper"), ["b.c: void «helper»(int n) {}"])

    def test_damaged_index(self) -> None:
        self.index()
        with closing(sqlite3.connect(self.database)) as database, database:
            database.execute("UPDATE symbol SET name = name || 'x'")
        self.start()
        self.client.settle()
        self.client.ask("workspace/symbol", {"query": "helper"})
        self.client.settle()
        self.assertTrue(self.has_symbol("helper"))

    def test_foreign_file(self) -> None:
        self.put(".rdmaxref/xref.db", "notes")
        self.start()
        self.client.settle()
        self.assertIsNone(self.ask("definition", "a.c", "helper"))
        [said] = self.client.said("window/showMessage")
        self.assertIn("xref.db is not an rdmaxref database", said["message"])
        self.assertEqual(self.database.read_text(), "notes")


unittest.main()
