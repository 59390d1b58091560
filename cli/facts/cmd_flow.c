#include <string.h>

#include "cli/audit_options.h"
#include "cli/listing.h"
#include "cli/outline.h"
#include "cli/terminal.h"
#include "db/rule_files.h"
#include "query/flow.h"
#include "query/text.h"

enum {
    DEFAULT_DEPTH = 1,
    MOST_DEPTH = 1000,
};

static const char *source_of(struct invocation *call, const struct value_step *step)
{
    return step->place.file ? skip_blanks(query_line(call->query, &step->place)) : "";
}

static void write_step(struct invocation *call, const struct value_step *step)
{
    struct json_writer json = begin_result(call, &step->place);

    jw_string(&json, "function", name_of(step->function));
    jw_string(&json, "kind", value_step_names[step->kind]);
    jw_string(&json, "text", source_of(call, step));
    jw_string(&json, "detail", step->detail);
    jw_int(&json, "depth", step->depth);
    jw_end(&json);
}

static void print_step(struct invocation *call, const struct value_step *step)
{
    static const enum style STYLES[VALUE_STEP_KIND_COUNT] = {
        [VALUE_TEST] = STYLE_NOTE,
        [VALUE_USE] = STYLE_BOLD,
        [VALUE_ORIGIN] = STYLE_BOLD,
        [VALUE_LOST] = STYLE_WARNING,
    };

    if (call->quickfix && !step->place.file)
        return;
    if (call->quickfix)
        begin_line(call, &step->place);
    print_indent(step->depth);
    print_styled(STYLES[step->kind], "%s", value_step_names[step->kind]);
    if (step->detail)
        printf(step->kind <= VALUE_RETURN ? " %s" : " (%s)", step->detail);
    if (step->depth)
        print_styled(STYLE_DIM, ": %s", source_of(call, step));
    end_line(call, &step->place);
}

/* `FUNCTION:PARAMETER` looks like `path:name`, so a function of that name decides. */
static enum exit_status find_start(struct invocation *call, struct lookup *lookup,
                                   const char **parameter)
{
    const char *text = call->arguments.items[0], *colon = strrchr(text, ':');
    const char *function = colon ? arena_strndup(&call->arena, text, (size_t)(colon - text)) : NULL;

    if (function && (strchr(function, ':') || !query_areas(call->query, function).count)) {
        *parameter = colon + 1;
        return find_symbol_of(call, function, 1U << KIND_FUNCTION, "a function", lookup);
    }
    return find_symbol_of(call, text, 1U << KIND_MEMBER | 1U << KIND_VARIABLE,
                          "a member, a variable or FUNCTION:PARAMETER", lookup);
}

static enum exit_status show(struct invocation *call, struct flow_question *question)
{
    struct lookup lookup;
    value_step_vec steps = {0};
    enum exit_status status = find_start(call, &lookup, &question->parameter);
    bool has_answer = false;

    if (status != STATUS_OK)
        return status;
    sort_by_definition(call->query, &lookup.symbols);
    /* Namesakes need not all have the parameter. */
    VEC_EACH (symbol, &lookup.symbols) {
        question->symbol = *symbol;
        has_answer |= query_flow(question, &steps, &call->error);
    }
    if (!has_answer)
        return STATUS_FAILED;
    VEC_EACH (step, &steps)
        (call->json ? write_step : print_step)(call, step);
    if (steps.count)
        return STATUS_OK;
    if (question->value)
        return nothing_found(call, "no origin of '%s' gives %s", call->arguments.items[0],
                             question->value);
    return nothing_found(call, "no indexed code %s '%s'",
                         question->is_backwards ? "sets" : "does anything with",
                         call->arguments.items[0]);
}

static enum exit_status run(struct invocation *call)
{
    struct flow_question question = {.is_backwards = option_given(call, "back"),
                                     .value = option_value(call, "value"),
                                     .member_limit = DEFAULT_DEPTH};

    if (question.value && !question.is_backwards)
        return fail(call, "--value needs --back");
    if (!option_number(call, "depth", 0, MOST_DEPTH, &question.member_limit))
        return STATUS_FAILED;
    question.drivers = open_drivers(call);
    if (!question.drivers)
        return STATUS_FAILED;
    struct model *model = chosen_driver(call, question.drivers, &question.driver)
                              ? model_for_index(call->db, NULL, MODEL_FOR_ANALYSIS, &call->error)
                              : NULL;

    question.model = model;
    enum exit_status status = model ? show(call, &question) : STATUS_FAILED;

    model_free(model);
    drivers_free(question.drivers);
    return status;
}

static const struct command_option options[] = {
    {"back", 0, NULL, "show where it comes from"},
    {"value", 0, "V", "with --back: only the origins that can give this number or constant"},
    {"provider", 0, "NAME", "enter no other driver"},
    {"depth", 0, "N", "follow it through N members of shared objects (default: 1)"},
    {"conventions", 0, "FILE", "sections that replace those of rules/trace.yaml"},
    {0},
};

const struct command flow_command = {
    .name = "flow",
    .synopsis = "STRUCT.MEMBER | FUNCTION:PARAMETER",
    .summary = "show where a value goes, or where it comes from",
    .details = "Each step stands below the one that it follows from. A 'lost' step says where and\n"
               "why the trail ends early.\n",
    .options = options,
    .min_arguments = 1,
    .max_arguments = 1,
    .reads_index = true,
    .run = run,
};
