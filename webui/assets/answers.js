// The answers of webui/answers/: trees of rows, parents first.
"use strict";

/**
 * @template Row
 * @typedef {{depth: number, row: Row}} Branch
 */

/**
 * Empty if the sheet has no such answer.
 * @template Row
 * @param {Sheet<Row>} sheet
 * @param {string} title
 * @returns {Branch<Row>[]}
 */
function answerOf({ rows, answers }, title) {
    const pairs = Object.hasOwn(answers, title) ? answers[title] : [];
    return pairs.flatMap((depth, i) => (i % 2 ? [] : { depth, row: rows[pairs[i + 1]] }));
}

/**
 * Those that are wanted, and those that lead to them.
 * @template {{depth: number}} Each
 * @param {Each[]} branches
 * @param {(branch: Each) => boolean} isWanted
 */
function withAncestors(branches, isWanted) {
    let depthBelow = 0;
    const keep = (/** @type {Each} */ branch) => {
        const isKept = branch.depth < depthBelow || isWanted(branch);
        if (isKept) depthBelow = branch.depth;
        return isKept;
    };
    return [...branches].reverse().filter(keep).reverse();
}

/**
 * One row of a tree that is drawn as an outline.
 * @param {number} depth
 * @param {string} className
 * @param {Content[]} content
 */
function outlineRow(depth, className, ...content) {
    return element("div", { class: `branch ${className}`, style: `--depth:${depth}` }, content);
}

/**
 * The command that gives the same answer.
 * @param {string[]} words
 */
function commandHint(...words) {
    const quoted = words
        .filter(Boolean)
        .map((word) => (/^[\w.:=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`));
    return element("code", "", ["rdmaxref", ...quoted].join(" "));
}
