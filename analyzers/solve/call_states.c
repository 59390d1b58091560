/* Notes the states in which a visit's paths reach each call. */
#include <string.h>

#include "analyzers/solve/visit.h"
#include "base/hash.h"
#include "base/languages.h"

/* Slots of marks. */
enum {
    KNOWS_CONTEXT,
    PASSED_STATES =
        MARK_SOFT, /* from this slot on: a bit for each state that the path has passed */
};

enum {
    MAX_KNOWN_MEMBERS = 16,
    MAX_STATES_OF_A_CALL = 16, /* further ones are noted without their arguments */
};

struct call_match match_call(const struct context_rule *rule, const struct call_record *record,
                             const struct ir_call *call, const char *callee)
{
    const struct function *body = record->callee;
    bool can_look_inside = !body ? call->callee->kind != IR_FUNCTION
                                 : !(record->api && record->api->replaces_body) &&
                                       (!is_header_file(body->path) ||
                                        body->component == record->caller->function->component);

    return call_set_match(&rule->calls, call, callee, can_look_inside);
}

bool waits_for_lock(const struct context_rule *rule, const struct api_function *api)
{
    for (size_t i = 0; api && i < api->locks.count; i++) {
        const struct api_lock_op *op = &api->locks.items[i];

        if (op->action == API_ACQUIRE && !op->is_try && has_kind(rule->waits_for, op->kind))
            return true;
    }
    return false;
}

static bool is_forbidden(const struct context_rule *rule, const struct call_record *record,
                         struct path *path, const struct call_event *event)
{
    const struct call_match match =
        match_call(rule, record, event->call, event->callee ? event->callee->name : "");

    if (!match.row)
        return !event->callee || waits_for_lock(rule, event->api);
    if (!call_may_be_in_set(match, event->call) || match.arg == API_NO_ARG)
        return call_may_be_in_set(match, event->call);
    struct value bits = path_constant(path, event->call->args[match.arg]->type, match.row->bits);

    return path_is_zero(path, path_apply(path, IR_AND, event->args[match.arg], bits)) == ANSWER_NO;
}

/* High bits that are clear say only that the number is small. */
static bool has_known_flags(const struct number *range)
{
    uint64_t possible = ~range->zeros & width_mask(range->width);

    return range->ones || possible & (possible + 1);
}

/* Constants, flags, NULL and functions. Other ranges seldom decide a branch, and would make each
 * chain of calls need visits of its own. */
static struct known decisive_part(const struct known *known, bool is_member, struct arena *arena)
{
    const struct number *range = known->range;
    struct known part = {0};
    struct number bits;

    if (known->choice_count == 1 && known->choices[0].kind == CHOICE_FUNCTION) {
        struct choice function = known->choices[0];

        function.name = arena_strdup(arena, function.name);
        return (struct known){.choices = arena_copy(arena, &function, sizeof function),
                              .choice_count = 1};
    }
    if (range && number_is_constant(range, NULL)) {
        part.range = arena_copy(arena, range, sizeof *range);
    } else if (range && range->width < POINTER_WIDTH && has_known_flags(range)) {
        number_with_bits(&bits, range->width, range->ones, range->zeros);
        part.range = arena_copy(arena, &bits, sizeof bits);
    } else if (range && (is_member || range->width < POINTER_WIDTH) && !number_contains(range, 0)) {
        number_between(&bits, range->width, 1, (wide_int)width_mask(range->width));
        part.range = arena_copy(arena, &bits, sizeof bits);
    }
    return part;
}

static struct known describe_argument(struct path *path, struct value value,
                                      const struct ir_type *type, struct arena *arena)
{
    VEC(struct known_member) members = {0};
    struct known whole;

    path_describe(path, value, &whole);
    struct known known = decisive_part(&whole, false, arena);

    if (type->kind != IR_TYPE_POINTER || known.range)
        return known;
    path_describe_members(path, value, &whole);
    for (uint32_t i = 0; i < whole.member_count && members.count < MAX_KNOWN_MEMBERS; i++) {
        struct known_member member = whole.members[i];

        member.value = decisive_part(&member.value, true, arena);
        if (!known_is_nothing(&member.value))
            VEC_PUSH_IN(arena, &members, member);
    }
    known.members = members.items;
    known.member_count = (uint32_t)members.count;
    return known;
}

