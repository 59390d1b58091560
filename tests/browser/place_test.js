// Back, reload and the search box keep the reader's place.
"use strict";

const assert = require("assert/strict");
const { test } = require("node:test");
const {
    LONG,
    back,
    choose,
    click,
    countOf,
    find,
    follow,
    onPhone,
    open,
    reload,
    tab,
    texts,
    until,
} = require("./reader");

const topOf = (selector) => tab().$eval(selector, (found) => found.getBoundingClientRect().top);

/** Lines take their heights over some frames. */
async function scrollTo(selector) {
    await tab().$eval(selector, async (found) => {
        for (let frame = 0; frame < 5; frame++) {
            found.scrollIntoView({ block: "center" });
            await new Promise(requestAnimationFrame);
        }
    });
    return topOf(selector);
}

async function assertAt(selector, top) {
    const now = await topOf(selector);
    assert.ok(Math.abs(now - top) < 3, `${selector} moved from ${top} to ${now}`);
}

async function leaveSourceAndReturn() {
    await open(`${LONG}#L100`);
    const top = await scrollTo("#L904");
    await follow("#L904 a", "argument");
    await find(".chosen", "int argument");
    await back();
    await assertAt("#L904", top);
    await follow("#L904 a", "wide");
    await back();
    await assertAt("#L904", top);
    await reload();
    await assertAt("#L904", top);
}

module.exports = () => {
    test("back returns to the line that was read", leaveSourceAndReturn);
    test("it does so where lines wrap", () => onPhone(leaveSourceAndReturn));

    test("typing a search leaves the source where it is", async () => {
        await open(`${LONG}#L500`);
        const top = await scrollTo("#L500");
        await tab().keyboard.press("/");
        await tab().keyboard.type("ib_");
        await find("#results a", "ib_");
        await tab().keyboard.press("ArrowUp");
        await assertAt("#L500", top);
    });

    test("a symbol's page comes back with its batches, folds and filters", async () => {
        await open("symbol.html?wide");
        await choose("Folder", "extra", "#callers");
        await click("#callers button", "Show more");
        await until("200 calls", () => document.querySelectorAll(".caller").length === 200);
        const caller = ".caller:nth-child(150)";
        await click(`${caller} summary`);
        await find(`${caller} .facts`);
        const top = await scrollTo(caller);
        await follow(`${caller} a.place`);
        await back();
        await reload(); // or the browser may have kept the whole page
        await find(`${caller} .facts`);
        assert.equal(await countOf(".caller"), 200);
        assert.deepEqual(await texts("#callers option:checked"), ["extra (500)"]);
        await assertAt(caller, top);
    });

    test("the lock pages come back with their filter and witnesses", async () => {
        await open("locks.html");
        await tab().type("main input", "handler");
        await find("main .about", "1 lock");
        await follow("td a", "handler_mutex");
        await click("#further .order:last-child summary");
        await follow("#further .order:last-child a.place");
        await back();
        await find("#further .order:last-child a.place");
        await back();
        assert.equal(await tab().$eval("main input", (field) => field.value), "handler");
        assert.equal(await countOf("tbody tr"), 1);
    });
};
