#include "cli/listing.h"
#include "cli/terminal.h"
#include "db/rule_files.h"
#include "lint/lint.h"

static void write_outcome(struct invocation *call, const struct symbol *function,
                          const struct worded_summary *summary,
                          const struct worded_outcome *outcome)
{
    const struct place place = place_of_symbol(call->query, function);
    struct json_writer json = begin_result(call, &place);

    jw_string(&json, "function", function->label);
    jw_string(&json, "result", outcome->result);
    jw_strings(&json, "needs", &outcome->needs);
    jw_strings(&json, "effects", &outcome->effects);
    jw_bool(&json, "partial", summary->is_partial);
    jw_end(&json);
}

static bool is_common(const struct worded_summary *summary, const char *text)
{
    VEC_EACH (outcome, &summary->outcomes)
        if (!strings_include(&outcome->needs, text) && !strings_include(&outcome->effects, text))
            return false;
    return summary->outcomes.count > 1;
}

static void print_lines(const struct worded_summary *summary, const struct worded_outcome *outcome,
                        bool common)
{
    const char *indent = common ? "  " : "    ";

    VEC_EACH (text, &outcome->needs)
        if (is_common(summary, *text) == common)
            printf("%sneeds: %s\n", indent, *text);
    VEC_EACH (text, &outcome->effects)
        if (is_common(summary, *text) == common)
            printf("%s%s\n", indent, *text);
}

static void print_summary(struct invocation *call, const struct symbol *function,
                          const struct worded_summary *summary)
{
    const struct place place = place_of_symbol(call->query, function);

    begin_line(call, &place);
    print_styled(STYLE_NAME, "%s", function->label);
    puts(summary->outcomes.count ? "" : " never returns");
    if (call->quickfix || !summary->outcomes.count)
        return;
    print_lines(summary, summary->outcomes.items, true);
    VEC_EACH (outcome, &summary->outcomes) {
        printf("  returns%s%s\n", outcome->result ? " " : "",
               outcome->result ? outcome->result : "");
        print_lines(summary, outcome, false);
    }
}

static enum exit_status show(struct invocation *call, const worded_summary_vec *summaries)
{
    bool has_shown = false;

    VEC_EACH (summary, summaries) {
        const struct symbol *function = query_symbol(call->query, summary->function);

        if (!summary->is_known)
            continue;
        has_shown = true;
        if (call->json)
            VEC_EACH (outcome, &summary->outcomes)
                write_outcome(call, function, summary, outcome);
        else
            print_summary(call, function, summary);
        if (summary->is_partial)
            notify("not all paths of %s were followed for resources, values and contexts",
                   function->label);
    }
    return has_shown
               ? STATUS_OK
               : nothing_found(
                     call,
                     "'%s' has no summary: its body is not indexed, is never used, or has errors",
                     call->arguments.items[0]);
}

static enum exit_status run(struct invocation *call)
{
    const string_vec paths = option_values(call, "rules");
    worded_summary_vec summaries = {0};
    struct lint_report report = {.db = call->db};
    struct lint_rules rules;
    struct lookup lookup;
    enum exit_status status =
        find_symbol_of(call, call->arguments.items[0], 1U << KIND_FUNCTION, "a function", &lookup);

    if (status != STATUS_OK)
        return status;
    VEC_EACH (symbol, &lookup.symbols) {
        const struct place place = place_of_symbol(call->query, *symbol);

        if (place.file && place.file->selected)
            VEC_PUSH_IN(&call->arena, &summaries, (struct worded_summary){(*symbol)->id});
    }
    struct model *model = model_for_index(call->db, &paths, MODEL_FOR_LINT, &call->error);
    const struct lint_request request = {model, &rules, .keeps_memos = true,
                                         .summaries = &summaries};

    status = model && lint_rules_load(model, &call->arena, &rules, &call->error) &&
                     lint_choose_rules(&request, &call->error) &&
                     lint_check(&request, &report, &call->error)
                 ? show(call, &summaries)
                 : STATUS_FAILED;
    report_free(&report);
    model_free(model);
    return status;
}

static const struct command_option options[] = {
    {"rules", 0, "FILE_OR_DIR", "read more rule files; repeatable"},
    {0},
};

const struct command summary_command = {
    .name = "summary",
    .synopsis = "FUNCTION",
    .summary = "say what a function needs of its inputs and does to them",
    .details =
        "It has one outcome for each kind of result. It shares lint's stored work, so it takes\n"
        "as long as a run of lint.\n",
    .options = options,
    .min_arguments = 1,
    .max_arguments = 1,
    .reads_index = true,
    .run = run,
};
