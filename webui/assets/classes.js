// The sections that C++ adds to a symbol's page.
"use strict";

/**
 * A class's bases and derived classes, or what a method overrides and what overrides it.
 * @param {SymbolData} symbol
 */
function kinSection(symbol) {
    const isMethod = kindOf(symbol) === "function";
    /** @type {(id: string, title: string, relatives: SymbolData["above"]) => Content} */
    const list = (id, title, relatives) =>
        relatives && [
            element("h3", "", title),
            element(
                "ul",
                { id, class: "names" },
                [...relatives]
                    .sort(([a], [b]) => (id === "below" ? a.localeCompare(b, "en") : 0))
                    .map(([label, key]) =>
                        element(
                            "li",
                            "",
                            key ? symbolLink(key, label) : element("code", "", label),
                        ),
                    ),
            ),
        ];
    return (
        (symbol.above || symbol.below) &&
        section(
            "kin",
            isMethod ? "Overriding" : "Inheritance",
            undefined,
            list("above", isMethod ? "It overrides" : "Its bases", symbol.above),
            list("below", isMethod ? "Overridden by" : "Derived from it", symbol.below),
        )
    );
}

/** @param {SymbolData} record */
function methodSection({ scoped }) {
    const areAllMethods = scoped?.every(([, , kind]) => site.kinds[kind] === "function");
    return (
        scoped &&
        section(
            "methods",
            areAllMethods ? "Methods" : "Methods, types and static data",
            scoped.length,
            table(
                ["Name", "Declared as"],
                scoped.map(([key, name, kind, text, overriders]) => [
                    [
                        symbolLink(key, name),
                        site.kinds[kind] !== "function" && [" ", tag(site.kinds[kind])],
                        overriders !== undefined && [
                            " ",
                            tag(
                                overriders
                                    ? `virtual, ${counted(overriders, "overrider")}`
                                    : "virtual",
                            ),
                        ],
                    ],
                    text,
                ]),
                "data",
            ),
        )
    );
}
