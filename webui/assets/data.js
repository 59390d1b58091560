// Loading the site's data, and links to what it names.
//
// Hosts let files be cached. So the site's version is asked for past the cache, all other data is
// asked for under that version, and a page that is not one of that version loads itself again.
"use strict";

/** @type {Site} Set once `siteIsLoaded`. */
let site;

/** @type {Map<string, Promise<any>>} */
const requests = new Map();
/** @type {WeakMap<Element, unknown>} */
const deliveries = new WeakMap();

/**
 * Each script in data/ calls this.
 * @param {string} _name
 * @param {unknown} value
 */
function loaded(_name, value) {
    if (document.currentScript) deliveries.set(document.currentScript, value);
}

/**
 * @param {string} name
 * @param {string} version
 * @returns {Promise<any>}
 */
function runScript(name, version) {
    return new Promise((resolve, reject) => {
        const script = document.createElement("script");
        script.src = `${ROOT}data/${name}.js?v=${version}`;
        script.onload = script.onerror = () => {
            script.remove();
            if (deliveries.has(script)) resolve(deliveries.get(script));
            else reject(new Error(`data/${name}.js could not be loaded`));
        };
        document.head.append(script);
    });
}

/** A text that no cache has seen. */
function nonce() {
    return Date.now().toString(36) + Math.random().toString(36).slice(2, 8);
}

/**
 * A failure is tried once more, past the cache, and is not remembered.
 * @param {string} name
 * @returns {Promise<any>}
 */
function load(name) {
    const request =
        requests.get(name) ??
        (name === "version" ? Promise.resolve(nonce()) : load("version"))
            .then((version) => runScript(name, version).catch(() => runScript(name, nonce())))
            .catch((error) => {
                requests.delete(name);
                throw error;
            });
    requests.set(name, request);
    return request;
}

async function siteIsLoaded() {
    site = await load("site");
}

function offerReload() {
    if (document.getElementById("outdated")) return;
    const offer = notice([
        "The site has changed since this page was loaded. ",
        button("Reload", () => location.reload()),
    ]);
    offer.id = "outdated";
    document.body.append(offer);
}

/** It reloads once for each version, since a host may go on giving the old page. */
async function checkStamp() {
    const [version, stamps] = await Promise.all([load("version"), load("pages")]);
    if (stamps.includes(document.body.dataset.stamp)) return;
    if (history.state?.reloadedFor === version) return offerReload();
    history.replaceState({ ...history.state, reloadedFor: version }, "");
    location.reload();
}

async function checkVersion() {
    if (document.hidden) return;
    const [was, is] = await Promise.all([load("version"), runScript("version", nonce())]);
    if (was !== is) offerReload();
}

// A page reads without its data, so these fail in silence.
checkStamp().catch(() => {});
document.addEventListener("visibilitychange", () => checkVersion().catch(() => {}));

/**
 * As browser_hash() in webui/output.c.
 * @param {string} text
 */
function hashOf(text) {
    let hash = 2166136261;
    for (const byte of new TextEncoder().encode(text))
        hash = Math.imul(hash ^ byte, 16777619) >>> 0;
    return hash;
}

/**
 * @param {keyof Site["shards"]} folder
 * @param {string} text
 */
async function loadShard(folder, text) {
    await siteIsLoaded();
    return load(`${folder}/${hashOf(text) % site.shards[folder]}`);
}

/**
 * The `~` of a destructor starts no suffix.
 * @param {string} key
 */
function labelOf(key) {
    return key.replace(/(?<=[^:.])~[0-9a-f]+$/, "");
}

/** @param {string} key */
function symbolHref(key) {
    return `${ROOT}symbol.html?${encodeURIComponent(key)}`;
}

/** @param {string} key */
function symbolLink(key, text = labelOf(key)) {
    return element("a", { class: "name", href: symbolHref(key) }, text);
}

/**
 * Every symbol with the key's label.
 * @param {string} key
 */
