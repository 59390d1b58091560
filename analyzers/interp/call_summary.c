/* A call by the callee's summary: one path for each outcome that the arguments allow. */
#include "analyzers/interp/call.h"
#include "analyzers/interp/held.h"

enum {
    MAX_COPIES = 16
};

/* The argument that the value is, moved by its offset; else 0. */
static value_id as_argument(struct interp *run, const struct call_event *event,
                            const struct summary_value *value, unsigned width)
{
    if (value->param < 0 || (uint32_t)value->param >= event->call->arg_count)
        return 0;
    value_id arg = event->args[value->param].id;
    if (width_of(run, arg) != width || (value->offset && width != POINTER_WIDTH))
        return 0;
    return value_offset(run, arg, value->offset);
}

/* Each of the values in `at` came from an object with that taint. */
static void taint_copies(struct path *path, struct extent at, unsigned width, uint8_t taint)
{
    if (!taint || !width || width > POINTER_WIDTH || at.size > (int64_t)width * MAX_COPIES)
        return;
    for (int64_t end = at.offset + at.size; at.offset + width <= end; at.offset += width)
        memory_remember(path,
                        &(struct cell){.at = {.base = at.base, .offset = at.offset, .size = width},
                                       .value = value_from_known(path->run, width,
                                                                 &(struct known){.taint = taint})});
}

static void apply_writes(struct path *path, const struct call_event *event,
                         const struct summary *summary, const struct outcome *outcome)
{
    struct interp *run = path->run;
    for (uint32_t i = 0; i < event->call->arg_count; i++) {
        value_id arg = event->args[i].id;
        const struct param_effect *effect = i < summary->param_count ? &summary->params[i] : NULL;
        if (width_of(run, arg) != POINTER_WIDTH || is_kind(run, arg, ORIGIN_CONSTANT))
            continue;
        if (!effect || effect->escapes) {
            value_escape(run, arg);
            if (run->request.is_trusting)
                forget_given(path, event, i);
        }
        if (!effect || effect->first_byte > effect->last_byte ||
            !(outcome->written_params & param_bit(i)))
            continue;
        struct extent at = extent_at(run, value_offset(run, arg, effect->first_byte),
                                     effect->last_byte == INT32_MAX
                                         ? -1
                                         : (int64_t)effect->last_byte - effect->first_byte + 1);
        if (effect->taint)
            memory_overwrite(path, &at, effect->taint);
        else
            forget_part(path, &at, !effect->is_untyped);
        if (effect->copied_from && effect->copied_from <= event->call->arg_count && !effect->taint)
            taint_copies(path, at, effect->copied_bits,
                         node_of(run, event->args[effect->copied_from - 1].id)->pointee_taint);
    }
    forget_members(path, &summary->written);
    if (summary->forgets_shared)
        forget_shared(path, false);
}

static void apply_store(struct path *path, const struct call_event *event,
                        const struct summary_store *store)
{
    struct interp *run = path->run;
    if (store->param >= event->call->arg_count ||
        width_of(run, event->args[store->param].id) != POINTER_WIDTH)
        return;
    struct cell cell = {.at = extent_at(run, event->args[store->param].id, 0), .was_written = true};
    cell.at.offset += store->bit_offset;
    cell.at.size = store->bit_size;
    cell.at.member = store->field % (FIELD_SET_WORDS * 64);
    unsigned width = store->value.known.range ? store->value.known.range->width : store->bit_size;
    cell.value = as_argument(run, event, &store->value, width);
    if (!cell.value)
        cell.value = value_from_known(run, width, &store->value.known);
    /* What it replaces, in any object, is forgotten already. */
    value_escape(run, cell.value);
    memory_remember(path, &cell);
}

static void apply_outcome(struct path *path, const struct call_event *event,
                          const struct summary *summary, const struct outcome *outcome,
                          value_id any_result)
{
    struct interp *run = path->run;
    for (uint32_t i = 0; i < event->call->arg_count && i < summary->param_count; i++)
        if (outcome->params[i] && !assume_within(path, event->args[i].id, outcome->params[i]))
            return;
    /* Their places start from memory as it was before the call. */
    uint32_t lock_count = run->request.ignores_locks ? 0 : outcome->lock_count;
    struct held_lock *locks = ARENA_ARRAY(&run->arena, struct held_lock, lock_count);
    for (uint32_t i = 0; i < lock_count; i++)
        locks[i] = lock_of_summary(path, event, &outcome->locks[i]);
    apply_writes(path, event, summary, outcome);
    for (uint32_t i = 0; i < outcome->store_count; i++)
        apply_store(path, event, &outcome->stores[i]);
    for (uint32_t i = 0; i < lock_count; i++) {
        if (outcome->locks[i].is_release)
            release_lock(path, locks[i], false);
        else
            take_lock(path, locks[i]);
    }
    if (outcome->task_state) {
        path->task_state = outcome->task_state;
        path->not_running_call = run->call_index;
    }
    path->has_thrown = outcome->throws;
    if (!any_result || outcome->throws)
        return;
    value_id result = as_argument(run, event, &outcome->result, width_of(run, any_result));
    result = result ? result : any_result;
    if (outcome->result.known.range)
        assume_within(path, result, outcome->result.known.range);
    set_reg(path, result_slot(run), result);
}

/* A check that throws for some arguments, and never returns for those. Lint follows no other
 * exception out of a summary, which cannot tell what the callee did before it threw. */
static bool is_forced_by_arguments(const struct summary *summary, const struct outcome *thrown)
{
    for (const struct outcome *other = summary->outcomes;
         other < summary->outcomes + summary->outcome_count; other++) {
        bool is_excluded = other->throws;
        for (uint32_t i = 0; i < summary->param_count && !is_excluded; i++)
            is_excluded = thrown->params[i] && other->params[i] &&
                          !number_overlaps(thrown->params[i], other->params[i]);
        if (!is_excluded)
            return false;
    }
    return true;
}

void apply_summary(struct path *path, const struct call_event *event, const struct summary *summary,
                   struct path_list *out)
{
    const struct outcome *end = summary->outcomes + summary->outcome_count;
    struct known any = {0};
    bool returns = false;
    for (const struct outcome *outcome = summary->outcomes; outcome < end; outcome++) {
        if (!outcome->throws && returns)
            known_join(&any, &outcome->result.known, &path->run->arena);
        else if (!outcome->throws)
            any = outcome->result.known;
        returns |= !outcome->throws;
    }
    value_id any_result = returns ? call_result(path, event, &any) : 0;
    for (const struct outcome *outcome = summary->outcomes; outcome < end; outcome++) {
        if (outcome->throws && path->run->request.is_trusting &&
            !is_forced_by_arguments(summary, outcome))
            continue;
        bool is_last = outcome + 1 == end;
        struct path *taken = is_last ? path : path_copy(path);
        apply_outcome(taken, event, summary, outcome, any_result);
        list_add(out, taken);
        if (is_last)
            return;
    }
    path_release(path);
}
