// Draws one node with those that lead to it on its left, and those it leads to on its right.
"use strict";

const GRAPH = {
    rowHeight: 30,
    boxHeight: 24,
    gap: 70,
    letterWidth: 7.3,
    mostRows: 14,
    mostLetters: 42,
};

/**
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 * @param {Content[]} content
 */
function shape(name, attributes, ...content) {
    const made = document.createElementNS("http://www.w3.org/2000/svg", name);
    for (const [attribute, value] of Object.entries(attributes))
        made.setAttribute(attribute, String(value));
    add(made, content);
    return made;
}

/**
 * @param {GraphNode[]} nodes
 * @param {string} moreHref where the rest are listed
 * @param {number} x
 */
function graphColumn(nodes, moreHref, x) {
    const shown =
        nodes.length <= GRAPH.mostRows
            ? nodes
            : [...nodes.slice(0, GRAPH.mostRows - 1), { text: "and more…", href: moreHref }];
    const letters = Math.min(GRAPH.mostLetters, Math.max(...shown.map(({ text }) => text.length)));
    const width = shown.length ? letters * GRAPH.letterWidth + 20 : -GRAPH.gap;
    const rows = shown.map((node, i) => ({
        node,
        y: (i - (shown.length - 1) / 2) * GRAPH.rowHeight,
    }));
    return { rows, x, width, next: x + width + GRAPH.gap };
}

/** @param {ReturnType<typeof graphColumn>} column */
function graphBoxes({ rows, x, width }) {
    return rows.map(({ node: { text, href, note }, y }) =>
        shape(
            href ? "a" : "g",
            href ? { href } : { class: "centre" },
            shape("title", {}, text, note && ` (${note})`),
            shape("rect", { x, y: y - GRAPH.boxHeight / 2, width, height: GRAPH.boxHeight, rx: 5 }),
            shape(
                "text",
                { x: x + 10, y: y + 4 },
                text.length > GRAPH.mostLetters ? `…${text.slice(1 - GRAPH.mostLetters)}` : text,
            ),
        ),
    );
}

/**
 * @param {number} x where it starts
 * @param {number} fromY
 * @param {number} toY
 * @param {GraphNode} node
 */
function graphArrow(x, fromY, toY, node) {
    const middle = x + GRAPH.gap / 2;
    const end = x + GRAPH.gap - 7;
    return [
        shape("path", {
            class: node.note ? "edge indirect" : "edge",
            d: `M${x} ${fromY}C${middle} ${fromY} ${middle} ${toY} ${end} ${toY}`,
        }),
        shape("path", { class: "tip", d: `M${end} ${toY - 4}l7 4l-7 4z` }),
    ];
}

/**
 * @param {string} label what the picture shows, in words
 * @param {string} centre
 * @param {[GraphNode[], string]} before the nodes, and where all of them are listed
 * @param {[GraphNode[], string]} after
 */
function drawGraph(label, centre, before, after) {
    const left = graphColumn(...before, 1);
    const middle = graphColumn([{ text: centre, href: "" }], "", left.next);
    const right = graphColumn(...after, middle.next);
    const width = right.next - GRAPH.gap + 1;
    const height = Math.max(left.rows.length, right.rows.length, 1) * GRAPH.rowHeight;
    return element(
        "div",
        "graph",
        shape(
            "svg",
            {
                width,
                height,
                viewBox: `0 ${-height / 2} ${width} ${height}`,
                role: "group",
                "aria-label": label,
            },
            left.rows.map(({ node, y }) => graphArrow(middle.x - GRAPH.gap, y, 0, node)),
            right.rows.map(({ node, y }) => graphArrow(right.x - GRAPH.gap, 0, y, node)),
            [left, middle, right].map(graphBoxes),
        ),
    );
}
