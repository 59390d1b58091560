// findings.html?rule=ID&severity=S&confidence=C&folder=PATH&driver=NAME#FINDING: filters for the
// list that the page holds.
"use strict";

{
    const list = /** @type {HTMLElement} */ (document.querySelector(".findings"));
    const items = [...list.children].map((child) => {
        const row = /** @type {HTMLElement} */ (child);
        return { row, file: row.dataset.file ?? "", count: 1 };
    });
    /** @type {Facet<(typeof items)[0]>[]} */
    const facets = ["rule", "severity", "confidence"].map((name) => ({
        name,
        valuesOf: ({ row }) => [row.dataset[name] ?? ""],
    }));
    const filters = element("div");
    const missing = notice("This finding is no longer reported, or its line was edited.");

    /** The finding of the address is open, and no filter hides it. */
    const markTarget = () => {
        const target = targetOfAddress();
        for (const { row } of items) row.classList.toggle("chosen", row === target);
        missing.hidden = Boolean(target) || !location.hash;
        const details = target?.closest(".findings > li")?.querySelector("details");
        if (!target || !details) return;
        target.hidden = false;
        details.open = true;
    };

    // Opening a finding makes the address its own.
    list.addEventListener("click", ({ target }) => {
        const details = target instanceof Element && target.closest("summary")?.closest("details");
        if (!details || details.open) return;
        replaceAddress(`${location.search}#${details.parentElement?.id}`);
        setTimeout(markTarget);
    });
    addEventListener("hashchange", () => {
        const wasHidden = targetOfAddress()?.hidden;
        markTarget();
        if (wasHidden) targetOfAddress()?.scrollIntoView();
    });

    list.before(filters, missing);
    markTarget();
    route(async () => {
        await siteIsLoaded();
        const { bar, passes } = filter(items, [...facets, ...PLACE_FACETS], "finding");
        for (const item of items) item.row.hidden = !passes(item);
        markTarget();
        return (items.length > 0 || location.search) && bar;
    }, filters);
}
