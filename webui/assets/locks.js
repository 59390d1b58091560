// locks.html lists the classes of locks; locks.html?LOCK&tree=NAME shows one and its order.
"use strict";

{
    const MOST_ROWS = 300;

    /** @param {string} name */
    const treeNamed = (name) => site.trees.findIndex(([each]) => each === name);

    /** @param {LockRow[]} locks */
    const lockTable = (locks) =>
        table(
            ["Lock", "Kind", "Places", "Outer locks", "Inner locks"],
            locks.map(([name, tree, kind, taken, outer, inner]) => [
                [lockLink(name, treeNamed(tree)), site.trees.length > 1 && [" ", tag(tree)]],
                kind,
                taken,
                outer,
                inner,
            ]),
            "data",
        );

    const listLocks = async () => {
        /** @type {LockRow[]} */
        const locks = [...(await load("locks"))].sort((a, b) => b[3] - a[3]);
        return [
            element("h1", "", "Locks and their order"),
            textFilter((text) => {
                const found = locks.filter((lock) =>
                    [...lock.slice(0, 3), ...lock[6]].join(" ").toLowerCase().includes(text),
                );
                return [
                    element(
                        "p",
                        { class: "about", role: "status" },
                        counted(found.length, "lock"),
                        found.length > MOST_ROWS && `; these ${MOST_ROWS} are taken most often`,
                    ),
                    found.length > 0 && lockTable(found.slice(0, MOST_ROWS)),
                ];
            }),
        ];
    };

    /**
     * @param {string} name
     * @param {string} tree
     */
    const loadLock = async (name, tree) => {
        /** @type {LockData[]} */
        const shard = await loadShard("locks", name);
        return shard.find((lock) => lock.name === name && lock.tree === tree);
    };

    /** @param {LockData} lock */
    const takenSection = ({ taken }) => {
        const items = taken.map(([file, line, around]) => ({
            file: file ?? "",
            line,
            around,
            count: 1,
        }));
        const { bar, passes, key } = filter(items, PLACE_FACETS, "place", "#taken");
        const rows = rowsInBatches(
            `taken ${key}`,
            items.filter(passes),
            30,
            ({ file, line, around }) =>
                element("div", "", around && symbolLink(around), " ", placeLink(file, line)),
        );
        return section("taken", "Taken in", taken.length, bar, element("div", "takers", rows));
    };

    /**
     * @param {LockData} lock
     * @param {string} id
     * @param {string} title
     * @param {string[]} others
     */
    const orderSection = (lock, id, title, others) => {
        const { name, tree, outer, inner } = lock;
        const witness = async (/** @type {string} */ other) => {
            const steps =
                id === "outer" ? (await loadLock(other, tree))?.inner[name] : inner[other];
            return steps
                ? stepList(steps)
                : element("p", "dim", "No indexed function takes this lock.");
        };
        const drawOther = (/** @type {string} */ other) =>
            element(
                "div",
                "order",
                lockLink(other, treeNamed(tree)),
                other !== name &&
                    outer.includes(other) &&
                    other in inner && [" ", tag("in both orders")],
                fold(`${id} ${other}`, "Witness", () => witness(other), other === others[0]),
            );
        return (
            others.length > 0 &&
            section(id, title, others.length, rowsInBatches(id, others, 40, drawOther))
        );
    };

    /**
     * @param {LockData} lock
     * @param {string} plainName
     */
    const showLock = (lock, plainName) => {
        const { name, tree, kind, outer } = lock;
        // The nearest first: the length of a witness counts the calls between the two.
        const inner = Object.keys(lock.inner).sort(
            (a, b) => lock.inner[a].length - lock.inner[b].length,
        );
        const isDirect = (/** @type {string} */ other) =>
            lock.inner[other].every((step) => step[2] === lock.inner[other][0][2]);
        const direct = inner.filter(isDirect);
        const further = inner.filter((other) => !isDirect(other));
        /** @type {(others: string[]) => GraphNode[]} */
        const nodes = (others) =>
            others.map((text) => ({ text, href: lockHref(text, treeNamed(tree)) }));
        const declaration = async () =>
            (await loadNamesakes(plainName)).some((symbol) => symbol.defs.length) &&
            element("p", "", "Declared as ", symbolLink(plainName));
        return [
            element("h1", "path", name, " ", tag(kind), site.trees.length > 1 && [" ", tag(tree)]),
            part(declaration),
            withContents([
                takenSection(lock),
                orderSection(lock, "inner", "Taken inside it by the same function", direct),
                orderSection(lock, "further", "Taken inside it, further down the calls", further),
                orderSection(lock, "outer", "Held when it is taken", outer),
                outer.length + inner.length > 0 &&
                    section(
                        "graph",
                        "Order",
                        undefined,
                        drawGraph(
                            "The order of locks",
                            name,
                            [nodes(outer), "#outer"],
                            [nodes(inner), further.length ? "#further" : "#inner"],
                        ),
                        element(
                            "p",
                            "dim",
                            "An arrow leads from a lock that is held to one taken under it.",
                        ),
                    ),
            ]),
        ];
    };

    route(async () => {
        await siteIsLoaded();
        const { subject, options } = readQuery();
        const tree = options.get("tree");
        document.title = `${subject || "Locks"} - rdmaxref`;
        if (!subject) return listLocks();
        const found = (await locksNamed(subject)).filter((lock) => !tree || lock[1] === tree);
        const lock = found.length === 1 && (await loadLock(found[0][0], found[0][1]));
        if (lock) return showLock(lock, found[0][6][0]);
        return [
            element("h1", "path", subject),
            found.length
                ? [
                      element("p", "about", `${found.length} locks go by this name.`),
                      lockTable(found),
                  ]
                : notice(
                      tree && treeNamed(tree) < 0
                          ? `The index has no tree “${tree}”.`
                          : "No indexed function takes a lock of this name.",
                  ),
        ];
    });
}
