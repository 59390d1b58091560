/* dangling-member: a failure frees what a member points to and leaves it there, and it is freed
 * again.
 *
 * The member is a clause of the function's section, and climbs with the failure to the callers. One
 * that clears it or frees its object ends that. It is a fault if a caller's way out may free it, or
 * if the failure ends in a function that goes on with the object, while other code frees it too. */
#include "analyzers/solve/deeds.h"
#include "base/hash.h"
#include "ir/print.h"
#include "lint/checks/attempts.h"

struct danglers {
    struct watch watch;
    const struct operation *frees;
};

struct dangling_run {
    struct domain_run domain;
    const struct danglers *self;
    struct task *task;
    attempt_vec attempts;
};

static bool read_rule(void *context, const struct lint_rule *rule, struct error *err)
{
    struct danglers *self = context;

    self->watch.rule = rule;
    return yaml_check_keys(rule->settings, (const char *const[]){"frees", NULL}, err) &&
           yaml_require(rule->settings, "frees", err) &&
           watch_read_operation(context, rule->settings, "frees", &self->frees, err);
}

static deed_id deed_frees(uint64_t member)
{
    return fact_key("frees what a member holds", member, 0);
}

static deed_id deed_frees_record(const char *name)
{
    return fact_key("frees a record", hash_string(0, name), 0);
}

static uint64_t fact_freed_again(uint64_t fault)
{
    return fact_key("is freed again", fault, 0);
}

static const struct ir_expr *freed_by(const struct danglers *self, const struct ir_insn *insn)
{
    return insn->kind == IR_CALL
               ? operations_written(&self->watch.operations, self->frees, insn->call, "object")
               : NULL;
}

static bool is_kept_member(const struct ir_expr *lvalue)
{
    return lvalue->kind == IR_MEMBER && lvalue->field->owner &&
           lvalue->type->kind == IR_TYPE_POINTER && ir_root(lvalue)->kind == IR_DEREF;
}

static void survey(void *self, struct task *task)
{
    EACH_INSN (insn, task->body) {
        const struct ir_expr *freed = freed_by(self, insn);
        const struct ir_type *type = freed ? ir_strip_casts(freed)->type : NULL;

        if (type && syntax_is_record_pointer(type) && type->target->name)
            task_does(task, deed_frees_record(type->target->name));
        if (freed && is_kept_member(ir_resolve(task->body, freed)))
            task_does(task, deed_frees((uint64_t)ir_resolve(task->body, freed)->field->symbol));
        if (freed && task->body->type->kind != IR_TYPE_VOID)
            lint_sow(((struct watch *)self)->lint, task, "failures");
    }
}

/* The member that is freed, or one that the freed variable was stored in before the failure. */
static const struct ir_expr *holder_of(const struct dangling_run *run, const struct ir_expr *freed,
                                       const struct attempt *failed)
{
    const struct ir_body *body = run->task->body;

    if (is_kept_member(ir_resolve(body, freed)))
        return ir_resolve(body, freed);
    EACH_INSN (insn, body) {
        const struct attempt store = {insn, .test = (uint32_t)(insn_block - body->blocks)};

        if (insn->kind == IR_ASSIGN && is_kept_member(insn->target) &&
            syntax_variable(body, ir_strip_casts(freed)) &&
            syntax_is_same(body, insn->value, freed) &&
            attempt_precedes(body, &store, failed, run->task->arena))
            return insn->target;
    }
    return NULL;
}

/* What the way out of a function does about a member. */
struct way_out {
    bool ends_it;
    bool frees_it;
};

/* The variable that an argument is, or is the address of a part of; or NULL. */
static const struct ir_expr *variable_behind(const struct ir_body *body,
                                             const struct ir_expr *pointer)
{
    const struct ir_expr *part = syntax_addressed(body, pointer);

    if (part && ir_root(part)->kind == IR_DEREF)
        pointer = ir_root(part)->left;
    return syntax_variable(body, ir_defining(body, pointer)) ? ir_defining(body, pointer) : NULL;
}

/* Other objects of its struct have that member too. */
static bool is_given(const struct ir_body *body, const struct ir_call *call,
                     const struct ir_expr *object)
{
    for (uint32_t i = 0; i < call->arg_count; i++)
        if (syntax_is_same(body, call->args[i], object) ||
            syntax_is_same(body, variable_behind(body, call->args[i]), object))
            return true;
    return false;
}

static bool fills(const struct dangling_run *run, const struct ir_call *call)
{
    const struct api_function *api = model_call(run->task->env->model, run->task->env->world, call);

    return api && api->write.kind == API_WRITE_FILL;
}

static struct way_out follow(const struct dangling_run *run, const bool *blocks,
                             const struct ir_insn *failed_call, const struct ir_expr *object,
                             const struct clause *left)
{
    const struct ir_body *body = run->task->body;
    const uint64_t member = (uint64_t)left->at.offset;
    struct way_out way = {0};

    EACH_INSN (insn, body) {
        if (!blocks[insn_block - body->blocks] || way.ends_it || insn == failed_call)
            continue;
        if (insn->kind == IR_ASSIGN && insn->target->kind == IR_MEMBER)
            way.ends_it = (uint64_t)insn->target->field->symbol == member;
        if (insn->kind != IR_CALL || !is_given(body, insn->call, object))
            continue;
        const struct ir_expr *freed = freed_by(run->self, insn);

        way.frees_it |= call_may_do(run->task, insn->call, deed_frees(member));
        way.ends_it = (freed && syntax_is_same(body, freed, object)) || fills(run, insn->call) ||
                      call_may_do(run->task, insn->call, deed_frees_record(left->call));
    }
    return way;
}

