// What is known of a symbol and of a call, as cards and symbol pages both show it.
"use strict";

const CALLEE_IS_SYMBOL = 1;
const THROUGH_POINTER = 2;

const ASSUMPTION = "Holds for the indexed callers; others may exist";
const ORDINALS = ["1st", "2nd", "3rd"];
const VALID_POINTER = "4096-ptr_max";
const ERROR_POINTER = "(-4095)-(-1)";
const POINTER_MEANINGS = new Map([
    ["0", "NULL"],
    [VALID_POINTER, "a valid pointer"],
    [ERROR_POINTER, "an ERR_PTR"],
]);
const TYPE_MEANINGS = new Map([
    ["PARAM_VALUE", "values it can have"],
    ["BUF_SIZE", "bytes to its object's end"],
    ["STR_LEN", "length of the string"],
    ["TERMINATED", "ends with a NUL"],
    ["BIT_INFO", "bits always set, and possible"],
    ["DATA_SOURCE", "where it comes from"],
    ["HARD_MAX", "a bound that it reaches"],
    ["FUZZY_MAX", "a bound that the code suggests"],
    ["UNITS", "what it counts"],
    ["USER_DATA", "user space chooses it"],
    ["PEER_DATA", "the peer chooses it"],
    ["LOCK2", "held on every path"],
    ["HALF_LOCKED2", "held on some paths"],
    ["TYPE_LOCK", "class of a lock that is held"],
    ["PREEMPT_ADD", "can be in atomic context"],
    ["TASK_NOT_RUNNING", "the task may be about to sleep"],
    ["RX_PATH", "can be on a receive path"],
]);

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

/**
 * The syntax of values, in words.
 * @param {Fact} fact
 */
function meaningOf([type, , , value]) {
    if (site.factTypes[type] !== "DATA_SOURCE")
        return value.includes("ptr_max") || value === ERROR_POINTER
            ? value
                  .split(",")
                  .map((range) => POINTER_MEANINGS.get(range) ?? range)
                  .join(" or ")
            : undefined;
    const [, number, path, isModified] = /^\$(\d+)(\S*)( \[m\])?$/.exec(value) ?? [];
    if (!number) return value.startsWith("r ") ? `the result of ${value.slice(2)}` : undefined;
    const place = ORDINALS[Number(number)] ?? `${Number(number) + 1}th`;
    return `${path ? "in " : ""}the caller's ${place} parameter${isModified ? ", modified" : ""}`;
}

/** @param {Fact} fact */
function factValue(fact) {
    const [type, , , value, symbolic, assumes] = fact;
    const isHidden = (symbolic && value === VALID_POINTER) || site.factTypes[type].includes("LOCK");
    return [
        symbolic ? [element("b", "", symbolic), " "] : null,
        !isHidden && [element("span", symbolic ? "dim" : "", value), gloss(meaningOf(fact))],
        assumes ? element("abbr", { title: ASSUMPTION }, " †") : null,
    ];
}

/**
 * A lock leads to its page.
 * @param {Fact} fact
 * @param {string} file of the call
 */
function factKey([type, , key, value], file) {
    const name = site.factTypes[type];
    const lock = name === "TYPE_LOCK" ? key : name.includes("LOCK") ? value : "";
    return lock ? lockLink(lock, site.files[file][0], key) : key;
}

/**
 * @param {Fact} fact
 * @param {CallData} data
 * @param {string} key of its fold
 */
function viaOf([, , , , , , ...chain], data, key) {
    if (!chain.length) return null;
    const steps = chain.map((index) => data.steps[index]);
    const origin = steps.find(([, , around]) => around)?.[2];
    return fold(key, `via ${labelOf(origin ?? "")}`, () => stepList(steps));
}

/**
 * Every row of caller information.
 * @param {Call} call
 * @param {CallData} data
 * @param {string} file
 */
function factTable(call, data, file) {
    const facts = call[4].map((index) => data.facts[index]);
    if (!facts.length)
        return element("p", "dim", "Nothing is known here beyond the arguments' types.");
    return [
        table(
            ["Type", "Parameter", "Key", "Value"],
            facts.map((fact, i) => [
                [site.factTypes[fact[0]], gloss(TYPE_MEANINGS.get(site.factTypes[fact[0]]))],
                fact[1] >= 0 && fact[1],
                factKey(fact, file),
                [factValue(fact), viaOf(fact, data, `via ${file} ${call[0]} ${call[1]} ${i}`)],
            ]),
            "facts",
        ),
        facts.some((fact) => fact[5]) && element("p", "gloss", `† ${ASSUMPTION}.`),
    ];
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
        symbol.isBuiltIn
            ? "built into the compiler"
            : kind === "token"
              ? "unresolved name"
              : `${symbol.isVirtual ? "virtual " : symbol.isStatic ? "static " : ""}${symbol.isClass ? "class" : kind}`,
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

/** @param {SymbolData} symbol */
function declarationOf(symbol) {
    const text = mainDefinition(symbol)?.[4];
    return text ? element("pre", "", sourceText(text, symbol)) : null;
}

/**
 * @param {SymbolData[]} symbols
 * @param {(key: string) => string} hrefOf
 */
function namesakeTable(symbols, hrefOf = symbolHref) {
    return table(
        ["Symbol", "Defined in", "Uses"],
        symbols.map((symbol) => {
            const [file, line, , , text] = mainDefinition(symbol) ?? [];
            const link = element(
                "a",
                { class: "name", href: hrefOf(symbol.key) },
                labelOf(symbol.key),
            );
            return [
                [link, tagsOf(symbol), text && element("div", "dim", sourceText(text, symbol))],
                file && line && placeLink(file, line, `${pathOf(file)}:${line}`),
                countOf(symbol.uses),
            ];
        }),
        "data",
    );
}
