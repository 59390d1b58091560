/* Functions that call each other are run in rounds, from summaries by which none of them returns,
 * until no summary changes. One that keeps changing loses its ranges and stores, which leaves
 * finitely many; should the rounds run out even so, the calls within the cycle are unknown code. */
#include "analyzers/solve/summaries.h"

#include "analyzers/solve/call_facts.h"
#include "analyzers/solve/environment.h"
#include "analyzers/solve/member_facts.h"
#include "analyzers/solve/schedule.h"
#include "analyzers/solve/summary_locks.h"
#include "analyzers/store.h"
#include "base/hash.h"

enum {
    EXACT_CHANGES = 3,
    MAX_ROUNDS = 16,
};

/* A function of the cycle that is being solved. */
struct member {
    struct function *function;
    struct environment environment;
    struct blob summary, accesses;
    struct call_facts facts;
    unsigned changes;
    bool is_stale, is_widened, has_no_fixpoint;
};

struct solving {
    struct program *program;
    struct worker *worker;
    VEC(struct member) members;
    struct map approximations;
    struct arena arena;
};

/* The result lies in the worker's scratch arena. */
static struct interp_result run_plainly(const struct function *function,
                                        struct environment *environment)
{
    struct worker *worker = environment->worker;
    struct interp_result result;
    const struct interp_request request = {
        .body = worker_body(environment->program, worker, function),
        .env = &environment->env,
        .wants_summary = true,
        .wants_sites = environment->program->stores && !function->is_system};

    interp_run(worker->interp, &request, &worker->scratch, &result);
    return result;
}

/* Gives the summary's bytes, and leaves the facts in the member. */
static struct blob run_member(struct solving *solving, struct member *member)
{
    const struct function *function = member->function;
    struct worker *worker = solving->worker;
    const struct interp_result result = run_plainly(function, &member->environment);
    const struct summary *summary =
        without_doubtful_locks(result.summary, function->symbol, &worker->scratch);
    struct strbuf bytes = {0};

    if (summary)
        summary_encode(&bytes,
                       member->is_widened ? summary_widened(summary, &worker->scratch) : summary);
    if (result.stretches && function->has_sites)
        member->facts = call_facts_make(solving->program, function, &result, NULL, &worker->kept);
    if (result.stretches) {
        member->accesses =
            member_facts_make(solving->program, worker_body(solving->program, worker, function),
                              &result, &solving->arena);
    }
    worker_tidy(worker);
    return blob_finish(&bytes, &worker->kept);
}

static void approximate(struct solving *solving, struct member *member, struct blob summary)
{
    const struct function *function = member->function;

    member->summary = summary;
    if (program_find(solving->program, function->symbol) == function && !function->variant &&
        !(function->state->outline.is_weak && !function->state->file->tree->is_whole))
        map_put(&solving->approximations, (uint64_t)function->symbol,
                summary.length
                    ? (void *)summary_decode(summary.bytes, summary.length, &solving->arena)
                    : NULL);
    VEC_EACH (caller, &solving->members)
        caller->is_stale |= environment_asked_for(&caller->environment, function->symbol);
}

static struct blob never_returning(const struct function *function, struct arena *arena)
{
    struct summary summary = {.param_count = function->state->outline.param_count};
    struct strbuf bytes = {0};

    summary.params = ARENA_ARRAY(arena, struct param_effect, summary.param_count);
    for (uint32_t i = 0; i < summary.param_count; i++)
        summary.params[i] = (struct param_effect){.first_byte = INT32_MAX, .last_byte = INT32_MIN};
    summary_encode(&bytes, &summary);
    return blob_finish(&bytes, arena);
}

/* False if the rounds ran out. */
static bool find_fixpoint(struct solving *solving)
{
    bool has_run = true;

    VEC_EACH (member, &solving->members)
        approximate(solving, member, never_returning(member->function, &solving->worker->kept));
    for (unsigned round = 1; has_run && round <= MAX_ROUNDS; round++) {
        has_run = false;
        VEC_EACH (member, &solving->members) {
            if (!member->is_stale)
                continue;
            has_run = true;
            member->is_stale = false;
            struct blob summary = run_member(solving, member);

            if (blob_equal(summary, member->summary))
                continue;
            member->is_stale = member->changes++ == EXACT_CHANGES;
            member->is_widened |= member->is_stale;
            approximate(solving, member, summary);
        }
    }
    return !has_run;
}

