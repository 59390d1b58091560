/* A call that closes a cycle brings the arguments of its caller's plain run, which hold whatever
 * that caller is given. So there is no fixpoint to reach, and each function is run once. */
#include "analyzers/solve/entry_values.h"

#include "analyzers/solve/call_facts.h"
#include "analyzers/solve/environment.h"
#include "analyzers/solve/schedule.h"
#include "analyzers/solve/summaries.h"
#include "analyzers/store.h"
#include "base/hash.h"

/* The values of a function's parameters. */
struct entry_values {
    struct known *known;
    struct site_args params; /* the same, encoded */
    bool knows_something, is_assumed;
    uint64_t hash;
};

static bool passes_arguments(const struct edge *edge)
{
    return edge->passes_arguments && edge->caller->is_used && edge->caller->has_sites &&
           !edge->caller->has_errors;
}

static bool closes_cycle(const struct edge *edge)
{
    return edge->caller->state->position >= edge->callee->state->position;
}

/* Waits for the callers, and hashes all that join_callers() would read. */
static uint64_t hash_callers(struct program *program, const struct function *function)
{
    uint64_t hash = (uint64_t)function->is_open * 2 + (function->entries.count > 0);

    VEC_EACH (caller, &function->callers) {
        const struct edge *edge = *caller;
        const struct function_state *state = edge->caller->state;

        if (!passes_arguments(edge)) {
            hash = hash_number(hash, 0);
        } else if (closes_cycle(edge)) {
            hash = hash_number(hash + edge->site, state->stamp ^ state->memo.plain.answers);
        } else {
            schedule_wait(program, edge->caller);
            hash = hash_number(hash + edge->site, state->memo.args_hash);
        }
    }
    return hash | 1;
}

/* Two threads may both decode them, which does no harm. */
static const struct args_index *args_along(struct program *program, const struct edge *edge,
                                           struct worker *worker)
{
    struct function_state *caller = edge->caller->state;

    if (closes_cycle(edge)) {
        if (!caller->plain_args)
            caller->plain_args = site_args_decode(
                plain_call_facts(program, edge->caller, worker).args, &worker->kept);
        return caller->plain_args;
    }
    if (!caller->args)
        caller->args = site_args_decode(
            program_read(program, BODY_ARGS, edge->caller->body_id, &worker->kept), &worker->kept);
    return caller->args;
}

/* NULL `args` stand for a caller of which nothing is known. */
static void join_call(struct entry_values *values, const struct site_args *args, bool is_first,
                      struct arena *arena)
{
    for (size_t i = 0; i < values->params.args.count; i++) {
        struct site_arg *param = &values->params.args.items[i];
        struct known known = {0};

        if (args && i < args->args.count) {
            const struct site_arg *arg = &args->args.items[i];
            struct reader in = blob_reader(arg->known);

            param->is_assumed |= arg->is_assumed;
            if (blob_equal(arg->known, param->known))
                continue; /* the same as the last caller's */
            param->known = arg->known;
            known_decode(&in, &known, arena);
        }
        if (is_first)
            values->known[i] = known;
        else
            known_join(&values->known[i], &known, arena);
    }
}

/* That user space controls a value stays true whoever else calls the function. */
static bool could_be_falsified(struct known known)
{
    known.taint = known.pointee_taint = 0;
    return !known_is_nothing(&known);
}

static void seal(struct entry_values *values, const struct function *function, struct arena *arena)
{
    for (size_t i = 0; i < values->params.args.count; i++) {
        struct site_arg *param = &values->params.args.items[i];
        struct strbuf bytes = {0};

        known_encode(&bytes, &values->known[i]);
        param->known = blob_finish(&bytes, arena);
        param->is_assumed =
            (param->is_assumed || function->is_open) && could_be_falsified(values->known[i]);
        values->is_assumed |= param->is_assumed;
        values->knows_something |= !known_is_nothing(&values->known[i]);
        values->hash = hash_number(values->hash + param->is_assumed, blob_hash(param->known));
    }
}

static struct entry_values join_callers(struct program *program, const struct function *function,
                                        struct worker *worker)
{
    struct arena *arena = &worker->scratch;
    uint32_t count = function->state->outline.param_count;
    struct entry_values values = {
        .known = ARENA_ARRAY(arena, struct known, count),
        .params.args = {ARENA_ARRAY(arena, struct site_arg, count), count, count}};
    bool is_first = !function->entries.count;

    VEC_EACH (caller, &function->callers) {
        const struct site_args *args = NULL;

        if (count && passes_arguments(*caller)) {
            args = site_args_find(args_along(program, *caller, worker), (*caller)->site);
            if (!args)
                continue;
        }
        join_call(&values, args, is_first, arena);
        is_first = false;
    }
    seal(&values, function, arena);
    return values;
}

static struct call_facts run_finally(struct program *program, struct function *function,
                                     const struct entry_values *values, struct worker *worker)
{
    struct memo *memo = &function->state->memo;
    struct assumption assumption = {.params = &values->params};
    struct environment environment;
    struct interp_result result;

    if (values->is_assumed || !values->knows_something)
        assumption.plain = plain_call_facts(program, function, worker);
    if (!values->knows_something) {
        memo->final.questions = (struct blob){0};
        return assumption.plain;
    }
    const struct interp_request request = {.body = worker_body(program, worker, function),
                                           .env = &environment.env,
                                           .entry = values->known,
                                           .wants_sites = true};

    environment_begin(&environment, program, function->world, ALL_SUMMARIES, worker);
    interp_run(worker->interp, &request, &worker->scratch, &result);
    memo->final.questions = environment_end(&environment, &worker->kept);
    return call_facts_make(program, function, &result, values->is_assumed ? &assumption : NULL,
                           &worker->kept);
}

/* The findings depend on the plain run, and on which calls lead to a body. */
static uint64_t hash_basis(const struct function *function)
{
    uint64_t hash = function->state->memo.plain.answers;

    VEC_EACH (edge, &function->calls)
        if ((edge->passes_arguments || edge->passes_context) &&
            (edge == function->calls.items || edge[-1].site != edge->site ||
             !(edge[-1].passes_arguments || edge[-1].passes_context)))
            hash = hash_number(hash, edge->site);
    return hash;
}

static void finish(struct program *program, struct function *function, struct worker *worker)
{
    struct function_state *state = function->state;
    struct memo *memo = &state->memo;

    if (!function->has_sites)
        return;
    uint64_t callers = hash_callers(program, function), basis = hash_basis(function);
    bool still_holds =
        memo->basis_hash == basis &&
        memo->final.answers == answers_hash(program, memo->final.questions, ALL_SUMMARIES);

    if (still_holds && memo->callers_hash == callers)
        return;
    const struct entry_values values = join_callers(program, function, worker);

    state->memo_changed = true;
    memo->callers_hash = callers;
    if (still_holds && memo->entry_hash == values.hash)
        return;
    const struct call_facts facts = run_finally(program, function, &values, worker);

    memo->entry_hash = values.hash;
    memo->basis_hash = basis;
    memo->final.answers = answers_hash(program, memo->final.questions, ALL_SUMMARIES);
    memo->args_hash = blob_hash(facts.args);
    memo->locks = facts.locks;
    state->args = site_args_decode(facts.args, &worker->kept);
    store_call_facts(program, function, &facts, &worker->scratch);
}

function_list entry_values_update(struct program *program)
{
    function_list order = schedule_callers_first(program, passes_arguments);

    schedule_run(program, &order, finish);
    return order;
}
