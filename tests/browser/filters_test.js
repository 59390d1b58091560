// Long lists, locks and findings: narrowing them, and their addresses.
"use strict";

const assert = require("assert/strict");
const { test } = require("node:test");
const {
    back,
    choose,
    click,
    countOf,
    find,
    follow,
    here,
    open,
    texts,
    until,
} = require("./reader");

const optionsOf = async (position) =>
    (await texts(`.filters label:nth-child(${position}) option`)).join(", ");

module.exports = () => {
    test("narrow references by role and folder, and go back", async () => {
        await open("symbol.html?ib_wc.status");
        await choose("Role", "write");
        assert.equal(await here(), "symbol.html?ib_wc.status&role=write#references");
        assert.deepEqual([...new Set(await texts(".use .dim"))], ["write"]);
        assert.doesNotMatch(await optionsOf(2), /ulp/);
        await back();
        await choose("Folder", "kernel/drivers/infiniband/ulp");
        assert.deepEqual(await texts("h3.file"), ["kernel/drivers/infiniband/ulp/blk/blk.c"]);
        assert.equal(await optionsOf(1), "all (5), read (5)");
    });

    test("narrow references by driver", async () => {
        await open("../stack/symbol.html?ibv_cmd_create_qp");
        await choose("Driver", "hardverbs");
        assert.deepEqual(await texts("h3.file"), ["user/providers/hardverbs/hard.c"]);
        await open("../stack/symbol.html?ibv_cmd_create_qp&driver=hard");
        assert.equal(await countOf(".caller"), 1);
    });

    test("a long list comes in batches, and a filter reaches its last part", async () => {
        await open("symbol.html?popular");
        await find("#references h2", "2,501");
        assert.equal(await countOf(".use"), 300);
        await click("#references button", "2,201 left");
        await find("#references button", "1,901 left");
        assert.equal(await countOf(".use"), 600);
        await choose("Role", "read");
        assert.deepEqual(await texts(".use code"), ["return popular;"]);
    });

    test("open all call sites at once", async () => {
        await open("symbol.html?narrow");
        assert.equal(await countOf(".facts"), 5);
        await click("#callers button", "Open all");
        await until("all facts", () => document.querySelectorAll(".facts").length === 120);
        await click("#callers button", "Close all");
        await until("no facts", () => !document.querySelector(".facts"));
    });

    test("a lock goes by its documented names, and shows the nearest things first", async () => {
        for (const name of [
            "rdma_id_private.handler_mutex",
            "handler_mutex",
            "%26id_priv->handler_mutex",
        ]) {
            await open(`locks.html?${name}`);
            await find("#taken", "cma_work_handler");
        }
        await open("symbol.html?padded.lock");
        await follow(".chips a", "Where this lock is taken");
        assert.deepEqual(await texts("section > h2"), [
            "Taken in 2",
            "Taken inside it by the same function 1",
            "Taken inside it, further down the calls 1",
            "Order",
        ]);
        await find("#inner .order > a", "global &near_lock");
        await find("#further .order > a", "global &far_lock");
        await open("locks.html?lock");
        await find("main", "4 locks go by this name");
    });

    test("the counts of the findings' filters follow one another", async () => {
        await open("findings.html");
        assert.equal(await optionsOf(3), "all (4), high (3), medium (1)");
        await choose("Rule", "double-lock");
        assert.equal(await optionsOf(3), "all (2), high (1), medium (1)");
        await choose("Confidence", "medium");
        assert.equal(await optionsOf(1), "all (1), double-lock (1)");
        await find(".findings > li", "likely");
        await open("findings.html?severity=error");
        assert.equal(await countOf(".findings > li"), 1);
        await follow(".findings > li > a", "blk.c");
        await find(".code .chosen .finding li", "IB_POLL_SOFTIRQ");
        await follow(".finding a", "Link to this finding");
        await find(".findings > .chosen li", "IB_POLL_SOFTIRQ");
    });

    test("a finding's address reopens it", async () => {
        await open("findings.html");
        await click(".findings summary", "medium confidence");
        const address = await here();
        assert.match(address, /#f[0-9a-f]{12}$/);
        await open(address.replace("#", "?rule=sleep-in-atomic#"));
        await find(".findings > .chosen details[open]", "It may be wrong: a pointer on the way");
        await open("findings.html#f000000000000");
        await find(".notice", "no longer reported");
    });

    test("an unknown name in an address says so", async () => {
        for (const [address, text] of [
            ["symbol.html?ib_wc.status&role=wirte", "no role “wirte”"],
            ["symbol.html?ib_wc.status&folder=kernel/nowhere", "no folder “kernel/nowhere”"],
            ["findings.html?folder=nowhere", "no folder “nowhere”"],
            ["findings.html?rule=nonsense", "No finding here has the rule “nonsense”"],
            ["locks.html?nothing.lock", "No indexed function takes"],
            ["flow.html?nothing", "no member, variable or function “nothing”"],
            ["../stack/traces.html?ibv_nothing", "“ibv_nothing” is no public function"],
            [
                "../stack/traces.html?ibv_create_qp&provider=sfot",
                "no provider or driver “sfot”; it has",
            ],
        ]) {
            await open(address);
            await find(".notice", text);
        }
        assert.equal(await countOf(".hop"), 0);
    });
};
