// Traces, errors, flows, layouts and changes, each beside what its command says.
"use strict";

const assert = require("assert/strict");
const { test } = require("node:test");
const { ask, choose, find, follow, open, texts } = require("./reader");

const placeOf = ({ path, line }) => `${path.split("/").slice(-2).join("/")}:${line}`;
const sorted = (items) => [...new Set(items)].sort();

module.exports = () => {
    test("a trace is that of the command, for each provider", async () => {
        const notes = [];
        for (const verb of ["ibv_create_qp", "ibv_resize_cq", "rdma_connect"]) {
            await open(`../stack/traces.html?${verb}&provider=all`);
            for (const provider of ["hardverbs", "old", "soft", "all"]) {
                await choose("Provider", provider);
                const only = provider === "all" ? [] : ["--provider", provider];
                const hops = ask("trace", "--db", "stack.db", verb, ...only);
                assert.deepEqual(
                    await texts(".hop > .name"),
                    hops.flatMap((hop) => hop.function ?? []),
                );
                assert.deepEqual(
                    await texts(".hop .note"),
                    hops.flatMap((hop) => hop.note ?? []),
                );
                notes.push(...(await texts(".hop .note")));
            }
        }
        assert.match(notes.join(), /does not implement it/);
    });

    test("a verb's errors are those of the command", async () => {
        const asked = ["returns", "--db", "stack.db", "ibv_destroy_cq", "--provider", "soft"];
        const places = async () => sorted(await texts(".branch:not(.call) > .place"));
        await open("../stack/symbol.html?ibv_destroy_cq");
        await follow(".chips a", "Why it fails");
        await choose("Provider", "soft");
        assert.deepEqual(await places(), sorted(ask(...asked).map(placeOf)));
        await open("../failing/errors.html?ibv_resize");
        await choose("Errno", "EINVAL");
        assert.deepEqual(await texts(".branch.constant > code"), ["EINVAL", "size < 0"]);
    });

    test("a value's flow is that of the command, in both directions", async () => {
        const assertFlow = async (...words) => {
            const steps = ask("flow", ...words);
            assert.ok(steps.length > 2);
            assert.deepEqual(await texts(".branch > .place"), steps.map(placeOf));
        };
        await open("symbol.html?ib_qp_init_attr.max_wr");
        await follow(".chips a", "Where its value goes");
        await assertFlow("ib_qp_init_attr.max_wr");
        await open("flow.html?blk_set_state:state");
        await follow(".chips a", "Where it comes from");
        await assertFlow("--back", "blk_set_state:state");
        await choose("Kind", "origin");
        await find(".branch.origin", "BLK_DOWN");
    });

    test("a struct's layout has its holes and guards", async () => {
        await open("symbol.html?padded");
        const members = ask("layout", "padded").filter(({ member }) => !member.startsWith("lock."));
        assert.deepEqual(
            await texts(".layout tr:not([class]) td:first-child"),
            members.map(({ offset }) => `${offset}`),
        );
        assert.deepEqual(await texts(".layout :is(.hole, .cache-line)"), [
            "hole of 7 bytes",
            "cache line 1, from 64",
            "padding of 4 bytes",
        ]);
        const accesses = ask("guards", "padded.count");
        await find(
            ".layout td",
            `lock at ${accesses.filter((it) => it.guarded).length} of ${accesses.length} accesses`,
        );
        await follow(".layout a", "count");
        await (await find("#guard summary", "1 without it")).click();
        await find("#guard td", "peek");
        await follow("#guard p a");
        await find("h1", "(struct padded)->lock");
    });

    test("the changes between two trees are those of the command", async () => {
        await open("../versions/index.html");
        await follow("header a", "Changes");
        await find("h1", "From old to new");
        const changes = ask("diff", "--db", "versions.db", "old", "new");
        const shown = await texts(".changes .place");
        assert.ok(shown.length > 1);
        for (const place of shown)
            assert.ok(
                changes.some((it) => placeOf(it).endsWith(place)),
                place,
            );
        await follow(".changes code a", "added_in_new");
        await find("h1", "new");
    });
};
