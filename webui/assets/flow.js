// flow.html?STRUCT.MEMBER or ?FUNCTION:PARAMETER, with &back=1: where a value goes or comes from.
"use strict";

{
    /** @param {string[]} keys */
    const linkList = (keys) =>
        element(
            "div",
            "",
            rowsInBatches("values", keys, 600, (key) =>
                element("a", { class: "name", href: queryOf(key, {}) }, labelOf(key)),
            ),
        );

    const listValues = async () => {
        /** @type {string[]} */
        const keys = await load("flows");
        return [
            element("h1", "", "Where a value goes"),
            element(
                "p",
                "about",
                "The site follows the members that user space and the kernel send each other, and all values of a small tree. ",
                commandHint("html", "--flow", "NAME"),
                " adds others.",
            ),
            textFilter((text) => {
                const found = keys.filter((key) => key.toLowerCase().includes(text));
                return [
                    element(
                        "p",
                        { class: "about", role: "status" },
                        counted(found.length, "value"),
                    ),
                    element("div", "values", linkList(found)),
                ];
            }),
        ];
    };

    /** @param {Branch<ValueStep>} branch */
    const drawStep = ({ depth, row: [kind, place, around, detail, text] }) =>
        outlineRow(
            depth,
            site.valueSteps[kind],
            depth > 0 && element("span", "result", site.valueSteps[kind]),
            detail && [" ", element("code", "", detail)],
            around && depth > 0 && [element("span", "dim", " · "), symbolLink(around)],
            place && [" ", placeLink(...place)],
            text && element("div", "dim", element("code", "", text)),
        );

    /** @param {Branch<ValueStep>[]} steps */
    const drawFlow = (steps) => {
        const items = steps.map((step) => ({
            ...step,
            file: step.depth > 0 ? (step.row[1]?.[0] ?? "") : "",
            count: Number(step.depth > 0),
        }));
        /** @type {Facet<(typeof items)[0]>} */
        const kinds = {
            name: "kind",
            valuesOf: ({ depth, row }) => (depth > 0 ? [site.valueSteps[row[0]]] : []),
            resolve: oneOf(site.valueSteps),
        };
        const { bar, passes, key } = filter(items, [kinds, ...PLACE_FACETS], "step");
        // The step without a place says that the rest is cut off.
        const shown = withAncestors(items, (item) => passes(item) || !item.file);
        return [
            bar,
            element("div", "outlined", rowsInBatches(`steps ${key}`, shown, 500, drawStep)),
        ];
    };

    /**
     * @param {SymbolData} symbol
     * @param {string} given the parameter, if any
     * @param {boolean} isBack
     */
    const showValue = async (symbol, given, isBack) => {
        /** @type {Sheet<ValueStep>} */
        const sheet = await load(symbol.flow ?? "");
        const parameters = [
            ...new Set(Object.keys(sheet.answers).map((title) => title.split(":")[1])),
        ];
        const isFunction = kindOf(symbol) === "function";
        const parameter = isFunction ? given || (parameters[0] ?? "") : "";
        const goesBack = isBack || parameter === "return";
        const steps = answerOf(sheet, `${goesBack ? "back" : "forth"}:${parameter}`);
        const subjectOf = (/** @type {string} */ name) => symbol.key + (name && `:${name}`);
        const written = labelOf(symbol.key) + (parameter && `:${parameter}`);
        return [
            element("h1", "path", symbolLink(symbol.key), parameter && `:${parameter}`),
            isFunction &&
                chips(
                    "Parameters",
                    parameters.map((name) => [
                        name,
                        queryOf(subjectOf(name), { back: isBack ? "1" : "" }),
                        name === parameter,
                    ]),
                ),
            parameter !== "return" &&
                chips("Direction", [
                    ["Where it goes", queryOf(subjectOf(parameter), {}), !goesBack],
                    ["Where it comes from", queryOf(subjectOf(parameter), { back: "1" }), goesBack],
                ]),
            steps.length
                ? drawFlow(steps)
                : notice(
                      isFunction && !parameters.includes(parameter)
                          ? `It has no parameter ${parameter && `“${parameter}” `}with a flow to show.`
                          : `No indexed code ${goesBack ? "sets" : "does anything with"} it.`,
                  ),
            element(
                "p",
                "about",
                "The same as ",
                commandHint("flow", goesBack ? "--back" : "", written),
            ),
        ];
    };

    route(async () => {
        const { subject, options } = readQuery();
        document.title = `${subject ? `${subject} - ` : ""}Flow - rdmaxref`;
        if (!subject) return listValues();
        const [, key, parameter = ""] = /^(.*?)(?:(?<!:):(\w+))?$/s.exec(subject) ?? [];
        const all = (await loadNamesakes(key)).filter(
            (symbol) => kindOf(symbol) !== "token" && (symbol.key === key || labelOf(key) === key),
        );
        const followed = all.filter((symbol) => symbol.flow);
        if (followed.length === 1) return showValue(followed[0], parameter, options.has("back"));
        const rest = parameter && `:${parameter}`;
        return [
            element("h1", "path", labelOf(key) + rest),
            followed.length > 1
                ? namesakeTable(followed, (each) =>
                      queryOf(each + rest, Object.fromEntries(options)),
                  )
                : all.length
                  ? notice([
                        "This site does not hold its flow. ",
                        commandHint("flow", labelOf(key) + rest),
                        " shows it, and ",
                        commandHint("html", "--flow", labelOf(key)),
                        " adds it here.",
                    ])
                  : notice(`The index has no member, variable or function “${key}”.`),
        ];
    });
}