/* A list leads to other objects than the one that it started from. */
static struct place place_of_argument(struct path *path, struct value argument)
{
    for (struct value value = argument;;) {
        const struct origin origin =
            value_origin(path, value_root(path, value_uncast(path, value)));
        const struct ir_field *field = origin.field;

        if (origin.kind != ORIGIN_LOAD)
            return value_place(path, value_uncast(path, argument));
        if (field && field->owner && field->type->kind == IR_TYPE_POINTER &&
            field->type->target->name && strcmp(field->type->target->name, field->owner) == 0)
            return (struct place){0};
        value = origin.left;
    }
}

static void note_aliases(struct path *path, const struct call_event *event, uint32_t arg,
                         alias_vec *aliases, struct arena *arena)
{
    int64_t start = 0;
    const struct value object = value_base(path, value_uncast(path, event->args[arg]), &start);
    struct stored stored;

    for (uint32_t cursor = 0; path_next_stored(path, &cursor, &stored);) {
        if (!stored.was_written || stored.base.id != object.id)
            continue;
        const struct alias alias = {arg, (int32_t)(stored.offset - start),
                                    place_of_argument(path, stored.value)};

        if (alias.target.root == PLACE_PARAM || alias.target.root == PLACE_GLOBAL)
            VEC_PUSH_IN(arena, aliases, alias);
    }
}

static void note_arguments(struct path *path, const struct call_event *event,
                           struct call_state *state, struct arena *arena)
{
    struct known *args = ARENA_ARRAY(arena, struct known, event->call->arg_count);
    struct place *places = ARENA_ARRAY(arena, struct place, event->call->arg_count);
    struct strbuf bytes = {0};

    for (uint32_t i = 0; i < event->call->arg_count; i++) {
        args[i] = describe_argument(path, event->args[i], event->call->args[i]->type, arena);
        places[i] = place_of_argument(path, event->args[i]);
        if (event->call->args[i]->type->kind == IR_TYPE_POINTER)
            note_aliases(path, event, i, &state->aliases, arena);
        if (known_is_nothing(&args[i]))
            continue;
        put_varint(&bytes, i);
        known_encode(&bytes, &args[i]);
    }
    state->arg_count = event->call->arg_count;
    state->args = args;
    state->places = places;
    state->args_hash = bytes.length ? hash_bytes(0, bytes.data, bytes.length) : 0;
    strbuf_free(&bytes);
}

static bool are_told_apart(struct path *path, struct value a, struct value b)
{
    return a.id && b.id &&
           path_is_zero(path, path_apply(path, IR_EQ, value_base(path, a, NULL),
                                         value_base(path, b, NULL))) == ANSWER_YES;
}

static void note_locks(const struct visitor *visitor, struct path *path,
                       const struct call_event *event, struct call_state *state,
                       struct arena *arena)
{
    const struct call_record *call = state->call;
    struct held_lock awaited = {0};
    uint32_t count;

    if (call->handler && call->handler->lock && call->relation != HANDLER_NEEDS) {
        state->awaited = handler_lock(call->handler, visitor->function->function);
        state->waits = true;
    }
    for (size_t i = 0; event->api && !state->waits && i < event->api->locks.count; i++) {
        const struct api_lock_op *op = &event->api->locks.items[i];

        state->waits = op->action == API_ACQUIRE && !op->is_try && !lock_kind_nests(op->kind) &&
                       path_lock_of(path, event, op, &awaited);
        if (state->waits)
            state->awaited = lock_use_of(visitor, &awaited);
    }
    for (const struct held_lock *held = path_locks(path, &count); count--; held++) {
        struct lock_use use = lock_use_of(visitor, held);

        use.is_another = are_told_apart(path, held->address, awaited.address);
        if (held->address.id && held->address.id == awaited.address.id)
            use.place = state->awaited.place = (struct place){PLACE_OTHER, .id = held->address.id};
        if (held->is_certain || held->is_release)
            VEC_PUSH_IN(arena, &state->held, use);
    }
}

