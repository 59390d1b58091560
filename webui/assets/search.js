// The search box of every page.
"use strict";

/** @param {Hit} hit */
function hitContent({ text, kind, detail, mark = "" }) {
    const at = mark ? text.toLowerCase().lastIndexOf(mark) : -1;
    const end = at + mark.length;
    /** @type {(path: string) => Content} */
    const breakable = (path) =>
        path.split(/(?<=\/)/).map((name, i) => [i > 0 && element("wbr"), name]);
    return [
        element(
            "span",
            "",
            at < 0
                ? breakable(text)
                : [
                      breakable(text.slice(0, at)),
                      element("b", "", text.slice(at, end)),
                      text.slice(end),
                  ],
            detail && element("small", "", detail),
        ),
        tag(kind),
    ];
}

{
    const MOST_RESULTS = 30;
    const PAUSE_MS = 120;

    let selected = 0;
    /** A field of one line drops the newlines of what is pasted, so that is kept here. */
    let pasted = { text: "", shownAs: "" };

    const input = element("input", {
        type: "search",
        role: "combobox",
        placeholder: "Search or paste ( / )",
        autocomplete: "off",
        autocapitalize: "off",
        spellcheck: "false",
        "aria-label": "Search for a name, a path, or a line of source or of a log",
        "aria-autocomplete": "list",
        "aria-controls": "results",
        "aria-expanded": "false",
    });
    const list = element("div", {
        id: "results",
        class: "hits",
        role: "listbox",
        "aria-label": "Results",
    });
    const status = element("p", { role: "status" });
    const popup = element("div", { class: "popup", hidden: "hidden" }, status, list);
    const form = element("form", { role: "search" }, input, popup);

    const wanted = () => (input.value === pasted.shownAs ? pasted.text : input.value);

    /**
     * It scrolls the list alone: scrollIntoView() would move the page too.
     * @param {number} index
     */
    const select = (index) => {
        const options = [...list.children];
        selected = (index + options.length) % (options.length || 1);
        options.forEach((option, i) => option.setAttribute("aria-selected", `${i === selected}`));
        input.setAttribute("aria-activedescendant", options[selected]?.id ?? "");
        const box = options[selected]?.getBoundingClientRect();
        const { top, bottom } = list.getBoundingClientRect();
        if (box) list.scrollTop += Math.min(box.top - top, 0) + Math.max(box.bottom - bottom, 0);
    };

    /** @param {boolean} isShown */
    const showPopup = (isShown) => {
        popup.hidden = !isShown;
        input.ariaExpanded = `${isShown}`;
    };

    /**
     * @param {string} text
     * @param {Outcome} outcome
     */
    const show = (text, { hits, remark }) => {
        const isLong = linesOf(text).length > 1;
        const page = {
            text: isLong && !hits.length ? "Look up each line" : "All results",
            kind:
                isLong && !hits.length
                    ? counted(linesOf(text).length, "line")
                    : counted(hits.length, "result"),
            href: `${ROOT}search.html?${encodeURIComponent(text)}`,
        };
        const shown = [
            ...hits.slice(0, MOST_RESULTS),
            ...(hits.length > 1 || isLong ? [page] : []),
        ];
        fill(
            list,
            shown.map((hit, i) =>
                element(
                    "a",
                    { id: `result-${i}`, role: "option", tabindex: "-1", href: hit.href },
                    hitContent(hit),
                ),
            ),
        );
        list.hidden = !shown.length;
        fill(status, remark);
        showPopup(document.activeElement === input);
        select(0);
    };

    const search = async () => {
        const text = wanted();
        if (!text.trim()) {
            fill(list);
            return showPopup(false);
        }
        // More than a name loads more, so it waits for the typing to pause.
        if (/\W/.test(text)) await new Promise((resume) => setTimeout(resume, PAUSE_MS));
        if (text !== wanted()) return;
        const outcome = await searchText(text).catch((error) => ({
            hits: [],
            remark: error.message,
        }));
        if (text === wanted()) show(text, outcome);
    };

    let lastSearch = Promise.resolve();
    input.oninput = input.onfocus = () => {
        lastSearch = search();
    };
    input.onpaste = (event) => {
        const text = event.clipboardData?.getData("text") ?? "";
        if (linesOf(text).length < 2) return;
        event.preventDefault();
        input.value = text.trim().replace(/\s+/g, " ");
        pasted = { text, shownAs: input.value };
        lastSearch = search();
    };
    input.onblur = () => showPopup(false);
    popup.onmousedown = (event) => event.preventDefault();
    list.onclick = () => input.blur();
    input.onkeydown = (event) => {
        if (event.key === "Escape") input.blur();
        else if (event.key === "ArrowDown" || event.key === "ArrowUp")
            select(selected + (event.key === "ArrowDown" ? 1 : -1));
        else return;
        event.preventDefault();
    };
    form.onsubmit = async (event) => {
        event.preventDefault();
        await lastSearch;
        /** @type {HTMLElement | undefined} */ (list.children[selected])?.click();
    };
    /** @param {Event} event */
    const isTyping = ({ target }) => target instanceof Element && target.matches("input, textarea");
    addEventListener("keydown", (event) => {
        if (event.key !== "/" || event.ctrlKey || isTyping(event)) return;
        event.preventDefault();
        input.focus({ preventScroll: true });
        input.select();
    });
    THEME_SWITCH.before(form);
}
