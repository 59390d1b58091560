// The long lists of a symbol's page: its uses and its callers. They are loaded and drawn a batch
// at a time, and only the parts that a filter lets through, so their length does not matter.
"use strict";

/** @typedef {{file: string, sort: number, count: number}} Tally Rows of one file and role or edge. */

/**
 * The parts of a list, each with what it holds.
 * @template {UseRow | CallerRow} Row
 * @param {Rows<Row> | undefined} rows
 * @param {number} sortAt where a row has its role or edge
 * @returns {{tallies: Tally[], load: () => Promise<Row[]>}[]}
 */
function partsOf(rows = [], sortAt) {
    if (Array.isArray(rows)) {
        const tallies = placedRows(rows).map(({ row, file }) => ({
            file,
            sort: Number(row[sortAt]),
            count: 1,
        }));
        return [{ tallies, load: async () => rows }];
    }
    return rows.parts.map(([name, ...tallies]) => ({
        tallies: tallies.map(([file, sort, count]) => ({ file, sort, count })),
        load: () => load(name),
    }));
}

/**
 * Filters for a list, and a function that gives the next rows that pass them.
 * @template {UseRow | CallerRow} Row
 * @param {Rows<Row> | undefined} rows
 * @param {number} sortAt
 * @param {Facet<Tally>[]} facets
 * @param {string} noun
 * @param {string} id of its section
 */
function filteredRows(rows, sortAt, facets, noun, id) {
    const parts = partsOf(rows, sortAt);
    const all = parts.flatMap(({ tallies }) => tallies);
    const chosen = filter(all, [...facets, ...PLACE_FACETS], noun, `#${id}`);
    const waiting = parts.filter(({ tallies }) => tallies.some(chosen.passes));
    /** @type {ReturnType<typeof placedRows<Row>>} */
    let ready = [];
    const next = async (/** @type {number} */ count) => {
        for (; ready.length < count && waiting.length; waiting.shift())
            ready = ready.concat(
                placedRows(await waiting[0].load()).filter(({ row, file }) =>
                    chosen.passes({ file, sort: Number(row[sortAt]), count: 1 }),
                ),
            );
        return ready.splice(0, count);
    };
    return { ...chosen, key: `${id} ${chosen.key}`, next };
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

/**
 * @param {SymbolData} symbol
 * @param {string} id of its section
 */
function useList(symbol, id) {
    /** @type {Facet<Tally>} */
    const roles = {
        name: "role",
        valuesOf: ({ sort }) => [site.roles[sort]],
        resolve: oneOf(site.roles),
    };
    const { bar, key, total, next } = filteredRows(symbol.uses, 1, [roles], "reference", id);
    const name = nameOf(symbol).replace(/.*::/, "");
    let last = { file: "", around: "" };
    /** @type {(use: {row: UseRow, around: string, file: string}) => Content} */
    const drawUse = ({ row: [line, role, text], around, file }) => {
        const isNewFile = file !== last.file;
        const isNewFunction = isNewFile || around !== last.around;
        last = { file, around };
        return [
            isNewFile && element("h3", "file", element("a", { href: pageOf(file) }, pathOf(file))),
            element(
                "div",
                "use",
                placeLink(file, line, `${line}`),
                element("code", "", withNameMarked(sourceText(text, symbol), name)),
                element("span", "dim", site.roles[role]),
                element("span", "", around && isNewFunction && symbolLink(around)),
            ),
        ];
    };
    return [bar, inBatches(key, total, 300, async (count) => (await next(count)).map(drawUse))];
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
        factTable(call, data, file),
    ]);
}

/** @param {SymbolData} symbol */
function callerList(symbol) {
    const OPEN_AT_FIRST = 5;
    const MOST_AT_ONCE = 1000;
    const { bar, key, total, next } = filteredRows(symbol.callers, 2, [], "call", "callers");
    const areAllOpen = view.open.calls;
    let drawn = 0;
    /** @type {(caller: {row: CallerRow, around: string, file: string}) => Content} */
    const drawCaller = ({ row, around, file }) => {
        const edge = site.edges[row[2]];
        return element(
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
            fold(
                `call ${file} ${row[0]} ${row[1]}`,
                "Facts",
                () => callerFacts(symbol, file, row),
                areAllOpen ?? drawn++ < OPEN_AT_FIRST,
            ),
        );
    };
    const toggleAll = () => {
        for (const each of Object.keys(view.open))
            if (each.startsWith("call ")) delete view.open[each];
        view.open.calls = !areAllOpen;
        if (!areAllOpen) view.shown[key] = Math.max(view.shown[key] ?? 0, MOST_AT_ONCE);
        redraw();
    };
    return [
        bar,
        total > 1 && element("p", "", button(areAllOpen ? "Close all" : "Open all", toggleAll)),
        inBatches(key, total, 100, async (count) => (await next(count)).map(drawCaller)),
    ];
}

/**
 * The first different callers, for the graph.
 * @param {SymbolData} symbol
 * @param {number} limit
 */
async function someCallers(symbol, limit) {
    /** @type {Map<string, number>} */
    const edges = new Map();
    for (const each of partsOf(symbol.callers, 2))
        for (const { row, around } of placedRows(await each.load()))
            if (edges.set(around, row[2]).size > limit) return [...edges];
    return [...edges];
}