static bool is_new(struct path *path, struct value object)
{
    return value_origin(path, value_base(path, value_uncast(path, object), NULL)).kind ==
           ORIGIN_CALL;
}

static struct call_state state_of(const struct visitor *visitor, struct path *path,
                                  const struct call_event *event, const struct call_record *call,
                                  bool with_arguments, struct arena *arena)
{
    struct call_state state = {call, event->callee ? event->callee->symbol : 0,
                               .knows_context = path_mark(path, 0, KNOWS_CONTEXT)};

    note_locks(visitor, path, event, &state, arena);
    for (size_t i = 0; i < visitor->reading->context_rules.count; i++)
        if (call->may_break >> i & 1 &&
            is_forbidden(&visitor->reading->context_rules.items[i], call, path, event))
            state.breaks |= UINT64_C(1) << i;
    state.has_new_object = event->call->arg_count &&
                           event->call->args[0]->type->kind == IR_TYPE_POINTER &&
                           is_new(path, event->args[0]);
    if (call->handler) {
        state.has_null_object = path_is_zero(path, event->args[0]) == ANSWER_YES;
        state.has_other_object = path_is_zero(path, path_apply(path, IR_EQ, event->args[0],
                                                               path_param(path, 0))) == ANSWER_YES;
    }
    if (with_arguments && (call->edge_count || call->handler))
        note_arguments(path, event, &state, arena);
    return state;
}

static uint64_t hash_state(const struct call_state *state)
{
    const uint64_t parts[] = {(uintptr_t)state->call,
                              (uint64_t)state->target,
                              state->breaks,
                              state->knows_context,
                              state->args_hash,
                              state->has_null_object | state->has_new_object << 1 |
                                  state->has_other_object << 2};
    uint64_t hash = hash_bytes(0, parts, sizeof parts);

    VEC_EACH (lock, &state->held)
        hash = hash_number(hash, (uint64_t)lock->site << 8 | lock->kind << 3 |
                                     lock->is_release << 2 | lock->is_another << 1 |
                                     place_equal(&lock->place, &state->awaited.place));
    return hash;
}

/* Gives the state's place in the visit. */
static size_t note_state(struct visitor *visitor, struct path *path, const struct call_event *event,
                         const struct call_record *call)
{
    bool with_arguments =
        map_entry(&visitor->states, (uintptr_t)call)->number < MAX_STATES_OF_A_CALL;
    struct call_state state =
        state_of(visitor, path, event, call, with_arguments, visitor->task->arena);
    struct map_entry *known = map_entry(&visitor->states, hash_state(&state));

    if (known->number)
        return (size_t)known->number - 1;
    known->number = (int64_t)visitor->visit->states.count + 1;
    map_entry(&visitor->states, (uintptr_t)call)->number++;
    VEC_PUSH_IN(visitor->task->arena, &visitor->visit->states, state);
    return visitor->visit->states.count - 1;
}

static const struct assumption *assumption_of(const struct visitor *visitor,
                                              const struct call_event *event)
{
    const struct assumption *assumption =
        event->callee ? assumption_for_call(&visitor->reading->tables, event->callee->name) : NULL;

    return assumption && !assumption->fails_with &&
                   (!assumption->frees || visitor->request->assuming == ASSUME_ALL)
               ? assumption
               : NULL;
}

static void note_context_test(const struct visitor *visitor, struct path *path,
                              const struct ir_call *call)
{
    for (size_t i = 0; call->from_macro && i < visitor->reading->context_rules.count; i++)
        if (name_matches(call->written_as, &visitor->reading->context_rules.items[i].context_tests))
            path_set_mark(path, 0, KNOWS_CONTEXT,
                          path_mark(path, 0, KNOWS_CONTEXT) | UINT64_C(1) << i);
}

