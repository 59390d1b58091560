/* The stored forms of records and visits. */
#include "analyzers/graph/call_graph.h"
#include "analyzers/solve/visit.h"
#include "base/hash.h"

/* A pointer to an item of a VEC, or NULL. */
#define CODE_ITEM(codec, pointer, vec)                                                      \
    do {                                                                                    \
        int64_t number_ = code_signed(codec, (pointer) ? (pointer) - (vec)->items + 1 : 0); \
        (pointer) = number_ ? &(vec)->items[number_ - 1] : NULL;                            \
    } while (0)

static void code_lock(struct codec *codec, struct lock_use *lock)
{
    bool *const flags[] = {&lock->is_shared,  &lock->is_try,      &lock->is_wrapped,
                           &lock->is_release, &lock->is_released, &lock->is_another};

    CODE_NUMBER(codec, lock->class);
    code_string(codec, &lock->name);
    code_string(codec, &lock->text);
    code_way(codec, &lock->place);
    CODE_NUMBER(codec, lock->kind);
    code_flags(codec, flags, COUNT_OF(flags));
    CODE_NUMBER(codec, lock->site);
    CODE_NUMBER(codec, lock->paths);
}

static void code_locks(struct codec *codec, lock_use_vec *locks)
{
    CODE_EACH (codec, lock, locks)
        code_lock(codec, lock);
}

static void code_call(struct codec *codec, const struct reading *reading, struct call_record *call)
{
    bool *const flags[] = {&call->is_conditional, &call->returns_pointer, &call->targets_agree,
                           &call->is_guarded};
    symbol_id callee = code_signed(codec, call->callee ? call->callee->symbol : 0);
    size_t edge_count;

    call->callee = callee ? program_find(reading->program, callee) : NULL;
    call->api = model_entry(reading->program->model,
                            (uint32_t)code_signed(codec, call->api ? call->api->number : 0));
    call->edges = edges_at(call->caller->function, site_of(call), &edge_count);
    call->edge_count = (uint32_t)edge_count;
    code_position(codec, &call->pos);
    code_string(codec, &call->name);
    CODE_NUMBER(codec, call->first_arg);
    CODE_NUMBER(codec, call->block);
    code_flags(codec, flags, COUNT_OF(flags));
    CODE_ITEM(codec, call->handler, &reading->tables.handlers);
    CODE_NUMBER(codec, call->relation);
    CODE_ITEM(codec, call->assumption, &reading->tables.assumptions);
    CODE_NUMBER(codec, call->may_break);
    CODE_NUMBER(codec, call->is_decided);
    CODE_NUMBER(codec, call->by_own_flag);
    CODE_NUMBER(codec, call->paths);
    code_locks(codec, &call->held);
    code_locks(codec, &call->taken);
    code_locks(codec, &call->asserted);
}

static void code_given_lock(struct codec *codec, struct lock *lock)
{
    code_way(codec, &lock->place);
    CODE_NUMBER(codec, lock->kind);
    CODE_NUMBER(codec, lock->is_shared);
    code_string(codec, &lock->text);
}

/* The part that the visits of callers read. */
static void code_for_callers(struct codec *codec, struct function_record *record)
{
    CODE_NUMBER(codec, record->handles_locks);
    code_blob(codec, &record->summary_bytes);
    CODE_EACH (codec, lock, &record->demands)
        code_given_lock(codec, lock);
    CODE_EACH (codec, lock, &record->awaits)
        code_given_lock(codec, lock);
    CODE_EACH (codec, exit, &record->exits) {
        CODE_NUMBER(codec, exit->results);
        code_locks(codec, &exit->locks);
    }
}

uint64_t hash_for_callers(struct function_record *record)
{
    struct strbuf bytes = {0};

    if (!record->handles_locks && !record->exits.count && !record->demands.count &&
        !record->awaits.count)
        return 0;
    code_for_callers(&(struct codec){&bytes}, record);
    uint64_t hash = hash_bytes(0, bytes.data, bytes.length);

    strbuf_free(&bytes);
    return hash;
}

void code_record(struct codec *codec, const struct reading *reading, struct function_record *record)
{
    code_for_callers(codec, record);
    VEC_EACH (exit, &record->exits) {
        CODE_NUMBER(codec, exit->block);
        code_position(codec, &exit->pos);
        CODE_NUMBER(codec, exit->has_released);
        code_position(codec, &exit->jump);
        code_witness(codec, &exit->witness);
    }
    code_position(codec, &record->pos);
    CODE_NUMBER(codec, record->is_over_budget);
    CODE_EACH (codec, guard, &record->guards)
        CODE_NUMBER(codec, *guard);
    CODE_EACH (codec, call, &record->calls) {
        call->caller = record;
        code_call(codec, reading, call);
    }
}

static void code_arguments(struct codec *codec, struct call_state *state)
{
    CODE_NUMBER(codec, state->args_hash);
    CODE_NUMBER(codec, state->arg_count);
    if (!codec->out) {
        state->args = ARENA_ARRAY(codec->arena, struct known, state->arg_count);
        state->places = ARENA_ARRAY(codec->arena, struct place, state->arg_count);
    }
    for (uint32_t i = 0; i < state->arg_count; i++) {
        code_way(codec, &state->places[i]);
        if (codec->out)
            known_encode(codec->out, &state->args[i]);
        else
            known_decode(&codec->in, &state->args[i], codec->arena);
    }
    CODE_EACH (codec, alias, &state->aliases) {
        CODE_NUMBER(codec, alias->arg);
        CODE_NUMBER(codec, alias->offset);
        code_way(codec, &alias->target);
    }
}

void code_visit(struct codec *codec, const struct function_record *function, struct visit *visit)
{
    CODE_NUMBER(codec, visit->is_over_budget);
    CODE_EACH (codec, state, &visit->states) {
        bool *const flags[] = {&state->waits, &state->has_null_object, &state->has_new_object,
                               &state->has_other_object, &state->may_return_nonzero};

        CODE_ITEM(codec, state->call, &function->calls);
        CODE_NUMBER(codec, state->target);
        code_flags(codec, flags, COUNT_OF(flags));
        code_locks(codec, &state->held);
        if (state->waits)
            code_lock(codec, &state->awaited);
        CODE_NUMBER(codec, state->breaks);
        CODE_NUMBER(codec, state->knows_context);
        code_arguments(codec, state);
    }
}
