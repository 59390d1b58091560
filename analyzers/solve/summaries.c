/* A call that closes a cycle gets a provisional summary from the environment, so one run of each
 * function is enough. */
#include "analyzers/solve/summaries.h"

#include "analyzers/solve/call_facts.h"
#include "analyzers/solve/environment.h"
#include "analyzers/solve/schedule.h"
#include "analyzers/solve/summary_locks.h"

static const char READ_SUMMARY[] = "SELECT data FROM flow_summary WHERE body_id = ?";
static const char WRITE_SUMMARY[] = "INSERT OR REPLACE INTO flow_summary VALUES (?, ?)";

/* The result lies in the worker's scratch arena; `questions` in the one that it keeps. */
static struct interp_result run_plainly(struct program *program, const struct function *function,
                                        struct worker *worker, struct blob *questions)
{
    struct environment environment;
    struct interp_result result;
    const struct interp_request request = {.body = worker_body(program, worker, function),
                                           .env = &environment.env,
                                           .wants_summary = true,
                                           .wants_sites = program->stores && function->has_sites};

    environment_begin(&environment, program, function->world, function->state->plain_position);
    environment.scratch = &worker->scratch;
    interp_run(worker->interp, &request, &worker->scratch, &result);
    *questions = environment_end(&environment, &worker->kept);
    return result;
}

static void keep_summary(struct program *program, struct function *function,
                         const struct summary *summary, struct worker *worker)
{
    struct function_state *state = function->state;
    struct strbuf bytes = {0};

    state->memo.summary_hash = 0;
    if (!summary)
        return;
    summary_encode(&bytes, summary);
    state->summary_bytes = blob_finish(&bytes, &worker->kept);
    state->memo.summary_hash = blob_hash(state->summary_bytes);
    if (program->stores)
        program_write(program, WRITE_SUMMARY, function->body_id, state->summary_bytes);
}

static void summarise(struct program *program, struct function *function, struct worker *worker)
{
    struct function_state *state = function->state;
    struct run_memo *run = &state->memo.plain;

    /* Nothing that is used can ask for the summary of a function that is not. */
    if (!function->is_used && !(program->stores && function->has_sites)) {
        state->memo_changed |= run->answers != 0;
        run->answers = state->memo.summary_hash = 0;
        return;
    }
    if (run->answers &&
        run->answers == answers_hash(program, run->questions, state->plain_position))
        return;
    const struct interp_result result = run_plainly(program, function, worker, &run->questions);

    run->answers = answers_hash(program, run->questions, state->plain_position);
    keep_summary(program, function,
                 without_doubtful_locks(result.summary, function->symbol, &worker->scratch),
                 worker);
    state->memo_changed = true;
    if (program->stores && function->has_sites) {
        const struct call_facts facts = call_facts_make(function, &result, NULL, &worker->kept);

        state->plain = arena_copy(&worker->kept, &facts, sizeof facts);
    }
}

static bool needs_summary(const struct edge *edge)
{
    return edge->is_followed;
}

void summaries_update(struct program *program)
{
    function_list order = schedule_order(program, CALLEES_FIRST, needs_summary);

    VEC_EACH (function, &order)
        (*function)->state->plain_position = (*function)->state->position;
    program->is_summarising = true;
    schedule_run(program, &order, summarise);
    program->is_summarising = false;
    VEC_FREE(&order);
}

struct call_facts plain_call_facts(struct program *program, const struct function *function,
                                   struct worker *worker)
{
    struct blob questions;

    if (function->state->plain)
        return *function->state->plain;
    const struct interp_result result = run_plainly(program, function, worker, &questions);
    return call_facts_make(function, &result, NULL, &worker->kept);
}

static const struct summary *decode_summary(struct program *program,
                                            const struct function *function)
{
    struct blob bytes = function->state->summary_bytes;

    if (!function->state->memo.summary_hash)
        return NULL;
    if (!bytes.length)
        bytes = program_read(program, READ_SUMMARY, function->body_id, &program->arena);
    return summary_decode(bytes.bytes, bytes.length, &program->arena);
}

static void join_effects(struct param_effect *into, const struct param_effect *other)
{
    bool was_unwritten = into->first_byte > into->last_byte;

    into->escapes |= other->escapes;
    into->is_untyped |= other->is_untyped;
    into->taint |= other->taint;
    if (other->first_byte > other->last_byte)
        return;
    if (was_unwritten || other->first_byte < into->first_byte)
        into->first_byte = other->first_byte;
    if (was_unwritten || other->last_byte > into->last_byte)
        into->last_byte = other->last_byte;
}

/* A call of one or the other. */
static const struct summary *either(const struct summary *a, const struct summary *b,
                                    struct arena *arena)
{
    if (!a || !b || a->param_count != b->param_count)
        return NULL;
    struct summary *both = arena_copy(arena, a, sizeof *a);

    both->outcome_count += b->outcome_count;
    both->outcomes = ARENA_ARRAY(arena, struct outcome, both->outcome_count);
    for (uint32_t i = 0; i < both->outcome_count; i++)
        both->outcomes[i] =
            i < a->outcome_count ? a->outcomes[i] : b->outcomes[i - a->outcome_count];
    both->params = arena_copy(arena, a->params, a->param_count * sizeof *a->params);
    for (uint32_t i = 0; i < a->param_count; i++)
        join_effects(&both->params[i], &b->params[i]);
    both->forgets_shared |= b->forgets_shared;
    for (unsigned i = 0; i < FIELD_SET_WORDS; i++)
        both->written.words[i] |= b->written.words[i];
    return both;
}

static bool repeats_earlier(const struct function *first, const struct function *variant)
{
    while (first->state->memo.summary_hash != variant->state->memo.summary_hash)
        first = first->variant;
    return first != variant;
}

const struct summary *summary_of(struct program *program, const struct function *function)
{
    struct function_state *state = function->state;

    if (state->has_summary)
        return state->summary;
    pthread_mutex_lock(&program->lock);
    if (!state->has_summary) {
        state->summary = decode_summary(program, function);
        for (const struct function *other = function->variant; other; other = other->variant)
            if (!repeats_earlier(function, other))
                state->summary =
                    either(state->summary, decode_summary(program, other), &program->arena);
        state->has_summary = true;
    }
    pthread_mutex_unlock(&program->lock);
    return state->summary;
}
