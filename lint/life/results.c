/* How the program's own functions fail: with an error pointer, or with NULL. This is read from the
 * text alone, and only picks the calls that are worth following on paths: those whose result never
 * meets the test that its convention asks for. */
#include "lint/life/survey.h"

#include <string.h>

#include "ir/walk.h"

enum {
    INFERENCE_ROUNDS = 3, /* wrappers of wrappers */
    COPY_DEPTH = 3,
};

struct convention {
    bool error, null;
};

struct inference {
    const struct survey *survey;
    const struct life_api *api;
    struct convention *found; /* by function, for this round */
};

struct reader_of {
    const struct survey *survey;
    const struct life_api *api;
    const struct interp_env *env;
    const struct ir_body *body;
};

static enum life_role role_of_call(const struct reader_of *in, const struct ir_call *call)
{
    const struct ir_global *callee = direct_callee(call);

    return callee ? life_role_of(in->api, callee->name) : ROLE_NONE;
}

static struct convention convention_of_call(const struct reader_of *in, const struct ir_call *call)
{
    const struct ir_global *callee = direct_callee(call);
    const struct life_call *known = life_call_of(in->api, call, callee);
    const struct api_function *modelled = model_call(in->env->model, in->env->world, call);
    const struct outline *outline;

    if (known)
        return (struct convention){known->fails == FAILS_ERROR_POINTER, known->fails == FAILS_NULL};
    if (role_of_call(in, call) == ROLE_MAKES_ERROR)
        return (struct convention){.error = true};
    if (role_of_call(in, call) == ROLE_CANNOT_FAIL)
        return (struct convention){0};
    if (modelled && modelled->result == API_RESULT_VALID_OR_ERROR)
        return (struct convention){.error = true};
    if (modelled && (modelled->result == API_RESULT_VALID_OR_NULL ||
                     (modelled->allocation.is_present && modelled->result == API_RESULT_UNKNOWN)))
        return (struct convention){.null = true};
    outline = callee ? survey_callee(in->survey, in->env, in->body, callee->symbol) : NULL;
    return outline ? (struct convention){outline->returns_error, outline->returns_null}
                   : (struct convention){0};
}

static bool same_lvalue(const struct ir_expr *a, const struct ir_expr *b)
{
    a = ir_strip_casts(a);
    b = ir_strip_casts(b);
    if (a->kind != b->kind)
        return false;
    switch (a->kind) {
    case IR_LOCAL:
        return a->local == b->local;
    case IR_GLOBAL:
        return a->global->symbol == b->global->symbol;
    case IR_MEMBER:
        return strcmp(a->field->name, b->field->name) == 0;
    default:
        return a->kind == IR_DEREF || a->kind == IR_INDEX;
    }
}

/* What happens to a value in the function, following copies. */
struct treatment {
    bool is_error_tested, is_null_tested, is_returned, is_passed;
};

static bool is_null_test_of(const struct ir_body *body, const struct ir_expr *test,
                            const struct ir_expr *lvalue)
{
    test = defining_expr(body, test);
    if (test->kind == IR_NOT || test->kind == IR_EQ || test->kind == IR_NE)
        return is_null_test_of(body, test->left, lvalue);
    return same_lvalue(test, lvalue);
}

static void follow(const struct reader_of *in, const struct ir_expr *lvalue, unsigned depth,
                   struct treatment *out)
{
    const struct ir_body *body = in->body;

    for (uint32_t b = 0; b < body->reachable_count; b++) {
        const struct ir_block *block = &body->blocks[b];

        if (block->exit == IR_RETURN && block->value && same_lvalue(block->value, lvalue))
            out->is_returned = true;
        if (block->exit == IR_BRANCH && is_null_test_of(body, block->value, lvalue))
            out->is_null_tested = true;
    }
    EACH_INSN (insn, body) {
        if (insn->kind == IR_ASSIGN && depth < COPY_DEPTH && same_lvalue(insn->value, lvalue))
            follow(in, insn->target, depth + 1, out);
        for (uint32_t i = 0; insn->kind == IR_CALL && i < insn->call->arg_count; i++)
            out->is_passed |= same_lvalue(insn->call->args[i], lvalue);
        if (insn->kind == IR_CALL && insn->call->arg_count == 1 &&
            same_lvalue(insn->call->args[0], lvalue) &&
            role_of_call(in, insn->call) == ROLE_TESTS_ERROR)
            out->is_error_tested = true;
    }
}

/* A failure that the function tests for is taken to be dealt with, unless it is an error pointer,
 * which is commonly passed on as it is. */
static void add_returned_calls(const struct reader_of *in, struct convention *out)
{
    EACH_INSN (insn, in->body) {
        struct treatment treatment = {0};
        struct convention made;

        if (!insn->target || insn->target->type->kind != IR_TYPE_POINTER)
            continue;
        if (insn->kind == IR_CALL)
            made = convention_of_call(in, insn->call);
        else
            made = (struct convention){.null = insn->kind == IR_ASSIGN &&
                                               ir_strip_casts(insn->value)->kind == IR_CONST};
        if (!made.error && !made.null)
            continue;
        follow(in, insn->target, 0, &treatment);
        out->error |= made.error && treatment.is_returned;
        out->null |= made.null && treatment.is_returned && !treatment.is_null_tested;
    }
}

static void infer(void *context, struct lint_visit *visit)
{
    struct inference *inference = context;
    const struct ir_body *body = visit->function->body;
    struct reader_of in = {inference->survey, inference->api, visit->request.env, body};
    struct convention *out = &inference->found[visit->function->index];

    if (body->type->kind != IR_TYPE_POINTER)
        return;
    for (uint32_t b = 0; b < body->reachable_count; b++) {
        const struct ir_expr *value = body->blocks[b].value;

        if (body->blocks[b].exit == IR_RETURN && value && ir_strip_casts(value)->kind == IR_CONST)
            out->null |= ir_strip_casts(value)->constant.value == 0;
    }
    add_returned_calls(&in, out);
}

void survey_results(struct survey *survey, const struct life_api *api, struct lint *lint)
{
    struct inference inference = {survey, api,
                                  xcalloc(lint->function_count + 1, sizeof *inference.found)};

    for (unsigned round = 0; round < INFERENCE_ROUNDS; round++) {
        lint_each_function(lint, infer, &inference);
        for (size_t i = 0; i < lint->function_count; i++) {
            survey->outlines[i].returns_error = inference.found[i].error;
            survey->outlines[i].returns_null = inference.found[i].null;
        }
    }
    free(inference.found);
}

const struct life_call *survey_doubtful_call(const struct survey *survey,
                                             const struct life_api *api,
                                             const struct interp_env *env,
                                             const struct ir_body *body, const struct ir_insn *insn)
{
    struct reader_of in = {survey, api, env, body};
    struct treatment treatment = {0};
    struct convention made;

    if (!api->infers_results || !insn->target || insn->target->type->kind != IR_TYPE_POINTER ||
        role_of_call(&in, insn->call) == ROLE_MAKES_ERROR)
        return NULL;
    made = convention_of_call(&in, insn->call);
    if (made.error == made.null)
        return NULL;
    follow(&in, insn->target, 0, &treatment);
    /* What only goes from one call into the next is commonly tested there. */
    if (treatment.is_passed && !treatment.is_null_tested && !treatment.is_error_tested &&
        insn->call->from_macro)
        return NULL;
    if (made.error)
        return treatment.is_error_tested ? NULL : &api->returns_error;
    return treatment.is_error_tested && !treatment.is_null_tested ? &api->returns_null : NULL;
}
