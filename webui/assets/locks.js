// locks.html lists the classes of locks; locks.html?CLASS&tree=NAME shows one and its order.
"use strict";

{
    const MOST_ROWS = 300;

    /**
     * @param {string} name
     * @param {string} tree
     */
    const lockHref = (name, tree) => queryOf(name, { tree: site.trees.length > 1 ? tree : "" });

    const listLocks = async () => {
        /** @type {LockRow[]} */
        const locks = await load("locks");
        locks.sort((a, b) => b[3] - a[3]);
        const filter = element("input", { type: "search", spellcheck: "false" });
        const list = element("div");
        const show = () => {
            const text = filter.value.trim().toLowerCase();
            const found = locks.filter((lock) =>
                lock.slice(0, 3).join(" ").toLowerCase().includes(text),
            );
            fill(
                list,
                element(
                    "p",
                    { class: "about", role: "status" },
                    counted(found.length, "lock"),
                    found.length > MOST_ROWS && `; these ${MOST_ROWS} are taken most often`,
                ),
                found.length > 0 &&
                    table(
                        ["Lock", "Kind", "Places", "Outer locks", "Inner locks"],
                        found
                            .slice(0, MOST_ROWS)
                            .map(([name, tree, kind, ...counts]) => [
                                [
                                    element("a", { href: lockHref(name, tree) }, name),
                                    site.trees.length > 1 && [" ", tag(tree)],
                                ],
                                kind,
                                ...counts,
                            ]),
                        "data",
                    ),
            );
        };
        filter.oninput = show;
        show();
        return [
            element("h1", "", "Locks and their order"),
            element("p", "filters", element("label", "", "Filter ", filter)),
            list,
        ];
    };

    /**
     * @param {string} name
     * @param {string | null} tree or null for any
     */
    const loadLock = async (name, tree) => {
        /** @type {LockData[]} */
        const shard = await load(`locks/${shardOf(name, site.lockShards)}`);
        return shard.find((lock) => lock.name === name && lock.tree === (tree ?? lock.tree));
    };

    /** @param {LockData} lock */
    const showLock = (lock) => {
        const { name, tree, kind, taken, outer } = lock;
        const inner = Object.keys(lock.inner);
        /** @type {(others: string[]) => GraphNode[]} */
        const nodes = (others) => others.map((text) => ({ text, href: lockHref(text, tree) }));
        /** @type {(held: string, then: string) => Promise<Content>} */
        const witness = async (held, then) => {
            const steps = (await loadLock(held, tree))?.inner[then];
            return steps
                ? stepList(steps)
                : element("p", "dim", "No indexed function takes this lock.");
        };
        /** @type {(id: string, title: string, others: string[]) => Content} */
        const section = (id, title, others) =>
            others.length > 0 &&
            element(
                "section",
                { id },
                element("h2", "", title, " ", tag(others.length)),
                others.map((other, i) =>
                    element(
                        "div",
                        "caller",
                        element(
                            "h3",
                            "",
                            element("a", { class: "name", href: lockHref(other, tree) }, other),
                            other !== name &&
                                outer.includes(other) &&
                                inner.includes(other) && [" ", tag("in both orders")],
                        ),
                        fold(
                            "Witness",
                            () => (id === "outer" ? witness(other, name) : witness(name, other)),
                            i === 0,
                        ),
                    ),
                ),
            );
        return [
            element("h1", "path", name, " ", tag(kind), site.trees.length > 1 && [" ", tag(tree)]),
            outer.length + inner.length > 0 && [
                drawGraph(
                    "The order of locks",
                    name,
                    [nodes(outer), "#outer"],
                    [nodes(inner), "#inner"],
                ),
                element(
                    "p",
                    "dim",
                    "An arrow leads from a lock that is held to one taken under it.",
                ),
            ],
            section("outer", "Taken while these are held", outer),
            section("inner", "Held while these are taken", inner),
            element(
                "section",
                "",
                element("h2", "", "Taken in ", tag(taken.length)),
                table(
                    ["Function", "Place"],
                    taken.map(([file, line, around]) => [
                        around && symbolLink(around),
                        placeLink(file, line),
                    ]),
                    "data",
                ),
            ),
        ];
    };

    route(async () => {
        await siteIsLoaded();
        const { subject, options } = readQuery();
        document.title = `${subject || "Locks"} - rdmaxref`;
        if (!subject) return listLocks();
        const lock = await loadLock(subject, options.get("tree"));
        return lock
            ? showLock(lock)
            : [
                  element("h1", "path", subject),
                  element("p", "", "No indexed function takes this lock."),
              ];
    });
}
