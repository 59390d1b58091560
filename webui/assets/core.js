// What all pages share: making elements, and reading addresses. The scripts are classic ones in
// one global scope, since modules do not load from file://.
"use strict";

const ROOT = document.body.dataset.root ?? "";
const MAIN = /** @type {HTMLElement} */ (document.querySelector("main"));

/**
 * Strings become text, never markup.
 * @param {Element} parent
 * @param {Content[]} content
 */
function add(parent, ...content) {
    for (const item of content) {
        if (Array.isArray(item)) item.forEach((part) => add(parent, part));
        else if (item || item === 0)
            parent.append(typeof item === "number" ? item.toLocaleString("en") : item);
    }
}

/**
 * @param {Element} parent
 * @param {Content[]} content
 */
function fill(parent, ...content) {
    parent.replaceChildren();
    add(parent, content);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Record<string, string>} attributes or just the class
 * @param {Content[]} content
 */
function element(tag, attributes = "", ...content) {
    const made = document.createElement(tag);
    const all = typeof attributes === "string" ? { class: attributes } : attributes;
    for (const [name, value] of Object.entries(all)) if (value) made.setAttribute(name, value);
    add(made, content);
    return made;
}

/**
 * @param {Content} content
 * @param {() => void} action
 */
function button(content, action) {
    const made = element("button", { type: "button" }, content);
    made.onclick = action;
    return made;
}

/**
 * @param {string[]} heads
 * @param {Content[][]} rows
 * @param {string} className
 */
function table(heads, rows, className) {
    return element(
        "table",
        className,
        element(
            "thead",
            "",
            element(
                "tr",
                "",
                heads.map((head) => element("th", "", head)),
            ),
        ),
        element(
            "tbody",
            "",
            rows.map((cells) =>
                element(
                    "tr",
                    "",
                    cells.map((cell) => element("td", "", cell)),
                ),
            ),
        ),
    );
}

/**
 * A labelled list to choose from.
 * @param {string} label
 * @param {[value: string, text: string][]} options
 * @param {string} chosen
 * @param {(value: string) => void} choose
 */
function choice(label, options, chosen, choose) {
    const select = element(
        "select",
        "",
        options.map(([value, text]) => new Option(text, value)),
    );
    select.value = chosen;
    select.onchange = () => choose(select.value);
    return element("label", "", label, " ", select);
}

/** @param {Content} content */
function notice(content) {
    return element("p", { class: "notice", role: "status" }, content);
}

/**
 * What went wrong, with a button that tries again.
 * @param {Error} error
 * @param {() => void} retry
 */
function failure(error, retry) {
    return element(
        "p",
        { class: "failure", role: "alert" },
        `${error.message}. `,
        button("Try again", retry),
    );
}

/**
 * A few plain words beside a term of art.
 * @param {string | undefined} words
 */
function gloss(words) {
    return words ? [" ", element("span", "gloss", words)] : null;
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
    return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * @param {string} id
 * @param {string} title
 * @param {number | undefined} count
 * @param {Content[]} content
 */
function section(id, title, count, ...content) {
    return element(
        "section",
        { id },
        element("h2", "", title, count !== undefined && [" ", tag(count)]),
        content,
    );
}

/**
 * Links in a row, to choose among.
 * @param {string} label
 * @param {[text: Content, href: string, isCurrent?: boolean][]} links
 */
function chips(label, links) {
    return element(
        "nav",
        { class: "chips", "aria-label": label },
        links.map(([text, href, isCurrent]) =>
            element("a", { href, "aria-current": isCurrent ? "page" : "" }, text),
        ),
    );
}

/**
 * The sections, behind links to them if they are many.
 * @param {(HTMLElement | false | undefined)[]} all
 */
function withContents(all) {
    const sections = all.flatMap((each) => each || []);
    /** @type {(heading: Element | null) => Content} */
    const copyOf = (heading) => [...(heading?.cloneNode(true).childNodes ?? [])];
    return [
        sections.length > 2 &&
            chips(
                "On this page",
                sections.map((each) => [copyOf(each.firstElementChild), `#${each.id}`]),
            ),
        sections,
    ];
}

/** @param {Content} content */
function tag(content) {
    return element("span", "tag", content);
}

/**
 * An address that was typed by hand may have a stray `%`.
 * @param {string} text
 */
function decoded(text) {
    return text.replace(/(%[0-9a-f]{2})+/gi, (bytes) => {
        try {
            return decodeURIComponent(bytes);
        } catch {
            return bytes;
        }
    });
}

/** The URL's query: a subject, then options, as in `?ib_post_send&role=call`. */
function readQuery() {
    const [first, ...rest] = location.search.slice(1).split("&");
    const isOption = /^[a-z]+=[^=]/.test(first);
    return {
        subject: isOption ? "" : decoded(first.replace(/^(\w+)(?<!operator)=$/, "$1")),
        options: new URLSearchParams((isOption ? [first, ...rest] : rest).join("&")),
    };
}

/**
 * @param {string} subject
 * @param {Record<string, string>} options
 */
function queryOf(subject, options) {
    const given = new URLSearchParams(Object.entries(options).filter(([, value]) => value));
    return `?${[encodeURIComponent(subject), String(given)].filter(Boolean).join("&")}`;
}

/**
 * The present query with other values for some options; "" takes one out.
 * @param {Record<string, string>} changes
 */
function queryWith(changes) {
    const { subject, options } = readQuery();
    return queryOf(subject, { ...Object.fromEntries(options), ...changes });
}

function switchTheme() {
    const { dataset } = document.documentElement;
    const isDark = dataset.theme
        ? dataset.theme === "dark"
        : matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = isDark ? "light" : "dark";
    try {
        localStorage.setItem("rdmaxref-theme", dataset.theme);
    } catch {
        // Without storage, the choice lasts for this page.
    }
}

const THEME_SWITCH = button("◐", switchTheme);
THEME_SWITCH.className = "theme";
THEME_SWITCH.title = THEME_SWITCH.ariaLabel = "Switch between light and dark";
document.querySelector("header")?.append(THEME_SWITCH);
