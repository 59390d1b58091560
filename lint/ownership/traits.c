#include "lint/ownership/traits.h"

#include "base/hash.h"
#include "lint/ownership/summary.h"

uint64_t counter_key(const struct ir_expr *lvalue)
{
    while (lvalue->kind == IR_INDEX)
        lvalue = lvalue->left;
    if (lvalue->kind == IR_MEMBER)
        return hash_string(0, lvalue->field->name);
    return lvalue->kind == IR_GLOBAL ? hash_string(1, lvalue->global->name) : 0;
}

uint64_t addressed_counter(const struct ir_call *call)
{
    const struct ir_expr *arg = call->arg_count ? ir_strip_casts(call->args[0]) : NULL;

    return arg && arg->kind == IR_ADDRESS ? counter_key(arg->left) : 0;
}

bool is_counter(const struct track *track, uint64_t key)
{
    return key && task_facts(track->task, fact_key("counter", key, 0)).count;
}

bool sets_counter(const struct track *track, const struct ir_body *body)
{
    EACH_INSN (insn, body)
        if (insn->kind == IR_CALL ? is_counter(track, addressed_counter(insn->call))
                                  : insn->kind == IR_ASSIGN && ir_is_integer(insn->target->type) &&
                                        is_counter(track, counter_key(insn->target)))
            return true;
    return false;
}

struct reader_of_traits {
    const struct life_api *api;
    struct traits traits;
};

static void note_selector(void *context, const struct ir_expr *expr)
{
    struct reader_of_traits *in = context;

    in->traits.uses_api |= expr->kind == IR_MEMBER && life_offered_by(in->api, expr->field);
}

static void read_call(const struct life_api *api, const struct ir_call *call, struct traits *traits)
{
    const struct ir_global *callee = ir_callee(call);
    const struct life_call *known = life_call_of(api, call, callee);

    traits->dispatches |= !callee;
    if (!known) {
        traits->drops_reference |=
            callee && life_role_of(api, callee->name) == ROLE_DROPS_REFERENCE;
        return;
    }
    traits->uses_api = true;
    if (known->action != ACTION_CREATE)
        traits->own_releases |= kind_bit(known->kind);
    traits->takes_count |= known->count.arg >= 0 && (uint32_t)known->count.arg < call->arg_count &&
                           ir_strip_casts(call->args[known->count.arg])->kind != IR_CONST;
}

static struct traits own_traits(const struct life_api *api, const struct ir_body *body)
{
    struct reader_of_traits in = {api};

    EACH_INSN (insn, body)
        if (insn->kind == IR_CALL)
            read_call(api, insn->call, &in.traits);
    for (uint32_t i = 0; api->offered.count && i < body->reachable_count; i++)
        if (body->blocks[i].exit == IR_BRANCH || body->blocks[i].exit == IR_SWITCH)
            ir_walk_expr(body->blocks[i].value, note_selector, &in);
    return in.traits;
}

const struct traits *traits_of(struct track *track, const struct ir_body *body)
{
    struct traits *traits = map_get(&track->traits, (uintptr_t)body);
    struct powers below = {0};

    if (traits)
        return traits;
    traits = ARENA_NEW(track->arena, struct traits);
    *traits = own_traits(track->api, body);
    VEC_EACH (edge, &program_function_of(body)->calls)
        if (edge->kind == EDGE_DIRECT || edge->is_followed)
            summary_add_powers(track, task_section(track->task, edge->callee->symbol), 0, &below);
    traits->releases = traits->own_releases | below.releases;
    map_put(&track->traits, (uintptr_t)body, traits);
    return traits;
}

static void note_counter(void *task, const struct ir_expr *expr)
{
    if (ir_is_integer(expr->type) && counter_key(expr))
        task_state(task, fact_key("counter", counter_key(expr), 0));
}

static void note_counters_in(struct task *task, const struct ir_body *body)
{
    for (uint32_t b = 0; b < body->reachable_count; b++)
        ir_walk_block(&body->blocks[b], note_counter, task);
    /* An atomic one is read by a call. */
    EACH_INSN (insn, body)
        if (insn->kind == IR_CALL && insn->target && addressed_counter(insn->call))
            task_state(task, fact_key("counter", addressed_counter(insn->call), 0));
}

/* A count may be read by the function that releases, or by a caller that passes it down. */
static void find_counters(struct task *task)
{
    bool has_number = false;

    note_counters_in(task, task->body);
    for (uint32_t i = 0; i < task->body->param_count; i++)
        has_number |= ir_is_integer(task->body->locals[i].type);
    VEC_EACH (edge, &task->function->callers)
        if (has_number && task_body_of(task, (*edge)->caller))
            note_counters_in(task, task_body_of(task, (*edge)->caller));
}

void life_survey(void *self, struct task *task)
{
    const struct life *life = self;
    const struct traits traits = own_traits(&life->api, task->body);
    bool has_pointer_results = task->body->type->kind == IR_TYPE_POINTER;

    EACH_INSN (insn, task->body)
        has_pointer_results |=
            insn->kind == IR_CALL && insn->target && insn->target->type->kind == IR_TYPE_POINTER;
    if (traits.takes_count)
        find_counters(task);
    if (traits.uses_api || (life->api.infers_results && has_pointer_results))
        lint_sow(life->lint, task, "paths");
}
