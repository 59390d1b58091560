/* How the program's own functions fail: with an error pointer, or with NULL. This is read from the
 * text alone, and only picks the calls that are worth following on paths: those whose result never
 * meets the test that its convention asks for. */
#include "lint/ownership/results.h"

#include <string.h>

#include "ir/walk.h"

enum {
    COPY_DEPTH = 3,
};

struct pointer_failures {
    bool error, null;
};

static const char ERROR_POINTER[] = "an error pointer";

static enum life_role role_of_call(const struct track *in, const struct ir_call *call)
{
    const struct ir_global *callee = ir_callee(call);

    return callee ? life_role_of(in->api, callee->name) : ROLE_NONE;
}

static struct pointer_failures convention_of_call(const struct track *in,
                                                  const struct ir_call *call)
{
    const struct ir_global *callee = ir_callee(call);
    const struct life_call *known = life_call_of(in->api, call, callee);
    const struct api_function *modelled =
        model_call(in->task->env->model, in->task->env->world, call);
    struct pointer_failures own = {0};

    if (known)
        return (struct pointer_failures){known->fails == FAILS_WITH_ERROR_POINTER,
                                         known->fails == FAILS_WITH_NULL};
    if (role_of_call(in, call) == ROLE_MAKES_ERROR)
        return (struct pointer_failures){.error = true};
    if (role_of_call(in, call) == ROLE_CANNOT_FAIL)
        return (struct pointer_failures){0};
    if (modelled && modelled->result == API_RESULT_VALID_OR_ERROR)
        return (struct pointer_failures){.error = true};
    if (modelled && (modelled->result == API_RESULT_VALID_OR_NULL ||
                     (modelled->allocation.is_present && modelled->result == API_RESULT_UNKNOWN)))
        return (struct pointer_failures){.null = true};
    const struct section *section = callee ? task_section(in->task, callee->symbol) : NULL;

    for (size_t i = 0; section && i < section->clauses.count; i++)
        if (section->clauses.items[i].verb == FAILS_WITH)
            *(strcmp(section->clauses.items[i].subject, ERROR_POINTER) ? &own.null : &own.error) =
                true;
    return own;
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
    test = ir_defining(body, test);
    if (test->kind == IR_NOT || test->kind == IR_EQ || test->kind == IR_NE)
        return is_null_test_of(body, test->left, lvalue);
    return same_lvalue(test, lvalue);
}

static void follow(const struct track *in, const struct ir_expr *lvalue, unsigned depth,
                   struct treatment *out)
{
    const struct ir_body *body = in->task->body;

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
static void add_returned_calls(const struct track *in, struct pointer_failures *out)
{
    EACH_INSN (insn, in->task->body) {
        struct treatment treatment = {0};
        struct pointer_failures made;

        if (!insn->target || insn->target->type->kind != IR_TYPE_POINTER)
            continue;
        if (insn->kind == IR_CALL)
            made = convention_of_call(in, insn->call);
        else
            made = (struct pointer_failures){.null = insn->kind == IR_ASSIGN &&
                                                     ir_strip_casts(insn->value)->kind == IR_CONST};
        if (!made.error && !made.null)
            continue;
        follow(in, insn->target, 0, &treatment);
        out->error |= made.error && treatment.is_returned;
        out->null |= made.null && treatment.is_returned && !treatment.is_null_tested;
    }
}

static void infer_own(struct track *track)
{
    const struct ir_body *body = track->task->body;
    struct pointer_failures own = {0};

    for (uint32_t b = 0; b < body->reachable_count; b++) {
        const struct ir_expr *value = body->blocks[b].value;

        if (body->blocks[b].exit == IR_RETURN && value && ir_strip_casts(value)->kind == IR_CONST)
            own.null |= ir_strip_casts(value)->constant.value == 0;
    }
    add_returned_calls(track, &own);
    if (own.error)
        section_add_possible(&track->possible,
                             (struct clause){FAILS_WITH, .subject = ERROR_POINTER}, track->arena);
    if (own.null)
        section_add_possible(&track->possible, (struct clause){FAILS_WITH, .subject = "NULL"},
                             track->arena);
}

static const struct life_call *stand_in(const struct track *track, const struct ir_insn *insn)
{
    const struct life_api *api = track->api;
    struct treatment treatment = {0};
    struct pointer_failures made;

    if (!insn->target || insn->target->type->kind != IR_TYPE_POINTER ||
        role_of_call(track, insn->call) == ROLE_MAKES_ERROR)
        return NULL;
    made = convention_of_call(track, insn->call);
    if (made.error == made.null)
        return NULL;
    follow(track, insn->target, 0, &treatment);
    /* What only goes from one call into the next is commonly tested there. */
    if (treatment.is_passed && !treatment.is_null_tested && !treatment.is_error_tested &&
        insn->call->from_macro)
        return NULL;
    /* A wrapper of a creation has to pass the object on, and not only its failure. */
    if (treatment.is_returned && ir_callee(insn->call) &&
        section_has(task_section(track->task, ir_callee(insn->call)->symbol), CREATES))
        return NULL;
    if (made.error)
        return treatment.is_error_tested ? NULL : &api->returns_error;
    return treatment.is_error_tested && !treatment.is_null_tested ? &api->returns_null : NULL;
}

void results_infer(struct track *track)
{
    if (track->task->body->type->kind == IR_TYPE_POINTER)
        infer_own(track);
    EACH_INSN (insn, track->task->body)
        if (insn->kind == IR_CALL && !life_call_of(track->api, insn->call, ir_callee(insn->call)) &&
            stand_in(track, insn))
            map_put(&track->untested, (uintptr_t)insn, (void *)stand_in(track, insn));
}

const struct life_call *untested_call(const struct track *track, const struct ir_insn *insn)
{
    return map_get(&track->untested, (uintptr_t)insn);
}
