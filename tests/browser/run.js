// Usage: node run.js BROWSER ACCESS..., in the folder that tests/scripts/browser_test.sh has filled.
// BROWSER is chromium or firefox-esr, and each ACCESS is file or http.
"use strict";

const { after, afterEach, before, describe } = require("node:test");
const reader = require("./reader");

const [browser, ...accesses] = process.argv.slice(2);
const SUITES = ["reading", "search", "place", "filters", "answers", "updates", "screens"];

describe(browser, () => {
    before(() => reader.start(browser));
    after(() => reader.stop());
    for (const access of accesses)
        describe(access, () => {
            before(() => reader.useAccess(access));
            afterEach(() => reader.assertNoComplaints());
            for (const suite of SUITES)
                require(`./${suite}_test`)({ isChromium: browser === "chromium", access });
        });
});
