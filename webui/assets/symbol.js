// symbol.html?KEY. A label that several symbols have gives a list of them.
"use strict";

{
    /** @typedef {{id: string, title: string, count?: number, content: Content}} Section */

    /**
     * @param {SymbolData} symbol
     * @returns {Section | false}
     */
    const definitionSection = (symbol) =>
        symbol.defs.length > 0 && {
            id: "definitions",
            title: "Defined as",
            content: element(
                "ul",
                "plain",
                symbol.defs.map(([file, line, kind, isResolved]) =>
                    element(
                        "li",
                        "",
                        `${site.kinds[kind]} in `,
                        placeLink(file, line, `${pathOf(file)}:${line}`),
                        !isResolved && [" ", tag("not compiled")],
                    ),
                ),
            ),
        };

    /**
     * @param {SymbolData} symbol
     * @returns {Section | undefined}
     */
    const partSection = ({ parts }) => {
        const isEnum = parts?.[0].length === 2;
        return (
            parts && {
                id: "members",
                title: isEnum ? "Enumerators" : "Members",
                count: parts.length,
                content: isEnum
                    ? table(
                          ["Name", "Value"],
                          parts.map(([key, value]) => [symbolLink(key), value && withHex(value)]),
                          "data",
                      )
                    : table(
                          ["Offset", "Size", "Name", "Type"],
                          parts.map(([key, offset, type, size, bits]) => [
                              offset && offsetText(offset),
                              bits
                                  ? counted(bits, "bit")
                                  : size !== undefined && size >= 0 && `${size}`,
                              symbolLink(key, labelOf(key).replace(/.*\./, "")),
                              type,
                          ]),
                          "data",
                      ),
            }
        );
    };

    /**
     * @param {SymbolData} symbol
     * @returns {Section | false}
     */
    const holdingSection = (symbol) => {
        const isMember = kindOf(symbol) === "member";
        const holdings = symbol.holdings ?? [];
        return (
            holdings.length > 0 && {
                id: "implementations",
                title: isMember ? "Implementations" : "Stored in",
                count: holdings.length,
                content: table(
                    [isMember ? "Function" : "Member", "Stored by", "Place"],
                    holdings.map(([other, [file, line, around]]) => [
                        other && symbolLink(other),
                        around && symbolLink(around),
                        placeLink(file, line),
                    ]),
                    "data",
                ),
            }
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
     * @returns {Promise<Section | false>}
     */
    const graphSection = async (symbol) => {
        const callers = (await someCallers(symbol, GRAPH.mostRows)).map(nodeOf);
        const held =
            kindOf(symbol) !== "member"
                ? []
                : [...new Set(symbol.holdings?.map(([key]) => key ?? ""))].map((key) =>
                      nodeOf([key, site.edges.indexOf("pointer")]),
                  );
        const callees = symbol.callees?.map(nodeOf) ?? held;
        const hasMore = Boolean(symbol.callees) && callees.length > GRAPH.mostRows;
        return (
            callers.length + callees.length > 0 && {
                id: "graph",
                title: "Callers and callees",
                content: [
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
                ],
            }
        );
    };

    /**
     * @param {SymbolData} symbol
     * @param {string} role
     * @returns {Promise<Section | undefined>}
     */
    const useSection = async (symbol, role) => {
        const counts = usesByRole(symbol);
        /** @type {[string, string][]} */
        const options = site.roles.map((name, i) => [name, `${name} (${counts[i]})`]);
        const filter = choice(
            "Role",
            [["", "all"], ...options.filter((_, i) => counts[i])],
            role,
            (chosen) => go(`${queryOf(symbol.key, { role: chosen })}#references`),
        );
        return (
            symbol.uses && {
                id: "references",
                title: "Referenced in",
                count: countOf(symbol.uses),
                content: [element("p", "filters", filter), await useList(symbol, role)],
            }
        );
    };

    /**
     * @param {SymbolData} symbol
     * @returns {Promise<Section | undefined>}
     */
    const callerSection = async (symbol) =>
        symbol.callers && {
            id: "callers",
            title: "Caller information",
            count: countOf(symbol.callers),
            content: await callerList(symbol),
        };

    /**
     * @param {SymbolData} token
     * @returns {Promise<Section>}
     */
    const unresolvedSection = async (token) => ({
        id: `unresolved-${token.tree}`,
        title: site.trees.length > 1 ? `Unresolved in ${site.trees[token.tree][0]}` : "Unresolved",
        count: countOf(token.uses),
        content: [
            element("p", "dim", "The compiler did not see these: they match by name alone."),
            await useList(token, ""),
        ],
    });

    /** @param {SymbolData[]} symbols */
    const namesakeTable = (symbols) =>
        table(
            ["Symbol", "Defined in", "Uses"],
            symbols.map((symbol) => {
                const [file, line] = mainDefinition(symbol) ?? [];
                return [
                    [symbolLink(symbol.key), tagsOf(symbol)],
                    file && line && placeLink(file, line, `${pathOf(file)}:${line}`),
                    countOf(symbol.uses),
                ];
            }),
            "data",
        );

    /**
     * @param {SymbolData} symbol
     * @param {number} namesakes
     * @param {TraceList} traces
     */
    const introduction = (symbol, namesakes, traces) => [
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
        symbol.runsAs && element("p", "", "Its body is compiled as ", symbolLink(symbol.runsAs)),
        traces.functions.some(([label]) => label === labelOf(symbol.key)) &&
            kindOf(symbol) === "function" &&
            traces.trees.includes(symbol.tree) &&
            element(
                "p",
                "",
                element(
                    "a",
                    { href: `traces.html${queryOf(labelOf(symbol.key), {})}` },
                    "Follow it down to the driver",
                ),
            ),
        symbol.comment && documentation(symbol.comment),
    ];

    /** @param {Section[]} sections */
    const layOut = (sections) => [
        sections.length > 2 &&
            element(
                "nav",
                { class: "chips", "aria-label": "On this page" },
                sections.map(({ id, title, count }) =>
                    element(
                        "a",
                        { href: `#${id}` },
                        title,
                        count && [" ", element("b", "", count)],
                    ),
                ),
            ),
        sections.map(({ id, title, count, content }) =>
            element(
                "section",
                { id },
                element("h2", "", title, count && [" ", tag(count)]),
                content,
            ),
        ),
    ];

    const render = async () => {
        const { subject, options } = readQuery();
        const label = labelOf(subject);
        const all = await loadNamesakes(subject);
        const resolved = all.filter((symbol) => kindOf(symbol) !== "token");
        const symbol =
            resolved.length === 1 ? resolved[0] : resolved.find(({ key }) => key === subject);
        const tokens = all.filter(
            (token) =>
                kindOf(token) === "token" && token.uses && (!symbol || token.tree === symbol.tree),
        );
        document.title = `${label || "Symbol"} - rdmaxref`;
        const sections = await Promise.all([
            ...(symbol
                ? [
                      definitionSection(symbol),
                      partSection(symbol),
                      holdingSection(symbol),
                      graphSection(symbol),
                      useSection(symbol, options.get("role") ?? ""),
                      callerSection(symbol),
                  ]
                : []),
            ...tokens.map(unresolvedSection),
        ]);
        return [
            element("h1", "path", label || "Symbol", symbol && tagsOf(symbol)),
            !all.length && element("p", "", "The index has no such symbol. Press / to search."),
            symbol
                ? introduction(symbol, resolved.length, await load("traces"))
                : resolved.length > 0 && namesakeTable(resolved),
            layOut(sections.flatMap((section) => section || [])),
        ];
    };

    const go = route(render);
}
