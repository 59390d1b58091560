#include "analyzers/solve/confirm.h"

#include <string.h>

#include "analyzers/graph/receivers.h"
#include "analyzers/program_state.h"
#include "base/hash.h"
#include "base/languages.h"

enum {
    MAX_LINKS = 200000,
    /* Each condition on the way may depend on state that we do not follow. Plain wrappers have
     * none, so they cost no confidence. */
    FEW_CONDITIONS = 2,
    MANY_CONDITIONS = 3,
    CHOICE_OF_TARGET = 2, /* counts as that many */
    /* An object that is in use can be in any state. One that the chain has just made is in one. */
    CONDITION_ON_NEW_OBJECT = 2,
    NEAR_A_PUT = 2, /* calls */
};

/* A callee that is to be visited. */
struct descent {
    const struct link *link;
    const struct edge *edge;
    struct doubt doubt;
    uint32_t conditions;
};

struct search {
    struct question *question;
    struct arena *arena;
    VEC(struct descent) believed, doubted;
    struct map seen;
    size_t links;
    bool is_confirmed;
};

struct doubt doubt_of_edge(const struct edge *edge, const struct component *receiver)
{
    if (edge->confidence == CONFIDENCE_LOW)
        return (struct doubt){"a pointer on the way holds the callbacks of unrelated users", true};
    if (edge->is_per_driver && !receiver_decides(receiver, edge) &&
        edge->confidence != CONFIDENCE_HIGH)
        return (struct doubt){"it depends on which driver the device has", true};
    return (struct doubt){edge->confidence == CONFIDENCE_MEDIUM
                              ? "a pointer on the way can lead to other functions too"
                              : NULL};
}

struct place place_in_root(const struct link *link, const struct place *place)
{
    if (!link->previous || place->root == PLACE_GLOBAL || place->root == PLACE_NAMED)
        return *place;
    struct place seen = {0};

    VEC_EACH (alias, &link->aliases) {
        if (place->root != PLACE_PARAM || place->id != alias->arg || !place->load_count ||
            place->offsets[0] != alias->offset)
            continue;
        struct place rest = {PLACE_PARAM, place->load_count - 1};

        memcpy(rest.offsets, place->offsets + 1, place->load_count * sizeof *rest.offsets);
        place_out_of_callee(&rest, &alias->target, &seen);
        return seen;
    }
    if (place->root == PLACE_PARAM && place->id < link->param_count)
        place_out_of_callee(place, &link->params[place->id], &seen);
    return seen;
}

/* The interpreter keeps a release whose lock it cannot tell: it may be any of that kind. */
static bool ends_hold(const struct call_state *state, const struct lock_use *hold)
{
    VEC_EACH (lock, &state->held)
        if (lock->is_release && lock->kind == hold->kind &&
            (!lock->class || !hold->class || lock->class == hold->class))
            return true;
    return false;
}

static lock_use_vec holds_at(const struct search *search, const struct link *above,
                             const struct call_state *state)
{
    const lock_use_vec *candidates = above ? &above->holds : &state->held;
    lock_use_vec holds = {0};
    bool keeps_all = above != NULL;

    VEC_EACH (hold, candidates)
        keeps_all = keeps_all && !ends_hold(state, hold);
    if (keeps_all)
        return above->holds;
    VEC_EACH (hold, candidates)
        if (!hold->is_release && !(above && ends_hold(state, hold)))
            VEC_PUSH_IN(search->arena, &holds, *hold);
    return holds;
}

bool takes_given_lock(const struct function_record *function)
{
    VEC_EACH (call, &function->calls)
        VEC_EACH (lock, &call->taken)
            if (!lock->class && lock->place.root == PLACE_PARAM)
                return true;
    return false;
}

static struct lock_use awaited_at(const struct link *link)
{
    struct lock_use awaited = link->state->awaited;

    for (const struct link *above = link->previous; above && link->state->waits && !awaited.class;
         above = above->previous)
        VEC_EACH (lock, &above->call->taken)
            if (lock->kind == awaited.kind && lock->class) {
                awaited.class = lock->class;
                awaited.name = lock->name;
                awaited.is_wrapped = lock->is_wrapped;
            }
    return awaited;
}

