/* Turns the paths that return into a summary. Outcomes that differ only in their result become one,
 * so that callers split their paths only where they learn something by it. */
#include "analyzers/interp/call.h"

enum {
    MAX_STORES = 24
};

static struct summary_value summarise_value(struct path *path, value_id id, struct arena *arena)
{
    struct interp *run = path->run;
    struct summary_value value = {.param = NO_PARAM};
    if (!id)
        return value;
    describe(path, id, &value.known);
    known_keep(&value.known, arena);
    int64_t bytes;
    const struct node *base = node_of(run, split_pointer(run, id, &bytes));
    if (base->key.kind == ORIGIN_PARAM) {
        value.param = (int32_t)base->key.index;
        value.offset = bytes;
    } else {
        value_escape(run, id);
    }
    return value;
}

static void summarise_stores(struct path *path, struct outcome *outcome, struct arena *arena)
{
    struct interp *run = path->run;
    struct summary_store stores[MAX_STORES];
    VEC_EACH (cell, &path->cells) {
        const struct node *base = node_of(run, cell->at.base);
        if (outcome->store_count == MAX_STORES || !cell->was_written || cell->kind != CELL_VALUE ||
            base->key.kind != ORIGIN_PARAM || cell->at.offset != (int32_t)cell->at.offset)
            continue;
        struct summary_value value = summarise_value(path, cell->value, arena);
        bool keeps_width = value.known.range || width_of(run, cell->value) == cell->at.size;
        if (keeps_width && (value.param != NO_PARAM || value.known.range || value.known.taint))
            stores[outcome->store_count++] =
                (struct summary_store){base->key.index, (int32_t)cell->at.offset,
                                       (uint32_t)cell->at.size, cell->at.member, value};
    }
    outcome->stores = arena_copy(arena, stores, outcome->store_count * sizeof *stores);
}

static struct outcome summarise_path(struct path *path, struct arena *arena)
{
    struct interp *run = path->run;
    uint32_t param_count = run->request.body->param_count;
    struct outcome outcome = {.result =
                                  summarise_value(path, reg_value(path, result_slot(run)), arena),
                              .params = ARENA_ARRAY(arena, const struct number *, param_count),
                              .locks = ARENA_ARRAY(arena, struct summary_lock, path->lock_count),
                              .lock_count = path->lock_count,
                              .task_state = path->task_state,
                              .written_params = path->written_params,
                              .throws = path->has_thrown};
    for (uint32_t i = 0; i < param_count; i++) {
        const struct number *range = fact_about(path, run->params[i]);
        outcome.params[i] = range ? arena_copy(arena, range, sizeof *range) : NULL;
    }
    summarise_stores(path, &outcome, arena);
    for (uint32_t i = 0; i < path->lock_count; i++) {
        const struct held_lock *held = &path->locks[i];
        struct summary_lock *lock = &outcome.locks[i];
        *lock = (struct summary_lock){*held->lock, held->is_release, held->is_certain};
        lock->lock.text = arena_strdup(arena, held->lock->text);
        if (held->lock->behind)
            lock->lock.behind = arena_strdup(arena, held->lock->behind);
        if (lock->lock.place.root == PLACE_OTHER)
            lock->lock.place = (struct place){0};
    }
    return outcome;
}

static bool same_range(const struct number *a, const struct number *b)
{
    return a && b ? number_is_subset(a, b) && number_is_subset(b, a) : a == b;
}

static bool differ_only_in_result(const struct outcome *a, const struct outcome *b,
                                  uint32_t param_count)
{
    for (uint32_t i = 0; i < param_count; i++)
        if (!same_range(a->params[i], b->params[i]))
            return false;
    return !a->store_count && !b->store_count && !a->lock_count && !b->lock_count &&
           a->throws == b->throws && a->task_state == b->task_state &&
           a->written_params == b->written_params && a->result.param == b->result.param &&
           a->result.offset == b->result.offset;
}

const struct summary *summarise(struct interp *run, const struct path_list *exits,
                                struct arena *arena)
{
    struct summary *summary = ARENA_NEW(arena, struct summary);
    summary->param_count = run->request.body->param_count;
    summary->outcomes = ARENA_ARRAY(arena, struct outcome, 2 * (size_t)exits->count);
    for (struct path *path = exits->first; path; path = path->next) {
        struct outcome outcome = summarise_path(path, arena);
        if (path->may_not_have_thrown) {
            summary->outcomes[summary->outcome_count++] = outcome;
            outcome.throws = false;
        }
        struct outcome *twin = summary->outcomes;
        struct outcome *end = twin + summary->outcome_count;
        while (twin < end && !differ_only_in_result(twin, &outcome, summary->param_count))
            twin++;
        if (twin < end)
            known_join(&twin->result.known, &outcome.result.known, arena);
        else
            summary->outcomes[summary->outcome_count++] = outcome;
    }
    summary->params =
        arena_copy(arena, run->param_effects, summary->param_count * sizeof *summary->params);
    for (uint32_t i = 0; i < summary->param_count; i++)
        summary->params[i].escapes = node_of(run, run->params[i])->has_escaped &&
                                     width_of(run, run->params[i]) == POINTER_WIDTH;
    summary->forgets_shared = run->forgets_shared;
    summary->written = run->written;
    return summary;
}

typedef VEC(struct summary_lock) lock_vec;

static void add_releases(lock_vec *releases, const struct summary *callee, struct arena *arena)
{
    for (uint32_t i = 0; callee && i < callee->outcome_count; i++)
        for (uint32_t j = 0; j < callee->outcomes[i].lock_count; j++)
            if (callee->outcomes[i].locks[j].is_release)
                VEC_PUSH_IN(
                    arena, releases,
                    (struct summary_lock){
                        {.kind = callee->outcomes[i].locks[j].lock.kind, .text = ""}, true});
}

const struct summary *summarise_faulty(const struct interp *run, struct arena *arena)
{
    const struct ir_body *body = run->request.body;
    lock_vec releases = {0};
    for (const struct ir_block *block = body->blocks;
         run->env->model && block < body->blocks + body->block_count; block++)
        for (uint32_t i = 0; i < block->insn_count; i++) {
            const struct api_function *api =
                block->insns[i].kind == IR_CALL
                    ? model_call(run->env->model, run->env->world, block->insns[i].call)
                    : NULL;
            if (block->insns[i].kind == IR_CALL &&
                block->insns[i].call->callee->kind == IR_FUNCTION)
                add_releases(&releases,
                             summary_of_callee(run, block->insns[i].call->callee->global->symbol),
                             arena);
            for (size_t j = 0; api && j < api->locks.count; j++)
                if (api->locks.items[j].action == API_RELEASE)
                    VEC_PUSH_IN(arena, &releases,
                                (struct summary_lock){
                                    {.kind = api->locks.items[j].kind, .text = ""}, true});
        }
    if (!releases.count)
        return NULL;
    const struct outcome outcome = {
        .result.param = NO_PARAM, .locks = releases.items, .lock_count = (uint32_t)releases.count};
    const struct summary summary = {arena_copy(arena, &outcome, sizeof outcome), 1,
                                    .forgets_shared = true};
    return arena_copy(arena, &summary, sizeof summary);
}