static void check_failure(struct dangling_run *run, const struct attempt *failed)
{
    struct task *task = run->task;
    const struct ir_body *body = task->body;

    EACH_INSN (insn, body) {
        const struct ir_expr *freed =
            failed->unwinds[insn_block - body->blocks] ? freed_by(run->self, insn) : NULL;
        const struct ir_expr *member = freed ? holder_of(run, freed, failed) : NULL;
        const struct ir_type *whole = member ? ir_root(member)->type : NULL;

        if (!member || !whole->name || syntax_object_parameter(body, ir_root(member)->left) < 0 ||
            failed->unwinds[failed->success] || syntax_is_same(body, member, failed->kept_in))
            continue;
        const struct clause left = {LEAVES_DANGLING,
                                    {.id = syntax_object_parameter(body, ir_root(member)->left),
                                     .offset = member->field->symbol},
                                    member->field->name,
                                    whole->name,
                                    code_key(body, insn, insn->pos)};
        struct verdict verdict = {
            {run->self->watch.rule, lint_place(body, insn->pos),
             arena_printf(task->arena,
                          "this failure frees '%s' and leaves it set, so it is freed again",
                          ir_expr_text(task->arena, body, member)),
             .fault = (uint64_t)body->symbol}};

        if (follow(run, failed->unwinds, NULL, ir_root(member)->left, &left).ends_it)
            continue;
        VEC_PUSH_IN(task->arena, &verdict.needs, fact_freed_again(left.origin));
        verdict_add(task, &verdict);
        section_add_possible(&run->domain.section, left, task->arena);
    }
}

static bool is_freed_elsewhere(struct task *task, const struct clause *left)
{
    return task_facts(task, deed_frees((uint64_t)left->at.offset)).count > 1;
}

static bool is_element(const struct ir_body *body, const struct ir_expr *pointer)
{
    const struct ir_expr *part = syntax_addressed(body, pointer);

    return ir_resolve(body, pointer)->kind == IR_POINTER_ADD
               ? ir_strip_casts(ir_resolve(body, pointer)->right)->kind != IR_CONST
               : part && part->kind != IR_MEMBER;
}

static void meet_callee(struct dangling_run *run, const struct ir_insn *call, uint32_t block,
                        struct clause left)
{
    struct task *task = run->task;
    const struct ir_body *body = task->body;
    const struct attempt *failed = NULL;

    VEC_EACH (attempt, &run->attempts)
        failed = attempt->call == call ? attempt : failed;
    if ((!failed && body->type->kind != IR_TYPE_VOID) || left.at.id >= call->call->arg_count)
        return;
    const struct ir_expr *object = call->call->args[left.at.id];

    /* Those before it are what the caller frees. */
    if (is_element(body, object))
        return;
    const struct way_out way =
        follow(run, failed ? failed->unwinds : blocks_after(body, block, task->arena), call, object,
               &left);

    left.at.id = syntax_object_parameter(body, object);
    if (failed ? way.frees_it : !way.ends_it && left.at.id >= 0 && is_freed_elsewhere(task, &left))
        task_state(task, fact_freed_again(left.origin));
    else if (failed && !way.ends_it && left.at.id >= 0)
        section_add_possible(&run->domain.section, left, task->arena);
}

static bool begin(void *context, struct checker *hooks)
{
    struct dangling_run *run = context;
    struct task *task = run->task = run->domain.task;

    (void)hooks;
    run->self = run->domain.domain->self;
    run->attempts = attempts_of(&run->self->watch, task);
    const attempt_vec failures = failures_of(task, &run->attempts);

    VEC_EACH (failed, &failures)
        check_failure(run, failed);
    EACH_INSN (insn, task->body) {
        const struct section *callee = insn->kind == IR_CALL && ir_callee(insn->call)
                                           ? task_section(task, ir_callee(insn->call)->symbol)
                                           : NULL;

        for (size_t i = 0; callee && i < callee->clauses.count; i++)
            meet_callee(run, insn, (uint32_t)(insn_block - task->body->blocks),
                        callee->clauses.items[i]);
    }
    return false;
}

static bool is_seed(void *self, const struct function *function)
{
    return lint_is_seed(((struct watch *)self)->lint, function, "failures");
}

static void check(void *self)
{
    lint_solve(((struct watch *)self)->lint, "failures",
               &(struct domain){.self = self, sizeof(struct dangling_run), is_seed, begin});
}

static void *configure(struct lint *lint, struct error *err)
{
    static const struct watcher WATCHER = {sizeof(struct danglers), .read = read_rule};

    return watch_configure(lint, &WATCHER, err);
}

const struct lint_checker dangling_member_checker = {WATCH_CHECKER("dangling-member"),
                                                     .survey = survey, .check = check};
