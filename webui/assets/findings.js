// findings.html?rule=ID&folder=PATH: filters for the list that the page holds.
"use strict";

{
    const list = /** @type {HTMLElement} */ (document.querySelector(".findings"));
    const items = [...list.children].map((child) => {
        const item = /** @type {HTMLElement} */ (child);
        const parts = (item.dataset.path ?? "").split("/");
        const folders = parts.slice(1).map((_, i) => parts.slice(0, i + 1).join("/"));
        return { item, rule: item.dataset.rule ?? "", folders };
    });

    /**
     * @param {string[]} values
     * @returns {[string, string][]}
     */
    const optionsOf = (values) => {
        /** @type {Map<string, number>} */
        const counts = new Map();
        for (const value of values.sort()) counts.set(value, (counts.get(value) ?? 0) + 1);
        return [
            ["", "all"],
            ...[...counts].map(
                ([value, count]) =>
                    /** @type {[string, string]} */ ([value, `${value} (${count})`]),
            ),
        ];
    };

    const render = () => {
        const { options } = readQuery();
        const rule = options.get("rule") ?? "";
        const folder = options.get("folder") ?? "";
        for (const each of items) {
            each.item.hidden =
                Boolean(rule && each.rule !== rule) ||
                Boolean(folder && !each.folders.includes(folder));
        }
        return (
            items.length > 0 && [
                choice("Rule", optionsOf(items.map((each) => each.rule)), rule, (value) =>
                    go(queryOf("", { rule: value, folder })),
                ),
                choice(
                    "Folder",
                    optionsOf(items.flatMap((each) => each.folders)),
                    folder,
                    (value) => go(queryOf("", { rule, folder: value })),
                ),
                element("span", "dim", items.filter(({ item }) => !item.hidden).length, " shown"),
            ]
        );
    };

    const filters = element("p", "filters");
    list.before(filters);
    const go = route(render, filters);
}
