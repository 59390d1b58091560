// Usage: node run.js BROWSER ACCESS[:SUITE,...]..., in a folder that sites.sh has filled. BROWSER is
// chromium or firefox-esr, and ACCESS is file or http. Without suites, all are run.
"use strict";

const { after, afterEach, before, describe } = require("node:test");
const reader = require("./reader");

const [browser, ...rounds] = process.argv.slice(2);
const SUITES = "reading,search,place,filters,answers,classes,updates,screens";

describe(browser, () => {
    before(() => reader.start(browser));
    after(() => reader.stop());
    for (const [access, suites = SUITES] of rounds.map((round) => round.split(":")))
        describe(access, () => {
            before(() => reader.useAccess(access));
            afterEach(() => reader.assertNoComplaints());
            for (const suite of suites.split(","))
                require(`./${suite}_test`)({ isChromium: browser === "chromium", access });
        });
});
