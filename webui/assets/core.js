// What all pages share: loading data, making elements, and links. The scripts are classic ones in
// one global scope, since modules do not load from file://.
"use strict";

const ROOT = document.body.dataset.root ?? "";
const MAIN = /** @type {HTMLElement} */ (document.querySelector("main"));

/** @type {Site} Set once `siteIsLoaded`. */
let site;

/** @type {Map<string, Promise<any>>} */
const requests = new Map();
/** @type {Map<string, (value: any) => void>} */
const receivers = new Map();

/**
 * Each script in data/ calls this.
 * @param {string} name
 * @param {unknown} value
 */
function loaded(name, value) {
    receivers.get(name)?.(value);
}

/**
 * @param {string} name
 * @returns {Promise<any>}
 */
function load(name) {
    const request =
        requests.get(name) ??
        new Promise((resolve, reject) => {
            const script = document.createElement("script");
            script.src = `${ROOT}data/${name}.js`;
            script.onload = script.onerror = () => {
                script.remove();
                if (receivers.delete(name)) {
                    requests.delete(name);
                    reject(new Error(`data/${name}.js could not be loaded`));
                }
            };
            receivers.set(name, (value) => {
                receivers.delete(name);
                resolve(value);
            });
            document.head.append(script);
        });
    requests.set(name, request);
    return request;
}

async function siteIsLoaded() {
    site = await load("site");
}

/**
 * As shard_of() in webui/output.c.
 * @param {string} text
 * @param {number} count
 */
function shardOf(text, count) {
    let hash = 2166136261;
    for (const byte of new TextEncoder().encode(text))
        hash = Math.imul(hash ^ byte, 16777619) >>> 0;
    return hash % count;
}

/**
 * Strings become text, never markup.
 * @param {Element} parent
 * @param {Content[]} content
 */
function add(parent, ...content) {
    for (const item of content) {
        if (Array.isArray(item)) item.forEach((part) => add(parent, part));
        else if (item || item === 0)
            parent.append(typeof item === "number" ? item.toLocaleString("en") : item);
    }
}

/**
 * @param {Element} parent
 * @param {Content[]} content
 */
function fill(parent, ...content) {
    parent.replaceChildren();
    add(parent, content);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Record<string, string>} attributes or just the class
 * @param {Content[]} content
 */
function element(tag, attributes = "", ...content) {
    const made = document.createElement(tag);
    const all = typeof attributes === "string" ? { class: attributes } : attributes;
    for (const [name, value] of Object.entries(all)) if (value) made.setAttribute(name, value);
    add(made, content);
    return made;
}

/**
 * @param {Content} content
 * @param {() => void} action
 */
function button(content, action) {
    const made = element("button", { type: "button" }, content);
    made.onclick = action;
    return made;
}

/**
 * @param {string[]} heads
 * @param {Content[][]} rows
 * @param {string} className
 */
function table(heads, rows, className) {
    return element(
        "table",
        className,
        element(
            "thead",
            "",
            element(
                "tr",
                "",
                heads.map((head) => element("th", "", head)),
            ),
        ),
        element(
            "tbody",
            "",
            rows.map((cells) =>
                element(
                    "tr",
                    "",
                    cells.map((cell) => element("td", "", cell)),
                ),
            ),
        ),
    );
}

/**
 * A labelled list to choose from.
 * @param {string} label
 * @param {[value: string, text: string][]} options
 * @param {string} chosen
 * @param {(value: string) => void} choose
 */
function choice(label, options, chosen, choose) {
    const select = element(
        "select",
        "",
        options.map(([value, text]) => new Option(text, value)),
    );
    select.value = chosen;
    select.onchange = () => choose(select.value);
    return element("label", "", label, " ", select);
}

/**
 * Its content is made when it is first opened.
 * @param {Content} summary
 * @param {() => Content | Promise<Content>} makeContent
 */
function fold(summary, makeContent, isOpen = false) {
    const details = element("details", "", element("summary", "", summary));
    details.addEventListener(
        "toggle",
        () => {
            Promise.resolve(makeContent())
                .catch(failure)
                .then((content) => add(details, content));
        },
        { once: true },
    );
    details.open = isOpen;
    return details;
}

/** @param {Error} error */
function failure(error) {
    return element("p", { class: "failure", role: "alert" }, error.message);
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
    return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {Content} content */
function tag(content) {
    return element("span", "tag", content);
}

/** @param {string} key */
function labelOf(key) {
    return key.replace(/~[0-9a-f]+$/, "");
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
    await siteIsLoaded();
    const label = labelOf(key);
    /** @type {SymbolData[]} */
    const shard = await load(`symbols/${shardOf(label, site.symbolShards)}`);
    return shard.filter((symbol) => labelOf(symbol.key) === label);
}

/** @param {SymbolData} symbol */
function kindOf(symbol) {
    return site.kinds[symbol.kind];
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
    const [tree, path, page] = site.files[file];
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
            element("li", "", around && symbolLink(around), " ", placeLink(file, line)),
        ),
    );
}

/** The URL's query: a subject, then options, as in `?ib_post_send&role=call`. */
function readQuery() {
    const options = new URLSearchParams(location.search);
    const [subject, value] = [...options][0] ?? [];
    return { subject: value === "" ? subject : "", options };
}

/**
 * @param {string} subject
 * @param {Record<string, string>} options
 */
function queryOf(subject, options) {
    const given = new URLSearchParams(Object.entries(options).filter(([, value]) => value));
    return `?${[encodeURIComponent(subject), String(given)].filter(Boolean).join("&")}`;
}

/**
 * Shows what the URL asks for, now and after each step through the history. Returns a function
 * that goes to another query.
 * @param {() => Content | Promise<Content>} render
 */
function route(render, container = MAIN) {
    let shown = "-";
    async function show() {
        const wanted = location.search;
        if (wanted === shown) return;
        shown = wanted;
        const content = await Promise.resolve(render()).catch(failure);
        if (wanted !== shown) return;
        const controls = () => [...container.querySelectorAll("select")];
        const focused = controls().findIndex((control) => control === document.activeElement);
        fill(container, content);
        controls()[focused]?.focus();
        if (location.hash && focused < 0)
            document.getElementById(location.hash.slice(1))?.scrollIntoView();
    }
    addEventListener("popstate", show);
    show();
    return (/** @type {string} */ query) => {
        history.pushState(null, "", query);
        show();
    };
}

function switchTheme() {
    const { dataset } = document.documentElement;
    const isDark = dataset.theme
        ? dataset.theme === "dark"
        : matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = isDark ? "light" : "dark";
    try {
        localStorage.setItem("rdmaxref-theme", dataset.theme);
    } catch {
        // Without storage, the choice lasts for this page.
    }
}

const THEME_SWITCH = button("◐", switchTheme);
THEME_SWITCH.className = "theme";
THEME_SWITCH.title = THEME_SWITCH.ariaLabel = "Switch between light and dark";
document.querySelector("header")?.append(THEME_SWITCH);