async function loadNamesakes(key) {
    const label = labelOf(key);
    /** @type {SymbolRow[]} */
    const shard = await loadShard("symbols", label);
    return shard
        .filter(([each]) => labelOf(each) === label)
        .map(([key, kind, tree, defs, rest]) => {
            const owner = site.kinds[kind] === "member" ? label.replace(/\.[^.]*$/, "") : null;
            return /** @type {SymbolData} */ ({ key, kind, tree, defs, owner, ...rest });
        });
}

/** @param {SymbolData} symbol */
function kindOf(symbol) {
    return site.kinds[symbol.kind];
}

/**
 * Without a member's record.
 * @param {SymbolData} symbol
 */
function nameOf(symbol) {
    const label = labelOf(symbol.key);
    return kindOf(symbol) === "member" ? label.replace(/.*\./, "") : label;
}

/**
 * Undoes write_excerpt() of webui/symbol_data.c.
 * @param {string} text
 * @param {SymbolData} symbol
 */
function sourceText(text, symbol) {
    return text.split("\x7f").join(nameOf(symbol));
}

/**
 * @template Row
 * @param {Rows<Row> | undefined} rows
 */
function countOf(rows) {
    return !rows ? 0 : Array.isArray(rows) ? rows.length : rows.count;
}

/**
 * Each row of one part of a list, with its function and file filled in.
 * @template {UseRow | CallerRow} Row
 * @param {Row[]} rows
 */
function placedRows(rows) {
    let around = "";
    let file = "";
    return rows.map((row) => {
        around = row[3] ?? around;
        file = row[4] ?? file;
        return { row, around, file };
    });
}

/** @param {string} file */
function pathOf(file) {
    const [tree, path] = site.files[file];
    return site.trees.length > 1 && path[0] !== "/" ? `${site.trees[tree][0]}/${path}` : path;
}

/**
 * Empty for a system header.
 * @param {string} file
 */
function pageOf(file) {
    const [tree, path, , , , page] = site.files[file];
    return page === null ? "" : ROOT + (page ?? `${site.trees[tree][1]}${path}.html`);
}

/**
 * @param {string | null} file
 * @param {number} line
 * @param {string} [text]
 */
function placeLink(file, line, text) {
    if (!file) return null;
    const page = pageOf(file);
    const short = pathOf(file).split("/").slice(-2).join("/");
    return element(
        page ? "a" : "span",
        { class: "place", href: page && `${page}#L${line}`, title: text ? "" : pathOf(file) },
        text ?? `${short}:${line}`,
    );
}

/** @param {Step[]} steps */
function stepList(steps) {
    return element(
        "ol",
        "steps",
        steps.map(([file, line, around]) =>
            file
                ? element("li", "", around && symbolLink(around), " ", placeLink(file, line))
                : element("li", "dim", `${counted(line, "more call")}; rdmaxref ident lists them`),
        ),
    );
}

/**
 * @param {string} lock a class, or any other spelling of it
 * @param {number} tree
 */
function lockHref(lock, tree) {
    const options = { tree: site.trees.length > 1 ? site.trees[tree][0] : "" };
    return `${ROOT}locks.html${queryOf(lock, options)}`;
}

/**
 * @param {string} lock
 * @param {number} tree
 */
function lockLink(lock, tree, text = lock) {
    return element("a", { class: "name", href: lockHref(lock, tree) }, text);
}

/**
 * As query_lock_classes(): by its class, else as it is written, else by the end of its class.
 * @param {string} text
 */
async function locksNamed(text) {
    /** @type {LockRow[]} */
    const locks = await load("locks");
    const plain = text.replace(/global |struct |union |[&*() ]/g, "").replaceAll("->", ".");
    /** @type {((lock: LockRow) => boolean)[]} */
    const tests = [
        (lock) => lock[0] === text,
        (lock) => lock[6][0] === plain,
        (lock) => lock[6].includes(plain),
        (lock) => lock[6][0].endsWith(`.${plain}`),
    ];
    return tests.map((test) => locks.filter(test)).find((found) => found.length) ?? [];
}

/**
 * The name that the site shows for a driver, given any of its names.
 * @param {string} text
 */
function driverNamed(text) {
    const isIt = (/** @type {string} */ name) => name.toLowerCase() === text.toLowerCase();
    return site.drivers.find((names) => names.some(isIt))?.[0];
}
