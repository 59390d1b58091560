#include "cli/review/lint_output.h"

#include <string.h>

#include "cli/listing.h"
#include "cli/terminal.h"
#include "lint/reference.h"

enum {
    LONGEST_LINE_SHOWN = 400
};

static const enum style SEVERITY_STYLES[SEVERITY_COUNT] = {STYLE_NOTE, STYLE_WARNING, STYLE_ERROR};

static struct place place_of(struct invocation *call, const struct code_place *place)
{
    return (struct place){query_file(call->query, place->file_id), place->line, place->column};
}

static void print_position(struct invocation *call, const struct code_place *place)
{
    print_styled(STYLE_BOLD, "%s:%u:%u: ", shown_path(call, place_of(call, place).file),
                 place->line, place->column ? place->column : 1);
}

static void print_source_line(struct lint_report *report, const struct code_place *place)
{
    const char *line = report_line(report, place);
    int margin;

    if (!*line || strlen(line) > LONGEST_LINE_SHOWN)
        return;
    margin = printf("%6u | ", place->line);
    printf("%s\n%*s", line, margin, "| ");
    for (uint32_t i = 0; i + 1 < place->column && line[i]; i++)
        if (((unsigned char)line[i] & 0xc0) != 0x80)
            putchar(line[i] == '\t' ? '\t' : ' ');
    print_styled(STYLE_NAME, "^");
    putchar('\n');
}

static void print_finding(struct invocation *call, struct lint_report *report,
                          const struct lint_finding *finding)
{
    enum severity severity = finding_severity(finding);
    const char *advice = finding_advice(finding);

    print_position(call, &finding->place);
    print_styled(SEVERITY_STYLES[severity], "%s: ", severity_names[severity]);
    print_styled(STYLE_BOLD, "%s", finding->message);
    printf(" [%s]\n", finding->rule->id);
    if (call->quickfix)
        return;
    print_source_line(report, &finding->place);
    VEC_EACH (step, &finding->steps) {
        print_position(call, &step->place);
        print_styled(STYLE_NOTE, "note: ");
        puts(step->text);
    }
    if (finding->doubt.reason) {
        print_styled(STYLE_NAME, "  confidence: ");
        printf("%s, as %s\n", confidence_names[finding_confidence(finding)], finding->doubt.reason);
    }
    if (advice) {
        print_styled(STYLE_NAME, "  help: ");
        puts(advice);
    }
}

static void write_finding(struct invocation *call, const struct lint_finding *finding)
{
    struct place place = place_of(call, &finding->place);
    struct json_writer json = begin_result(call, &place);

    jw_string(&json, "rule", finding->rule->id);
    jw_string(&json, "severity", severity_names[finding_severity(finding)]);
    jw_string(&json, "confidence", confidence_names[finding_confidence(finding)]);
    jw_string(&json, "confidence_reason", finding->doubt.reason);
    jw_string(&json, "function", finding->place.function);
    jw_string(&json, "message", finding->message);
    jw_string(&json, "advice", finding_advice(finding));
    jw_array(&json, "trace");
    VEC_EACH (step, &finding->steps) {
        place = place_of(call, &step->place);
        jw_object(&json, NULL);
        write_place(call, &json, &place);
        jw_string(&json, "function", step->place.function);
        jw_string(&json, "message", step->text);
        jw_end(&json);
    }
    jw_end(&json);
    jw_end(&json);
}

void print_findings(struct invocation *call, struct lint_report *report)
{
    VEC_EACH (finding, &report->findings) {
        if (call->json) {
            write_finding(call, finding);
            continue;
        }
        if (!call->quickfix && finding != report->findings.items)
            putchar('\n');
        print_finding(call, report, finding);
    }
}

static void add_count(struct strbuf *text, size_t count, const char *words, const char *ending)
{
    if (count)
        strbuf_printf(text, "%s%zu %s%s", text->length ? ", " : "", count, words, ending);
}

void print_lint_summary(const struct lint_report *report)
{
    size_t counts[SEVERITY_COUNT] = {0};
    struct strbuf text = {0};

    VEC_EACH (finding, &report->findings)
        counts[finding_severity(finding)]++;
    for (int severity = SEVERITY_COUNT - 1; severity >= 0; severity--)
        add_count(&text, counts[severity], severity_names[severity], plural(counts[severity]));
    if (!text.length)
        strbuf_puts(&text, "no findings");
    strbuf_printf(&text, " in %zu function%s", report->functions_checked,
                  plural(report->functions_checked));
    add_count(&text, report->suppressed, "suppressed by comments", "");
    add_count(&text, report->in_baseline, "in the baseline", "");
    notify("%s", strbuf_text(&text));
    strbuf_free(&text);
}

static void write_rule(const struct lint_rule *rule)
{
    struct json_writer json = {.stream = stdout};

    jw_object(&json, NULL);
    jw_string(&json, "rule", rule->id);
    jw_string(&json, "applies_to", rule_world_name(rule));
    jw_string(&json, "severity", severity_names[rule->severity]);
    jw_bool(&json, "enabled", rule->is_on);
    jw_string(&json, "summary", rule->summary);
    jw_string(&json, "contract", rule->contract);
    jw_string(&json, "advice", rule->advice);
    jw_string(&json, "wrong", rule->wrong);
    jw_string(&json, "right", rule->right);
    jw_string(&json, "off_because", rule->off_because);
    jw_string(&json, "checker", rule->checker);
    jw_end(&json);
}

void print_rule_list(struct invocation *call, const struct lint_rules *rules)
{
    VEC_EACH (entry, &rules->all) {
        const struct lint_rule *rule = *entry;

        if (call->json) {
            write_rule(rule);
            continue;
        }
        print_styled(STYLE_NAME, "%-25s", rule->id);
        printf(" %-6s %-7s %-3s %s\n", rule_world_name(rule), severity_names[rule->severity],
               rule->is_on ? "on" : "off", rule->summary);
    }
}

bool print_rule_explanation(struct invocation *call, const struct lint_rules *rules, const char *id)
{
    struct strbuf text = {0};

    VEC_EACH (rule, &rules->all) {
        if (strcmp((*rule)->id, id) != 0)
            continue;
        if (call->json) {
            write_rule(*rule);
            continue;
        }
        if (text.length)
            strbuf_putc(&text, '\n');
        rule_explain(&text, *rule);
    }
    fputs(strbuf_text(&text), stdout);
    strbuf_free(&text);
    return lint_rule_exists(rules, id);
}
