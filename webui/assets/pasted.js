// Makes out what was typed or pasted: a name, a path with its lines, a frame of a stack, a message
// of a log, or source. webui/search/ describes the data.
"use strict";

/** @typedef {{hits: Hit[], remark?: string}} Outcome */

const PASTED = {
    leastLineBytes: 8,
    mostLinesHashed: 8,
    mostMessageWords: 24,
    mostNames: 4,
    mostOwners: 6,
    mostParts: 3,
};
const LINE_DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz-_";
const DECLARING_WORDS = /\b(?:struct|union|enum|class|const|volatile|static|extern|inline)\b/g;
const COMMON_WORDS =
    /^(?:int|char|void|long|unsigned|return|else|for|while|case|goto|sizeof|NULL)$/;
// :12, :12:5:, :12-20, #L12-L20, (12), " +12" and ", line 12".
const LINES = String.raw`(?::L?|#[Ln]|\(| \+|"?,? lines? )(\d+)(?:(?:-|–|\.\.)L?(\d+))?`;

/**
 * @param {string} file
 * @param {number} line
 * @param {string} kind
 * @param {string} [detail]
 * @returns {Hit}
 */
function placeHit(file, line, kind, detail, last = line) {
    const range = last > line;
    return {
        text: `${pathOf(file)}:${line}${range ? `-${last}` : ""}`,
        href: `${pageOf(file)}#L${line}${range ? `-L${last}` : ""}`,
        kind,
        detail,
    };
}

/**
 * Files that are long enough come first.
 * @param {string} path
 * @param {string} [first] line
 * @param {string} [last]
 * @returns {Hit[]}
 */
function pathHits(path, first, last = first) {
    const { items, isWhole } = pathsEndingLike(path);
    const doubt = isWhole ? undefined : "only the end of the path is the same";
    if (!first) return items.map((item) => ({ ...item, detail: doubt }));
    const [from, to] = [Number(first), Number(last)].sort((a, b) => a - b);
    const files = items.flatMap(({ file }) => file ?? []);
    const lengthOf = (/** @type {string} */ file) => site.files[file][3];
    return [
        ...files
            .filter((file) => lengthOf(file) >= from)
            .map((file) => placeHit(file, from, "file", doubt, to)),
        ...files
            .filter((file) => lengthOf(file) < from)
            .map((file) => ({
                text: pathOf(file),
                href: pageOf(file),
                kind: "file",
                detail: `has only ${counted(lengthOf(file), "line")}`,
            })),
    ];
}

/**
 * Each path with a line in the text; or lines alone, of the file that is open.
 * @param {string} text
 */
