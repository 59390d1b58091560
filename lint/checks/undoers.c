#include "lint/checks/undoers.h"

#include <string.h>

#include "base/hash.h"
#include "ir/print.h"

enum {
    FOREIGN_WITNESSES = 2
};

bool undoers_read_rule(void *context, const struct lint_rule *rule, struct error *err)
{
    static const char *const KEYS[] = {"opposites", "raises", "lowers", "drops", NULL};
    struct unwinding *self = context;
    struct arena *arena = self->watch.lint->arena;
    const struct yaml_node *node = rule->settings;

    self->watch.rule = rule;
    if (!yaml_check_keys(node, KEYS, err) ||
        !yaml_expect(yaml_get(node, "opposites"), YAML_LIST, err))
        return false;
    YAML_EACH (row, yaml_get(node, "opposites")) {
        struct opposites words = {0};

        if (!yaml_check_keys(row, (const char *const[]){"does", "undoes", NULL}, err) ||
            !yaml_strings(yaml_get(row, "does"), arena, &words.doing, err) ||
            !yaml_strings(yaml_get(row, "undoes"), arena, &words.undoing, err))
            return false;
        VEC_PUSH_IN(arena, &self->opposites, words);
    }
    return watch_read_operation(&self->watch, node, "raises", &self->raises, err) &&
           watch_read_operation(&self->watch, node, "lowers", &self->lowers, err) &&
           watch_read_operation(&self->watch, node, "drops", &self->drops, err);
}

static uint64_t fact_undoers(const struct ir_insn *step)
{
    return fact_key("is undone by", (uint64_t)ir_callee(step->call)->symbol, 0);
}

/* Its numbers are the counts of arguments, in calls that take no result. */
static uint64_t fact_is_trusted(const char *function)
{
    return fact_key("is called for no result", hash_string(0, function), 0);
}

bool failure_calls(const struct ir_body *body, const struct attempt *failed, symbol_id function)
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

bool may_be_paired(const struct unwinder *in, const struct ir_insn *insn)
{
    const struct interp_env *env = in->task->env;

    return insn->kind == IR_CALL && ir_callee(insn->call) && !insn->call->is_cleanup &&
           !watch_is_logger(&in->self->watch, insn->call) &&
           !name_table_for_call(&in->self->watch.results.by_name, insn->call, NULL) &&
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
            !insn->target && !failure_calls(body, step, ir_callee(insn->call)->symbol)) {
            *last = insn;
            count++;
        }
    return count;
}

/* Steps are undone in reverse. So if the next failure adds nothing and the one after it adds two
 * calls, the second of those is this step's. NULL if there is none. */
static const struct ir_insn *shown_undoer(const struct unwinder *in, const struct attempt *step)
{
    const struct ir_insn *last = NULL;
    int count = may_be_paired(in, step->call) ? added_calls(in, step, 1, &last) : -1;

    if (count == 0 && added_calls(in, step, 2, &last) == 2)
        count = 1;
    return count == 1 && last && is_about(in->task->body, last->call, step) ? last : NULL;
}

deed_id deed_raises(void)
{
    return fact_key("raises a count", 0, 0);
}

deed_id deed_drops(void)
{
    return fact_key("drops a reference", 0, 0);
}

static deed_id deed_lowers(const struct ir_expr *member)
{
    return fact_key("lowers", (uint64_t)member->field->symbol, 0);
}

/* The member that the instruction changes by `op`, or by such a call; or NULL. */
static const struct ir_expr *counted_member(const struct unwinder *in, const struct ir_insn *insn,
                                            enum ir_expr_kind op)
{
    const struct ir_body *body = in->task->body;
    const struct ir_expr *member = NULL;

    if (insn->kind == IR_CALL) {
        member = operations_written(&in->self->watch.operations,
                                    op == IR_ADD ? in->self->raises : in->self->lowers, insn->call,
                                    "object");
        member = member ? syntax_addressed(body, member) : NULL;
    } else if (insn->kind == IR_ASSIGN && insn->target->kind == IR_MEMBER) {
        const struct ir_expr *value = ir_defining(body, insn->value);

        if (value->kind == op && syntax_is_same(body, value->left, insn->target) &&
            (op == IR_SUB || ir_strip_casts(value->right)->kind == IR_CONST))
            member = insn->target;
    }
    return member && member->kind == IR_MEMBER && ir_root(member)->kind != IR_LOCAL ? member : NULL;
}