static enum call_action before_call(void *context, struct path *path,
                                    const struct call_event *event)
{
    struct visitor *visitor = context;
    const struct assumption *assumption = assumption_of(visitor, event);
    const struct call_record *call =
        path_frame(path)->depth ? NULL : visited_call(visitor, path, event->insn);

    note_context_test(visitor, path, event->call);
    if (call && !assumption &&
        (call->edge_count || call->may_break || call->handler || call->asserted.count ||
         call->taken.count || (event->api && event->api->locks.count))) {
        size_t index = note_state(visitor, path, event, call);

        if (visitor->request->assuming == ASSUME_ALL_BUT_PUTS)
            path_set_mark(path, 0, PASSED_STATES + (uint32_t)index / 64,
                          path_mark(path, 0, PASSED_STATES + (uint32_t)index / 64) |
                              UINT64_C(1) << index % 64);
    }
    if (assumption && assumption->frees)
        return CALL_SKIP;
    return action_at(visitor, path, event);
}

static void assume(const struct assumption *assumption, struct path *path, struct value value)
{
    if (assumption->is_zero)
        path_assume_range(path, value, 0, 0);
    else
        path_assume_nonzero(path, value);
}

static void after_call(void *context, struct path *path, const struct call_event *event)
{
    const struct assumption *assumption = assumption_of(context, event);

    if (assumption)
        assume(assumption, path, event->result);
}

static void on_read(void *context, struct path *path, const struct access_event *event)
{
    struct visitor *visitor = context;

    if (event->lvalue->kind != IR_MEMBER || path_is_zero(path, event->value) != ANSWER_MAYBE)
        return;
    uint64_t key = (uint64_t)event->lvalue->field->symbol;

    if (map_add(&visitor->members, key))
        map_put(&visitor->members, key,
                (void *)assumption_for_member(&visitor->reading->tables, event->lvalue->field));
    if (map_get(&visitor->members, key))
        assume(map_get(&visitor->members, key), path, event->value);
}

static void on_entry(void *context, struct path *path)
{
    const struct visitor *visitor = context;
    const struct method_row *method = visitor->request->method;
    const struct ir_body *body = visitor->body;
    struct number range;

    if (!method || method->arg == API_NO_ARG || (uint32_t)method->arg >= body->param_count)
        return;
    if (method->null_arg != API_NO_ARG && (uint32_t)method->null_arg < body->param_count)
        path_assume_range(path, path_param(path, (uint32_t)method->null_arg), 0, 0);
    struct value flags = path_param(path, (uint32_t)method->arg);

    if (method->within)
        flags = path_member(path, flags, body->locals[method->arg].type, method->within);
    if (!flags.id) {
        path_end(path);
        return;
    }
    path_range(path, flags, &range);
    number_with_bits(&range, range.width, 0, (uint64_t)method->bits);
    path_assume(path, flags, &range);
}

static void on_return(void *context, struct path *path, const struct ir_block *block,
                      struct value result)
{
    const struct visitor *visitor = context;

    (void)block;
    if (path_frame(path)->depth || path_is_zero(path, result) != ANSWER_NO)
        return;
    for (struct mark mark = {0}; path_next_mark(path, &mark);)
        for (uint64_t bits = mark.slot >= PASSED_STATES ? mark.data : 0; bits; bits &= bits - 1)
            visitor->visit->states
                .items[(mark.slot - PASSED_STATES) * 64 + (uint32_t)__builtin_ctzll(bits)]
                .may_return_nonzero = true;
}

static uint64_t merge(void *context, uint32_t slot, uint64_t a, uint64_t b)
{
    (void)context;
    (void)slot;
    return a | b;
}

struct checker call_state_hooks(struct visitor *visitor)
{
    return (struct checker){visitor,
                            on_entry,
                            .before_call = before_call,
                            .after_call = after_call,
                            .on_read = on_read,
                            .on_return = on_return,
                            .merge = merge};
}
