/* unwinding: a failure undoes all the steps that succeeded before it.
 *
 * A step is a call that has an undoer (undoers.h), or the raising of a count. What a failure leaves
 * is a clause of its function's section, and climbs to the callers until one of them undoes it. */
#include "base/hash.h"
#include "ir/print.h"
#include "lint/checks/rollback.h"
#include "lint/checks/undoers.h"

struct done_step {
    struct attempt attempt; /* without `unwinds` if it cannot fail; `test` is then its block */
    struct undoer undoer;
    bool is_count;
};

struct unwinding_run {
    struct domain_run domain;
    struct unwinder in;
    attempt_vec failures;
    VEC(struct done_step) steps;
};

static void survey(void *self, struct task *task)
{
    const struct unwinder in = {self, task, attempts_of(self, task)};

    if (in.attempts.count)
        lint_sow(in.self->watch.lint, task, "failures");
    undoers_survey(&in);
    rollbacks_check(in.self->watch.rule, task);
}

static bool is_in_unwinding(const struct unwinding_run *run, uint32_t block)
{
    VEC_EACH (failed, &run->failures)
        if (failed->unwinds[block])
            return true;
    return false;
}

/* Between the step's success and the failure's test. */
static bool lies_between(const struct done_step *step, const struct attempt *failed, uint32_t block,
                         const struct ir_insn *insn)
{
    if (block == step->attempt.test)
        return !step->attempt.unwinds && insn > step->attempt.call;
    return block > step->attempt.test && block <= failed->test &&
           !(step->attempt.unwinds && step->attempt.unwinds[block]);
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
static bool may_be_handed_on(const struct ir_body *body, const struct done_step *done,
                             const struct attempt *failed)
{
    const struct attempt *step = &done->attempt;

    EACH_INSN (insn, body) {
        uint32_t block = (uint32_t)(insn_block - body->blocks);
        const struct ir_expr *source = insn->kind == IR_ASSIGN ? ir_strip_casts(insn->value) : NULL;

        if (!lies_between(done, failed, block, insn))
            continue;
        if (insn->kind == IR_CALL &&
            (!step->kept_in || insn == failed->call || failed->failure == failed->test) &&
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

/* The variable through which an expression gets at an object; or NULL. */
static const struct ir_expr *handle_of(const struct ir_body *body, const struct ir_expr *expr)
{
    while (expr && ir_defining(body, expr)->kind != IR_LOCAL)
        expr = ir_defining(body, expr)->left;
    return expr ? ir_defining(body, expr) : NULL;
}

/* It is given the object that the step was given, or that keeps its result. */
static bool shares_object(const struct ir_body *body, const struct ir_call *call,
                          const struct attempt *step)
{
    for (uint32_t i = 0; step->call->kind == IR_CALL && i < call->arg_count; i++) {
        const struct ir_expr *handle = handle_of(body, call->args[i]);

        if (handle && syntax_is_same(body, handle, handle_of(body, step->kept_in)))
            return true;
        for (uint32_t k = 0; handle && k < step->call->call->arg_count; k++)
            if (syntax_is_same(body, handle, handle_of(body, step->call->call->args[k])))
                return true;
    }
    return false;
}

static bool calls_undoer(const struct done_step *step, const struct ir_insn *insn)
{
    return insn->kind == IR_CALL && ir_callee(insn->call) &&
           deed_calls(ir_callee(insn->call)->name) == step->undoer.deeds.items[0];
}

/* Much code puts some reference somewhere, so a callee that does has to be given this object. */
static bool undoes(const struct unwinding_run *run, const struct done_step *step,
                   const struct ir_insn *insn)
{
    return undoer_is_in(&run->in, &step->undoer, insn) &&
           (step->attempt.unwinds || step->is_count || calls_undoer(step, insn) ||
            shares_object(run->in.task->body, insn->call, &step->attempt));
}

/* A call without a result that only this failure makes, and that undoes no other step, may reach
 * the same end by other means. */
static bool may_stand_in(const struct unwinding_run *run, const struct done_step *step,
                         uint32_t block, const struct ir_insn *insn)
{
    const struct unwinder *in = &run->in;
    const struct ir_body *body = in->task->body;

    if (insn->kind != IR_CALL || watch_is_logger(&in->self->watch, insn->call))
        return false;
    if (is_given(body, insn->call, &step->attempt) ||
        (step->attempt.kept_in && insn->call->arg_count &&
         syntax_is_same(body, insn->call->args[0], step->attempt.kept_in)))
        return true;
    /* The last reference takes all with it. */
    if (step->attempt.unwinds && shares_object(body, insn->call, &step->attempt) &&
        ir_defining(body, insn->call->args[0])->kind != IR_MEMBER &&
        ((may_be_paired(in, insn) && call_may_do(in->task, insn->call, deed_drops())) ||
         operations_row_of(&in->self->watch.operations, in->self->drops, insn->call)))
        return true;
    if (!step->attempt.unwinds || step->attempt.unwinds[block] || insn->target ||
        (ir_callee(insn->call) && !task_callee(in->task, ir_callee(insn->call)) &&
         !may_be_paired(in, insn)))
        return false;
    VEC_EACH (other, &run->failures)
        if (step->undoer.example && other->unwinds[block] &&
            failure_calls(body, other, ir_callee(step->undoer.example->call)->symbol))
            return false;
    VEC_EACH (other, &run->steps)
        if (undoer_is_in(in, &other->undoer, insn))
            return false;
    return true;
}

static bool may_be_undone(const struct unwinding_run *run, const struct done_step *step,
                          const struct attempt *failed)
{
    const struct ir_body *body = run->in.task->body;

    EACH_INSN (insn, body) {
        uint32_t block = (uint32_t)(insn_block - body->blocks);

        if (failed->unwinds[block] && block != failed->test
                ? undoes(run, step, insn) || may_stand_in(run, step, block, insn)
                : lies_between(step, failed, block, insn) &&
                      (block == failed->test || !is_in_unwinding(run, block)) &&
                      undoes(run, step, insn))
            return true;
    }
    return false;
}

static uint64_t fact_is_undone(uint64_t fault)
{
    return fact_key("a caller undoes it", fault, 0);
}

static const char *word_failure(const struct unwinding_run *run, const struct done_step *step,
                                const struct attempt *failed)
{
    struct arena *arena = run->in.task->arena;
    const char *when =
        failed->call ? arena_printf(arena, "if '%s' fails", syntax_call_name(failed->call->call))
                     : "on this failure";

    if (step->is_count)
        return arena_printf(arena, "%s, '%s' is not lowered again", when, step->undoer.name);
    return arena_printf(arena, "%s, what '%s' has done is not undone by '%s'", when,
                        syntax_call_name(step->attempt.call->call), step->undoer.name);
}

static void report(struct unwinding_run *run, const struct done_step *step,
                   const struct attempt *failed)
{
    struct task *task = run->in.task;
    const struct ir_body *body = task->body;
    const struct ir_insn *done = step->attempt.call;
    struct verdict verdict = {
        {run->in.self->watch.rule, lint_place(body, body->blocks[failed->test].exit_pos),
         word_failure(run, step, failed), .fault = code_key(body, done, done->pos)}};

    witness_add(&verdict.finding.steps, task->arena, lint_place(body, done->pos),
                step->is_count ? "'%s' is raised" : "'%s' succeeds",
                step->is_count ? step->undoer.name : syntax_call_name(done->call));
    if (step->undoer.example)
        witness_add(&verdict.finding.steps, task->arena,
                    lint_place(body, step->undoer.example->pos), "another failure undoes it here");
    else if (step->is_count || step->attempt.unwinds)
        VEC_EACH (deed, &step->undoer.deeds) {
            VEC_PUSH_IN(task->arena, &verdict.unless,
                        fact_is_undone(hash_number(*deed, (uint64_t)body->symbol)));
            section_add_possible(
                &run->domain.section,
                (struct clause){
                    LEAVES_UNDONE, {.id = body->symbol}, step->undoer.name, .origin = *deed},
                task->arena);
        }
    verdict_add(task, &verdict);
}

/* The variable that the step has filled with a number, if it is given just one such. */
static const struct ir_expr *number_filled(const struct ir_body *body, const struct ir_call *call)
{
    const struct ir_expr *found = NULL;

    for (uint32_t i = 0; i < call->arg_count; i++) {
        const struct ir_expr *local = syntax_addressed(body, call->args[i]);

        if (local && syntax_variable(body, local) && ir_is_integer(local->type)) {
            if (found)
                return NULL;
            found = local;
        }
    }
    return found;
}

/* True if it is that variable, or is assigned from it. */
static bool may_hold(const struct ir_body *body, const struct ir_expr *expr,
                     const struct ir_expr *variable)
{
    if (syntax_mentions(body, expr, variable))
        return true;
    EACH_INSN (insn, body)
        if (insn->kind == IR_ASSIGN && syntax_is_same(body, insn->target, expr) &&
            syntax_mentions(body, insn->value, variable))
            return true;
    return false;
}

/* A variable that the undoer gets where the step had the address of its number. */
static void check_number(const struct unwinding_run *run, const struct done_step *step,
                         const struct ir_insn *undo)
{
    struct task *task = run->in.task;
    const struct ir_body *body = task->body;
    const struct ir_call *call = step->attempt.call->call;
    const struct ir_expr *number = number_filled(body, call), *given = NULL;

    for (uint32_t i = 0; number && i < undo->call->arg_count; i++) {
        const struct ir_expr *arg = ir_strip_casts(undo->call->args[i]);

        if (may_hold(body, arg, number))
            return;
        if (i < call->arg_count && syntax_addressed(body, call->args[i]) == number &&
            syntax_variable(body, arg) && ir_is_integer(arg->type))
            given = arg;
    }
    if (given)
        verdict_add(
            task,
            &(struct verdict){
                {run->in.self->watch.rule, lint_place(body, undo->pos),
                 arena_printf(task->arena, "'%s' is given '%s', but '%s' has filled in '%s'",
                              step->undoer.name, ir_expr_text(task->arena, body, given),
                              syntax_call_name(call), ir_expr_text(task->arena, body, number)),
                 "Give it what the step has made."}});
}

/* Then its result is only borrowed by the calls that get it. */
static bool is_undone_on_success(const struct unwinding_run *run, const struct done_step *step)
{
    const struct ir_body *body = run->in.task->body;

    EACH_INSN (insn, body)
        if (step->attempt.kept_in && calls_undoer(step, insn) &&
            is_given(body, insn->call, &step->attempt) &&
            !is_in_unwinding(run, (uint32_t)(insn_block - body->blocks)))
            return true;
    return false;
}

static void check_step(struct unwinding_run *run, const struct done_step *step)
{
    struct task *task = run->in.task;
    const struct ir_body *body = task->body;

    VEC_EACH (failed, &run->failures)
        if (attempt_precedes(body, &step->attempt, failed, task->arena) &&
            !may_be_undone(run, step, failed) &&
            (step->is_count || is_undone_on_success(run, step) ||
             !may_be_handed_on(body, step, failed)))
            report(run, step, failed);
    EACH_INSN (insn, body)
        if (step->attempt.unwinds && calls_undoer(step, insn))
            check_number(run, step, insn);
}

/* A function without a result makes something that needs undoing only if it counts a reference. */
static bool is_counting_call(const struct unwinding_run *run, const struct ir_insn *insn)
{
    return insn->kind == IR_CALL && !insn->target &&
           call_may_do(run->in.task, insn->call, deed_raises());
}

static bool is_lowered_before(const struct unwinding_run *run, const struct done_step *step)
{
    EACH_INSN (insn, run->in.task->body) {
        if (insn == step->attempt.call)
            return false;
        if (undoer_is_in(&run->in, &step->undoer, insn) &&
            !is_in_unwinding(run, (uint32_t)(insn_block - run->in.task->body->blocks)))
            return true;
    }
    return false;
}

/* Otherwise the reference is meant to stay with some object. */
static bool puts_it_later(const struct unwinding_run *run, const struct done_step *step)
{
    const struct ir_body *body = run->in.task->body;
    const struct ir_call *get = step->attempt.call->call;

    EACH_INSN (insn, body)
        if (insn->kind == IR_CALL && insn_block >= &body->blocks[step->attempt.test] &&
            !is_in_unwinding(run, (uint32_t)(insn_block - body->blocks)) &&
            calls_undoer(step, insn) && get->arg_count && insn->call->arg_count &&
            syntax_is_same(body, get->args[0], insn->call->args[0]))
            return true;
    return false;
}

static void find_steps(struct unwinding_run *run)
{
    const struct ir_body *body = run->in.task->body;
    struct arena *arena = run->in.task->arena;

    VEC_EACH (attempt, &run->in.attempts) {
        const struct done_step step = {*attempt, undoer_of_call(&run->in, attempt)};

        if (step.undoer.name)
            VEC_PUSH_IN(arena, &run->steps, step);
    }
    EACH_INSN (insn, body) {
        struct done_step step = {{insn, .test = (uint32_t)(insn_block - body->blocks)}};

        if (is_in_unwinding(run, step.attempt.test))
            continue;
        step.undoer = undoer_of_count(&run->in, insn);
        step.is_count = step.undoer.name;
        /* The raise is itself the undoing of a claim on a credit. */
        if (step.is_count && is_lowered_before(run, &step))
            continue;
        if (!step.is_count && is_counting_call(run, insn))
            step.undoer = undoer_of_call(&run->in, &step.attempt);
        if (step.undoer.name && (step.is_count || puts_it_later(run, &step)))
            VEC_PUSH_IN(arena, &run->steps, step);
    }
}

/* What a failing callee leaves is undone here, or left to this function's callers. */
static void settle_callee(struct unwinding_run *run, const struct ir_insn *call, uint32_t block,
                          const struct clause *left)
{
    struct task *task = run->in.task;
    const struct ir_body *body = task->body;
    const struct attempt *failed = NULL;
    struct undoer undoer = {0};
    bool is_undone = false;

    VEC_PUSH_IN(task->arena, &undoer.deeds, left->origin);
    VEC_EACH (attempt, &run->in.attempts)
        failed = attempt->call == call ? attempt : failed;
    EACH_INSN (insn, body)
        if (insn != call && (failed ? failed->unwinds[insn_block - body->blocks]
                                    : insn_block >= &body->blocks[block]))
            is_undone = is_undone || undoer_is_in(&run->in, &undoer, insn);
    if (is_undone)
        task_state(task, fact_is_undone(hash_number(left->origin, (uint64_t)left->at.id)));
    else if (call->target && body->type->kind != IR_TYPE_VOID)
        section_add_possible(&run->domain.section, *left, task->arena);
}

static void settle_callees(struct unwinding_run *run)
{
    struct task *task = run->in.task;

    EACH_INSN (insn, task->body) {
        size_t count = 0;
        const struct edge *targets =
            insn->kind == IR_CALL ? program_targets(task->body, insn->call, &count) : NULL;

        for (size_t i = 0; i < count; i++) {
            const struct section *callee = targets[i].is_per_driver || !targets[i].passes_arguments
                                               ? NULL
                                               : task_section(task, targets[i].callee->symbol);

            for (size_t k = 0; callee && k < callee->clauses.count; k++)
                settle_callee(run, insn, (uint32_t)(insn_block - task->body->blocks),
                              &callee->clauses.items[k]);
        }
    }
}

/* The graph of blocks is enough, so no paths are run. */
static bool begin(void *context, struct checker *hooks)
{
    struct unwinding_run *run = context;
    struct task *task = run->domain.task;

    (void)hooks;
    run->in = (struct unwinder){run->domain.domain->self, task};
    run->in.attempts = attempts_of(&run->in.self->watch, task);
    run->failures = failures_of(task, &run->in.attempts);
    find_steps(run);
    VEC_EACH (step, &run->steps)
        check_step(run, step);
    settle_callees(run);
    return false;
}

static bool is_seed(void *self, const struct function *function)
{
    return lint_is_seed(((struct watch *)self)->lint, function, "failures");
}

static void check(void *self)
{
    lint_solve(((struct watch *)self)->lint, "failures",
               &(struct domain){.self = self, sizeof(struct unwinding_run), is_seed, begin});
}

static void *configure(struct lint *lint, struct error *err)
{
    static const struct watcher WATCHER = {sizeof(struct unwinding), .read = undoers_read_rule,
                                           .may_lack_settings = true};

    return watch_configure(lint, &WATCHER, err);
}

const struct lint_checker unwinding_checker = {WATCH_CHECKER("unwinding"), .survey = survey,
                                               .check = check};
