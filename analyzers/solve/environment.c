#include "analyzers/solve/environment.h"

#include "analyzers/graph/layouts.h"
#include "analyzers/solve/schedule.h"
#include "analyzers/solve/summaries.h"
#include "base/hash.h"

void environment_note(struct environment *environment, enum question question, uint64_t about)
{
    if (environment->takes_notes && map_add(&environment->asked, about + question)) {
        put_varint(&environment->questions, question);
        put_u64(&environment->questions, about);
    }
}

static struct environment *note(void *environment, enum question question, uint64_t about)
{
    environment_note(environment, question, about);
    return environment;
}

/* NULL also for a weak definition that code outside the index may replace. */
static const struct function *definition_of(const struct program *program, symbol_id symbol)
{
    const struct function *first = program_find(program, symbol);

    return first && first->state->outline.is_weak && !first->state->file->tree->is_whole ? NULL
                                                                                         : first;
}

/* The first body of a function, if every one has its summary within the horizon. */
static const struct function *summarised(struct program *program, symbol_id symbol,
                                         uint32_t horizon)
{
    const struct function *first = definition_of(program, symbol);

    for (const struct function *function = first; function; function = function->variant) {
        if (function->is_initializer || function->state->cycle >= horizon)
            return NULL;
        if (program->is_summarising)
            schedule_wait(program, function);
    }
    return first;
}

static bool is_applied_inline(const struct function *function)
{
    return function && function->is_inline && !function->variant;
}

static const struct function *constant_object(const struct program *program, symbol_id symbol)
{
    const struct function *object = definition_of(program, symbol);

    return object && object->state->outline.is_constant && !object->variant ? object : NULL;
}

static const struct ir_body *body_of(const struct environment *environment,
                                     const struct function *function)
{
    return worker_body(environment->program, environment->worker, function);
}

static const struct ir_body *give_body(void *context, const struct ir_body *caller,
                                       symbol_id symbol)
{
    const struct environment *environment = note(context, ASK_FUNCTION, (uint64_t)symbol);
    const struct function *function = definition_of(environment->program, symbol);

    (void)caller;
    if (environment->is_for_lint)
        note(context, ASK_BODY, (uint64_t)symbol);
    return function && !function->is_initializer ? body_of(environment, function) : NULL;
}

static bool give_is_inline(void *context, const struct ir_body *caller, symbol_id symbol)
{
    const struct environment *environment = note(context, ASK_FUNCTION, (uint64_t)symbol);

    (void)caller;
    return is_applied_inline(definition_of(environment->program, symbol));
}

const struct summary *environment_summary(void *context, const struct ir_body *caller,
                                          symbol_id symbol)
{
    struct environment *environment = note(context, ASK_FUNCTION, (uint64_t)symbol);
    const struct function *function =
        summarised(environment->program, symbol, environment->horizon);

    (void)caller;
    if (function)
        return summary_of(environment->program, function);
    return environment->approximations ? map_get(environment->approximations, (uint64_t)symbol)
                                       : NULL;
}

static size_t give_targets(void *context, const struct ir_body *caller, const struct ir_call *call,
                           const struct ir_global **targets, bool *is_complete)
{
    const struct function *function = program_function_of(caller);

    const struct environment *environment = note(context, ASK_TARGETS, (uint64_t)function->symbol);
    const struct target_set *followed =
        FIND_SITE(&function->state->followed_calls, program_site_of(caller, call));

    *targets = followed ? followed->targets.items : NULL;
    *is_complete =
        followed && (environment->is_for_lint ? followed->is_trusted : followed->is_complete);
    return followed ? followed->targets.count : 0;
}

static const struct ir_body *give_constant(void *context, const struct ir_body *user,
                                           symbol_id symbol)
{
    const struct environment *environment = note(context, ASK_CONSTANT, (uint64_t)symbol);
    const struct function *object = constant_object(environment->program, symbol);

    (void)user;
    return object ? body_of(environment, object) : NULL;
}

static const struct ir_layout *give_layout(void *context, const struct ir_body *user,
                                           const struct ir_type *record)
{
    const struct function *function = program_function_of(user);
    uint64_t key = layout_key(function, record);

    return layout_find(note(context, ASK_LAYOUT, key)->program, function, key);
}

void environment_begin(struct environment *environment, struct program *program, enum world world,
                       uint32_t horizon, struct worker *worker)
{
    *environment = (struct environment){
        .env = {.context = environment,
                .model = program->model,
                .world = world,
                .body = give_body,
                .is_inline = give_is_inline,
                .summary = environment_summary,
                .targets = give_targets,
                .constant = give_constant,
                .layout = give_layout},
        .program = program,
        .horizon = horizon,
        .worker = worker,
        .takes_notes = true,
    };
}

