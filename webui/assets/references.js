// The long lists of a symbol's page: its uses and its callers. They are loaded and drawn a batch
// at a time, so that their length does not matter.
"use strict";

/**
 * @template Row
 * @param {Rows<Row> | undefined} rows
 */
function countOf(rows) {
    return !rows ? 0 : Array.isArray(rows) ? rows.length : rows.count;
}

/**
 * Yields each row with its function and file filled in.
 * @template {UseRow | CallerRow} Row
 * @param {Rows<Row> | undefined} rows
 * @returns {AsyncGenerator<{row: Row, around: string, file: string}>}
 */
async function* eachRow(rows) {
    let around = "";
    let file = "";
    for (const part of !rows ? [] : Array.isArray(rows) ? [rows] : rows.parts) {
        for (const row of typeof part === "string" ? await load(part) : part) {
            around = row[3] ?? around;
            file = row[4] ?? file;
            yield { row, around, file };
        }
    }
}

/**
 * Shows the first batch, with a button for the next.
 * @param {number} total
 * @param {number} batch
 * @param {(list: HTMLElement) => Promise<void>} addOne
 */
async function inBatches(total, batch, addOne) {
    const list = element("div");
    let shown = 0;
    const more = button("", () => addBatch().catch((error) => more.replaceWith(failure(error))));
    async function addBatch() {
        more.ariaBusy = "true";
        const count = Math.min(batch, total - shown);
        shown += count;
        for (let i = 0; i < count; i++) await addOne(list);
        more.ariaBusy = "false";
        more.hidden = shown === total;
        fill(more, `Show more (${(total - shown).toLocaleString("en")} left)`);
    }
    await addBatch();
    return [list, more];
}

/**
 * @param {string} text
 * @param {string} name
 */
function withNameMarked(text, name) {
    return text.split(/([\w$]+)/).reduce(
        (/** @type {Content[]} */ parts, word) => {
            const last = parts.length - 1;
            if (word === name) parts.push(element("mark", "", word), "");
            else parts[last] += word;
            return parts;
        },
        [""],
    );
}

/** @param {SymbolData} symbol */
function usesByRole({ roles, uses }) {
    return (
        roles ??
        site.roles.map((_, role) =>
            Array.isArray(uses) ? uses.filter((use) => use[1] === role).length : 0,
        )
    );
}

/**
 * @param {SymbolData} symbol
 * @param {string} role or "" for all
 */
function useList(symbol, role) {
    const rows = eachRow(symbol.uses);

    const total = role ? (usesByRole(symbol)[site.roles.indexOf(role)] ?? 0) : countOf(symbol.uses);
    let lastFile = "";
    let lastAround = "";
    return inBatches(total, 300, async (list) => {
        let use;
        do use = (await rows.next()).value;
        while (role && site.roles[use.row[1]] !== role);
        const {
            row: [line, useRole, text],
            around,
            file,
        } = use;
        if (file !== lastFile)
            add(list, element("h3", "file", element("a", { href: pageOf(file) }, pathOf(file))));
        add(
            list,
            element(
                "div",
                "use",
                placeLink(file, line, `${line}`),
                element("code", "", withNameMarked(sourceText(text, symbol), nameOf(symbol))),
                element("span", "dim", site.roles[useRole]),
                element(
                    "span",
                    "",
                    around && (around !== lastAround || file !== lastFile) && symbolLink(around),
                ),
            ),
        );
        [lastFile, lastAround] = [file, around];
    });
}

/**
 * @param {SymbolData} symbol
 * @param {string} file
 * @param {CallerRow} row
 */
async function callerFacts(symbol, file, [line, column]) {
    const { calls, data } = await loadCalls(file, line, column);
    const own = calls.filter(
        ([, , callee, , , ...targets]) =>
            callee === symbol.key || targets.some(([key]) => key === symbol.key),
    );
    return (own.length ? own : calls).map((call) => [
        call[2] !== symbol.key && element("p", "dim", "The call of ", calleeOf(call), ":"),
        factTable(call, data),
    ]);
}

/** @param {SymbolData} symbol */
function callerList(symbol) {
    const OPEN_AT_FIRST = 5;
    const rows = eachRow(symbol.callers);
    return inBatches(countOf(symbol.callers), 100, async (list) => {
        const { row, around, file } = (await rows.next()).value;
        const edge = site.edges[row[2]];
        const isOpen = list.childElementCount < OPEN_AT_FIRST;
        add(
            list,
            element(
                "div",
                "caller",
                element(
                    "h3",
                    "",
                    symbolLink(around),
                    " ",
                    placeLink(file, row[0]),
                    edge !== "direct" && [" ", tag(edge)],
                ),
                fold("Facts", () => callerFacts(symbol, file, row), isOpen),
            ),
        );
    });
}

/**
 * The first different callers, for the graph.
 * @param {SymbolData} symbol
 * @param {number} limit
 */
async function someCallers(symbol, limit) {
    /** @type {Map<string, number>} */
    const edges = new Map();
    for await (const { row, around } of eachRow(symbol.callers)) {
        edges.set(around, row[2]);
        if (edges.size > limit) break;
    }
    return [...edges];
}
