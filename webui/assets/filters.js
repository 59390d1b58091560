// Filters in the address, as lists whose counts follow one another.
"use strict";

/**
 * @template Item
 * @typedef {object} Facet
 * @property {string} name of its option in the address
 * @property {(item: Item) => string[]} valuesOf
 * @property {(given: string) => string | undefined} [resolve] undefined if the index has no such
 */

/** @param {string} file */
function foldersAbove(file) {
    const [tree, path] = site.files[file];
    const names = [site.trees[tree][0], ...path.split("/").slice(0, -1)];
    return path[0] === "/" ? [] : names.map((_, i) => names.slice(0, i + 1).join("/"));
}

/**
 * The tree's name may be left out, or more, if that leaves no doubt.
 * @param {string} given
 */
function folderNamed(given) {
    const name = given.replace(/^\/+|\/+$/g, "");
    const all = new Set(Object.keys(site.files).flatMap(foldersAbove));
    const ending = [...all].filter((folder) => folder.endsWith(`/${name}`));
    return all.has(name) ? name : ending.length === 1 ? ending[0] : undefined;
}

/** @type {Facet<{file: string}>[]} */
const PLACE_FACETS = [
    {
        name: "folder",
        valuesOf: ({ file }) => (file ? foldersAbove(file) : []),
        resolve: folderNamed,
    },
    {
        name: "driver",
        valuesOf: ({ file }) => site.drivers[site.files[file]?.[4] - 1]?.slice(0, 1) ?? [],
        resolve: driverNamed,
    },
];

/**
 * @param {string[]} names
 * @returns {(given: string) => string | undefined}
 */
function oneOf(names) {
    return (given) => names.find((name) => name === given);
}

/**
 * Each list counts the items that pass all the others.
 * @template {{count?: number}} Item
 * @param {Item[]} items
 * @param {Facet<Item>[]} facets
 * @param {string} noun for an item
 * @param {string} fragment that the address gets when a filter is chosen
 */
function filter(items, facets, noun, fragment = "") {
    const { options } = readQuery();
    const states = facets.map(({ name, valuesOf, resolve = (text) => text }) => {
        const given = options.get(name) ?? "";
        const known = given && resolve(given);
        const chosen = known ?? given;
        const passes = (/** @type {Item} */ item) => !chosen || valuesOf(item).includes(chosen);
        return { name, valuesOf, chosen, passes, isUnknown: known === undefined };
    });
    const passes = (/** @type {Item} */ item) => states.every((state) => state.passes(item));
    const sum = (/** @type {Item[]} */ some) => some.reduce((all, { count = 1 }) => all + count, 0);
    const total = sum(items.filter(passes));

    const lists = states.map((state) => {
        const { name, chosen, valuesOf } = state;
        const left = items.filter((item) => states.every((it) => it === state || it.passes(item)));
        const counts = new Map(chosen ? [[chosen, 0]] : []);
        for (const item of left)
            for (const value of valuesOf(item))
                counts.set(value, (counts.get(value) ?? 0) + (item.count ?? 1));
        /** @type {(value: string) => [string, string]} */
        const optionOf = (value) => [
            value,
            `${value} (${counts.get(value)?.toLocaleString("en")})`,
        ];
        return (
            (chosen || items.some((item) => valuesOf(item).length)) &&
            choice(
                name[0].toUpperCase() + name.slice(1),
                [
                    ["", `all (${sum(left).toLocaleString("en")})`],
                    ...[...counts.keys()].sort().map(optionOf),
                ],
                chosen,
                (value) => go(queryWith({ [name]: value }) + fragment),
            )
        );
    });
    const complaints = states
        .filter((state) => state.chosen && !items.some(state.passes))
        .map(({ name, chosen, isUnknown }) =>
            notice(
                isUnknown
                    ? `The index has no ${name} “${chosen}”.`
                    : `No ${noun} here has the ${name} “${chosen}”.`,
            ),
        );
    const count = element("span", "dim", `${counted(total, noun)} shown`);
    const key = states.map(({ chosen }) => chosen).join(" ");
    return { bar: [element("p", "filters", lists, count), complaints], passes, total, key };
}

/**
 * A field whose text is the option `filter`, above what `drawFor` makes of it in lower case.
 * @param {(text: string) => Content} drawFor
 */
function textFilter(drawFor) {
    const field = element("input", { type: "search", spellcheck: "false" });
    const list = element("div");
    const show = () => fill(list, drawFor(field.value.trim().toLowerCase()));
    field.value = readQuery().options.get("filter") ?? "";
    field.oninput = () => {
        replaceAddress(queryWith({ filter: field.value }));
        show();
    };
    show();
    return [element("p", "filters", element("label", "", "Filter ", field)), list];
}