bool environment_asked_for(const struct environment *environment, symbol_id function)
{
    return map_find(&environment->asked, (uint64_t)function + ASK_FUNCTION);
}

struct blob environment_end(struct environment *environment, struct arena *arena)
{
    map_free(&environment->asked);
    return blob_finish(&environment->questions, arena);
}

static uint64_t function_answer(struct program *program, symbol_id symbol, uint32_t horizon)
{
    const struct function *function = definition_of(program, symbol);
    const struct function *first = summarised(program, symbol, horizon);
    bool body_is_run = function && !function->variant && function->is_inline;
    uint64_t hash = body_is_run ? function->state->stamp : 0;

    if (function && !function->variant && function->state->cycle == horizon)
        first = function;
    for (function = first; function; function = function->variant)
        hash = hash_number(hash, function->state->memo.summary_hash);
    return hash;
}

static uint64_t targets_answer(const struct function *function)
{
    uint64_t hash = 0;

    for (; function; function = function->variant)
        VEC_EACH (followed, &function->state->followed_calls) {
            hash = hash_number(hash + followed->is_complete + 2 * followed->is_trusted,
                               followed->site);
            VEC_EACH (target, &followed->targets)
                hash = hash_number(hash, (uint64_t)target->symbol);
        }
    return hash;
}

static uint64_t hash_edge(uint64_t hash, const struct edge *edge, const struct function *other)
{
    const uint64_t parts[] = {(uint64_t)other->symbol, (uint64_t)other->file_id,
                              other->component ? other->component->id : 0,
                              (uint64_t)edge->site << 8 | edge->kind << 4 | edge->is_followed << 2 |
                                  other->is_inline << 1 |
                                  (edge->caller->state->cycle == edge->callee->state->cycle)};

    return hash_bytes(hash, parts, sizeof parts);
}

uint64_t function_hash(const struct function *function)
{
    uint64_t hash = function->state->hash;

    if (hash)
        return hash;
    hash = hash_number(function->state->stamp + function->is_used, (uint64_t)function->file_id);
    hash = hash_number(hash, function->component ? function->component->id : 0);
    VEC_EACH (edge, &function->calls)
        hash = hash_edge(hash, edge, edge->callee);
    return function->state->hash = hash_number(hash, targets_answer(function)) | 1;
}

uint64_t callers_hash(const struct function *function)
{
    uint64_t hash = function->state->callers_hash;

    if (hash)
        return hash;
    hash = function->is_open + 2 * function->entries.count;
    VEC_EACH (holding, &function->holders)
        hash += (uint64_t)(*holding)->member;
    VEC_EACH (edge, &function->callers)
        hash = hash_edge(hash, *edge, (*edge)->caller);
    return function->state->callers_hash = hash | 1;
}

static uint64_t answer(struct program *program, enum question question, uint64_t about,
                       uint32_t horizon)
{
    if (question == ASK_FUNCTION)
        return function_answer(program, (symbol_id)about, horizon);
    if (question == ASK_LAYOUT)
        return layouts_hash(program, about);
    const struct function *function = question == ASK_CONSTANT
                                          ? constant_object(program, (symbol_id)about)
                                          : program_find(program, (symbol_id)about);
    uint64_t hash = 0;

    if (question == ASK_TARGETS)
        return targets_answer(function);
    if (question == ASK_CONSTANT)
        return function ? function->state->stamp : 0;
    for (; function; function = function->variant)
        hash = hash_number(hash,
                           question == ASK_BODY ? function_hash(function) : callers_hash(function));
    return hash;
}

static uint64_t hash_answers(struct program *program, struct blob questions, uint32_t horizon,
                             answerer *others, void *context)
{
    uint64_t hash = 0;

    for (struct reader in = blob_reader(questions); in.next < in.end && !in.damaged;) {
        enum question question = (enum question)get_varint(&in);
        uint64_t about = get_u64(&in);

        hash = hash_number(hash, others && question >= ASK_SECTION
                                     ? others(context, question, about)
                                     : answer(program, question, about, horizon));
    }
    return hash | 1;
}

uint64_t answers_hash(struct program *program, struct blob questions, uint32_t horizon)
{
    return hash_answers(program, questions, horizon, NULL, NULL);
}

uint64_t answers_hash_with(struct program *program, struct blob questions, answerer *others,
                           void *context)
{
    return hash_answers(program, questions, ALL_SUMMARIES, others, context);
}
