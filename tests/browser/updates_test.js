// A site that changes, or fails, under its reader.
"use strict";

const assert = require("assert/strict");
const fs = require("fs");
const { test } = require("node:test");
const {
    ask,
    click,
    find,
    follow,
    forgetComplaints,
    open,
    reload,
    tab,
    until,
} = require("./reader");

/** A small site of its own, which no cache has seen. */
function makeSite(files) {
    const folder = fs.mkdtempSync("changing-");
    const publish = (changes) => {
        for (const [name, text] of Object.entries(changes))
            if (text) fs.writeFileSync(`${folder}/src/${name}`, text);
            else fs.rmSync(`${folder}/src/${name}`);
        ask("index", "--db", `${folder}/xref.db`, `${folder}/src`);
        ask("html", "--db", `${folder}/xref.db`, "--no-lint", `${folder}/site`);
    };
    fs.mkdirSync(`${folder}/src`);
    publish(files);
    return { folder: `${folder}/site`, address: `../${folder}/site/`, publish };
}

module.exports = () => {
    test("no cache mixes an old site with a new one", async () => {
        const source = (limit) => `enum { LIMIT = ${limit} };\nint limit(void) { return LIMIT; }\n`;
        const { address, publish } = makeSite({ "a.c": source(5), "doomed.c": "int other;\n" });
        const assertShows = async (limit, result) => {
            await find("#L1", `LIMIT = ${limit}`);
            await until("scripts", () => document.getElementById("card"));
            await (await find("#L2 a", "LIMIT")).focus();
            await find("#card", `value ${limit}`);
            await tab().keyboard.press("/");
            await tab().keyboard.type("doomed");
            await find(".popup", result);
        };
        await open(`${address}source/src/a.c.html`);
        await assertShows(5, "doomed.c");
        publish({ "a.c": source(6), "doomed.c": "" });
        await reload();
        await assertShows(6, "Nothing has this name");

        // A link leads to the cached page, which must notice that it is old.
        await open(`${address}symbol.html?LIMIT`);
        publish({ "a.c": source(7) });
        await follow("#definitions a");
        await assertShows(7, "Nothing has this name");

        publish({ "a.c": source(8) });
        await tab().evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
        await click("#outdated button", "Reload");
        await find("#L1", "LIMIT = 8");
    });

    test("data that fails to load leaves the rest standing, and is tried again", async () => {
        const calls = "\tcallee(1);\n".repeat(250);
        const { folder, address } = makeSite({
            "a.c": `void callee(int value) {}\nvoid caller(void)\n{\n${calls}}\n`,
        });
        const hidden = ["more", "verbs.js"].map((name) => `${folder}/data/${name}`);
        for (const name of hidden) fs.renameSync(name, `${name}.away`);
        await open(`${address}symbol.html?callee`);
        await find("#definitions a", "a.c:1");
        await find("#references .failure", "could not be loaded");
        for (const name of hidden) fs.renameSync(`${name}.away`, name);
        await click("#references .failure button", "Try again");
        await find(".use", "callee(1)");
        await click("#callers .failure button", "Try again");
        await find(".facts td", "value");
        assert.ok(forgetComplaints().every((text) => /load/i.test(text)));
    });
};