function placesIn(text) {
    const open = /** @type {HTMLElement | null} */ (document.querySelector(".code"))?.dataset.file;
    const [, first, last] = /^(?::|#?L)?(\d+)(?: ?[-–] ?L?(\d+))?$/.exec(text) ?? [];
    if (open && first) return pathHits(pathOf(open), first, last).slice(0, 1);
    const [, whole, from, to] = new RegExp(`^(.+?\\.\\w+)${LINES}[\\d:)]*$`).exec(text) ?? [];
    const alone = whole ? pathHits(whole, from, to) : [];
    if (alone.length && !alone[0].detail) return alone;
    return [
        ...text.matchAll(new RegExp(String.raw`([\w.+/\\-]+\.[a-zA-Z]\w{0,3})${LINES}`, "g")),
    ].flatMap(([, path, start, end]) => pathHits(path, start, end));
}

/**
 * How many letters of the text's words are names in the file's path.
 * @param {string} text
 * @param {string} file
 */
function lettersNaming(text, file) {
    const wordsOf = (/** @type {string} */ each) => new Set(each.match(/[a-z][a-z0-9]{2,}/g));
    const said = [...wordsOf(text)].flatMap((word) => [word, word.replace(/\d+$/, "")]);
    return [...wordsOf(site.files[file][1])].filter((word) => said.includes(word)).join("").length;
}

/**
 * The kernel's `name.isra.0+0x1a/0x40 [module]`, glibc's `(name+0x1a)`, and gdb's `#1 0x… in name (`.
 * @param {string} text
 * @returns {Promise<Outcome>}
 */
async function framesIn(text) {
    const patterns = [
        /([A-Za-z_]\w*)(?:\.\w+)*\+0x[0-9a-f]+/g,
        /^#\d+ +(?:0x[0-9a-f]+ in )?([A-Za-z_][\w:~]*)/g,
        /^(?:\? )?(\w+)(?:\.(?:isra|part|constprop|cold|llvm|lto_priv)\b| \[\w+\]$)/g,
    ];
    const names = [
        ...new Set(patterns.flatMap((it) => [...text.matchAll(it)].map(([, name]) => name))),
    ];
    const module = /\[(\w+)\]/.exec(text.replace(/^.*\+0x/, ""))?.[1] ?? "";
    const found = await Promise.all(names.map(loadNamesakes));
    const hits = found.flatMap((symbols) =>
        symbols
            .filter((symbol) => kindOf(symbol) === "function" && symbol.defs.length)
            .map(({ key, defs }) => {
                const [file, line] = defs.find((it) => site.kinds[it[2]] === "function") ?? defs[0];
                const detail = `${pathOf(file)}:${line}`;
                const hit = { text: labelOf(key), kind: "frame", href: symbolHref(key), detail };
                return { hit, rank: lettersNaming(module, file) };
            })
            .sort((a, b) => b.rank - a.rank)
            .map(({ hit }) => hit),
    );
    return {
        hits,
        remark: names.length && !hits.length ? `The index has no function ${names[0]}.` : "",
    };
}

/**
 * lockdep's `(&qp->lock#2){+.-.}`.
 * @param {string} text
 * @returns {Promise<Hit[]>}
 */
async function locksIn(text) {
    const [, name] = /\(([^ ]+?)(?:[#/]\d+)*\)\{[-+.?]{3}/.exec(text) ?? [];
    return (name ? await locksNamed(name) : []).map(([lock, tree]) => ({
        text: lock,
        kind: "lock",
        href: lockHref(
            lock,
            site.trees.findIndex(([each]) => each === tree),
        ),
    }));
}

const CONVERSION = /%[-+ #\d.*'hlLzjtq]*(?:p[a-zA-Z\d]*|[^])?/g;

/**
 * As can_print() in query/format_match.c: by the set of positions that the format can reach.
 * @param {string} format
 * @param {string} message
 * @param {boolean} endsIt
 */
function canPrint(format, message, endsIt) {
    const conversions = format.match(CONVERSION) ?? [];
    let reached = Array.from({ length: message.length + 1 }, (_, at) => at);
    for (const [i, plain] of format.split(CONVERSION).entries()) {
        const conversion = conversions[i];
        const text = conversion === "%%" ? `${plain}%` : plain;
        reached = reached
            .filter((at) => message.startsWith(text, at))
            .map((at) => at + text.length);
        if (!reached.length) return false;
        if (!conversion || conversion === "%%") continue;
        const printable = /^[^p]*[diuo]$/.test(conversion)
            ? /[\d+ -]/
            : /^[^p]*[xX]$/.test(conversion) && /[\da-fx ]/i;
        const starts = new Set(reached);
        reached = [];
        for (let at = 0, isOpen = false; at <= message.length; at++) {
            isOpen &&= !printable || printable.test(message[at - 1]);
            if (isOpen || (!printable && starts.has(at))) reached.push(at);
            isOpen ||= starts.has(at);
        }
    }
    return !endsIt || reached.includes(message.length);
}

/**
 * A format ranks by how much of the message it spells out, then by whether the rest names its
 * function or folder. One that merely holds the text comes just behind.
 * @param {string} message
 * @returns {Promise<Hit[]>}
 */
async function messagesLike(message) {
    const lettersOf = (/** @type {string} */ text) => text.replace(/[^a-z]/gi, "").length;
    const words = [...new Set(message.toLowerCase().match(/[a-z]{3,}/g))];
    /** @type {FormatRow[][]} */
    const shards = await Promise.all(
        words.slice(-PASTED.mostMessageWords).map((word) => loadShard("messages", word)),
    );
    const formats = new Map(shards.flat().map((row) => [row.join(), row]));
    const piece = message.replace(/^"|(\\n)?"?[,);]*$/g, "");
    const ranked = [...formats.values()].map((row) => {
        const [format, file, , around, endsLine] = row;
        const plain = format.replace(CONVERSION, "");
        const letters = lettersOf(plain);
        const convinces =
            letters >= 12 || (letters >= 4 && letters * (endsLine ? 4 : 2) >= lettersOf(message));
        if (!(convinces && canPrint(format, message, Boolean(endsLine))))
            return { row, spelled: format.includes(piece) ? piece.length - 0.5 : 0, named: 0 };
        const rest = message.replace(plain.trim(), "");
        const name = labelOf(around ?? "");
        const isNamed = name && rest.split(/\W+/).includes(name);
        return {
            row,
            spelled: plain.length,
            named: (isNamed ? name.length : 0) + lettersNaming(rest, file),
        };
    });
    const most = ranked.reduce((best, { spelled }) => Math.max(best, spelled), 1);
    return ranked
        .filter(({ spelled }) => 3 * spelled >= 2 * most)
        .sort((a, b) => b.spelled + b.named - a.spelled - a.named)
        .map(({ row: [format, file, line] }) =>
            placeHit(file, line, "message", `"${format.replaceAll("%\x01", "%s")}"`),
        );
}

/**
 * As put_essence() in webui/search/lines.c.
 * @param {string} line
 */
function essenceOf(line) {
    const start = line.search(/\w/);
    return start < 0
        ? ""
        : (/^.*\w/s.exec(line.slice(start))?.[0] ?? "").replace(/[\0- \xa0]+/g, "");
}

/**
 * The numbers, counted through all files, of the lines that have this text.
 * @param {string} line
 */
async function numbersOfLine(line) {
    const essence = essenceOf(line);
    if (essence.length < PASTED.leastLineBytes) return [];
    const valueOf = (/** @type {string} */ digits) =>
        [...digits].reduce((value, digit) => value * 64 + LINE_DIGITS.indexOf(digit), 0);
    /** @type {string} */
    const shard = await loadShard("lines", essence);
    const hash = hashOf(essence) >>> 8;
    return (shard.match(/.{9}/g) ?? [])
        .filter((entry) => valueOf(entry.slice(0, 4)) === hash)
        .map((entry) => valueOf(entry.slice(4)));
}

/**
 * @param {number[]} numbers ascending, as numbersOfLine() gives them
 * @param {number} count of lines from each on
 * @param {string} detail
 */
function lineHits(numbers, count, detail) {
    const files = Object.entries(site.files).sort(
        ([, a], [, b]) => a[2] + a[3] - b[2] - b[3] || a[2] - b[2],
    );
    let next = 0;
    return numbers.map((number) => {
        while (files[next][1][2] + files[next][1][3] < number) next++;
        const [file, [, , before]] = files[next];
        return placeHit(file, number - before, "source", detail, number - before + count - 1);
    });
}

/**
 * Where most of these lines stand in this order; nowhere if no two do.
 * @param {string[]} lines
 */
async function passagesLike(lines) {
    const longest = [...lines.entries()]
        .filter(([, line]) => essenceOf(line).length >= PASTED.leastLineBytes)
        .sort(([, a], [, b]) => b.trim().length - a.trim().length)
        .slice(0, PASTED.mostLinesHashed);
    /** @type {Map<number, number>} */
    const votes = new Map();
    for (const starts of await Promise.all(
        longest.map(async ([i, line]) => (await numbersOfLine(line)).map((number) => number - i)),
    ))
        for (const start of starts) votes.set(start, (votes.get(start) ?? 0) + 1);
    const least = Math.max(Math.min(2, longest.length), longest.length / 2);
    const most = [...votes.values()].reduce((best, count) => Math.max(best, count), least);
    const starts = [...votes.keys()].filter((start) => start > 0 && votes.get(start) === most);
    const detail = most < longest.length ? "some of the lines differ" : lines[0].trim();
    return lineHits(
        starts.sort((a, b) => a - b),
        lines.length,
        detail,
    );
}

/**
 * The lines that use or define one of the symbols, and hold the fragment.
 * @param {SymbolData[]} symbols
 * @param {string} fragment
 */
async function usesHolding(symbols, fragment) {
    const essence = essenceOf(fragment);
    /** @type {Map<string, Hit>} */
    const hits = new Map();
    /** @type {(symbol: SymbolData, file: string, line: number, text: string | null) => void} */
    const check = (symbol, file, line, text) => {
        const source = sourceText(text ?? "", symbol);
        if (pageOf(file) && source.replace(/\s+/g, "").includes(essence))
            hits.set(`${file} ${line}`, placeHit(file, line, "source", source.split("\n")[0]));
    };
    /** @type {(symbol: SymbolData, rows: UseRow[]) => void} */
    const checkUses = (symbol, rows) =>
        placedRows(rows).forEach(({ row, file }) => check(symbol, file, row[0], row[2]));
    for (const symbol of symbols) {
        for (const [file, line, , , text] of symbol.defs) check(symbol, file, line, text);
        if (Array.isArray(symbol.uses)) checkUses(symbol, symbol.uses);
    }
    const parts = [...symbols]
        .sort((a, b) => countOf(a.uses) - countOf(b.uses))
        .flatMap((symbol) => {
            const { uses } = symbol;
            return uses && !Array.isArray(uses)
                ? uses.parts.map(([name]) => ({ symbol, name }))
                : [];
        });
    for (const { symbol, name } of hits.size ? [] : parts.slice(0, PASTED.mostParts))
        checkUses(symbol, await load(name));
    return [...hits.values()];
}

/**
 * The longest names in it, but none of a member.
 * @param {string} fragment
 */
async function symbolsIn(fragment) {
    const words = fragment.replace(DECLARING_WORDS, "").match(/(?<![\w.]|->)[A-Za-z_]\w{2,}/g);
    const names = [...new Set(words)]
        .filter((word) => !COMMON_WORDS.test(word))
        .sort((a, b) => b.length - a.length)
        .slice(0, PASTED.mostNames);
    return (await Promise.all(names.map(loadNamesakes))).flat();
}

/**
 * The members that its longest name behind `->` or `.` may be. A record that is named like the
 * variable comes first.
 * @param {string} fragment
 */
async function membersIn(fragment) {
    const [[, object, name] = []] = [
        ...fragment.matchAll(/(\w*)(?=(?:->|\.)([A-Za-z_]\w*))/g),
    ].sort((a, b) => b[2].length - a[2].length || b[1].length - a[1].length);
    if (!name) return [];
    const rank = (/** @type {Named} */ { text, weight }) =>
        weight + 20 * Number(text.includes(object));
    const labels = (await symbolsNear(name.toLowerCase()))
        .filter(({ text }) => text.endsWith(`.${name}`))
        .sort((a, b) => rank(b) - rank(a))
        .slice(0, PASTED.mostOwners);
    return (await Promise.all(labels.map(({ text }) => loadNamesakes(text)))).flat();
}

/**
 * What a log or a tool says of code: frames, locks, places, and else messages and whole lines.
 * @param {string} text
 * @returns {Promise<Outcome>}
 */
async function explainLine(text) {
    const [frames, locks] = await Promise.all([framesIn(text), locksIn(text)]);
    const places = placesIn(text);
    const named = [...locks, ...places, ...frames.hits];
    if (frames.hits.length || frames.remark || !text.includes(" "))
        return { hits: named, remark: named.length ? "" : frames.remark };
    const [numbers, messages] = await Promise.all([numbersOfLine(text), messagesLike(text)]);
    const lines = lineHits(numbers, 1, text);
    const others = messages.filter((hit) => !lines.some(({ href }) => href === hit.href));
    return { hits: [...named, ...lines, ...others] };
}

/**
 * A declaration's or a call's name, as in `struct ib_qp *` or `ib_post_send()`; else undefined.
 * @param {string} text
 */
function bareName(text) {
    if (/(?:^|::)operator\b/.test(text)) return text;
    const name = text
        .replace(/^([\w:<>]+::~?\w+)\(.*\)( const)?$/, "$1") // a signature
        .replace(DECLARING_WORDS, " ")
        .replace(/^[-\s*&`'"]+|(?:\(\)?)?[\s*&;,:`'"]*$/g, "")
        .replaceAll("->", ".");
    return /^[\w.:~$/+-]+(?:<.*>[\w.:~]*)?$/.test(name) ? name.replace(/^::/, "") : undefined;
}

/**
 * @param {string} text
 * @returns {Promise<Outcome>}
 */
async function searchSource(text) {
    const whole = lineHits(await numbersOfLine(text), 1, text);
    if (whole.length || essenceOf(text).length < 4) return { hits: whole };
    const symbols = await symbolsIn(text);
    let hits = await usesHolding(symbols, text);
    if (!hits.length) hits = await usesHolding(await membersIn(text), text);
    if (hits.length) return { hits, remark: "Found by the names in it; there may be more." };
    const labels = new Map(
        symbols.filter(({ defs }) => defs.length).map((it) => [labelOf(it.key), kindOf(it)]),
    );
    return {
        hits: [...labels].map(([label, kind]) => ({ text: label, kind, href: symbolHref(label) })),
        remark: labels.size ? "No line was found with this text. These names are in it." : "",
    };
}

/**
 * Whatever one line of text may be, the likeliest first.
 * @param {string} typed
 * @returns {Promise<Outcome>}
 */
async function searchLine(typed) {
    await siteIsLoaded();
    const text = typed.trim().replace(/\s+/g, " ").slice(0, 1000);
    const name = bareName(text);
    const explained = await explainLine(text);
    const isLog = explained.hits.some(({ kind }) => kind !== "message" && kind !== "source");
    if (
        explained.remark ||
        isLog ||
        (explained.hits.length && !name && !/^\w+( \w+){1,3}$/.test(text))
    )
        return explained;

    const path = /[/\\]|\.\w+$/.test(text) ? pathHits(text.replace(/^["'<]|[:"'>]+$/g, "")) : [];
    if (path.length && /[/\\]/.test(text) && !(path[0].detail && path[0].kind === "folder"))
        return { hits: path };
    const words = name ?? (/^[\w ]+$/.test(text) ? text.replaceAll(" ", "_") : "");
    const names = words ? await findNames(words, false) : path;
    // Words with blanks between them are a name only if they are all of it.
    const isName = name
        ? names.length > 0
        : names[0]?.text.toLowerCase().endsWith(words.toLowerCase());
    if (isName || explained.hits.length)
        return { hits: isName ? [...names, ...explained.hits] : [...explained.hits, ...names] };

    const isWord = /^\w+$/.test(text);
    const source = isWord ? { hits: [] } : await searchSource(text);
    if (source.hits.length || names.length) return { ...source, hits: [...source.hits, ...names] };
    // An enumerator goes without its scope.
    const unscoped = name?.includes("::") ? await findNames(name.replace(/.*::/, ""), false) : [];
    if (unscoped.length) return { hits: unscoped, remark: "Without its scope" };
    const close = words ? await findNames(words, true) : [];
    if (close.length) return { hits: close, remark: "Close spellings" };
    const advice = isWord
        ? ""
        : " Part of a line is found only by a name in it: try the whole line.";
    return { hits: [], remark: `Nothing has this name.${advice}` };
}

/** @param {string} text */
function linesOf(text) {
    return text.replace(/^\s*\n|\s+$/g, "").split(/\r?\n/);
}

/**
 * Of several lines: the passage of source that they are.
 * @param {string} text
 * @returns {Promise<Outcome>}
 */
async function searchText(text) {
    const lines = linesOf(text);
    if (lines.length === 1) return searchLine(lines[0]);
    await siteIsLoaded();
    return { hits: await passagesLike(lines) };
}
