// Usage: node links.js SITE. Prints each link that leads to no file, anchor or symbol.
"use strict";

const fs = require("fs");
const path = require("path");

const site = process.argv[2];

function filesBelow(folder) {
    return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
        const location = path.join(folder, entry.name);
        return entry.isDirectory() ? filesBelow(location) : [location];
    });
}

function readData(location) {
    const text = fs.readFileSync(location, "utf8");
    return JSON.parse(text.slice(text.indexOf(",") + 1, -");\n".length));
}

const files = new Set(filesBelow(site));
const keys = new Set(
    filesBelow(path.join(site, "data/symbols"))
        .flatMap(readData)
        .map(([key]) => key),
);
const anchors = new Map();
const wanted = new Map();
let count = 0;

for (const page of [...files].filter((file) => file.endsWith(".html"))) {
    const html = fs.readFileSync(page, "utf8");
    anchors.set(page, new Set([...html.matchAll(/ id="([^"]*)"/g)].map(([, id]) => id)));
    const links = [...html.matchAll(/ (?:href|src)="([^"]*)"/g)].map(([, link]) => link);
    count += links.length;
    for (const link of new Set(links)) {
        const [, file, key, anchor] = /^([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/.exec(link);
        const target = file ? path.join(path.dirname(page), file) : page;
        if (
            !files.has(target) ||
            (key && file.endsWith("symbol.html") && !keys.has(decodeURIComponent(key))) ||
            (anchor && target === page && !anchors.get(page).has(anchor))
        )
            console.log(`${page}: ${link}`);
        else if (anchor && target !== page) wanted.set(`${page}: ${link}`, [target, anchor]);
    }
}
for (const [link, [target, anchor]] of wanted)
    if (!anchors.get(target).has(anchor)) console.log(link);
console.error(`${count} links in ${anchors.size} pages`);
