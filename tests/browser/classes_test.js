// C++: classes, overloads, overriders, keywords and qualified names.
"use strict";

const assert = require("assert/strict");
const { test } = require("node:test");
const { find, follow, going, goingBy, open, tab, texts } = require("./reader");

module.exports = () => {
    test("a class shows its bases, methods and layout", async () => {
        await open("../classes/symbol.html?net::Queue");
        await find("h1", "net::Queue class 16 bytes");
        assert.deepEqual(await texts("#methods a"), [
            "~Queue",
            "post",
            "post",
            "operator==",
            "made",
            "Stats",
        ]);
        await follow("#below a", "net::face");
        await find("#above", "net::Queue");
        assert.deepEqual(await texts(".layout td:nth-child(3)"), [
            "vtable",
            "depth",
            "serial",
            "state",
        ]);
        await follow("#methods a", "~face");
        await find("h1", "net::face::~face virtual function");
        await find("#above", "net::Queue::~Queue");
    });

    test("overloads are told apart, and a virtual one lists its overriders", async () => {
        await open("../classes/symbol.html?net::Queue::post");
        await find("td", "int post(const char *text)");
        await going(() =>
            tab().$$eval("td:first-child", (cells) =>
                cells
                    .find((cell) => cell.textContent.includes("= 0"))
                    .querySelector("a")
                    .click(),
            ),
        );
        await follow("#below a", "net::face::post");
        await find(".caller", "drive");
    });

    test("source has the keywords of C++, and links destructors and operators", async () => {
        await open("../classes/source/net/queue.h.html");
        const keywords = await texts(".code b");
        for (const keyword of ["namespace", "class", "public", "virtual", "template"])
            assert.ok(keywords.includes(keyword), keyword);
        await find(".outline a", "Queue::post");
        await follow(".code a", "~face");
        await find("h1", "net::face::~face");
        await open("../classes/source/net/queue.cpp.html");
        await follow(".code a", "==");
        await find("#references .use", "queue == own");
    });

    test("qualified names are found", async () => {
        await open("../classes/search.html");
        for (const [text, found] of [
            ["net::face::post", "net::face::post"],
            ["face::post(int)", "net::face::post"],
            ["class Queue", "net::Queue"],
            ["Queue::depth", "net::Queue.depth"],
            ["~face", "net::face::~face"],
            ["face::operator()", "net::face::operator()"],
            ["Box<int>::get", "net::Box<int>::get"],
            ["net::State::Busy", "Busy"],
        ]) {
            await goingBy((each) => go(`?${encodeURIComponent(each)}`), text);
            assert.equal((await texts("main .hits a > span:first-child"))[0], found);
        }
    });
};
