/* Calls that only print: what goes into one is not relied on. */
#include <fnmatch.h>

#include "lint/formulas/watch.h"

static bool is_logger_name(const struct watch *watch, const char *name)
{
    VEC_EACH (pattern, &watch->loggers)
        if (fnmatch(*pattern, name, FNM_CASEFOLD) == 0)
            return true;
    return false;
}

bool watch_is_logger(const struct watch *watch, const struct ir_call *call)
{
    const struct ir_global *callee = ir_callee(call);

    return syntax_has_format(call) || is_logger_name(watch, call->written_as) ||
           (callee && call->from_macro && is_logger_name(watch, callee->name));
}

bool watch_body_is_logger(const struct watch *watch, const struct ir_body *body)
{
    return is_logger_name(watch, body->name);
}

/* `errno = 0`, with which a message is often finished. */
static bool clears_library_state(const struct ir_body *body, const struct ir_insn *insn)
{
    const struct ir_insn *call = insn->kind == IR_ASSIGN && insn->target->kind == IR_DEREF
                                     ? syntax_defining_call(body, insn->target->left)
                                     : NULL;

    return call && !call->call->arg_count && ir_strip_casts(insn->value)->kind == IR_CONST;
}

static bool block_only_logs(const struct watch *watch, const struct ir_body *body,
                            const struct ir_block *block)
{
    for (uint32_t i = 0; i < block->insn_count; i++) {
        const struct ir_insn *insn = &block->insns[i];
        const struct ir_expr *target = insn->target;

        if (clears_library_state(body, insn))
            continue;
        if (insn->kind == IR_CALL
                ? !watch_is_logger(watch, insn->call) && !target
                : target && (target->kind != IR_LOCAL || (body->locals[target->local].name &&
                                                          !body->locals[target->local].from_macro)))
            return false;
    }
    return block->next_count > 0;
}

/* Blocks are in reverse post-order, so the arms have met once the earliest open one is alone. */
bool watch_only_logs(const struct watch *watch, const struct ir_body *body,
                     const struct ir_block *block)
{
    uint32_t start = (uint32_t)(block - body->blocks), at = start;
    uint64_t open = 0;
    bool logs = false;

    for (;;) {
        for (uint32_t i = 0; i < block->next_count; i++) {
            if (block->next[i] <= at || block->next[i] - start >= 64)
                return false;
            open |= UINT64_C(1) << (block->next[i] - start);
        }
        at = start + (uint32_t)__builtin_ctzll(open);
        block = &body->blocks[at];
        open &= open - 1;
        for (uint32_t i = 0; i < block->insn_count; i++)
            logs |= block->insns[i].kind == IR_CALL && watch_is_logger(watch, block->insns[i].call);
        if (!open || !block_only_logs(watch, body, block))
            return !open && logs;
    }
}
