// Search as you type. webui/search_data.c explains how few of the names are loaded.
"use strict";

{
    const MOST_RESULTS = 30;
    const MOST_WORDS = 4;

    /** @typedef {{text: string, lower: string, kind: string, weight: number, href: string}} Item */

    /** @type {Map<string, Item>} */
    const known = new Map();
    /** @type {Map<string, Item[]>} */
    const itemsOfPage = new Map();
    let selected = 0;

    const input = element("input", {
        type: "search",
        role: "combobox",
        placeholder: "Search symbols and files  ( / )",
        autocomplete: "off",
        autocapitalize: "off",
        spellcheck: "false",
        "aria-label": "Search symbols and files",
        "aria-autocomplete": "list",
        "aria-controls": "results",
        "aria-expanded": "false",
    });
    const list = element("div", { id: "results", role: "listbox", "aria-label": "Results" });
    const status = element("p", { role: "status" });
    const popup = element("div", { class: "popup", hidden: "hidden" }, list, status);
    const form = element("form", { role: "search" }, input, popup);

    /** @param {string} name */
    const itemOf = (name) => {
        const text = name.slice(0, -2);
        const kind = site.kinds[name.charCodeAt(name.length - 2) - 97];
        const item = known.get(name) ?? {
            text,
            lower: text.toLowerCase(),
            kind: kind === "token" ? "unresolved" : kind,
            weight: name.charCodeAt(name.length - 1) - 97 - (kind === "token" ? 12 : 0),
            href: symbolHref(text),
        };
        known.set(name, item);
        return item;
    };

    /** @returns {Item[]} */
    const fileItems = () =>
        Object.keys(site.files)
            .filter(pageOf)
            .map((file) => ({
                text: pathOf(file),
                lower: pathOf(file).toLowerCase(),
                kind: "file",
                weight: 3,
                href: pageOf(file),
            }));

    /**
     * The page where `text` would stand, and the next if that begins with it too.
     * @param {SearchData} index
     * @param {string} text
     */
    const pagesFor = (index, text) => {
        const next = index.pages.findIndex(([first]) => first.toLowerCase() >= text);
        const pages =
            next < 0
                ? index.pages.slice(-1)
                : index.pages
                      .slice(Math.max(next - 1, 0), next + 1)
                      .filter(
                          ([first], i) =>
                              (i === 0 && next > 0) ||
                              next === 0 ||
                              first.toLowerCase().startsWith(text.slice(0, 4)),
                      );
        return pages.map(([, name]) => name);
    };

    /** @param {string} query */
    const candidatesFor = async (query) => {
        /** @type {[SearchData, void]} */
        const [index] = await Promise.all([load("search"), siteIsLoaded()]);
        if (!itemsOfPage.has(""))
            itemsOfPage.set("", [...index.popular.map(itemOf), ...fileItems()]);
        const words = [...query.matchAll(/(?<=^|[_.])[^_.]/g)]
            .map((word) => query.slice(word.index))
            .filter((text, i) => i === 0 || text.length > 2)
            .slice(0, MOST_WORDS);
        const names = query.includes("/") ? [] : words.flatMap((text) => pagesFor(index, text));
        await Promise.all(
            names
                .filter((name) => !itemsOfPage.has(name))
                .map(async (name) => itemsOfPage.set(name, (await load(name)).map(itemOf))),
        );
        return new Set(["", ...names].flatMap((name) => itemsOfPage.get(name) ?? []));
    };

    /**
     * The fewest letters to add, drop, change or swap so that `text` holds `query`.
     * @param {string} query
     * @param {string} text
     */
    const typosIn = (query, text) => {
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
    };

    /**
     * Higher is better; 0 if the item does not hold the query.
     * @param {string} query
     * @param {Item} item
     */
    const closeness = (query, { lower }) => {
        const at = lower.indexOf(query);
        if (at < 0) return 0;
        if (lower === query) return 400;
        if (lower.endsWith(`.${query}`) || lower.endsWith(`/${query}`)) return 330;
        return at === 0 ? 320 : "_./".includes(lower[at - 1]) ? 310 : 290;
    };

    /**
     * @param {string} query
     * @param {Set<Item>} candidates
     */
    const best = (query, candidates) => {
        let found = [...candidates].map((item) => ({ item, score: closeness(query, item) }));
        const isExact = found.some(({ score }) => score > 0);
        if (!isExact && query.length > 3 && query.length < 100) {
            const allowed = query.length > 8 ? 2 : 1;
            found = found.map(({ item }) => ({
                item,
                score: (allowed + 1 - typosIn(query, item.lower)) * 100,
            }));
        }
        const rank = (/** @type {{item: Item, score: number}} */ { item, score }) =>
            score +
            2 * item.weight -
            Math.abs(item.text.length - query.length) * (isExact ? 0.5 : 4);
        const items = found.filter(({ score }) => score > 0).sort((a, b) => rank(b) - rank(a));
        return { isExact, items: items.slice(0, MOST_RESULTS).map(({ item }) => item) };
    };

    /** @param {number} index */
    const select = (index) => {
        const options = [...list.children];
        selected = (index + options.length) % (options.length || 1);
        options.forEach((option, i) => option.setAttribute("aria-selected", `${i === selected}`));
        options[selected]?.scrollIntoView({ block: "nearest" });
        input.setAttribute("aria-activedescendant", options[selected]?.id ?? "");
    };

    /** @param {boolean} isShown */
    const showPopup = (isShown) => {
        popup.hidden = !isShown;
        input.ariaExpanded = `${isShown}`;
    };

    /**
     * @param {Item} item
     * @param {string} query
     */
    const marked = ({ text, lower }, query) => {
        const at = lower.indexOf(query);
        const end = at + query.length;
        return at < 0
            ? text
            : [text.slice(0, at), element("b", "", text.slice(at, end)), text.slice(end)];
    };

    const search = async () => {
        const typed = input.value;
        const [, name, line] = /** @type {string[]} */ (/^(.*?)(?::(\d*))?$/.exec(typed.trim()));
        const query = name
            .toLowerCase()
            .replace(/^(struct|union|enum) +|\(.*$/g, "")
            .replace("->", ".")
            .replace(/ +/g, "_");
        const { isExact, items } = best(query, query ? await candidatesFor(query) : new Set());
        if (typed !== input.value) return;
        fill(
            list,
            items.map((item, i) =>
                element(
                    "a",
                    {
                        id: `result-${i}`,
                        role: "option",
                        tabindex: "-1",
                        href: item.href + (line && item.kind === "file" ? `#L${line}` : ""),
                    },
                    element("span", "", marked(item, query)),
                    tag(item.kind),
                ),
            ),
        );
        list.hidden = !items.length;
        fill(status, !items.length ? "Nothing has this name." : !isExact && "Close spellings");
        showPopup(query !== "");
        select(0);
    };

    let lastSearch = Promise.resolve();
    input.oninput = input.onfocus = () => {
        lastSearch = search().catch((error) => {
            fill(status, error.message);
            showPopup(true);
        });
    };
    input.onblur = () => showPopup(false);
    popup.onmousedown = (event) => event.preventDefault();
    input.onkeydown = (event) => {
        if (event.key === "Escape") input.blur();
        else if (event.key === "ArrowDown" || event.key === "ArrowUp")
            select(selected + (event.key === "ArrowDown" ? 1 : -1));
        else return;
        event.preventDefault();
    };
    form.onsubmit = async (event) => {
        event.preventDefault();
        await lastSearch;
        /** @type {HTMLElement | undefined} */ (list.children[selected])?.click();
        input.blur();
    };
    addEventListener("keydown", (event) => {
        if (event.key !== "/" || event.ctrlKey || event.target instanceof HTMLInputElement) return;
        event.preventDefault();
        input.focus();
        input.select();
    });
    THEME_SWITCH.before(form);
}
