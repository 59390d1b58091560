/* From the interpreter's traces to steps that people read. A path has many branches and few of
 * them matter, so those of callees that have returned are left out, and of the rest the last. */
#include "analyzers/solve/witness.h"

#include "ir/print.h"
#include "ir/walk.h"

enum {
    BRANCHES_SHOWN = 5
};

struct code_place code_place_in(const struct function *function, struct ir_pos pos)
{
    return (struct code_place){function->file_id, pos.line, pos.column ? pos.column : 1,
                               function->is_initializer ? NULL : function->written_name};
}

struct code_place code_place_on_path(const struct frame *frame, struct ir_pos pos)
{
    for (; frame->caller && !frame->is_stepped; frame = frame->caller)
        pos = frame->call->pos;
    return code_place_in(program_function_of(frame->body), pos);
}

void witness_add(witness_vec *witness, struct arena *arena, struct code_place place,
                 const char *format, ...)
{
    struct strbuf text = {0};
    va_list args;

    va_start(args, format);
    strbuf_vprintf(&text, format, args);
    va_end(args);
    VEC_PUSH_IN(arena, witness, (struct witness_step){place, strbuf_finish(&text, arena)});
}

static const char *describe_test(const struct step *step, struct arena *arena)
{
    const struct ir_expr *tested = ir_strip_casts(step->block->value);
    bool holds = step->edge == 0;
    const char *outcome;

    for (; tested->kind == IR_NOT; holds = !holds)
        tested = ir_strip_casts(tested->left);
    if (tested->type->kind == IR_TYPE_POINTER)
        outcome = holds ? "not NULL" : "NULL";
    else if (tested->type->kind == IR_TYPE_BOOL || (tested->kind >= IR_EQ && tested->kind <= IR_GE))
        outcome = holds ? "true" : "false";
    else
        outcome = holds ? "not 0" : "0";
    return arena_printf(arena, "'%s' is %s", ir_expr_text(arena, step->frame->body, tested),
                        outcome);
}

static const char *describe_case(const struct step *step, struct arena *arena)
{
    const struct ir_block *block = step->block;
    const char *tested = ir_expr_text(arena, step->frame->body, block->value);

    if (step->edge + 1 == block->next_count)
        return arena_printf(arena, "'%s' matches no case", tested);
    return arena_printf(arena, "'%s' is %lld", tested, (long long)block->cases[step->edge].low);
}

/* NULL for one that says nothing. */
static const char *describe_branch(const struct step *step, struct arena *arena)
{
    const struct ir_block *block = step->block;
    const char *label;

    if (block->exit == IR_BRANCH)
        return describe_test(step, arena);
    if (block->exit == IR_SWITCH)
        return describe_case(step, arena);
    label = step->frame->body->blocks[block->next[step->edge]].label;
    if (block->origin == IR_FROM_GOTO && label)
        return arena_printf(arena, "jumping to '%s'", label);
    if (block->origin == IR_FROM_THROW)
        return "an exception is thrown";
    if (block->exit == IR_MAY_THROW && step->edge)
        return "the call throws";
    if (block->origin == IR_FROM_CONTINUE)
        return "the loop goes on to its next round";
    return NULL;
}

void witness_add_trace(witness_vec *witness, struct arena *arena, const struct step *from,
                       const struct step *to)
{
    witness_vec latest_first = {0};
    unsigned branches = 0, returned_calls = 0;

    for (const struct step *step = to; step && step != from; step = step->previous) {
        struct code_place place = code_place_on_path(step->frame, step->pos);
        const char *text = NULL;

        if (step->kind == STEP_LEAVE) {
            returned_calls++;
        } else if (step->kind == STEP_ENTER && returned_calls) {
            returned_calls--;
        } else if (step->kind == STEP_ENTER) {
            text = arena_printf(arena, "calling '%s'", step->insn->call->written_as);
        } else if (step->kind == STEP_BRANCH && !returned_calls && branches < BRANCHES_SHOWN) {
            /* The tests within a macro all lie at its name, and mean nothing to its user. */
            if (latest_first.count && VEC_LAST(&latest_first).place.line == place.line &&
                VEC_LAST(&latest_first).place.column == place.column)
                continue;
            text = describe_branch(step, arena);
            branches += text != NULL;
        }
        if (text)
            VEC_PUSH_IN(arena, &latest_first, (struct witness_step){place, text});
    }
    while (latest_first.count)
        VEC_PUSH_IN(arena, witness, latest_first.items[--latest_first.count]);
}
