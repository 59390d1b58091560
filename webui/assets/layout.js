// A record's layout with the guard of each member, and the accesses of a member without its guard.
"use strict";

const CACHE_LINE = 64;
const IS_BIT_FIELD = 1;
const IS_IN_UNION = 2;

/**
 * One for each file that defines the record.
 * @param {string} key
 */
async function loadLayouts(key) {
    /** @type {Branch<LayoutHead | LaidMember>[]} */
    const rows = answerOf(await loadShard("records", labelOf(key)), key);
    /** @type {{head: LayoutHead, members: (Branch<LaidMember> & {key: string | null})[]}[]} */
    const layouts = [];
    for (const { depth, row } of rows) {
        if (!Array.isArray(row)) layouts.push({ head: row, members: [] });
        else {
            const own = row[1] === "" ? `${labelOf(key)}.${row[0]}` : row[1];
            layouts.at(-1)?.members.push({ depth: depth - 1, row, key: own });
        }
    }
    return layouts;
}

/** @param {number} bits */
function amountOf(bits) {
    return [
        (bits >= 8 || !bits) && counted(Math.floor(bits / 8), "byte"),
        bits % 8 && counted(bits % 8, "bit"),
    ]
        .filter(Boolean)
        .join(" and ");
}

/**
 * @param {Guard} guard
 * @param {number} tree
 * @param {string} record whose own locks go by their member
 */
function guardText([lock, held, all], tree, record) {
    const short = lock.replace(`(struct ${record})->`, "");
    return [lockLink(lock, tree, short), gloss(`at ${held} of ${all} accesses`)];
}

/**
 * @param {Awaited<ReturnType<typeof loadLayouts>>[0]} layout
 * @param {SymbolData} record
 * @param {Set<string>} locks the labels of members that are locks
 */
function layoutTable({ head, members }, record, locks) {
    const made = table(["Offset", "Size", "Name", "Type", "Guard"], [], "data layout");
    /** @type {(className: string, text: string) => void} */
    const remark = (className, text) =>
        add(made.tBodies[0], element("tr", className, element("td", { colspan: "5" }, text)));
    /** @type {number[]} The padding of each record that is open. */
    const tails = [head.tail];
    const closeTo = (/** @type {number} */ count) => {
        for (const bits of tails.splice(count).reverse())
            if (bits) remark("hole", `padding of ${amountOf(bits)}`);
    };
    let lastLine = 0;
    for (const { depth, row, key } of members) {
        const [name, , type, offset, bits, hole, tail, flags, guard] = row;
        const line = Math.floor(offset / 8 / CACHE_LINE);
        closeTo(depth + 1);
        tails.push(tail);
        if (hole) remark("hole", `hole of ${amountOf(hole)}`);
        if (line > lastLine) remark("cache-line", `cache line ${line}, from ${line * CACHE_LINE}`);
        lastLine = Math.max(line, lastLine);
        const cells = [
            offsetText(`${offset}`),
            flags & IS_BIT_FIELD ? counted(bits, "bit") : `${bits / 8}`,
            element(
                "span",
                { style: `margin-left:${2 * depth}ch` },
                key ? symbolLink(key, name) : name,
            ),
            [type, flags & IS_IN_UNION ? gloss("in a union") : null],
            key && locks.has(labelOf(key))
                ? lockLink(labelOf(key), record.tree, "is a lock")
                : guard && guardText(guard, record.tree, labelOf(record.key)),
        ];
        add(
            made.tBodies[0],
            element(
                "tr",
                "",
                cells.map((cell) => element("td", "", cell)),
            ),
        );
    }
    closeTo(0);
    return made;
}

/** @param {SymbolData} record */
async function layoutsOf(record) {
    const layouts = await loadLayouts(record.key);
    /** @type {LockRow[]} */
    const allLocks = await load("locks");
    const own = allLocks.filter(([, tree]) => tree === site.trees[record.tree][0]);
    const locks = new Set(own.map((lock) => lock[6][0]));
    if (!layouts.length) return element("p", "dim", "The compiler did not lay it out.");
    return [
        layouts.map((layout) => {
            const { size, place, isCutShort } = layout.head;
            const holes = layout.members.flatMap(({ depth, row }) => (!depth && row[5]) || []);
            const holeBits = holes.reduce((sum, bits) => sum + bits, 0);
            return [
                element(
                    "p",
                    "about",
                    `${counted(size, "byte")}, ${counted(Math.ceil(size / CACHE_LINE), "cache line")}`,
                    holes.length > 0 &&
                        `, ${counted(holes.length, "hole")} of ${amountOf(holeBits)}`,
                    layouts.length > 1 && place && [", in ", placeLink(...place)],
                ),
                layoutTable(layout, record, locks),
                isCutShort && notice("The layout is cut short here."),
            ];
        }),
        element(
            "p",
            "gloss",
            "A guard is inferred: it is held at half of a member's accesses or more, and at a change.",
        ),
    ];
}

/**
 * Nothing if it has no guard.
 * @param {SymbolData} member
 */
async function guardOf(member) {
    const rows = (await loadLayouts(member.owner ?? "")).flatMap(({ members }) => members);
    const guard = rows.find(({ key }) => key === member.key)?.row[8];
    if (!guard) return null;
    const [, , , ...others] = guard;
    const accesses = () =>
        table(
            ["Role", "Function", "Place"],
            others.map(([place, around, role, isEarly]) => [
                [
                    site.accessRoles[role],
                    isEarly ? gloss("before others can have the object") : null,
                ],
                around && symbolLink(around),
                place && placeLink(...place),
            ]),
            "data",
        );
    return element(
        "div",
        { id: "guard" },
        element("p", "", "Its inferred guard is ", guardText(guard, member.tree, ""), "."),
        others.length > 0 && fold("unguarded", `${others.length} without it`, accesses),
    );
}
