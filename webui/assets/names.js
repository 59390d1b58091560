// Search for symbols, files and folders by name. webui/search/names.c explains how few of the names
// are loaded.
"use strict";

/**
 * What a search finds.
 * @typedef {object} Hit
 * @property {string} text
 * @property {string} kind
 * @property {string} href
 * @property {string} [detail]
 * @property {string} [mark] the part of the text to stress, in lower case
 */

/** @typedef {Hit & {lower: string, weight: number, file?: string}} Named */

const NAME_SEARCH = { mostWords: 4, tokenHandicap: 60, fileWeight: 3 };

/** @type {Map<string, Named>} */
const namesMet = new Map();
/** @type {Named[] | undefined} */
let pathsMet;

/**
 * In lower case, and with a scope like a record: `Queue::depth` finds `Queue.depth`.
 * @param {string} name
 */
function comparable(name) {
    return name.toLowerCase().replaceAll("::", ".");
}

/** @param {string} name as `SearchData` has it */
function namedSymbol(name) {
    const text = name.slice(0, -2);
    const kind = site.kinds[name.charCodeAt(name.length - 2) - 97];
    const item = namesMet.get(name) ?? {
        text,
        lower: comparable(text),
        kind: kind === "token" ? "unresolved" : kind,
        weight: name.charCodeAt(name.length - 1) - 97,
        href: symbolHref(text),
    };
    namesMet.set(name, item);
    return item;
}

/** Every file that has a page, and every folder above one. */
function namedPaths() {
    if (pathsMet) return pathsMet;
    /** @type {Map<string, Named>} */
    const all = new Map();
    for (const file of Object.keys(site.files).filter(pageOf)) {
        const [names, pages] = [pathOf(file).split("/"), pageOf(file).split("/")];
        for (let up = 0; up <= site.files[file][1].split("/").length && up < names.length; up++) {
            const text = names.slice(0, names.length - up).join("/");
            const href = up ? [...pages.slice(0, -up), "index.html"].join("/") : pageOf(file);
            if (all.has(text)) break;
            all.set(text, {
                text,
                lower: text.toLowerCase(),
                kind: up ? "folder" : "file",
                weight: NAME_SEARCH.fileWeight,
                href,
                file: up ? undefined : file,
            });
        }
    }
    return (pathsMet = [...all.values()]);
}

/**
 * The files and folders whose path ends most like this one, which may be from another machine.
 * @param {string} path
 */
function pathsEndingLike(path) {
    const wanted = path
        .split(/[/\\]/)
        .filter((name) => name && name !== ".")
        .reverse();
    const shared = namedPaths().map((item) => {
        const names = item.text.split("/").reverse();
        const count = names.findIndex((name, i) => name !== wanted[i]);
        return { item, count: count < 0 ? names.length : count, length: names.length };
    });
    const most = shared.reduce((best, { count }) => Math.max(best, count), 1);
    const best = shared.filter(({ count }) => count === most);
    // All of one path must be in the other, leaving aside the name of the tree.
    const ownStart = site.trees.length > 1 ? 1 : 0;
    const whole = best.filter(({ length }) => most >= Math.min(wanted.length, length - ownStart));
    return {
        items: (whole.length ? whole : best).map(({ item }) => item),
        isWhole: whole.length > 0,
    };
}

/**
 * The page where `text` would stand, and the next if that begins with it too.
 * @param {SearchData} index
 * @param {string} text
 */
function namePagesFor({ pages }, text) {
    const next = pages.findIndex(([first]) => first.toLowerCase() >= text);
    if (next < 0) return pages.slice(-1).map(([, name]) => name);
    const goesOn = next === 0 || pages[next][0].toLowerCase().startsWith(text.slice(0, 4));
    return pages.slice(Math.max(next - 1, 0), next + Number(goesOn)).map(([, name]) => name);
}

/**
 * The most used symbols, and those that stand near the query or one of its words.
 * @param {string} query in lower case
 */
