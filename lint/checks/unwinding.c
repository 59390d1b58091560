/* unwinding: a failure undoes all the steps that succeeded before it.
 *
 * What undoes a step is learnt from the tree. If the failure right after step A runs a call B that
 * A's own failure does not, and B is about the same object, then B undoes A. A failure after A that
 * lacks B is reported if that pair is seen in the same function, or in two others. */
#include "lint/checks/attempts.h"

enum {
    FOREIGN_WITNESSES = 2
};

struct unwinder {
    const struct watch *watch;
    struct task *task;
    attempt_vec attempts;
};

static uint64_t fact_undoers(const struct ir_insn *step)
{
    return fact_key("is undone by", (uint64_t)ir_callee(step->call)->symbol, 0);
}

static bool runs(const struct ir_body *body, const struct attempt *failed, symbol_id function)
{
    EACH_INSN (insn, body)
        if (failed->unwinds[insn_block - body->blocks] && insn->kind == IR_CALL &&
            ir_callee(insn->call) && ir_callee(insn->call)->symbol == function)
            return true;
    return false;
}

/* It is given the step's result, or only what the step was given. */
static bool is_about(const struct ir_body *body, const struct ir_call *call,
                     const struct attempt *step)
{
    uint32_t shared = 0;

    for (uint32_t i = 0; i < call->arg_count; i++) {
        bool is_shared = false;

        if (step->kept_in && syntax_is_same(body, call->args[i], step->kept_in))
            return true;
        for (uint32_t k = 0; k < step->call->call->arg_count; k++) {
            const struct ir_expr *address = syntax_addressed(body, step->call->call->args[k]);

            is_shared |= syntax_is_same(body, call->args[i], step->call->call->args[k]) ||
                         (address && syntax_is_same(body, call->args[i], address));
        }
        shared += is_shared;
    }
    return !step->kept_in && shared == call->arg_count;
}

/* The life cycles and the locks have their own rules for the calls that the model knows. */
static bool may_be_paired(const struct unwinder *in, const struct ir_insn *insn)
{
    const struct interp_env *env = in->task->env;

    return insn->kind == IR_CALL && ir_callee(insn->call) && !insn->call->is_cleanup &&
           !watch_is_logger(in->watch, insn->call) &&
           !name_table_for_call(&in->watch->results.by_name, insn->call, NULL) &&
           !model_call(env->model, env->world, insn->call);
}

/* How many calls the failure `distance` attempts after the step adds to the step's own; -1 if that
 * attempt does not depend on the step. */
static int added_calls(const struct unwinder *in, const struct attempt *step, size_t distance,
                       const struct ir_insn **last)
{
    const struct ir_body *body = in->task->body;
    int count = 0;

    if ((size_t)(step - in->attempts.items) + distance >= in->attempts.count ||
        !attempt_precedes(body, step, step + distance, in->task->arena))
        return -1;
    EACH_INSN (insn, body)
        if (step[distance].unwinds[insn_block - body->blocks] && may_be_paired(in, insn) &&
            !insn->target && !runs(body, step, ir_callee(insn->call)->symbol)) {
            *last = insn;
            count++;
        }
    return count;
}

/* Steps are undone in reverse. So if the next failure adds nothing and the one after it adds two
 * calls, the second of those is this step's. NULL if there is none. */
static const struct ir_insn *undoer_of(const struct unwinder *in, const struct attempt *step)
{
    const struct ir_insn *last = NULL;
    int count = may_be_paired(in, step->call) ? added_calls(in, step, 1, &last) : -1;

    if (count == 0 && added_calls(in, step, 2, &last) == 2)
        count = 1;
    return count == 1 && last && is_about(in->task->body, last->call, step) ? last : NULL;
}

static void survey(void *self, struct task *task)
{
    const struct unwinder in = {self, task, attempts_of(self, task)};

    if (in.attempts.count > 1)
        lint_sow(in.watch->lint, task, "failures");
    VEC_EACH (step, &in.attempts) {
        const struct ir_insn *undo = undoer_of(&in, step);

        if (undo)
            task_state_number(task, fact_undoers(step->call), ir_callee(undo->call)->symbol);
    }
}

/* A call in the function that undoes the step, and lies on the way of some failure after it. */
static const struct ir_insn *known_undoer(const struct unwinder *in, const struct attempt *step)
{
    const struct ir_body *body = in->task->body;
    const struct ir_insn *own = undoer_of(in, step);

    if (own || !may_be_paired(in, step->call))
        return own;
    const blob_vec undoers = task_facts(in->task, fact_undoers(step->call));

    EACH_INSN (insn, body) {
        unsigned witnesses = 0;

        VEC_EACH (undoer, &undoers)
            witnesses +=
                may_be_paired(in, insn) && fact_number(*undoer) == ir_callee(insn->call)->symbol;
        if (witnesses >= FOREIGN_WITNESSES && is_about(body, insn->call, step) &&
            !step->unwinds[insn_block - body->blocks])
            return insn;
    }
    return NULL;
}

