// A source page: ranges of lines in the URL, as in #L10-L20, and the outline.
"use strict";

{
    const code = /** @type {HTMLElement} */ (document.querySelector(".code"));

    const chosenLines = () => {
        const [, first, last] = /^#L(\d+)(?:-L?(\d+))?$/.exec(location.hash) ?? [];
        return first ? [Number(first), Number(last ?? first)].sort((a, b) => a - b) : null;
    };

    const markLines = () => {
        code.querySelectorAll(".chosen").forEach((line) => line.classList.remove("chosen"));
        const [first, last] = chosenLines() ?? [1, 0];
        for (
            let number = first, line;
            number <= last && (line = document.getElementById(`L${number}`));
            number++
        )
            line.classList.add("chosen");
    };

    // A click on a line's number marks it where it is; with Shift, up to it.
    code.addEventListener("click", (event) => {
        const row = event.target;
        if (
            !(row instanceof HTMLLIElement) ||
            !row.id ||
            event.offsetX > parseFloat(getComputedStyle(row).paddingLeft)
        )
            return;
        getSelection()?.removeAllRanges();
        const line = Number(row.id.slice(1));
        const from = event.shiftKey ? (chosenLines()?.[0] ?? line) : line;
        const [first, last] = [Math.min(from, line), Math.max(from, line)];
        replaceAddress(first === last ? `#L${first}` : `#L${first}-L${last}`);
        markLines();
    });
    addEventListener("hashchange", markLines);
    code.classList.add("scripted");
    markLines();

    const group = document.querySelector(".outline details");
    if (group instanceof HTMLDetailsElement) group.open = matchMedia("(min-width: 60rem)").matches;
}
