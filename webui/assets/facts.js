// What is known of a symbol and of a call, as cards and symbol pages both show it.
"use strict";

const CALLEE_IS_SYMBOL = 1;
const THROUGH_POINTER = 2;

/**
 * The calls that start at a place; a macro can hold several.
 * @param {string} file
 * @param {number} line
 * @param {number} column
 */
async function loadCalls(file, line, column) {
    await siteIsLoaded();
    /** @type {CallData} */
    const data = await load(`calls/${file}-${Math.floor(line / site.linesInCallData)}`);
    const calls = data.calls.filter((call) => call[0] === line && call[1] === column);
    return { calls, data };
}

/** @param {Call} call */
function calleeOf([, , callee, flags]) {
    return flags & CALLEE_IS_SYMBOL ? symbolLink(callee) : element("code", "", callee);
}

/** @param {Fact} fact */
function factValue([, , , value, symbolic, assumes]) {
    const isAddress = value === "4096-ptr_max";
    return [
        symbolic ? [element("b", "", symbolic), " "] : null,
        symbolic && isAddress ? null : element("span", symbolic ? "dim" : "", value),
        assumes ? element("abbr", { title: "Holds for the callers that are indexed" }, " †") : null,
    ];
}

/**
 * @param {Fact} fact
 * @param {CallData} data
 */
function viaOf([, , , , , , ...chain], data) {
    if (!chain.length) return null;
    const steps = chain.map((index) => data.steps[index]);
    const [, , origin] = steps[0];
    return fold(`via ${labelOf(origin ?? "")}`, () => stepList(steps));
}

/**
 * Every row of caller information.
 * @param {Call} call
 * @param {CallData} data
 */
function factTable(call, data) {
    const facts = call[4].map((index) => data.facts[index]);
    if (!facts.length)
        return element("p", "dim", "Nothing is known here beyond the arguments' types.");
    return table(
        ["Type", "Parameter", "Key", "Value"],
        facts.map((fact) => [
            site.factTypes[fact[0]],
            fact[1] >= 0 && fact[1],
            fact[2],
            [factValue(fact), viaOf(fact, data)],
        ]),
        "facts",
    );
}

/** @param {Call} call */
function targetList([, , , flags, , ...targets]) {
    if (!targets.length)
        return flags & THROUGH_POINTER ? element("p", "dim", "Its targets are unknown.") : null;
    return element(
        "div",
        "",
        element("h3", "", `Can run ${counted(targets.length, "function")}`),
        element(
            "ul",
            "names",
            targets.map(([key, edge]) =>
                element(
                    "li",
                    "",
                    symbolLink(key),
                    site.edges[edge] !== "pointer" && [" ", tag(site.edges[edge])],
                ),
            ),
        ),
    );
}

/** @param {SymbolData} symbol */
function mainDefinition({ defs }) {
    const rank = (/** @type {SymbolData["defs"][0]} */ [, , kind, isResolved]) =>
        (site.kinds[kind] === "prototype" ? 0 : 1) + 2 * isResolved;
    return [...defs].sort((a, b) => rank(b) - rank(a)).at(0);
}

/** @param {string} value */
function withHex(value) {
    return BigInt(value) > 9n ? `${value} = 0x${BigInt(value).toString(16)}` : value;
}

/** @param {string} bits */
function offsetText(bits) {
    const offset = Number(bits);
    return Math.floor(offset / 8) + (offset % 8 ? `, bit ${offset % 8}` : "");
}

/** @param {SymbolData} symbol */
function tagsOf(symbol) {
    const kind = kindOf(symbol);
    const { value } = symbol;
    const measure =
        value === undefined
            ? ""
            : kind === "member"
              ? `offset ${offsetText(value)}`
              : kind === "struct" || kind === "union"
                ? counted(Number(value), "byte")
                : `value ${withHex(value)}`;
    return [
        kind === "token" ? "unresolved name" : `${symbol.isStatic ? "static " : ""}${kind}`,
        measure,
        site.trees.length > 1 && site.trees[symbol.tree][0],
    ]
        .filter(Boolean)
        .map((text) => [" ", tag(text)]);
}

/**
 * A comment without its stars; kernel-doc's parameters become a list.
 * @param {string} comment
 */
function documentation(comment) {
    const text = comment
        .replace(/^\/\*+|\s*\*+\/$/g, "")
        .replace(/^[ \t]*\* ?/gm, "")
        .trim();
    return element(
        "div",
        "doc",
        text.split(/\n\s*\n|\n(?=\s*@[\w.]+ *:)/).map((paragraph) => {
            const [, name, rest] = /^\s*@([\w.]+) *:([^]*)/.exec(paragraph) ?? [];
            const isLaidOut = /\n\s*([-*+|]|\d+[.)]) /.test(paragraph);
            return name
                ? element("p", "parameter", element("code", "", name), rest)
                : element("p", isLaidOut ? "laid-out" : "", paragraph);
        }),
    );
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

/** @param {SymbolData} symbol */
function declarationOf(symbol) {
    const text = mainDefinition(symbol)?.[4];
    return text ? element("pre", "", sourceText(text, symbol)) : null;
}
