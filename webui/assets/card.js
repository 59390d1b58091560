// The card that opens at a name under the pointer or in focus. On a touch screen the first tap
// opens it and the second follows the link.
"use strict";

{
    const DELAY_MS = 250;
    const MARGIN = 8;
    const ENOUGH_ROOM = 320;
    const VALUE_TYPES = ["PARAM_VALUE", "USER_DATA", "PEER_DATA"];
    const CHOOSERS = new Map([
        ["USER_DATA", "from user space"],
        ["PEER_DATA", "from the peer"],
    ]);
    const CONTEXT_TEXTS = new Map([
        ["LOCK2", "holds"],
        ["HALF_LOCKED2", "may hold"],
        ["PREEMPT_ADD", "can be atomic"],
        ["TASK_NOT_RUNNING", "task may not be running"],
        ["RX_PATH", "on a receive path"],
    ]);

    const card = element("aside", { id: "card", "aria-label": "About this name", tabindex: "-1" });
    card.hidden = true;
    /** @type {HTMLAnchorElement | null} */
    let anchor = null;
    let timer = 0;

    /**
     * @param {Call} call
     * @param {CallData} data
     * @param {string} file
     * @param {boolean} isNamed
     */
    const callSection = (call, data, file, isNamed) => {
        const rows = call[4].flatMap(
            /** @returns {Content[][]} */ (index) => {
                const fact = data.facts[index];
                const type = site.factTypes[fact[0]];
                const chooser = CHOOSERS.get(type);
                if (VALUE_TYPES.includes(type))
                    return [[fact[2], [factValue(fact), chooser && [" ", tag(chooser)]]]];
                const text = CONTEXT_TEXTS.get(type);
                return text ? [[tag(text), [factKey(fact, file), viaOf(fact, data, "")]]] : [];
            },
        );
        return element(
            "div",
            "call",
            (rows.length > 0 || isNamed) &&
                element("h3", "", "At this call", isNamed && [" of ", calleeOf(call)]),
            element(
                "dl",
                "",
                rows.map(([term, value]) => [element("dt", "", term), element("dd", "", value)]),
            ),
            targetList(call),
        );
    };

    /**
     * @param {HTMLAnchorElement} link
     * @param {string} key
     */
    const callSections = async (link, key) => {
        const file = /** @type {HTMLElement | null} */ (link.closest(".code"))?.dataset.file;
        if (!file || !link.dataset.call) return null;
        const line = Number(link.closest("li")?.id.slice(1));
        const { calls, data } = await loadCalls(file, line, Number(link.dataset.call));
        return calls.map((call) => callSection(call, data, file, call[2] !== key));
    };

    /** @param {HTMLAnchorElement} link */
    const contentFor = async (link) => {
        if (!link.search) {
            const [text] =
                document.getElementById(link.hash.slice(1))?.textContent?.split("\n") ?? [];
            return [element("pre", "", text?.trim()), await callSections(link, "")];
        }
        const key = decodeURIComponent(link.search.slice(1));
        const [namesakes, calls] = await Promise.all([loadNamesakes(key), callSections(link, key)]);
        const isUnresolved = link.classList.contains("u");
        const matches = namesakes.filter((symbol) => isUnresolved || symbol.key === key);
        const symbol = matches.find((match) => match.defs.length) ?? matches[0];
        if (!symbol) return element("p", "dim", "The index no longer has this name.");
        const definition = mainDefinition(symbol);
        return [
            element("h2", "", symbolLink(key), tagsOf(symbol)),
            isUnresolved && element("p", "dim", "The compiler did not see this use of the name."),
            declarationOf(symbol),
            definition && element("p", "", placeLink(definition[0], definition[1])),
            calls,
            symbol.comment && documentation(symbol.comment),
        ];
    };

    /** @param {HTMLAnchorElement} link */
    const placeAt = (link) => {
        const box = link.getBoundingClientRect();
        const below = innerHeight - box.bottom;
        card.style.left = "0";
        card.style.maxHeight = "";
        const isBelow =
            Math.min(card.offsetHeight, ENOUGH_ROOM) + MARGIN < below || below > box.top;
        card.style.maxHeight = `${Math.min(card.offsetHeight, (isBelow ? below : box.top) - 2 * MARGIN)}px`;
        const room = document.documentElement.clientWidth - card.offsetWidth - MARGIN;
        card.style.left = `${scrollX + Math.max(MARGIN, Math.min(box.left, room))}px`;
        card.style.top = `${scrollY + (isBelow ? box.bottom + 2 : box.top - card.offsetHeight - 2)}px`;
    };

    /** @param {HTMLAnchorElement | null} link */
    const show = async (link) => {
        clearTimeout(timer);
        if (link === anchor) return;
        anchor?.removeAttribute("aria-describedby");
        anchor = link;
        card.hidden = true;
        const content =
            link && (await contentFor(link).catch((error) => failure(error, () => reopen(link))));
        if (!link || link !== anchor) return;
        fill(card, content);
        card.hidden = false;
        link.setAttribute("aria-describedby", card.id);
        placeAt(link);
    };

    /** @param {HTMLAnchorElement} link */
    const reopen = (link) => {
        anchor = null;
        show(link);
    };

    /** @param {Event} event */
    const linkOf = ({ target }) => {
        const link = target instanceof Element ? target.closest("a") : null;
        const hasCard =
            link instanceof HTMLAnchorElement &&
            !card.contains(link) &&
            link.matches(
                "main a[href*='symbol.html?']:not([href*='&']), .code li[id] > a[href^='#']",
            );
        return hasCard ? link : null;
    };

    /** @param {Event} event */
    const showSoon = (event) => {
        clearTimeout(timer);
        if (!(event.target instanceof Node && card.contains(event.target)))
            timer = setTimeout(show, DELAY_MS, linkOf(event));
    };

    let isTouch = false;
    addEventListener("pointerdown", (event) => {
        isTouch = event.pointerType === "touch";
    });
    // Not pointerover, which a resting pointer gets when the keyboard scrolls the page.
    addEventListener("pointermove", (event) => event.pointerType === "touch" || showSoon(event));
    addEventListener("focusin", showSoon);
    addEventListener("click", (event) => {
        const link = linkOf(event);
        if (isTouch && link?.closest(".code, .matrix") && link !== anchor) {
            event.preventDefault();
            show(link);
        } else if (!(event.target instanceof Node && card.contains(event.target))) {
            show(null);
        }
    });
    addEventListener("keydown", (event) => {
        if (card.hidden) return;
        if (event.key === "Escape") {
            if (card.contains(document.activeElement)) anchor?.focus();
            show(null);
        } else if (event.key === "ArrowDown" && document.activeElement === anchor) {
            event.preventDefault();
            card.focus();
        }
    });
    document.body.append(card);
}
