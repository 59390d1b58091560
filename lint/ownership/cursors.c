#include "lint/ownership/cursors.h"

#include <string.h>

#include "lint/ownership/operands.h"
#include "lint/ownership/spots.h"

static bool is_local(const struct ir_body *body, const struct ir_expr *expr, uint32_t local)
{
    expr = ir_defining(body, expr);
    return expr->kind == IR_LOCAL && expr->local == local;
}

/* `list++` or `list = list->next`. */
static bool advances(const struct ir_body *body, const struct ir_insn *insn,
                     const struct life_kind *kind)
{
    const struct ir_expr *value = ir_defining(body, insn->value);

    if (value->kind == IR_POINTER_ADD)
        return is_local(body, value->left, insn->target->local) &&
               ir_strip_casts(value->right)->kind == IR_CONST &&
               ir_strip_casts(value->right)->constant.value == 1;
    return kind->next && value->kind == IR_MEMBER && !strcmp(value->field->name, kind->next) &&
           value->left->kind == IR_DEREF && is_local(body, value->left->left, insn->target->local);
}

/* An advance that leads to the release with no other store to the variable in between; or NULL. */
static const struct ir_insn *advance_before(struct track *track, const struct ir_insn *release,
                                            uint32_t local, const struct life_kind *kind)
{
    const struct ir_body *body = track->task->body;
    bool *leads = ARENA_ARRAY(track->arena, bool, body->block_count);
    const struct ir_insn *advance = NULL;

    mark_blocks_leading_to(body, block_of(body, release), NULL, leads);
    EACH_INSN (insn, body) {
        if (!insn->target || insn->target->kind != IR_LOCAL || insn->target->local != local ||
            !leads[insn_block - body->blocks] || insn->pos.line > release->pos.line)
            continue;
        if (insn->kind == IR_ASSIGN && advances(body, insn, kind))
            advance = advance ? advance : insn;
        else if (advance)
            return NULL;
    }
    return advance;
}

static void check_release(struct track *track, const struct ir_insn *insn,
                          const struct life_call *call)
{
    const struct ir_body *body = track->task->body;
    const struct ir_expr *arg = ir_strip_casts(insn->call->args[call->object.arg]);
    const struct frame root = {body};
    struct verdict verdict;

    if (arg->kind != IR_LOCAL || !body->locals[arg->local].name ||
        (!call->kind->next && !call->kind->owns_elements))
        return;
    const struct ir_insn *advance = advance_before(track, insn, arg->local, call->kind);

    if (!advance || !verdict_begin(track, &verdict, FAULT_WRONG_RELEASE, call->kind,
                                   (struct spot){&root, insn->pos, insn}, 0))
        return;
    verdict.finding.message =
        arena_printf(track->arena, "'%s' is given a pointer into the %s '%s', not its start",
                     call_name(insn->call), call->kind->noun, body->locals[arg->local].name);
    witness_add(&verdict.finding.steps, track->arena, lint_place(body, advance->pos),
                "the variable moves on here");
    verdict_add(track->task, &verdict);
}

void cursors_check(struct track *track)
{
    EACH_INSN (insn, track->task->body) {
        const struct life_call *call =
            insn->kind == IR_CALL ? life_call_of(track->api, insn->call, ir_callee(insn->call))
                                  : NULL;

        if (call && call->action == ACTION_RELEASE && !call->object.members &&
            (uint32_t)call->object.arg < insn->call->arg_count)
            check_release(track, insn, call);
    }
}