async function symbolsNear(query) {
    /** @type {[SearchData, void]} */
    const [index] = await Promise.all([load("search"), siteIsLoaded()]);
    const words = [...query.matchAll(/(?<=^|[_.:])[^_.:]/g)]
        .map((word) => query.slice(word.index))
        .filter((text, i) => i === 0 || text.length > 2);
    const chosen = new Set([...words.slice(0, NAME_SEARCH.mostWords), query.replace(/.*[.:]/, "")]);
    const names = query.includes("/")
        ? []
        : [...chosen].flatMap((text) => (text ? namePagesFor(index, text) : []));
    /** @type {string[][]} */
    const pages = await Promise.all(names.map(load));
    return [...new Set([index.popular, ...pages].flat().map(namedSymbol))];
}

/**
 * The fewest letters to add, drop, change or swap so that `text` holds `query`.
 * @param {string} query
 * @param {string} text
 */
function typosIn(query, text) {
    let older = new Array(text.length + 1).fill(0);
    let old = [...older];
    let row = [...older];
    for (let i = 1; i <= query.length; i++) {
        [older, old, row] = [old, row, older];
        row[0] = i;
        for (let j = 1; j <= text.length; j++) {
            const differs = query[i - 1] === text[j - 1] ? 0 : 1;
            row[j] = Math.min(old[j] + 1, row[j - 1] + 1, old[j - 1] + differs);
            if (i > 1 && j > 1 && query[i - 1] === text[j - 2] && query[i - 2] === text[j - 1])
                row[j] = Math.min(row[j], older[j - 2] + 1);
        }
    }
    return Math.min(...row);
}

/**
 * Higher is better; 0 if the item does not hold the query. An exact name lies so far above the rest
 * that no number of uses makes up for it.
 * @param {string} typed
 * @param {string} query the same, as comparable() gives it
 * @param {Named} item
 */
function closeness(typed, query, { text, lower, kind }) {
    const at = lower.indexOf(query);
    if (at < 0) return 0;
    const endsSo = (/** @type {string} */ name) =>
        name.endsWith(query) && "./".includes(name.at(-query.length - 1) ?? "/");
    const hasItsCase = text.replaceAll("::", ".").includes(typed.replaceAll("::", "."));
    if (lower === query) return kind === "unresolved" ? 600 : hasItsCase ? 900 : 750;
    if (
        kind === "file"
            ? `/${lower}`.endsWith(`/${query}`) || endsSo(lower.replace(/\.\w+$/, ""))
            : endsSo(lower)
    )
        return hasItsCase ? 800 : 700;
    // A record or a class stands before what it holds.
    const isPath = kind === "file" || kind === "folder";
    if (!isPath && at + query.length <= lower.lastIndexOf(".")) return 270;
    const score = at === 0 ? 320 : "_./".includes(lower[at - 1]) ? 310 : 290;
    return score - (kind === "unresolved" ? NAME_SEARCH.tokenHandicap : 0);
}

/**
 * The best first. With `forgivesTypos`, close spellings stand in if no name holds the query.
 * @param {string} typed
 * @param {boolean} forgivesTypos
 */
async function findNames(typed, forgivesTypos) {
    const query = comparable(typed);
    const candidates = [...(await symbolsNear(typed.toLowerCase())), ...namedPaths()];
    let found = candidates.map((item) => ({ item, score: closeness(typed, query, item) }));
    const isClose = !found.some(({ score }) => score > 0);
    if (isClose && forgivesTypos && query.length > 3 && query.length < 100) {
        const allowed = query.length > 8 ? 2 : 1;
        found = found.map(({ item }) => ({
            item,
            score:
                (allowed + 1 - typosIn(query, item.lower)) * 100 -
                Number(item.kind === "unresolved") * 24,
        }));
    }
    /** @type {(each: {item: Named, score: number}) => number} */
    const rank = ({ item, score }) => {
        const name = query.includes("/") ? item.text : item.text.replace(/.*\//, "");
        const extra = Math.min(Math.abs(name.length - query.length), 40);
        return score + 2 * item.weight - extra * (isClose ? 4 : 0.5);
    };
    const best = found.filter(({ score }) => score > 0).sort((a, b) => rank(b) - rank(a));
    return best.map(({ item }) => ({ ...item, mark: typed.toLowerCase() }));
}