static bool comes_after_a_put(const struct call_record *call)
{
    for (const struct call_record *earlier =
             call - (site_of(call) < NEAR_A_PUT ? site_of(call) : NEAR_A_PUT);
         earlier <= call; earlier++)
        if (earlier->assumption && earlier->assumption->frees)
            return true;
    return false;
}

static bool is_on_chain(const struct link *link, const struct function *function)
{
    for (; link; link = link->previous)
        if (link->call->caller->function == function)
            return true;
    return false;
}

static struct place *params_of(const struct search *search, const struct link *link)
{
    struct place *params = ARENA_ARRAY(search->arena, struct place, link->state->arg_count);

    for (uint32_t i = 0; i < link->state->arg_count; i++)
        params[i] = place_in_root(link, &link->state->places[i]);
    return params;
}

/* Those that the link's function made, and those that it was given and hands on. */
static alias_vec aliases_of(const struct search *search, const struct link *link)
{
    alias_vec aliases = {0};

    VEC_EACH (own, &link->state->aliases)
        VEC_PUSH_IN(search->arena, &aliases,
                    (struct alias){own->arg, own->offset, place_in_root(link, &own->target)});
    VEC_EACH (given, &link->aliases) {
        for (uint32_t i = 0; i < link->state->arg_count; i++) {
            const struct place *place = &link->state->places[i];

            if (place->root == PLACE_PARAM && place->id == given->arg && !place->load_count)
                VEC_PUSH_IN(search->arena, &aliases,
                            (struct alias){i, given->offset - place->offsets[0], given->target});
        }
    }
    return aliases;
}

/* Descents with one key find the same. */
static uint64_t key_of(const struct search *search, const struct link *link,
                       const struct edge *edge)
{
    const uint64_t parts[] = {
        (uintptr_t)link->first->call,
        edge->callee->index,
        link->state->args_hash,
        link->knows_context,
        edge->callee->meets_drivers ? (uintptr_t)link->receiver : 0,
        link->follows_a_put,
        takes_given_lock(record_of(search->question->reading, edge->callee)) ? (uintptr_t)link : 0,
        search->question->distinction
            ? search->question->distinction(search->question, link, edge->callee)
            : 0};
    uint64_t key = hash_bytes(0, parts, sizeof parts);

    VEC_EACH (hold, &link->holds)
        key = hash_number(key, (uint64_t)hold->site << 8 | hold->kind);
    for (uint32_t i = 0; search->question->follows_objects && i < link->state->arg_count; i++) {
        const struct place place = place_in_root(link, &link->state->places[i]);

        key = hash_bytes(key, &place, sizeof place);
    }
    return key;
}

static bool is_handed_over(const struct call_state *state, symbol_id function)
{
    for (uint32_t i = 0; i < state->arg_count; i++)
        if (state->args[i].choice_count && state->args[i].choices[0].symbol == function)
            return true;
    return false;
}

static struct doubt doubt_of_conditions(const struct question *question, uint32_t conditions)
{
    if (conditions <= FEW_CONDITIONS)
        return (struct doubt){0};
    return (struct doubt){"several calls on the way are made under conditions of their own",
                          conditions > MANY_CONDITIONS && !question->bears_conditions};
}

static void plan_descent(struct search *search, const struct link *link, const struct edge *edge)
{
    struct question *question = search->question;
    bool is_known = edge->kind == EDGE_POINTER ? link->state->target != 0
                                               : is_handed_over(link->state, edge->callee->symbol);
    struct descent descent = {link, edge, link->doubt,
                              link->conditions +
                                  (link->call->is_conditional && !link->is_given_new_object)};

    /* Recursion is held back by state that we do not follow. */
    if (!call_of_edge(question->reading, edge) || !receiver_allows(link->receiver, edge) ||
        (is_known && edge->kind == EDGE_POINTER && link->state->target != edge->callee->symbol) ||
        !question->wants(question, link, record_of(question->reading, edge->callee)) ||
        is_on_chain(link, edge->callee))
        return;
    if (!is_known && edge->confidence != CONFIDENCE_HIGH) {
        doubt_add(&descent.doubt, doubt_of_edge(edge, link->receiver));
        descent.conditions +=
            edge->is_per_driver && receiver_decides(link->receiver, edge) ? 0 : CHOICE_OF_TARGET;
    }
    /* Whoever passed this callback has a chain of their own, on which it is known. */
    if (!is_known && edge->from_param && link->previous)
        doubt_add(&descent.doubt, (struct doubt){"another caller passes this callback", true});
    doubt_add(&descent.doubt, doubt_of_conditions(question, descent.conditions));
    if (!descent.doubt.is_grave)
        VEC_PUSH_IN(search->arena, &search->believed, descent);
    else if (question->follows_doubts)
        VEC_PUSH_IN(search->arena, &search->doubted, descent);
}

