/* Reads Sparse's diagnostics, `path:line:column: warning: text`, each followed by lines of detail
 * whose text is indented. Sparse exits 0 after a syntax error too, so only the text tells. */
#include "lint/sparse.h"

#include <ctype.h>
#include <string.h>

#include "base/file.h"
#include "lint/sparse_units.h"

struct sorting_rule {
    const struct lint_rule *rule;
    string_vec messages;
};

struct diagnostic {
    const char *path, *text;
    uint32_t line, column;
    bool is_error;
    struct strbuf details;
};

struct sorter {
    struct lint_report *report;
    VEC(struct sorting_rule) rules;
    const struct sparse_unit *unit;
    const char *first_error;           /* in the unit */
    bool takes_errors, takes_findings; /* of the run that is being read */
};

static bool read_settings(const struct lint_rule *rule, struct arena *arena, string_vec *messages,
                          struct error *err)
{
    static const char *const KEYS[] = {"messages", NULL};

    return !rule->settings ||
           (yaml_check_keys(rule->settings, KEYS, err) &&
            yaml_strings(yaml_get(rule->settings, "messages"), arena, messages, err));
}

static void *configure(struct lint *lint, struct error *err)
{
    string_vec messages = {0};

    VEC_EACH (rule, &lint->rules)
        if (!read_settings(*rule, lint->arena, &messages, err))
            return NULL;
    return lint;
}

const struct lint_checker sparse_checker = {.name = "sparse", .configure = configure};

static const struct lint_rule *rule_for(const struct sorter *sorter, const char *message)
{
    enum world world = sorter->unit->is_kernel ? WORLD_KERNEL : WORLD_USER;
    const struct lint_rule *fallback = NULL;

    VEC_EACH (sorting, &sorter->rules) {
        if (!sorting->rule->applies_to[world])
            continue;
        if (!sorting->messages.count)
            fallback = sorting->rule;
        VEC_EACH (words, &sorting->messages)
            if (strstr(message, *words))
                return sorting->rule;
    }
    return fallback;
}

/* Cuts `line` into its parts; the path may hold colons. */
static bool split_line(char *line, struct diagnostic *out)
{
    for (char *colon = strchr(line, ':'); colon; colon = strchr(colon + 1, ':')) {
        char *end = colon + 1;

        if (!isdigit((unsigned char)*end))
            continue;
        out->line = (uint32_t)strtoul(end, &end, 10);
        if (*end != ':' || !isdigit((unsigned char)end[1]))
            continue;
        out->column = (uint32_t)strtoul(end + 1, &end, 10);
        if (!starts_with(end, ": "))
            continue;
        *colon = '\0';
        out->path = line;
        out->text = end + 2;
        return true;
    }
    return false;
}

static void report_diagnostic(struct sorter *sorter, struct diagnostic *diagnostic)
{
    struct lint_report *report = sorter->report;
    struct arena *arena = &report->arena;
    struct lint_finding finding = {0};

    if (!diagnostic->text)
        return;
    finding.message =
        arena_printf(arena, "%s%s", diagnostic->text, strbuf_text(&diagnostic->details));
    strbuf_free(&diagnostic->details);
    finding.rule = rule_for(sorter, finding.message);
    if (sorter->takes_errors && diagnostic->is_error && !sorter->first_error &&
        !(finding.rule && finding.rule->is_on))
        sorter->first_error = arena_printf(arena, "%s:%u: %s", path_base(diagnostic->path),
                                           diagnostic->line, diagnostic->text);
    /* "bad type" is what an earlier error has left of an expression. */
    if (!sorter->takes_findings || !finding.rule || !finding.rule->is_on ||
        strstr(finding.message, "bad type"))
        return;
    const char *location =
        path_real(arena, path_join(arena, sorter->unit->directory, diagnostic->path));
    int64_t file_id = location ? report_file_at(report, location) : 0;
    finding.place = report_place(report, file_id, diagnostic->line, diagnostic->column);
    if (file_id)
        report_add(report, &finding);
}

static void read_output(struct sorter *sorter, char *output)
{
    struct diagnostic open = {0};

    for (char *line; (line = strsep(&output, "\n")) != NULL;) {
        struct diagnostic next = {0};

        if (!split_line(line, &next))
            continue;
        next.is_error = starts_with(next.text, "error: ");
        if (next.is_error || starts_with(next.text, "warning: ")) {
            report_diagnostic(sorter, &open);
            open = next;
            open.text = strchr(next.text, ' ') + 1;
        } else if (open.text && *next.text == ' ') {
            strbuf_printf(&open.details, "%s%s", open.details.length ? ", " : ": ",
                          next.text + strspn(next.text, " "));
        }
    }
    report_diagnostic(sorter, &open);
}

/* Only the first run tells errors from warnings, and only the second has all of those. */
static void read_runs(struct sorter *sorter, char *output)
{
    char *second = strstr(output, SPARSE_SECOND_RUN);

    if (second)
        *second = '\0';
    sorter->takes_errors = true;
    sorter->takes_findings = !second || sorter->unit->status != 0;
    read_output(sorter, output);
    sorter->takes_errors = false;
    sorter->takes_findings = !sorter->takes_findings;
    if (second)
        read_output(sorter, second + strlen(SPARSE_SECOND_RUN));
}

static void read_units(struct sorter *sorter, const sparse_unit_vec *units)
{
    struct lint_report *report = sorter->report;
    const char *first_path = NULL, *first_cause = NULL;
    size_t troubled = 0;

    VEC_EACH (unit, units) {
        const char *path = report_file(report, unit->file_id)->path;

        sorter->unit = unit;
        sorter->first_error = NULL;
        read_runs(sorter, unit->output.data);
        if (!sorter->first_error && unit->status == 0)
            continue;
        if (troubled++ && strcmp(path, first_path) > 0)
            continue;
        first_path = path;
        first_cause = sorter->first_error ? sorter->first_error : "it crashed or did not finish";
    }
    if (troubled)
        report_remark(report, "Sparse could not check %zu of %zu files in full, first %s: %s",
                      troubled, units->count, first_path, first_cause);
}

bool sparse_run(const struct lint_request *request, struct lint_report *report, struct error *err)
{
    struct sorter sorter = {.report = report};
    sparse_unit_vec units = {0};
    bool is_wanted = false;

    VEC_EACH (rule, &request->rules->all) {
        struct sorting_rule sorting = {.rule = *rule};

        if (!lint_rule_uses(*rule, &sparse_checker))
            continue;
        if (!read_settings(*rule, &report->arena, &sorting.messages, err))
            return false;
        VEC_PUSH_IN(&report->arena, &sorter.rules, sorting);
        is_wanted |= (*rule)->is_on;
    }
    if (!is_wanted)
        return true;
    bool ok = sparse_units_check(request, report, &units, err);

    if (ok)
        read_units(&sorter, &units);
    sparse_units_free(&units);
    return ok;
}