void undoers_survey(const struct unwinder *in)
{
    deeds_survey_calls(in->task);
    if (operations_has_call(&in->self->watch.operations, in->self->raises, in->task->body))
        task_does(in->task, deed_raises());
    if (operations_has_call(&in->self->watch.operations, in->self->drops, in->task->body))
        task_does(in->task, deed_drops());
    EACH_INSN (insn, in->task->body) {
        if (counted_member(in, insn, IR_SUB))
            task_does(in->task, deed_lowers(counted_member(in, insn, IR_SUB)));
        if (insn->kind == IR_CALL && !insn->target && ir_callee(insn->call))
            task_state_number(in->task, fact_is_trusted(ir_callee(insn->call)->name),
                              insn->call->arg_count);
    }
    VEC_EACH (step, &in->attempts) {
        const struct ir_insn *undo = shown_undoer(in, step);

        if (undo)
            task_state_number(in->task, fact_undoers(step->call), ir_callee(undo->call)->symbol);
    }
}

/* A call in the function that undoes the step, and lies on the way of some failure after it. */
static const struct ir_insn *learnt_undoer(const struct unwinder *in, const struct attempt *step)
{
    const struct ir_body *body = in->task->body;
    const struct ir_insn *own = shown_undoer(in, step);

    if (own)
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

/* Adds the functions that are called like the step, with one of `words` for that part of it. */
static void add_opposites(const struct unwinder *in, const struct attempt *step, size_t start,
                          size_t length, const string_vec *words, struct undoer *out)
{
    const struct ir_call *call = step->call->call;
    const char *name = ir_callee(call)->name;

    VEC_EACH (word, words) {
        const char *other = arena_printf(in->task->arena, "%.*s%s%s", (int)start, name, *word,
                                         name + start + length);
        const blob_vec calls = task_facts(in->task, fact_is_trusted(other));

        /* An undoer cannot fail, and is told little more than what the step made. */
        if (!calls.count || fact_number(calls.items[0]) > call->arg_count + (step->kept_in != NULL))
            continue;
        out->name = out->name ? out->name : other;
        VEC_PUSH_IN(in->task->arena, &out->deeds, deed_calls(other));
    }
}

struct undoer undoer_of_call(const struct unwinder *in, const struct attempt *step)
{
    struct undoer undoer = {0};

    if (step->call->kind != IR_CALL || !ir_callee(step->call->call) ||
        (step->unwinds && !may_be_paired(in, step->call)))
        return undoer;
    const char *name = ir_callee(step->call->call)->name;

    undoer.example = step->unwinds ? learnt_undoer(in, step) : NULL;
    if (undoer.example) {
        undoer.name = syntax_call_name(undoer.example->call);
        VEC_PUSH_IN(in->task->arena, &undoer.deeds,
                    deed_calls(ir_callee(undoer.example->call)->name));
    }
    for (size_t start = 0, length; name[start]; start += length + (name[start + length] != 0)) {
        length = strcspn(name + start, "_");
        VEC_EACH (words, &in->self->opposites)
            VEC_EACH (word, &words->doing)
                if (strlen(*word) == length && strncmp(*word, name + start, length) == 0)
                    add_opposites(in, step, start, length, &words->undoing, &undoer);
    }
    return undoer;
}

struct undoer undoer_of_count(const struct unwinder *in, const struct ir_insn *insn)
{
    const struct ir_expr *member = counted_member(in, insn, IR_ADD);
    struct undoer undoer = {0};

    if (member && deed_is_done(in->task, deed_lowers(member))) {
        undoer.name = ir_expr_text(in->task->arena, in->task->body, member);
        VEC_PUSH_IN(in->task->arena, &undoer.deeds, deed_lowers(member));
    }
    return undoer;
}

bool undoer_is_in(const struct unwinder *in, const struct undoer *undoer,
                  const struct ir_insn *insn)
{
    const struct ir_expr *member = counted_member(in, insn, IR_SUB);

    VEC_EACH (deed, &undoer->deeds)
        if ((member && deed_lowers(member) == *deed) ||
            (insn->kind == IR_CALL && call_may_do(in->task, insn->call, *deed)))
            return true;
    return false;
}