/* `like` has what all calls of the visit have in common. */
static void follow_visit(struct search *search, const struct visit *visit, struct link like)
{
    struct question *question = search->question;
    const struct link *above = like.previous;

    question->is_cut_short |= visit->is_over_budget;
    search->links += visit->states.count;
    VEC_EACH (state, &visit->states) {
        struct link *link = arena_copy(search->arena, &like, sizeof like);

        link->first = above ? above->first : link;
        link->state = state;
        link->call = state->call;
        link->awaited = awaited_at(link);
        link->holds = holds_at(search, above, state);
        link->knows_context |= state->knows_context;
        link->follows_a_put |=
            question->assuming == ASSUME_ALL_BUT_PUTS && comes_after_a_put(state->call);
        if (link->is_given_new_object && link->call->is_conditional) {
            link->conditions += CONDITION_ON_NEW_OBJECT;
            doubt_add(&link->doubt, doubt_of_conditions(question, link->conditions));
        }
        if (link->doubt.is_grave && !question->follows_doubts)
            continue;
        enum link_verdict verdict = question->inspect(question, link);

        search->is_confirmed |= verdict == LINK_CONFIRMS;
        for (uint32_t i = 0; verdict == LINK_GOES_ON && i < state->call->edge_count; i++)
            plan_descent(search, link, &state->call->edges[i]);
    }
}

static void descend(struct search *search, struct descent descent)
{
    struct question *question = search->question;
    const struct link *link = descent.link;
    const struct edge *edge = descent.edge;
    const struct visit_request request = {record_of(question->reading, edge->callee),
                                          edge->passes_arguments ? link->state : NULL,
                                          .assuming = question->assuming};

    if (!question->wants(question, link, request.function) ||
        !map_add(&search->seen, key_of(search, link, edge)))
        return;
    bool has_params = edge->passes_arguments && question->follows_objects;

    follow_visit(search, reading_visit(question->reading, &request, question->worker),
                 (struct link){link, .length = link->length + 1, .conditions = descent.conditions,
                               .is_given_new_object =
                                   link->is_given_new_object || link->state->has_new_object,
                               .doubt = descent.doubt, .knows_context = link->knows_context,
                               .follows_a_put = link->follows_a_put,
                               .receiver = receiver_in(edge->callee, link->receiver),
                               .params = has_params ? params_of(search, link) : NULL,
                               .aliases = has_params ? aliases_of(search, link) : (alias_vec){0},
                               .param_count = has_params ? link->state->arg_count : 0});
}

enum confirmation confirm(struct question *question)
{
    struct search search = {question, &question->worker->scratch};
    const struct visit_request request = {question->root, NULL, question->method,
                                          question->assuming};
    size_t believed = 0, doubted = 0;

    follow_visit(
        &search, reading_visit(question->reading, &request, question->worker),
        (struct link){.length = 1, .receiver = receiver_in(question->root->function, NULL)});
    while (search.links < MAX_LINKS &&
           (believed < search.believed.count || doubted < search.doubted.count))
        descend(&search, believed < search.believed.count ? search.believed.items[believed++]
                                                          : search.doubted.items[doubted++]);
    question->is_cut_short |= believed < search.believed.count || doubted < search.doubted.count;
    map_free(&search.seen);
    if (search.is_confirmed)
        return CONFIRMED;
    return question->is_cut_short ? UNKNOWN : REFUTED;
}

call_chain chain_of(const struct link *link, struct arena *arena)
{
    const struct component *home = link->first->call->caller->function->component;

    while (link->previous && link->call->caller->function->component != home &&
           is_header_file(link->call->caller->function->path))
        link = link->previous;
    call_chain chain = {ARENA_ARRAY(arena, const struct call_record *, link->length), link->length,
                        link->length};

    for (; link; link = link->previous)
        chain.items[link->length - 1] = link->call;
    return chain;
}
