// search.html?TEXT: all that a search finds. Of a log, each line is looked up by itself.
"use strict";

{
    const HITS_AT_ONCE = 100;
    const HITS_OF_LINE = 3;
    const LINES_AT_ONCE = 25;

    /** @param {Hit} hit */
    const drawHit = (hit) => element("a", { href: hit.href }, hitContent(hit));

    /** @param {Outcome} outcome */
    const drawOutcome = ({ hits, remark }) => [
        element(
            "p",
            { class: "about", role: "status" },
            hits.length > 0 && `${counted(hits.length, "result")}. `,
            remark,
        ),
        element("div", "hits", rowsInBatches("hits", hits, HITS_AT_ONCE, drawHit)),
    ];

    /** @param {string} line */
    const drawLine = (line) =>
        element(
            "div",
            "logged",
            element("pre", "", line),
            part(async () => {
                const { hits, remark } = await explainLine(line.trim().replace(/\s+/g, " "));
                const href = `?${encodeURIComponent(line)}`;
                return element(
                    "div",
                    "hits",
                    remark && element("p", "gloss", remark),
                    hits.slice(0, HITS_OF_LINE).map(drawHit),
                    hits.length > HITS_OF_LINE &&
                        drawHit({ text: "All results", kind: `${hits.length}`, href }),
                );
            }),
        );

    /** @param {string} text */
    const formFor = (text) => {
        const rows = `${Math.min(linesOf(text).length + 1, 8)}`;
        const field = element(
            "textarea",
            { rows, spellcheck: "false", "aria-label": "Text to look up" },
            text,
        );
        const submit = () => go(`?${encodeURIComponent(field.value)}`);
        field.onkeydown = (event) => {
            if (event.key !== "Enter" || event.shiftKey) return;
            event.preventDefault();
            submit();
        };
        return element("div", "query", field, button("Search", submit));
    };

    route(async () => {
        const text = decoded(location.search.slice(1));
        const lines = linesOf(text).filter((line) => line.trim());
        document.title = `${lines.length ? `${lines[0].slice(0, 80)} - ` : ""}Search - rdmaxref`;
        const results = async () => {
            const outcome = await searchText(text);
            return outcome.hits.length || lines.length === 1
                ? drawOutcome(outcome)
                : rowsInBatches("lines", lines, LINES_AT_ONCE, drawLine);
        };
        return [
            element("h1", "", "Search"),
            formFor(text),
            lines.length
                ? part(results)
                : element("p", "about", "Paste a name, a path, lines of source, a stack or a log."),
        ];
    });
}
