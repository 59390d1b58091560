// What traces.html and errors.html share: choosing a verb and a provider. Each provider's answer is
// the one that the command gives for it; nothing is worked out here.
"use strict";

const ALL_PROVIDERS = "all";

/**
 * @param {VerbList["functions"]} functions
 * @param {string} invitation
 */
function verbList(functions, invitation) {
    const { subject, options } = readQuery();
    const provider = options.get("provider") ?? "";
    return [
        subject &&
            notice(`“${subject}” is no public function of an indexed library, or leads nowhere.`),
        element(
            "p",
            "about",
            functions.length
                ? invitation
                : "The index has no library to follow. Index rdma-core together with the kernel.",
        ),
        element(
            "ul",
            "names",
            functions.map(([label]) =>
                element(
                    "li",
                    "",
                    element("a", { class: "name", href: queryOf(label, { provider }) }, label),
                ),
            ),
        ),
    ];
}

/**
 * The first that has a function of its own on the way.
 * @param {Sheet<Hop>} traces
 * @param {string[]} providers
 */
function usualProvider(traces, providers) {
    const hasOwn = (/** @type {string} */ name) =>
        answerOf(traces, name).some(({ row }) => row.key && row.driver);
    return (
        providers.find(hasOwn) ?? (providers.includes(ALL_PROVIDERS) ? ALL_PROVIDERS : providers[0])
    );
}

/**
 * @template Row
 * @param {object} page
 * @param {"traces" | "errors"} page.name of its file and its data
 * @param {string} page.title
 * @param {string} page.invitation
 * @param {string} page.command
 * @param {(answer: Branch<Row>[]) => Content} page.draw
 */
function routeVerbs({ name, title, invitation, command, draw }) {
    route(async () => {
        /** @type {[VerbList, void]} */
        const [{ functions }] = await Promise.all([load("verbs"), siteIsLoaded()]);
        const { subject, options } = readQuery();
        const given = options.get("provider") ?? "";
        const named = given === ALL_PROVIDERS ? given : given && driverNamed(given);
        const data = functions.find(([label]) => label === subject)?.[1];
        const known = site.drivers.map(([first]) => first).join(", ") || "none";
        const heading = [
            element("h1", "", title),
            named === undefined &&
                notice(`The index has no provider or driver “${given}”; it has ${known}.`),
        ];
        document.title = `${subject ? `${subject} - ` : ""}${title} - rdmaxref`;
        if (!data) return [heading, verbList(functions, invitation)];

        const [sheet, traces] = await Promise.all([
            load(`${name}/${data}`),
            load(`traces/${data}`),
        ]);
        const providers = Object.keys(sheet.answers).sort();
        const isOffered = named !== ALL_PROVIDERS || providers.includes(named);
        const provider = named === "" || !isOffered ? usualProvider(traces, providers) : named;
        const answer = answerOf(sheet, provider ?? "");
        /** @type {(value: string) => [string, string]} */
        const optionOf = (value) => [value, value];
        const query = queryOf(subject, { provider: provider ?? "" });
        return [
            heading,
            chips("Questions", [
                ["Its way down", `traces.html${query}`, name === "traces"],
                ["Its errors", `errors.html${query}`, name === "errors"],
                ["Its references", symbolHref(subject)],
            ]),
            element(
                "p",
                "filters",
                choice(
                    "Function",
                    functions.map(([label]) => optionOf(label)),
                    subject,
                    (label) => go(queryOf(label, { provider: given })),
                ),
                choice(
                    "Provider",
                    [...new Set([...providers, provider ?? given])].map(optionOf),
                    provider ?? given,
                    (value) => go(queryWith({ provider: value })),
                ),
            ),
            provider &&
                (answer.length
                    ? draw(answer)
                    : notice(`No body of ${subject} is indexed for the provider ${provider}.`)),
            provider &&
                element(
                    "p",
                    "about",
                    "The same as ",
                    commandHint(
                        command,
                        subject,
                        provider === ALL_PROVIDERS ? "" : `--provider=${provider}`,
                    ),
                ),
        ];
    });
}
