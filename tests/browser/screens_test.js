// Each kind of page on a phone, and under WCAG.
"use strict";

const assert = require("assert/strict");
const fs = require("fs");
const { test } = require("node:test");
const { BLK, LONG, find, here, onPhone, open, tab } = require("./reader");

const PAGES = [
    "index.html",
    "source/kernel/include/index.html",
    BLK,
    "symbol.html?ib_create_qp",
    "symbol.html?padded",
    "../classes/symbol.html?net::face",
    "matrix.html",
    "../stack/traces.html?ibv_create_qp&provider=all",
    "../stack/errors.html?ibv_create_qp",
    "flow.html?ib_qp_init_attr.max_wr",
    "locks.html",
    "locks.html?handler_mutex",
    "findings.html",
    "search.html?create_qp",
    "../versions/changes.html",
];

/** The words of tables that lie on two lines. */
function brokenWords() {
    const broken = [];
    for (const table of document.querySelectorAll("table")) {
        const walker = document.createTreeWalker(table, NodeFilter.SHOW_TEXT);
        for (let node; (node = walker.nextNode());)
            for (const word of node.data.matchAll(/\w+/g)) {
                const range = new Range();
                range.setStart(node, word.index);
                range.setEnd(node, word.index + word[0].length);
                if (new Set([...range.getClientRects()].map(({ top }) => top)).size > 1)
                    broken.push(word[0]);
            }
    }
    return broken;
}

async function assertAccessible() {
    await tab().evaluate(fs.readFileSync(require.resolve("axe-core/axe.min.js"), "utf8"));
    const { violations } = await tab().evaluate(() =>
        axe.run({
            runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"],
            preload: false,
        }),
    );
    const address = await here();
    assert.deepEqual(
        violations.map(({ id, nodes }) => `${address}: ${id}: ${nodes[0].html}`),
        [],
    );
}

async function assertAllAccessible(theme) {
    await tab().emulateMediaFeatures([{ name: "prefers-color-scheme", value: theme }]);
    for (const address of PAGES) {
        await open(address);
        await assertAccessible();
    }
    await open("index.html");
    await tab().type("header input", "ib_");
    await find("#results a");
    await assertAccessible();
}

module.exports = ({ isChromium, access }) => {
    test("on a phone, no page is too wide and no table breaks a word", () =>
        onPhone(async () => {
            for (const address of PAGES) {
                await open(address);
                const excess = await tab().evaluate(
                    () => document.documentElement.scrollWidth - innerWidth,
                );
                assert.ok(excess <= 0, `${address} is ${excess} pixels too wide`);
                assert.deepEqual(await tab().evaluate(brokenWords), [], address);
            }
        }));

    test("on a phone, references keep their role and function, and search is at hand", () =>
        onPhone(async () => {
            await open("symbol.html?ib_wc.status");
            await find(".use .dim", "read");
            await find(".use .name", "blk_recv_done");
            await open(`${LONG}#L900`);
            const top = await tab().$eval(
                "header input",
                (field) => field.getBoundingClientRect().top,
            );
            assert.ok(top >= 0 && top < 50, `the search box is at ${top}`);
        }));

    // The markup is the same everywhere, and these are slow.
    if (isChromium && access === "file") {
        test("WCAG AA, light and wide", () => assertAllAccessible("light"));
        test("WCAG AA, dark and narrow", () => onPhone(() => assertAllAccessible("dark")));
    }
};