static bool is_recursive(const function_list *cycle)
{
    VEC_EACH (callee, &cycle->items[0]->state->needs)
        if ((*callee)->state->cycle == cycle->items[0]->state->cycle)
            return true;
    return false;
}

/* A summary rests on the order in which its whole cycle was run, besides what its run asked. */
static uint64_t hash_plain_run(struct program *program, const struct function *function,
                               uint64_t cycle_hash)
{
    return hash_number(
               answers_hash(program, function->state->memo.plain.questions, function->state->cycle),
               cycle_hash) |
           1;
}

static void keep_member(struct solving *solving, struct member *member)
{
    struct function_state *state = member->function->state;

    state->summary_bytes = member->summary;
    state->memo.summary_hash = member->summary.length ? blob_hash(member->summary) : 0;
    state->memo.plain.questions = environment_end(&member->environment, &solving->worker->kept);
    state->memo_changed = true;
    if (!solving->program->stores)
        return;
    program_write(solving->program, BODY_SUMMARY, member->function->body_id, member->summary);
    store_accesses(solving->program, member->function, member->accesses);
    /* The facts must be those of a run that has the cycle's last summaries. */
    if (member->function->has_sites && !member->has_no_fixpoint)
        state->plain = arena_copy(&solving->worker->kept, &member->facts, sizeof member->facts);
}

static void solve_cycle(struct program *program, const function_list *cycle, struct worker *worker)
{
    struct solving solving = {program, worker};

    VEC_EACH (function, cycle)
        VEC_PUSH_IN(&solving.arena, &solving.members, (struct member){*function, .is_stale = true});
    VEC_EACH (member, &solving.members) {
        environment_begin(&member->environment, program, member->function->world,
                          member->function->state->cycle, worker);
        member->environment.approximations = &solving.approximations;
    }
    if (!is_recursive(cycle) || !find_fixpoint(&solving))
        VEC_EACH (member, &solving.members) {
            member->environment.approximations = NULL;
            member->summary = run_member(&solving, member);
            member->has_no_fixpoint = is_recursive(cycle);
        }
    VEC_EACH (member, &solving.members)
        keep_member(&solving, member);
    map_free(&solving.approximations);
    arena_free(&solving.arena);
}

static void summarise(void *context, const function_list *cycle, struct worker *worker)
{
    struct program *program = context;
    uint64_t cycle_hash = 0;
    bool is_wanted = false, still_holds = true;

    VEC_EACH (function, cycle) {
        cycle_hash = hash_number(cycle_hash, (*function)->state->stamp);
        is_wanted |= (*function)->is_used || (program->stores && (*function)->has_sites);
    }
    VEC_EACH (function, cycle) {
        struct function_state *state = (*function)->state;

        /* Nothing that is used can ask for the summary of a function that is not. */
        if (!is_wanted) {
            state->memo_changed |= state->memo.plain.answers != 0;
            state->memo.plain.answers = state->memo.summary_hash = 0;
        }
        still_holds = still_holds && state->memo.plain.answers &&
                      state->memo.plain.answers == hash_plain_run(program, *function, cycle_hash);
    }
    if (!is_wanted || still_holds)
        return;
    solve_cycle(program, cycle, worker);
    VEC_EACH (function, cycle)
        (*function)->state->memo.plain.answers = hash_plain_run(program, *function, cycle_hash);
}

void summaries_update(struct program *program)
{
    program->is_summarising = true;
    schedule_cycles(program, summarise, program);
    program->is_summarising = false;
}

struct call_facts plain_call_facts(struct program *program, const struct function *function,
                                   struct worker *worker)
{
    struct environment environment;

    if (function->state->plain)
        return *function->state->plain;
    environment_begin(&environment, program, function->world, function->state->cycle + 1, worker);
    environment.takes_notes = false;
    const struct interp_result result = run_plainly(function, &environment);
    return call_facts_make(program, function, &result, NULL, &worker->kept);
}

static const struct summary *decode_summary(struct program *program,
                                            const struct function *function)
{
    struct blob bytes = function->state->summary_bytes;

    if (!function->state->memo.summary_hash)
        return NULL;
    if (!bytes.length)
        bytes = program_read(program, BODY_SUMMARY, function->body_id, &program->arena);
    return summary_decode(bytes.bytes, bytes.length, &program->arena);
}

static void join_effects(struct param_effect *into, const struct param_effect *other)
{
    into->copied_from = 0;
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
