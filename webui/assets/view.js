// Keeps the reader's place. Each entry of the history has a view: which folds are open, how much of
// each list is shown, and where the page is scrolled to. The browser cannot restore these, since
// pages are drawn after they load, and source is laid out only where it is in view.
"use strict";

/**
 * @typedef {object} View
 * @property {Record<string, boolean>} open by the key of a fold
 * @property {Record<string, number>} shown by the key of a list
 * @property {[anchor: string, offset: number]} [place] a line and its top, or "" and the page's
 */

/** @type {View} */
let view = { open: {}, shown: {} };
let viewId = "";
/** While it is set, the scroll position is not the reader's. */
let isSettling = false;
let settlings = 0;

/** @type {(() => Content | Promise<Content>) | undefined} Of a page that scripts draw. */
let renderer;
let stage = MAIN;
let drawnQuery = "";
let drawings = 0;
/** @type {Set<Promise<unknown>>} Parts that are still loading. */
const unfinished = new Set();

/** @returns {[string, number]} */
function placeNow() {
    const reachesView = (/** @type {Element} */ each) => each.getBoundingClientRect().bottom > 0;
    const group = [...document.querySelectorAll(".code > menu")].find(reachesView);
    const line = group && [...group.children].find(reachesView);
    return line && scrollY > 0 ? [line.id, line.getBoundingClientRect().top] : ["", -scrollY];
}

function saveView() {
    if (!isSettling) view.place = placeNow();
    try {
        sessionStorage.setItem(viewId, JSON.stringify(view));
    } catch {
        history.scrollRestoration = "auto";
    }
}

/** A new entry starts with the folds and lists as they are. */
function enterView() {
    viewId = history.state?.viewId ?? `rdmaxref-${nonce()}`;
    view = { open: { ...view.open }, shown: { ...view.shown } };
    history.replaceState({ ...history.state, viewId }, "");
    history.scrollRestoration = "manual";
    try {
        view = JSON.parse(sessionStorage.getItem(viewId) ?? "null") ?? view;
    } catch {
        history.scrollRestoration = "auto";
    }
}

/** @param {string} address */
function replaceAddress(address) {
    history.replaceState(history.state, "", address);
    drawnQuery = location.search;
}

/** What the fragment names; of a range of lines, the first. */
function targetOfAddress() {
    const id = decoded(location.hash.slice(1));
    const [first] =
        /^L(\d+)-L?(\d+)$/
            .exec(id)
            ?.slice(1)
            .map(Number)
            .sort((a, b) => a - b) ?? [];
    return document.getElementById(first ? `L${first}` : id);
}

/**
 * Lines take their real height only once they are near the view, so it corrects for some frames.
 * @param {[string, number]} place
 * @param {number} turn
 */
async function returnTo([anchor, offset], turn) {
    const FRAMES = 8;
    const line = document.getElementById(anchor) ?? document.documentElement;
    // Or the line may lie beyond the height that its group is guessed to have.
    line.closest("menu")?.style.setProperty("content-visibility", "visible");
    for (let frame = 0; frame < FRAMES && turn === settlings; frame++) {
        scrollBy(0, line.getBoundingClientRect().top - offset);
        if (document.readyState !== "complete") frame = 0;
        await new Promise(requestAnimationFrame);
    }
}

async function finished() {
    while (unfinished.size) await Promise.all(unfinished);
}

async function draw() {
    const turn = ++drawings;
    drawnQuery = location.search;
    const content = await Promise.resolve()
        .then(renderer)
        .catch((error) => failure(error, redraw));
    // A page that is there stays until all of the next has loaded.
    if (turn > 1) await finished();
    if (turn !== drawings) return;
    const controls = () => [...stage.querySelectorAll("select, button")];
    const focused = controls().findIndex((control) => control === document.activeElement);
    fill(stage, content);
    /** @type {HTMLElement | undefined} */ (controls()[focused])?.focus({ preventScroll: true });
    await finished();
}

/** Draws the page if `isDrawn`, and scrolls to the view's place or else to the address's. */
async function showView(isDrawn = false) {
    const turn = ++settlings;
    const { place } = view;
    isSettling = true;
    for (const details of document.querySelectorAll("details"))
        if (details.dataset.usual)
            details.open = view.open[details.dataset.key ?? ""] ?? details.dataset.usual === "true";
    if (isDrawn && renderer) await draw();
    if (turn !== settlings) return;
    if (place) await returnTo(place, turn);
    else targetOfAddress()?.scrollIntoView();
    if (turn === settlings) isSettling = false;
}

