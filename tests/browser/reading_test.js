// Source pages, cards and symbols.
"use strict";

const assert = require("assert/strict");
const fs = require("fs");
const { test } = require("node:test");
const {
    BLK,
    LONG,
    VERBS,
    click,
    countOf,
    find,
    follow,
    here,
    open,
    tab,
    texts,
    until,
    withControl,
} = require("./reader");

module.exports = ({ isChromium }) => {
    test("follow a call through a pointer into a driver", async () => {
        await open(VERBS);
        await (await find(".code a[data-call][href$='ib_device_ops.create_qp']")).hover();
        await find("#card", "Can run 2 functions");
        await follow("#card a", "acme_create_qp");
        await find("#implementations", "ib_device_ops.create_qp");
        await follow("#definitions a", "acme/qp.c");
        await find(".code .chosen", "acme_create_qp");
    });

    test("a focused name shows its value", async () => {
        await open(BLK);
        await (await find(".code a.e", "IB_POLL_SOFTIRQ")).focus();
        await find("#card", "value 0");
        await tab().keyboard.press("Escape");
        await until("no card", () => document.getElementById("card").hidden);
    });

    test("caller information explains its terms, and leads to locks", async () => {
        await open("symbol.html?ib_create_qp");
        await find("#graph svg a", "blk_create_queues");
        await find("#callers .facts td", "LOCK2 held on every path");
        await click("#callers .facts summary", "via");
        await follow("#callers .steps a.place");
        await find(".code .chosen", "lock");
        await open("symbol.html?rdma_connect_locked");
        await find(".facts td", "$0 the caller's 1st parameter");
        await find(".facts td", "4096-ptr_max a valid pointer");
        await follow(".facts td > a", "&id_priv->handler_mutex");
        await find("h1", "(struct rdma_id_private)->handler_mutex");
    });

    test("a long chain of calls shows its start and its end", async () => {
        await open("symbol.html?deep0");
        await click(".facts summary", "via hold");
        await find(".steps li", "36 more calls");
        const steps = await texts(".facts details[open] li .name");
        assert.deepEqual([steps[0], steps.at(-1), steps.length], ["hold", "deep2", 25]);
    });

    test("a function says when its callers lie outside the index", async () => {
        await open("symbol.html?by_size");
        await find("#outside", "Code outside the index can call it");
        await find("#outside li", "by hand_over to outside_hook");
        await open("symbol.html?hand_over");
        await find("#outside", "No indexed code calls it. It is not static");
    });

    test("what the compiler itself defines is not marked as unseen", async () => {
        await open(LONG);
        assert.deepEqual(await texts("#L3 a.m"), ["__func__", "__FILE__", "__LINE__"]);
        assert.deepEqual(await texts(".code a.u"), ["never_compiled"]);
        await (await find("#L3 a", "__func__")).focus();
        await find("#card", "built into the compiler");
    });

    test("copied code pastes as it was", async () => {
        const copy = async (address, first, last) => {
            await open(`${address}#L${first}`);
            await tab().evaluate(
                (from, to) => {
                    const [start, end] = [from, to].map((line) =>
                        document.getElementById(`L${line}`),
                    );
                    getSelection().setBaseAndExtent(start, 0, end, end.childNodes.length);
                },
                first,
                last,
            );
            await withControl("c");
            await open("search.html");
            await click("textarea");
            await withControl("v");
            return (await until("text", () => document.querySelector("textarea").value)).trimEnd();
        };
        const lines = (file, first, last) =>
            fs
                .readFileSync(file, "utf8")
                .split("\n")
                .slice(first - 1, last)
                .join("\n");
        assert.equal(await copy(LONG, 96, 104), lines("extra/long.c", 96, 104));
        // A finding stands at line 65.
        assert.equal(
            await copy(BLK, 59, 69),
            lines("kernel/drivers/infiniband/ulp/blk/blk.c", 59, 69),
        );
    });

    test("mark a range of lines", async () => {
        await open(`${VERBS}#L5-L7`);
        assert.equal(await countOf(".chosen"), 3);
        await tab().keyboard.down("Shift");
        await tab().click("#L9", { offset: { x: 20, y: 10 } });
        await tab().keyboard.up("Shift");
        assert.equal(await here(), `${VERBS}#L5-L9`);
    });

    test("the front page says what it shows", async () => {
        await open("index.html");
        await find("#making", "Made on 2024-02-29");
        await find(".provenance", "Version6.12.3-rc1");
        await find(".provenance", `${process.env.COMMIT.slice(0, 12)}, with changes to 1 file`);
        await find(".provenance", "9 compiled files in drivers/infiniband/");
        await follow("header a", "Drivers");
        await follow(".matrix a[aria-label=acme_post_send]");
        await find("h1", "acme_post_send");
    });

    test("markup in a comment, a string, a file's name or a tree's name stays text", async () => {
        const markup = "<script>throw 1</script>";
        await open("index.html");
        await follow("h2 a", "<script>throw 2");
        await follow("td a", '"><img src=x>.c');
        await find(".code i", markup);
        await find(".code .s", markup);
        await (await find(".code a[data-call]", "shout")).hover();
        await find("#card .doc", markup);
        await find("#card dd", markup);
        await follow("#card h2 a");
        await find("#callers td", markup);
        await find("#references h3", "<img src=x>");
        await open("search.html?img");
        await find(".hits a", "<img src=x>");
        await open(`search.html?${encodeURIComponent(`shout("${markup}")`)}`);
        await find(".hits small", markup);
        await open(`symbol.html?${encodeURIComponent(markup)}`);
        await find("h1", markup);
    });

    // Firefox's protocol cannot switch it off.
    if (isChromium)
        test("source reads without JavaScript", async () => {
            await open("index.html");
            await tab().setJavaScriptEnabled(false);
            await tab().goto(new URL(BLK, tab().url()).href);
            assert.match((await texts(".code"))[0], /blk_set_state[^]*may sleep/);
            await tab().setJavaScriptEnabled(true);
        });
};
