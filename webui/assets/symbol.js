// symbol.html?KEY. A label that several symbols have gives a list of them.
"use strict";

{
    /** @param {SymbolData} symbol */
    const definitionSection = ({ defs }) =>
        defs.length > 0 &&
        section(
            "definitions",
            "Defined as",
            undefined,
            element(
                "ul",
                "plain",
                defs.map(([file, line, kind, isResolved]) =>
                    element(
                        "li",
                        "",
                        `${site.kinds[kind]} in `,
                        placeLink(file, line, `${pathOf(file)}:${line}`),
                        !isResolved && [" ", tag("not compiled")],
                    ),
                ),
            ),
        );

    /** @param {SymbolData} symbol */
    const partSection = (symbol) => {
        const { parts, value } = symbol;
        const isEnum = kindOf(symbol) === "enum";
        if (["struct", "union"].includes(kindOf(symbol)) && value !== undefined)
            return section(
                "members",
                "Layout and guards",
                undefined,
                part(() => layoutsOf(symbol)),
            );
        return (
            parts &&
            parts.length > 0 &&
            section(
                "members",
                isEnum ? "Enumerators" : "Members",
                parts.length,
                table(
                    ["Name", isEnum ? "Value" : "Type"],
                    parts.map(([key, text]) => [
                        symbolLink(key, labelOf(key).replace(/.*\./, "")),
                        text && isEnum ? withHex(text) : text,
                    ]),
                    "data",
                ),
            )
        );
    };

    /** @param {SymbolData} symbol */
    const holdingSection = (symbol) => {
        const isMember = kindOf(symbol) === "member";
        const holdings = symbol.holdings ?? [];
        return (
            holdings.length > 0 &&
            section(
                "implementations",
                isMember ? "Implementations" : "Stored in",
                holdings.length,
                table(
                    [isMember ? "Function" : "Member", "Stored by", "Place"],
                    holdings.map(([other, [file, line, around]]) => [
                        other && symbolLink(other),
                        around && symbolLink(around),
                        placeLink(file, line),
                    ]),
                    "data",
                ),
            )
        );
    };

    /**
     * @param {[string, number]} edge
     * @returns {GraphNode}
     */
    const nodeOf = ([key, edge]) => ({
        text: labelOf(key),
        href: symbolHref(key),
        note: site.edges[edge] === "direct" ? "" : site.edges[edge],
    });

    /**
     * @param {SymbolData} symbol
     * @param {GraphNode[]} callees
     */
    const graphOf = async (symbol, callees) => {
        const callers = (await someCallers(symbol, GRAPH.mostRows)).map(nodeOf);
        const hasMore = Boolean(symbol.callees) && callees.length > GRAPH.mostRows;
        return [
            drawGraph(
                "Callers on the left, callees on the right",
                labelOf(symbol.key),
                [callers, "#callers"],
                [callees, hasMore ? "#callees" : "#implementations"],
            ),
            [...callers, ...callees].some(({ note }) => note) &&
                element("p", "dim", "A dashed call goes through a pointer, or runs later."),
            hasMore &&
                element(
                    "div",
                    { id: "callees" },
                    element("h3", "", `All ${counted(callees.length, "callee")}`),
                    element(
                        "ul",
                        "names",
                        symbol.callees?.map(([key]) => element("li", "", symbolLink(key))),
                    ),
                ),
        ];
    };

    /** @param {SymbolData} symbol */
    const graphSection = (symbol) => {
        const held =
            kindOf(symbol) !== "member"
                ? []
                : [...new Set(symbol.holdings?.map(([key]) => key ?? ""))].map((key) =>
                      nodeOf([key, site.edges.indexOf("pointer")]),
                  );
        const callees = symbol.callees?.map(nodeOf) ?? held;
        return (
            (symbol.callers || callees.length > 0) &&
            section(
                "graph",
                "Callers and callees",
                undefined,
                part(() => graphOf(symbol, callees)),
            )
        );
    };

    /** @param {SymbolData} symbol */
    const useSection = (symbol) =>
        symbol.uses &&
        section("references", "Referenced in", countOf(symbol.uses), useList(symbol, "references"));

    /** @param {SymbolData} symbol */
    const outsideCallers = ({ escapes = [], isStatic, callers }) =>
        escapes.length > 0
            ? element(
                  "div",
                  { class: "notice", id: "outside" },
                  "Code outside the index can call it, since its address is handed on:",
                  element(
                      "ul",
                      "plain",
                      escapes.map(([through, [file, line, around]]) =>
                          element(
                              "li",
                              "",
                              around && ["by ", symbolLink(around), " "],
                              through && ["to ", element("code", "", through), " "],
                              placeLink(file, line),
                          ),
                      ),
                  ),
              )
            : element(
                  "p",
                  { class: "about", id: "outside" },
                  !callers && "No indexed code calls it. ",
                  !isStatic && "It is not static, so it may have callers outside the index.",
              );

    /** @param {SymbolData} symbol */
    const callerSection = (symbol) =>
        (symbol.callers || kindOf(symbol) === "function") &&
        section(
            "callers",
            "Caller information",
            countOf(symbol.callers),
            kindOf(symbol) === "function" && outsideCallers(symbol),
            symbol.callers && callerList(symbol),
        );

    /** @param {SymbolData} token */
    const unresolvedSection = (token) => {
        const id = `unresolved-${token.tree}`;
        const title = token.isBuiltIn ? "Used" : "Unresolved";
        return section(
            id,
            site.trees.length > 1 ? `${title} in ${site.trees[token.tree][0]}` : title,
            countOf(token.uses),
            element(
                "p",
                "dim",
                token.isBuiltIn
                    ? "The compiler itself gives this name its meaning."
                    : "The compiler did not see these: they match by name alone.",
            ),
            useList(token, id),
        );
    };

    /**
     * The other pages that are about it.
     * @param {SymbolData} symbol
     */
    const furtherPages = async (symbol) => {
        const label = labelOf(symbol.key);
        const kind = kindOf(symbol);
        const isData = kind === "member" || kind === "variable";
        /** @type {[Content, string][]} */
        const links = [];
        /** @type {VerbList | false} */
        const verbs = ["function", "macro"].includes(kind) && (await load("verbs"));
        if (
            verbs &&
            verbs.trees.includes(symbol.tree) &&
            verbs.functions.some(([it]) => it === label)
        )
            links.push(
                ["Follow it down to the driver", `traces.html${queryOf(label, {})}`],
                ["Why it fails", `errors.html${queryOf(label, {})}`],
            );
        const locks = isData ? await locksNamed(label) : [];
        if (locks.some((lock) => lock[6][0] === label && lock[1] === site.trees[symbol.tree][0]))
            links.push(["Where this lock is taken, and its order", lockHref(label, symbol.tree)]);
        const flow = (/** @type {string} */ back) => `flow.html${queryOf(symbol.key, { back })}`;
        if (symbol.flow && isData)
            links.push(["Where its value goes", flow("")], ["Where it comes from", flow("1")]);
        else if (symbol.flow) links.push(["The flow of its parameters", flow("")]);
        return links.length > 0 && chips("Other pages", links);
    };

    /**
     * @param {SymbolData} symbol
     * @param {number} namesakes
     */
    const introduction = (symbol, namesakes) => [
        namesakes > 1 &&
            element(
                "p",
                "about",
                element(
                    "a",
                    { href: queryOf(labelOf(symbol.key), {}) },
                    `One of ${namesakes} symbols with this name`,
                ),
            ),
        declarationOf(symbol),
        symbol.owner && element("p", "", "Part of ", symbolLink(symbol.owner)),
        symbol.owner && kindOf(symbol) === "member" && part(() => guardOf(symbol)),
        symbol.runsAs && element("p", "", "Its body is compiled as ", symbolLink(symbol.runsAs)),
        part(() => furtherPages(symbol)),
        symbol.comment && documentation(symbol.comment),
    ];

    /** @param {string} label */
    const noSuchSymbol = (label) =>
        notice([
            "The index has no such symbol. ",
            element("a", { href: `search.html?${encodeURIComponent(label)}` }, "Search for it"),
        ]);

    route(async () => {
        const { subject } = readQuery();
        const label = labelOf(subject);
        const all = await loadNamesakes(subject);
        const resolved = all.filter((symbol) => kindOf(symbol) !== "token");
        const symbol =
            resolved.length === 1 ? resolved[0] : resolved.find(({ key }) => key === subject);
        const tokens = all.filter(
            (token) =>
                kindOf(token) === "token" && token.uses && (!symbol || token.tree === symbol.tree),
        );
        const sections = [
            definitionSection,
            kinSection,
            methodSection,
            partSection,
            holdingSection,
            graphSection,
            useSection,
            callerSection,
        ];
        document.title = `${label || "Symbol"} - rdmaxref`;
        return [
            element("h1", "path", label || "Symbol", symbol && tagsOf(symbol)),
            !all.length && noSuchSymbol(label),
            symbol
                ? introduction(symbol, resolved.length)
                : resolved.length > 0 && namesakeTable(resolved),
            withContents([
                ...sections.map((make) => symbol && make(symbol)),
                ...tokens.map(unresolvedSection),
            ]),
        ];
    });
}