/** Draws the page again, where it is. */
function redraw() {
    saveView();
    showView(true);
}

/**
 * Goes to another query of this page, and stays at the same height.
 * @param {string} query
 */
function go(query) {
    saveView();
    history.pushState(null, "", query);
    enterView();
    view.place = placeNow();
    showView(true);
}

/**
 * Has the page drawn for its address, now and after each step through the history.
 * @param {() => Content | Promise<Content>} render
 */
function route(render, container = MAIN) {
    renderer = render;
    stage = container;
}

/**
 * Counts it among the parts that must be there before the place can be found.
 * @param {Promise<unknown>} work that does not fail
 */
function waitFor(work) {
    unfinished.add(work);
    work.finally(() => unfinished.delete(work));
}

/**
 * A part of a page that loads by itself, and whose failure leaves the rest standing.
 * @param {() => Content | Promise<Content>} makeContent
 */
function part(makeContent) {
    const box = element("div");
    const attempt = () =>
        waitFor(
            Promise.resolve()
                .then(makeContent)
                .catch((error) => failure(error, attempt))
                .then((content) => fill(box, content)),
        );
    attempt();
    return box;
}

/**
 * Its content is made when it is first opened.
 * @param {string} key under which the view keeps it; "" for none
 * @param {Content} summary
 * @param {() => Content | Promise<Content>} makeContent
 */
function fold(key, summary, makeContent, isOpen = false) {
    const details = element("details", { "data-key": key }, element("summary", "", summary));
    const complete = () => {
        if (details.open && details.childElementCount === 1) add(details, part(makeContent));
    };
    details.open = view.open[key] ?? isOpen;
    details.ontoggle = complete;
    complete();
    return details;
}

/**
 * Shows the first batch of a list, with a button for the next.
 * @param {string} key under which the view keeps how many are shown
 * @param {number} total
 * @param {number} batch
 * @param {(count: number) => Content | Promise<Content>} makeNext which may fail and be called again
 */
function inBatches(key, total, batch, makeNext) {
    const list = element("div");
    const end = element("div");
    let shown = 0;
    /** @param {number} wanted */
    const showUpTo = async (wanted) => {
        const count = Math.min(wanted, total) - shown;
        end.inert = true;
        try {
            add(list, await makeNext(count));
            shown += count;
            if (shown > batch) view.shown[key] = shown;
            if (shown === total) fill(end);
            else if (!end.contains(more)) fill(end, more);
            fill(more, `Show more (${(total - shown).toLocaleString("en")} left)`);
        } catch (error) {
            fill(
                end,
                failure(/** @type {Error} */ (error), () => waitFor(showUpTo(wanted))),
            );
        }
        end.inert = false;
    };
    const more = button("", () =>
        showUpTo(shown + batch).then(() => more.focus({ preventScroll: true })),
    );
    waitFor(showUpTo(Math.max(view.shown[key] ?? 0, batch)));
    return [list, end];
}

/**
 * The same for rows that are at hand.
 * @template Row
 * @param {string} key
 * @param {Row[]} rows
 * @param {number} batch
 * @param {(row: Row) => Content} drawRow
 */
function rowsInBatches(key, rows, batch, drawRow) {
    let next = 0;
    return inBatches(key, rows.length, batch, (count) =>
        rows.slice(next, (next += count)).map(drawRow),
    );
}

enterView();
addEventListener("DOMContentLoaded", () => {
    document.querySelectorAll("details").forEach((details, i) => {
        Object.assign(details.dataset, { key: `${i}`, usual: `${details.open}` });
    });
    showView(true);
});
addEventListener("popstate", () => {
    if (history.state?.viewId === viewId) return;
    enterView();
    showView(Boolean(view.place) || drawnQuery !== location.search);
});
addEventListener("pageshow", (event) => event.persisted && showView());
for (const type of ["scroll", "click", "submit", "pagehide"])
    addEventListener(type, saveView, { capture: true, passive: true });
addEventListener(
    "toggle",
    ({ target }) => {
        if (!(target instanceof HTMLDetailsElement && target.dataset.key)) return;
        view.open[target.dataset.key] = target.open;
    },
    { capture: true },
);
// Once the reader scrolls, the page is theirs.
for (const type of ["wheel", "touchmove"])
    addEventListener(
        type,
        () => {
            settlings += Number(isSettling);
            isSettling = false;
        },
        { passive: true },
    );
