"""What each request answers."""
import json
import unittest

from client import Json
from fixture import ACME_H, BLK, CQ, EVERYWHERE, QP, VERBS_H, ServerTest, rdmaxref


class Answers(ServerTest):
    def hints(self, path: str) -> list[str]:
        found = self.client.request("textDocument/inlayHint", {**self.client.document(path), "range": EVERYWHERE})
        return [self.marked(self.client.uri(path), {"start": hint["position"], "end": hint["position"]})
                .replace("«»", f"«{hint['label']}»").partition(": ")[2] for hint in found]

    def calls(self, direction: str, item: Json) -> list[tuple[str, str, int]]:
        found = self.client.request(f"callHierarchy/{direction}Calls", {"item": item})
        end = "from" if direction == "incoming" else "to"
        return [(call[end]["name"], call[end]["detail"], len(call["fromRanges"])) for call in found]

    def test_navigation(self) -> None:
        self.start_on_sample()
        self.assertEqual(self.places("definition", BLK, "done = blk_re|cv_done"),
                         ["blk.c: static void «blk_recv_done»(struct ib_cq *cq, struct ib_wc *wc)"])
        self.assertEqual(self.places("declaration", BLK, "done = blk_recv_done|"),
                         ["blk.c: static void «blk_recv_done»(struct ib_cq *cq, struct ib_wc *wc);"])
        self.assertEqual(self.places("definition", QP, "\t|create_qp(to"),
                         ["qp.c: static void «create_qp»(struct acme_qp *qp, u32 depth)"])
        self.assertEqual(self.places("definition", QP, '#include "ac|me'),
                         ["acme.h: «»/* The ACME adapter: rings in host memory, and a doorbell register. */"])
        self.assertEqual(self.places("definition", ACME_H, "a |doorbell register"), [])
        self.assertEqual(self.places("references", QP, "qp->|depth = ", context={"includeDeclaration": True}), [
            "acme.h: u32 «depth»;",
            "qp.c: qp->«depth» = depth;",
            "qp.c: if (unlikely(ring->head - ring->tail >= qp->«depth»)) {",
            'qp.c: pr_err("ring of %u entries is full\\n", qp->«depth»);'])
        self.assertEqual([found["kind"] for found in self.ask("documentHighlight", QP, "int |ret = 0")], [1, 3, 2])
        self.assertEqual(self.places("references", QP, "|out:"), ["qp.c: goto «out»;"])
        self.assertEqual(self.places("definition", QP, "goto o|ut"), ["qp.c: «out»:"])
        self.assertEqual(self.places("definition", QP, "= |depth;"),
                         ["qp.c: static void create_qp(struct acme_qp *qp, u32 «depth»)"])

        for path, marked in (VERBS_H, "(*|post_send)"), (BLK, "return |ib_post_send"):
            self.assertEqual([place.split("«")[1].split("»")[0] for place in self.places("implementation", path, marked)],
                             ["acme_post_send", "loop_post_send"])

        [work] = self.ask("prepareCallHierarchy", BLK, "void |blk_error_work")
        self.assertEqual(self.calls("incoming", work), [("blk_recv_done", "deferred", 2)])
        [done] = self.ask("prepareCallHierarchy", BLK, "void |blk_send_done")
        del done["data"]
        self.assertEqual(self.calls("incoming", done), [("ib_process_cq", "through ib_cqe.done", 1)])
        [process] = self.ask("prepareCallHierarchy", CQ, "void |ib_process_cq")
        self.assertIn(("acme_poll_cq", "through ib_device_ops.poll_cq", 1), self.calls("outgoing", process))
        [member] = self.ask("prepareCallHierarchy", CQ, "->|done(")
        self.assertEqual([call[0] for call in self.calls("outgoing", member)], ["blk_recv_done", "blk_send_done"])
        self.assertEqual(self.calls("incoming", member), [("ib_process_cq", "core/cq.c", 1)])
        self.assertIsNone(self.ask("prepareCallHierarchy", QP, "int |ret = 0"))

        outline = {found["name"]: [child["name"] for child in found["children"]]
                   for found in self.client.request("textDocument/documentSymbol", self.client.document(ACME_H))}
        self.assertEqual(outline["acme_ring"], ["lock", "head", "tail", "entries"])
        self.assertEqual(outline["acme_opcode"], ["ACME_OP_SEND", "ACME_OP_RECV", "ACME_OP_RESET"])
        for query, names in (("acme_post", ["acme_post", "acme_post_recv", "acme_post_send"]),
                             ("RING_door", ["acme_ring_doorbell"]), ("acme_ring.tail", ["tail"]), ("[", [])):
            self.assertEqual([found["name"] for found in self.client.request("workspace/symbol", {"query": query})], names)

    def test_facts(self) -> None:
        self.start_on_sample()
        text = self.hover(BLK, "= |rdma_create_id(")
        self.assertIn("- `ps` is `RDMA_PS_TCP` (`262`), as written", text)
        self.assertIn('- `caller` is `"ib_blk"`, which `rdma_create_id` writes as `KBUILD_MODNAME`', text)
        self.assertIn("- `&conn->state_mutex`, taken in `blk_connect()` at `blk/blk.c:121`", text)
        self.assertIn("- can run in atomic context: `softirq", self.hover(BLK, "|blk_set_state(cq->"))
        self.assertIn("  - `attr->qp_type` is `IB_QPT_RC` (`2`)", self.hover(BLK, "= |ib_create_qp("))
        self.assertRegex(self.hover(BLK, "= |ib_create_qp("), r"\*\*Arguments\*\*\n- argument 1 is unknown, written as")
        self.assertIn("It can run `blk_recv_done()`, `blk_send_done()`", self.hover(CQ, "->|done("))
        self.assertIn("/* A driver calls this when", self.hover(CQ, "void |ib_cq_notify"))
        self.assertIn("member of `acme_entry`, at offset 12 (0xc)", self.hover(QP, "entry->|opcode"))
        self.assertIn("enumerator of `acme_opcode`, value 3", self.hover(QP, "ACME_OP_RESET"))
        self.assertIsNone(self.ask("hover", QP, "|return"))
        self.assertIn("mutex_unlock(&conn->state_mutex);«holds &conn->state_mutex»", self.hints(BLK))

    def test_values_and_their_names(self) -> None:
        self.put("a.c", """#include <pthread.h>
enum mode { IDLE, BUSY, DEAD };
/**
 * struct job - work
 * @mode: what it
 *        is doing
 * @bit: ``` *a* <b>
 */
struct job {
    enum mode mode;
    unsigned first : 3, bit : 1;
};
static pthread_mutex_t lock;
void set(enum mode mode, const char *why);
static void pass(enum mode wanted, void (*done)(int, int), int last)
{
    set(wanted, "`*x*`");
}
void run(struct job *job, int n)
{
    enum mode next = IDLE;
    if (n)
        next = DEAD;
    pthread_mutex_lock(&lock);
    pass(BUSY, 0, 0);
    pthread_mutex_unlock(&lock);
    set(next, 0);
    set(2, 0);
    job->mode = 1;
#if 0
    job->bit = n;
#endif
}
""")
        self.index()
        self.start()
        self.assertEqual(self.hints("a.c"), [
            'set(wanted«= BUSY», "`*x*`");', 'set(wanted, "`*x*`");«holds &lock»', "pass(BUSY, 0, 0);«holds &lock»",
            "pthread_mutex_unlock(&lock);«holds &lock»", "set(next«= IDLE,DEAD», 0);", "set(2«= DEAD», 0);",
            "job->mode = 1«= BUSY»;"])
        text = self.hover("a.c", "|set(wanted")
        self.assertIn("- `mode` is `BUSY` (`1`), from parameter 1 of `pass()`: `run()` passes `BUSY` (`1`) at `a.c:25`", text)
        self.assertIn('- `why` is `` "`*x*`" ``, as written', text)
        self.assertIn("- `&lock`, taken in `run()` at `a.c:24`", text)
        self.assertIn("from `next`, declared on line 21 and perhaps set on line 23", self.hover("a.c", "|set(next"))
        self.assertIn("/* @mode: what it\n * is doing */", self.hover("a.c", "job->|mode"))
        self.assertEqual(self.hover("a.c", "(*|done)"), "```c\nvoid (*done)(int, int)\n```\n\nparameter of `pass`")
        text = self.hover("a.c", "job->|bit")
        for part in "at offset 4 (0x4), bit 3", "Matched by name only", "````c\n/* @bit: ``` *a* <b> */\n````":
            self.assertIn(part, text)
        self.assertEqual(self.places("definition", "a.c", "bit = |n"), ["a.c: void run(struct job *job, int «n»)"])

        self.start(capabilities={})
        self.assertEqual(self.ask("hover", "a.c", "(*|done)")["contents"],
                         {"kind": "plaintext", "value": "void (*done)(int, int)\n\nparameter of pass"})
        flat = self.client.request("textDocument/documentSymbol", self.client.document("a.c"))
        self.assertIn(("bit", "job"), [(found["name"], found.get("containerName")) for found in flat])

    def test_guard_of_a_member(self) -> None:
        self.put("a.c", """#include <pthread.h>
struct link { pthread_mutex_t lock; int credits, id; };
int spend(struct link *link)
{
    pthread_mutex_lock(&link->lock);
    if (link->credits)
        link->credits = 0;
    pthread_mutex_unlock(&link->lock);
    return link->id;
}
int peek(struct link *link) { return link->credits; }
""")
        self.index()
        self.start()
        guard = "Its guard is `(struct link)->lock`, held at 2 of 3 accesses."
        for marked, last in (("int |credits", guard), ("|credits = 0", f"{guard} It is held on this line."),
                             ("|credits; }", f"{guard} It is not known to be held on this line."),
                             ("->|id", "No guard is inferred from its 1 access.")):
            self.assertEqual(self.hover("a.c", marked).splitlines()[-1], last)
        self.client.open("a.c")
        self.client.replace("a.c", "return link->credits", "return 0")
        self.client.diagnostics("a.c")
        self.assertIn("held at 2 of 2 accesses", self.hover("a.c", "int |credits"))

    def test_findings(self) -> None:
        self.start_on_sample()
        self.client.open(BLK, self.client.text(BLK).replace("\n", "\r\n"))
        [finding] = self.client.diagnostics(BLK)
        [expected] = map(json.loads, rdmaxref(self.root, "lint", "--json").splitlines())
        self.assertEqual((finding["code"], finding["severity"], finding["message"].splitlines()[0]),
                         ("sleep-in-atomic", 2, expected["message"]))
        self.assertIn("«blk_set_state»(cq->cq_context", self.marked(self.client.uri(BLK), finding["range"]))
        self.assertGreater(len(expected["trace"]), 1)
        self.assertEqual([(step["location"]["uri"], step["location"]["range"]["start"]["line"] + 1)
                          for step in finding["relatedInformation"]],
                         [(self.client.uri(step["path"]), step["line"]) for step in expected["trace"]])

        foreign = {**finding, "source": "clang"}
        [action] = self.client.request("textDocument/codeAction", {
            **self.client.document(BLK), "range": finding["range"], "context": {"diagnostics": [foreign, finding]}})
        [edit] = action["edit"]["changes"][self.client.uri(BLK)]
        self.assertEqual(edit["newText"], "\t\t/* rdmaxref: ignore sleep-in-atomic */\r\n")
        self.assertEqual(edit["range"]["start"], self.client.at(BLK, "\t\tblk_set_state(cq->")["position"])
        self.client.replace(BLK, "\t\tblk_set_state(cq->", edit["newText"] + "\t\tblk_set_state(cq->")
        self.assertEqual(self.rules(BLK), [])

        self.client.replace(BLK, edit["newText"], "")
        for project, rules in ("rules: {sleep-in-atomic: off}\n", []), ("baseline: accepted.json\n", []):
            rdmaxref(self.root, "lint", "--no-config", "--write-baseline", "accepted.json")
            self.put(".rdmaxref.yaml", project)
            self.client.settle()
            self.assertEqual(self.rules(BLK), rules)
        self.put(".rdmaxref.yaml", "nonsense: 1\n")
        self.client.settle()
        self.assertRegex(self.rules(BLK)[0], r"this file is not checked: .*\.rdmaxref\.yaml.*nonsense")

    def test_function_of_the_c_library(self) -> None:
        self.put("CMakeLists.txt", "project(p C)\nadd_library(own SHARED own.c)\nadd_executable(user user.c)\n")
        self.put("own.c", "#include <unistd.h>\nint close(int fd) { return 0; }\n")
        self.put("user.c", "#include <unistd.h>\nint main(void) { return close(0); }\n")
        self.index()
        self.start()
        self.assertEqual([found["uri"] for found in self.ask("definition", "user.c", "close")],
                         ["file:///usr/include/unistd.h"])
        self.assertIn("extern int close", self.hover("user.c", "close"))

    def test_beside_clangd(self) -> None:
        self.put("a.c", "int a;\n")
        offered = self.start("--beside-clangd")
        self.assertEqual(sorted(name for name in offered if name.endswith("Provider")), [
            "callHierarchyProvider", "codeActionProvider", "hoverProvider", "implementationProvider", "inlayHintProvider"])


unittest.main()