/* The step's result, or the local that it filled, is an argument of the call. */
static bool is_given(const struct ir_body *body, const struct ir_call *call,
                     const struct attempt *step)
{
    for (uint32_t i = 0; i < call->arg_count; i++) {
        const struct ir_expr *local = syntax_addressed(body, call->args[i]);

        if (step->kept_in && syntax_variable(body, step->kept_in) &&
            syntax_is_same(body, call->args[i], step->kept_in))
            return true;
        for (uint32_t k = 0; local && local->kind == IR_LOCAL && k < step->call->call->arg_count;
             k++)
            if (syntax_is_same(body, call->args[i], step->call->call->args[k]))
                return true;
    }
    return false;
}

/* A local that the step has filled may be moved, and the failed call may consume a result. */
static bool may_be_handed_on(const struct ir_body *body, const struct attempt *step,
                             const struct attempt *failed)
{
    EACH_INSN (insn, body) {
        uint32_t block = (uint32_t)(insn_block - body->blocks);
        const struct ir_expr *source = insn->kind == IR_ASSIGN ? ir_strip_casts(insn->value) : NULL;

        if (block <= step->test || block > failed->test || step->unwinds[block])
            continue;
        if (insn->kind == IR_CALL && (!step->kept_in || insn == failed->call) &&
            is_given(body, insn->call, step))
            return true;
        if (!source || ir_root(insn->target)->kind == IR_LOCAL)
            continue;
        if (step->kept_in && syntax_is_same(body, source, step->kept_in))
            return true;
        for (uint32_t k = 0; ir_root(source)->kind == IR_LOCAL && k < step->call->call->arg_count;
             k++)
            if (syntax_is_same(body, ir_root(source),
                               syntax_addressed(body, step->call->call->args[k])))
                return true;
    }
    return false;
}

static bool calls(struct task *task, const struct ir_call *call, const struct ir_insn *undo)
{
    const struct ir_body *callee = task_body(task, ir_callee(call));

    if (ir_callee(call) && ir_callee(call)->symbol == ir_callee(undo->call)->symbol)
        return true;
    if (callee)
        VEC_EACH (edge, &program_function_of(callee)->calls)
            if (edge->callee->symbol == ir_callee(undo->call)->symbol)
                return true;
    return false;
}

/* Between the step and the failure, or by a call that only this failure makes. */
static bool may_be_undone(const struct unwinder *in, const struct attempt *step,
                          const struct attempt *failed, const struct ir_insn *undo)
{
    const struct ir_body *body = in->task->body;

    EACH_INSN (insn, body) {
        uint32_t block = (uint32_t)(insn_block - body->blocks);
        bool is_others = step->unwinds[block];

        if (insn->kind != IR_CALL || block <= step->test || watch_is_logger(in->watch, insn->call))
            continue;
        if (calls(in->task, insn->call, undo)) {
            bool is_unwinding = false;

            VEC_EACH (other, &in->attempts)
                is_unwinding |= other->unwinds[block];
            if (failed->unwinds[block] || (!is_unwinding && block <= failed->test))
                return true;
        }
        VEC_EACH (other, &in->attempts)
            is_others |= other->unwinds[block] && runs(body, other, ir_callee(undo->call)->symbol);
        if (failed->unwinds[block] && !is_others && !insn->target &&
            (task_callee(in->task, ir_callee(insn->call)) || may_be_paired(in, insn)))
            return true;
    }
    return false;
}

static void report(const struct unwinder *in, const struct attempt *step,
                   const struct attempt *failed, const struct ir_insn *undo)
{
    struct task *task = in->task;
    const struct ir_body *body = task->body;
    struct verdict verdict = {
        {in->watch->rule, lint_place(body, body->blocks[failed->test].exit_pos),
         arena_printf(task->arena, "if '%s' fails, what '%s' has done is not undone by '%s'",
                      syntax_call_name(failed->call->call), syntax_call_name(step->call->call),
                      syntax_call_name(undo->call)),
         .fault = code_key(body, step->call, step->call->pos)}};

    witness_add(&verdict.finding.steps, task->arena, lint_place(body, step->call->pos),
                "'%s' succeeds", syntax_call_name(step->call->call));
    witness_add(&verdict.finding.steps, task->arena, lint_place(body, undo->pos),
                "another failure undoes it here");
    verdict_add(task, &verdict);
}

static void check_failures(void *self, struct task *task)
{
    const struct unwinder in = {self, task, attempts_of(self, task)};

    VEC_EACH (step, &in.attempts) {
        const struct ir_insn *undo = known_undoer(&in, step);

        VEC_EACH (failed, &in.attempts)
            if (undo && attempt_precedes(task->body, step, failed, task->arena) &&
                !may_be_undone(&in, step, failed, undo) &&
                !may_be_handed_on(task->body, step, failed))
                report(&in, step, failed, undo);
    }
}

static void check(void *self)
{
    lint_pass(((struct watch *)self)->lint, "failures", false, check_failures, self);
}

static void *configure(struct lint *lint, struct error *err)
{
    static const struct watcher WATCHER = {sizeof(struct watch), .read = watch_read_only_rule};

    return watch_configure(lint, &WATCHER, err);
}

const struct lint_checker unwinding_checker = {WATCH_CHECKER("unwinding"), .survey = survey,
                                               .check = check};
