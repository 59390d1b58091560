// Usage: node site_test.js SITE. Uses the site that tests/scripts/browser_test.sh wrote, from
// file:// in Chromium, as a reader would.
"use strict";

const assert = require("assert/strict");
const fs = require("fs");
const { after, afterEach, before, test } = require("node:test");
const { pathToFileURL } = require("url");
const puppeteer = require("puppeteer-core");

const SITE = `${pathToFileURL(process.argv[2])}/`;
const VERBS = "source/kernel/drivers/infiniband/core/verbs.c.html";
const BLK = "source/kernel/drivers/infiniband/ulp/blk/blk.c.html";
const DESKTOP = { width: 1280, height: 800 };

let browser;
let page;
const complaints = [];

before(async () => {
    browser = await puppeteer.launch({
        executablePath: process.env.CHROMIUM,
        args: ["--no-sandbox"], // which root, as in a container, cannot have
        pipe: true,
        defaultViewport: DESKTOP,
    });
    page = await browser.newPage();
    page.on("console", (message) => complaints.push(message.text()));
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("requestfailed", (request) => {
        if (request.failure().errorText !== "net::ERR_ABORTED")
            complaints.push(`${request.url()} failed`);
    });
});
after(() => browser.close());
afterEach(() => assert.deepEqual(complaints.splice(0), []));

const open = (path) => page.goto(SITE + path);
const here = () => page.url().slice(SITE.length);
const textOf = (selector) => page.$eval(selector, (found) => found.innerText);
const countOf = (selector) => page.$$eval(selector, (found) => found.length);

/** Waits for an element that matches and holds the text. */
async function find(selector, text = "") {
    const timeout = 30000;
    const look = (all, part) =>
        [...document.querySelectorAll(all)].find(
            (found) => found.textContent.includes(part) && found.checkVisibility(),
        );
    return page
        .waitForFunction(look, { polling: 20, timeout }, selector, text)
        .catch(async () =>
            assert.fail(`no ${selector} with "${text}" in ${here()}:\n${await textOf("body")}`),
        );
}

async function follow(selector, text) {
    const link = await find(selector, text);
    await Promise.all([page.waitForNavigation(), link.click()]);
}

async function search(query, firstResult) {
    await open("index.html");
    await page.keyboard.press("/");
    await page.keyboard.type(query);
    await find("#results [aria-selected=true]", firstResult);
}

test("search from the keyboard, then go back", async () => {
    await search("ib_post_send", "ib_post_send");
    await Promise.all([page.waitForNavigation(), page.keyboard.press("Enter")]);
    assert.equal(here(), "symbol.html?ib_post_send");
    await find("#references .use", "ib_post_send(");
    await page.goBack();
    assert.equal(here(), "index.html");
});

test("search forgives a typo, and finds files and members", async () => {
    await search("rdma_conenct", "rdma_connect");
    await search("bi_create_qp", "ib_create_qp");
    await search("acme/qp.c:9", "acme/qp.c");
    assert.match(await page.$eval("#results a", (link) => link.href), /qp\.c\.html#L9$/);
    await search("ib_wc->status", "ib_wc.status");
    await page.keyboard.type("zzzzzz");
    await find(".popup", "Nothing has this name");
});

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
    await page.keyboard.press("Escape");
    await page.waitForSelector("#card", { hidden: true });
});

test("read caller information and unfold where a lock comes from", async () => {
    await open("symbol.html?ib_create_qp");
    await find("#graph svg a", "blk_create_queues");
    await find("#callers .facts tr", "LOCK2");
    await (await find("#callers .facts summary", "via")).click();
    await follow("#callers .steps a.place");
    await find(".code .chosen", "lock");
});

test("filter references by role, and go back", async () => {
    await open("symbol.html?ib_wc.status");
    await find("#references .use", "read");
    await page.select("#references select", "write");
    await page.waitForFunction(
        () => !/\bread\b/.test(document.querySelector(".use").parentNode.innerText),
    );
    assert.equal(here(), "symbol.html?ib_wc.status&role=write#references");
    await page.goBack();
    await find("#references .use", "read");
});

test("a long list of references comes in batches", async () => {
    await open("symbol.html?popular");
    await find("#references h2", "2,500");
    for (let shown = 300; shown < 2500; shown += 300) {
        assert.equal(await countOf(".use"), shown);
        await page.$eval("#references button", (more) => more.click());
        await page.waitForFunction((n) => document.querySelectorAll(".use").length > n, {}, shown);
    }
    assert.equal(await countOf(".use"), 2500);
});

test("filter findings and open one", async () => {
    await open("findings.html");
    await page.select(".filters select", "sleep-in-atomic");
    await find(".filters", "1 shown");
    await follow(".findings > li > a", "blk.c");
    await find(".code .chosen + .finding li", "IB_POLL_SOFTIRQ");
});

test("mark a range of lines", async () => {
    await open(`${VERBS}#L5-L7`);
    assert.equal(await countOf(".chosen"), 3);
    await page.keyboard.down("Shift");
    await page.click("#L9", { offset: { x: 20, y: 10 } });
    await page.keyboard.up("Shift");
    assert.equal(here(), `${VERBS}#L5-L9`);
});

test("the overviews lead to the code", async () => {
    await open("matrix.html");
    await follow(".matrix a[aria-label=acme_post_send]");
    await find("h1", "acme_post_send");
    await open("locks.html");
    await follow("td a", "handler_mutex");
    await find("#inner .steps a.place");
    await open("../stack/traces.html");
    await follow(".names a", "ibv_create_qp");
    await find(".hop");
    await page.select(".filters label + label select", "soft");
    await find(".boundary", "system call");
    await find(".kernel .hop", "soft_create_qp");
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
    await search("img", "<img src=x>");
    await open(`symbol.html?${encodeURIComponent(markup)}`);
    await find("h1", markup);
});

test("source reads without JavaScript", async () => {
    await page.setJavaScriptEnabled(false);
    await open(BLK);
    assert.match(await textOf(".code"), /blk_set_state[^]*may sleep/);
    await page.setJavaScriptEnabled(true);
});

const VIEWS = [
    ["index.html", "h1"],
    ["source/kernel/include/index.html", "td"],
    [BLK, ".theme"],
    ["symbol.html?ib_create_qp", ".facts"],
    ["symbol.html?ib_device_ops", "#members"],
    ["matrix.html", ".matrix"],
    ["../stack/traces.html?ibv_create_qp&provider=all", ".hop"],
    ["locks.html", "td"],
    ["findings.html", "select"],
];

async function assertAccessible() {
    await page.evaluate(fs.readFileSync(require.resolve("axe-core/axe.min.js"), "utf8"));
    const { violations } = await page.evaluate(() =>
        axe.run({
            runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"],
            preload: false,
        }),
    );
    assert.deepEqual(
        violations.map(({ id, nodes }) => `${here()}: ${id}: ${nodes[0].html}`),
        [],
    );
}

for (const [theme, viewport] of [
    ["light", DESKTOP],
    ["dark", { width: 375, height: 700 }],
]) {
    test(`WCAG AA, ${theme} and ${viewport.width} pixels wide`, async () => {
        await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: theme }]);
        await page.setViewport(viewport);
        for (const [path, sign] of VIEWS) {
            await open(path);
            await find(sign);
            await assertAccessible();
            const width = await page.evaluate(() => document.documentElement.scrollWidth);
            assert.ok(width <= viewport.width, `${path} is ${width} pixels wide`);
        }
        await search("ib_", "ib_");
        await assertAccessible();
    });
}
