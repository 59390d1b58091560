// traces.html?FUNCTION&provider=NAME: the way from a library's function down to a driver.
"use strict";

{
    /** @typedef {{hop: Hop, next: Way[]}} Way */

    /**
     * The hops come parents first, each with its depth. Those with one id share their children.
     * @param {Hop[]} hops
     */
    const waysOf = (hops) => {
        /** @type {Way[][]} */
        const levels = [[]];
        /** @type {Map<number, Way[]>} */
        const children = new Map(hops.map(({ id }) => [id, []]));
        for (const hop of hops) {
            const way = { hop, next: (hop.key && children.get(hop.id)) || [] };
            levels[hop.depth].push(way);
            levels[hop.depth + 1] = way.next;
        }
        return levels[0];
    };

    /**
     * @param {Hop} hop
     * @param {boolean} isRepeated
     */
    const drawHop = (hop, isRepeated) => [
        hop.crosses &&
            element(
                "div",
                "boundary",
                "system call: ",
                element("code", "", hop.key ? `${hop.edge} ${hop.through}` : hop.through),
            ),
        element(
            "div",
            "hop",
            !hop.crosses &&
                hop.through &&
                element(
                    "div",
                    "dim",
                    `through ${hop.edge === "table" ? "the table " : ""}`,
                    element("code", "", hop.through),
                ),
            hop.key && symbolLink(hop.key),
            hop.driver && [" ", tag(hop.driver)],
            hop.edge === "macro" && [" ", tag("by a macro")],
            hop.place && [" ", placeLink(...hop.place)],
            hop.site && [" ", element("span", "dim", "called at ", placeLink(...hop.site))],
            isRepeated && [" ", tag("goes on as above")],
            hop.note && element("div", "dim", hop.note),
        ),
    ];

    /**
     * A way without forks is drawn straight down.
     * @param {Way[]} ways
     * @param {(hop: Hop) => boolean} isWanted
     * @param {Set<Way[]>} drawn
     * @param {boolean} inKernel
     * @returns {Content}
     */
    const drawWays = (ways, isWanted, drawn, inKernel) => {
        const wanted = ways.filter(({ hop }) => isWanted(hop));
        const each = wanted.map(({ hop, next }) => {
            const isRepeated = next.length > 0 && drawn.has(next);
            const isBelow = inKernel || Boolean(hop.crosses);
            drawn.add(next);
            return [
                element("div", isBelow ? "step kernel" : "step", drawHop(hop, isRepeated)),
                !isRepeated && drawWays(next, isWanted, drawn, isBelow),
            ];
        });
        return each.length > 1 ? each.map((way) => element("div", "fork", way)) : each;
    };

    const render = async () => {
        /** @type {[TraceList, void]} */
        const [{ functions, drivers }] = await Promise.all([load("traces"), siteIsLoaded()]);
        const { subject, options } = readQuery();
        const provider = options.get("provider") ?? "";
        const title = element("h1", "", "From user space to the driver");
        const name = functions.find(([label]) => label === subject)?.[1];
        document.title = `${subject || "Traces"} - rdmaxref`;
        if (!name) {
            return [
                title,
                element(
                    "p",
                    "about",
                    functions.length
                        ? "Choose a function of the libraries to follow it through a provider and the kernel."
                        : "The index has no library to follow. Index rdma-core together with the kernel.",
                ),
                element(
                    "ul",
                    "names",
                    functions.map(([label]) =>
                        element(
                            "li",
                            "",
                            element(
                                "a",
                                { class: "name", href: queryOf(label, { provider }) },
                                label,
                            ),
                        ),
                    ),
                ),
            ];
        }

        /** @type {Hop[]} */
        const hops = await load(name);
        const present = drivers.filter((names) =>
            hops.some(({ driver }) => driver && names.includes(driver)),
        );
        const chosen =
            provider === "all"
                ? undefined
                : (drivers.find((names) => names.includes(provider)) ?? present[0]);
        const isWanted = (/** @type {Hop} */ { driver }) =>
            !chosen || !driver || chosen.includes(driver);
        if (chosen && !present.includes(chosen)) present.push(chosen);
        /** @type {(names: string[]) => [string, string]} */
        const optionOf = ([value]) => [value, value];
        return [
            title,
            element(
                "p",
                "filters",
                choice("Function", functions.map(optionOf), subject, (label) =>
                    go(queryOf(label, { provider })),
                ),
                present.length > 0 &&
                    choice(
                        "Provider",
                        [...present, ["all"]].map(optionOf),
                        chosen?.[0] ?? "all",
                        (value) => go(queryOf(subject, { provider: value })),
                    ),
            ),
            element("div", "trace", drawWays(waysOf(hops), isWanted, new Set(), false)),
        ];
    };

    const go = route(render);
}
