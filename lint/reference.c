#include "lint/reference.h"

#include <ctype.h>
#include <string.h>

enum {
    TERMINAL_WIDTH = 79,
    PAGE_WIDTH = 100,
};

static const struct section {
    const char *world, *title;
} SECTIONS[] = {
    {"user", "libibverbs and librdmacm"},
    {"kernel", "The Linux kernel"},
    {"both", "Any code"},
};

const char *rule_world_name(const struct lint_rule *rule)
{
    if (!rule->applies_to[WORLD_USER])
        return "kernel";
    return rule->applies_to[WORLD_KERNEL] ? "both" : "user";
}

/* `text` may be NULL. */
static void put_paragraph(struct strbuf *out, const char *lead, const char *text, size_t width)
{
    size_t column = strlen(lead);

    if (!text)
        return;
    strbuf_printf(out, "\n%s", lead);
    while (*(text += strspn(text, " \n"))) {
        size_t length = strcspn(text, " \n");

        if (column && column + 1 + length > width) {
            strbuf_putc(out, '\n');
            column = 0;
        } else if (column) {
            strbuf_putc(out, ' ');
            column++;
        }
        strbuf_add(out, text, length);
        column += length;
        text += length;
    }
    strbuf_putc(out, '\n');
}

static void put_example(struct strbuf *out, const char *title, const char *code)
{
    if (!code)
        return;
    strbuf_printf(out, "\n%s:\n\n", title);
    while (*code) {
        size_t length = strcspn(code, "\n");

        strbuf_printf(out, "%s%.*s\n", length ? "    " : "", (int)length, code);
        code += length + (code[length] != '\0');
    }
}

static void put_details(struct strbuf *out, const struct lint_rule *rule, size_t width)
{
    put_paragraph(out, "", rule->contract, width);
    put_example(out, "Wrong", rule->wrong);
    put_example(out, "Right", rule->right);
    put_paragraph(out, "What to do:", rule->advice, width);
    put_paragraph(out, "Off by default:", rule->off_because, width);
}

void rule_explain(struct strbuf *out, const struct lint_rule *rule)
{
    const char *world = !rule->applies_to[WORLD_USER]     ? "in the kernel"
                        : !rule->applies_to[WORLD_KERNEL] ? "in user space"
                                                          : "in any code";

    strbuf_printf(out, "%s (%s, %s): %s\n", rule->id, severity_names[rule->severity], world,
                  rule->summary);
    put_details(out, rule, TERMINAL_WIDTH);
}

static bool is_in_section(const struct lint_rule *rule, const struct section *section)
{
    return strcmp(rule_world_name(rule), section->world) == 0;
}

static void put_section(struct strbuf *out, const struct lint_rules *rules,
                        const struct section *section)
{
    strbuf_printf(out, "\n## %s\n\n| Rule | Severity | Finds |\n|---|---|---|\n", section->title);
    VEC_EACH (rule, &rules->all)
        if (is_in_section(*rule, section))
            strbuf_printf(out, "| `%s` | %s | %s |\n", (*rule)->id,
                          severity_names[(*rule)->severity], (*rule)->summary);
    VEC_EACH (rule, &rules->all) {
        const char *summary = (*rule)->summary;

        if (!is_in_section(*rule, section) || !*summary)
            continue;
        /* A summary that starts with a name from the code keeps its spelling. */
        bool starts_with_code = strcspn(summary, "_") < strcspn(summary, " ");
        strbuf_printf(out, "\n### %s\n\n%c%s.\n", (*rule)->id,
                      starts_with_code ? *summary : toupper((unsigned char)*summary), summary + 1);
        put_details(out, *rule, PAGE_WIDTH);
    }
}

void rules_as_markdown(struct strbuf *out, const struct lint_rules *rules)
{
    strbuf_puts(out,
                "# Lint rules\n\n"
                "`rdmaxref lint --list-rules --markdown` writes this page from the files in "
                "`rules/lint/`.\nA rule of severity `note` is off until it is named or switched "
                "on: see [lint.md](lint.md).\n");
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++)
        put_section(out, rules, &SECTIONS[i]);
}
