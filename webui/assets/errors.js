// errors.html?FUNCTION&provider=NAME&errno=NAME: where and why a verb's results are chosen.
"use strict";

{
    /** @typedef {Branch<ResultRow> & {count: number}} Item */

    /** @param {ResultRow} row */
    const kindOfRow = (row) => site.resultKinds[row.kind];

    /** @param {ResultRow} row */
    const drawCall = (row) => [
        row.crosses && [tag("system call"), " "],
        row.key && symbolLink(row.key),
        row.brief && [" returns ", element("code", "", row.brief)],
        row.through && [" ", element("span", "dim", "through ", element("code", "", row.through))],
        row.isRepeated && [" ", tag("as above")],
    ];

    /** @param {ResultRow} row */
    const drawChoice = (row) => [
        kindOfRow(row) === "unknown" && [tag("not followed"), " "],
        kindOfRow(row) === "cause" && [tag("cause"), " "],
        element("code", "result", row.isInErrno && "errno = ", row.text),
        row.condition && [" if ", element("code", "", row.condition)],
    ];

    /** @param {Branch<ResultRow>} branch */
    const drawRow = ({ depth, row }) =>
        outlineRow(
            depth,
            kindOfRow(row),
            row.text === undefined ? drawCall(row) : drawChoice(row),
            row.place && [" ", placeLink(...row.place)],
            row.message &&
                element("div", "dim", "prints ", element("code", "", `"${row.message}"`)),
            row.within &&
                element("div", "dim", "within ", element("code", "", row.within.join("; "))),
        );

    /** @param {Branch<ResultRow>[]} answer */
    const draw = (answer) => {
        /** @type {Item[]} */
        const items = answer.map((each) => ({
            ...each,
            count: Number(each.row.text !== undefined),
        }));
        /** @type {Facet<Item>} */
        const errors = {
            name: "errno",
            valuesOf: ({ row }) => (row.error && row.text !== undefined ? [row.error] : []),
            resolve: (given) => given.replace(/^-/, "").toUpperCase(),
        };
        const { bar, passes } = filter(items, [errors], "result");
        // What was not followed can be any error.
        const isWanted = (/** @type {Item} */ item) =>
            passes(item) || item.depth === 0 || kindOfRow(item.row) === "unknown";
        const callees = new Set(withAncestors(items, isWanted).map(({ row }) => row.key));
        const shown = withAncestors(
            items,
            (item) => isWanted(item) || Boolean(item.row.isRepeated && callees.has(item.row.key)),
        );
        return [bar, element("div", "outlined", shown.map(drawRow))];
    };

    routeVerbs({
        name: "errors",
        title: "Why a verb fails",
        invitation:
            "Choose a function of the libraries to see where each of its results is chosen.",
        command: "returns",
        draw,
    });
}
