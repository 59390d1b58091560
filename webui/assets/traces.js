// traces.html?FUNCTION&provider=NAME: the way from a library's function down to a driver.
"use strict";

{
    /** @typedef {{hop: Hop, next: Way[]}} Way */

    /** @param {Branch<Hop>[]} hops */
    const waysOf = (hops) => {
        /** @type {Way[][]} */
        const levels = [[]];
        for (const { depth, row } of hops) {
            levels[depth + 1] = [];
            levels[depth].push({ hop: row, next: levels[depth + 1] });
        }
        return levels[0];
    };

    /** @param {Hop} hop */
    const drawHop = (hop) => [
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
            hop.key && hop.place && [" ", placeLink(...hop.place)],
            hop.site && [" ", element("span", "dim", "called at ", placeLink(...hop.site))],
            hop.goesOn && [" ", tag(`goes on as ${hop.goesOn}`)],
            hop.note && element("div", "note", hop.note),
        ),
    ];

    /**
     * A way without forks is drawn straight down.
     * @param {Way[]} ways
     * @param {boolean} inKernel
     * @returns {Content}
     */
    const drawWays = (ways, inKernel) => {
        const each = ways.map(({ hop, next }) => {
            const isBelow = inKernel || Boolean(hop.crosses);
            return [
                element("div", isBelow ? "step kernel" : "step", drawHop(hop)),
                drawWays(next, isBelow),
            ];
        });
        return each.length > 1 ? each.map((way) => element("div", "fork", way)) : each;
    };

    routeVerbs({
        name: "traces",
        title: "From user space to the driver",
        invitation:
            "Choose a function of the libraries to follow it through a provider and the kernel.",
        command: "trace",
        draw: (/** @type {Branch<Hop>[]} */ hops) =>
            element("div", "trace", drawWays(waysOf(hops), false)),
    });
}
