// A browser, a static host for it, and what a reader does with them. Addresses are relative to the
// folder `site`.
"use strict";

const assert = require("assert/strict");
const { execFileSync } = require("child_process");
const fs = require("fs");
const http = require("http");
const path = require("path");
const { setTimeout: pause } = require("timers/promises");
const { pathToFileURL } = require("url");
const puppeteer = require("puppeteer-core");

const DESKTOP = { width: 1280, height: 800 };
const PHONE = { width: 390, height: 700 };
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 30000);
const QUIET_FIREFOX = {
    "places.history.enabled": false,
    "browser.chrome.site_icons": false,
    "browser.sessionstore.interval": 600000,
    "ui.prefersReducedMotion": 1,
};
const TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
};

let browser;
let page;
let server;
let base;
const complaints = [];

/** As GitHub Pages does, it lets everything be cached for ten minutes, even a failure. */
function serve(request, response) {
    const file = path.join(".", path.normalize(new URL(request.url, "http://host").pathname));
    fs.readFile(file, (error, bytes) => {
        response.writeHead(error ? 404 : 200, {
            "Content-Type": TYPES[path.extname(file)] ?? "text/plain",
            "Cache-Control": "max-age=600",
        });
        response.end(bytes);
    });
}

async function start(name) {
    const executablePath = execFileSync("sh", ["-c", 'command -v "$0"', name]).toString().trim();
    browser = await puppeteer.launch({
        executablePath,
        defaultViewport: DESKTOP,
        timeout: 120000,
        ...(name === "chromium"
            ? { args: ["--no-sandbox"], pipe: true } // root, as in a container, can have no sandbox
            : { product: "firefox", protocol: "webDriverBiDi", extraPrefsFirefox: QUIET_FIREFOX }),
    });
    // Reporting each request would be most of Firefox's work.
    if (name !== "chromium")
        await browser.connection.send("session.unsubscribe", { events: ["network"] });
    page = await browser.newPage();
    page.on("console", (message) => complaints.push(message.text()));
    page.on("pageerror", (error) => complaints.push(error.message));
    server = http.createServer(serve);
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
}

async function stop() {
    await browser?.close();
    server?.close();
}

async function useAccess(access) {
    base =
        access === "file"
            ? `${pathToFileURL("site")}/`
            : `http://127.0.0.1:${server.address().port}/site/`;
    await page.goto(`${base}../blank.html`);
}

/** Firefox never answers for a page that is left meanwhile. */
function evaluateBriefly(script) {
    return new Promise((resolve) => {
        const finish = (seen) => {
            clearTimeout(timer);
            page.off("domcontentloaded", giveUp);
            resolve(seen);
        };
        const giveUp = () => finish(false);
        const timer = setTimeout(giveUp, 3000);
        page.on("domcontentloaded", giveUp);
        page.evaluate(script).then(finish, giveUp);
    });
}

/** Waits until `look`, run in the page, gives something true. The page may load meanwhile. */
async function until(what, look, ...values) {
    const lookForAWhile = `(async () => {
        for (let round = 0; round < 100; round++) {
            const seen = (${look})(...${JSON.stringify(values)});
            if (seen) return seen instanceof Node || seen;
            await new Promise((resume) => setTimeout(resume, 10));
        }
    })()`;
    for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await pause(10)) {
        const seen = await evaluateBriefly(lookForAWhile);
        if (seen) return seen;
    }
    const text = await page.evaluate(() => document.body.innerText.slice(0, 1000));
    return assert.fail(`waited in vain for ${what} in ${await here()}:\n${text}`);
}

/** In the page: a text that tells this document at this address from any other. */
function visit() {
    window.visitMark ??= Math.random();
    return `${window.visitMark} ${location.href}`;
}

/** Until another visit than `old` is drawn and in its place. */
const arrival = (old) =>
    until(
        "the next page",
        `(before) => (${visit})() !== before && document.readyState === "complete" &&
            (location.pathname.endsWith("/blank.html") || (settlings > 0 && !isSettling))`,
        old,
    );

/** Does what leads to another page or address, and waits for that. */
async function going(action) {
    const old = await page.evaluate(visit);
    await action();
    await arrival(old);
}

/**
 * The same for a function that runs in the page. Puppeteer's own goto() and reload() can miss the
 * end of a load in Firefox.
 */
const goingBy = (action, ...values) =>
    page
        .evaluate(`setTimeout(${action}, 0, ...${JSON.stringify(values)}), (${visit})()`)
        .then(arrival);

async function here() {
    return (await page.evaluate(() => location.href)).replace(base, "");
}

/** Always as a new visit, never as a reload or a jump within the page. */
async function open(address) {
    const assign = (url) => location.assign(url);
    const url = new URL(address, base).href;
    const now = await page.evaluate(() => location.href);
    if (now.split("#")[0] === url.split("#")[0]) await goingBy(assign, `${base}../blank.html`);
    await goingBy(assign, url);
}

/** Waits for a visible element that matches and holds the text. */
async function find(selector, text = "") {
    const look = (all, part) =>
        [...document.querySelectorAll(all)].findIndex(
            (found) => found.textContent.includes(part) && found.checkVisibility(),
        ) + 1;
    const number = await until(`${selector} with "${text}"`, look, selector, text);
    return page.evaluateHandle((all, i) => document.querySelectorAll(all)[i], selector, number - 1);
}

const click = async (selector, text) => (await find(selector, text)).click();
const follow = (selector, text) => going(() => click(selector, text));
const back = () => goingBy(() => history.back());
const reload = () => goingBy(() => location.reload());
const texts = (selector) =>
    page.evaluate(
        (all) =>
            [...document.querySelectorAll(all)]
                .filter((found) => found.matches("option") || found.checkVisibility())
                .map((found) => found.textContent),
        selector,
    );
const countOf = async (selector) => (await texts(selector)).length;

/** Chooses from the list with that label. */
function choose(label, value, within = "main") {
    const pick = (select, chosen) => {
        select.value = chosen;
        select.dispatchEvent(new Event("change"));
    };
    return going(async () =>
        (await (await find(`${within} .filters label`, label)).$("select")).evaluate(pick, value),
    );
}

async function withControl(key) {
    await page.keyboard.down("Control");
    await page.keyboard.press(key);
    await page.keyboard.up("Control");
}

async function onPhone(action) {
    await page.setViewport(PHONE);
    await action().finally(() => page.setViewport(DESKTOP));
}

/** What the command prints with --json. */
function ask(...words) {
    const output = execFileSync("rdmaxref", [...words, "--json"], {
        stdio: ["ignore", "pipe", "ignore"],
    });
    return output.toString().split("\n").filter(Boolean).map(JSON.parse);
}

module.exports = {
    VERBS: "source/kernel/drivers/infiniband/core/verbs.c.html",
    BLK: "source/kernel/drivers/infiniband/ulp/blk/blk.c.html",
    LONG: "source/extra/long.c.html",
    tab: () => page,
    assertNoComplaints: () => assert.deepEqual(complaints.splice(0), []),
    forgetComplaints: () => complaints.splice(0),
    start,
    stop,
    useAccess,
    until,
    reload,
    goingBy,
    here,
    open,
    find,
    going,
    click,
    follow,
    back,
    texts,
    countOf,
    choose,
    withControl,
    onPhone,
    ask,
};
