/* The call graph stops at the API: what its own implementation does is not its callers' concern.
 * A function given as an argument counts as called, as kref_put() calls it. */
#include "lint/life/survey.h"

#include <pthread.h>

#include "base/hash.h"
#include "ir/walk.h"

enum {
    WEIGHED_DEPTH = 4, /* callees below it are seldom entered */
    WEIGHT_LIMIT = 1 << 20,
};

struct surveyor {
    struct survey *survey;
    const struct life_api *api;
    pthread_mutex_t lock; /* for the survey's arena and counters, and others' outlines */
};

/* One function on one thread. */
struct body_reading {
    struct surveyor *surveyor;
    struct outline *outline;
    struct lint_visit *visit;
    outline_vec callees, called, handed_out;
};

struct outline *survey_find(const struct survey *survey, const struct ir_body *body)
{
    return map_get(&survey->by_body, (uintptr_t)body);
}

struct outline *survey_callee(const struct survey *survey, const struct interp_env *env,
                              const struct ir_body *caller, symbol_id function)
{
    return env->body ? survey_find(survey, env->body(env->context, caller, function)) : NULL;
}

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

const struct ir_expr *defining_expr(const struct ir_body *body, const struct ir_expr *expr)
{
    for (unsigned depth = 0; depth < IR_DEPTH_LIMIT; depth++) {
        const struct ir_local *local;

        expr = ir_strip_casts(expr);
        local = expr->kind == IR_LOCAL ? &body->locals[expr->local] : NULL;
        if (!local || (local->name && !local->from_macro) || !local->definition ||
            local->definition->kind != IR_ASSIGN)
            break;
        expr = local->definition->value;
    }
    return expr;
}

static struct outline *add_callee(struct body_reading *reading, symbol_id function)
{
    struct outline *callee = survey_callee(reading->surveyor->survey, reading->visit->request.env,
                                           reading->outline->body, function);

    if (callee)
        VEC_PUSH_IN(reading->visit->arena, &reading->callees, callee);
    return callee;
}

static void read_api_call(struct outline *outline, const struct life_call *api,
                          const struct ir_call *call)
{
    outline->distance = 0;
    if (api->action == ACTION_CREATE)
        outline->creates |= kind_bit(api->kind);
    else
        outline->own_releases = outline->releases |= kind_bit(api->kind);
    if (api->count.arg >= 0 && (uint32_t)api->count.arg < call->arg_count &&
        ir_strip_casts(call->args[api->count.arg])->kind != IR_CONST)
        outline->takes_count = true;
}

static void read_indirect_call(struct body_reading *reading, const struct ir_call *call)
{
    const struct interp_env *env = reading->visit->request.env;
    const struct ir_global *targets = NULL;
    bool is_complete;
    size_t count = env->targets(env->context, reading->outline->body, call, &targets, &is_complete);

    reading->outline->dispatches = true;
    for (size_t i = 0; is_complete && i < count; i++)
        add_callee(reading, targets[i].symbol);
}

static void read_call(struct body_reading *reading, const struct ir_call *call)
{
    const struct life_api *api = reading->surveyor->api;
    const struct ir_global *function = direct_callee(call);
    const struct life_call *known = life_call_of(api, call, function);
    struct outline *callee;

    if (known) {
        read_api_call(reading->outline, known, call);
        return;
    }
    if (function && life_role_of(api, function->name) == ROLE_DROPS_REFERENCE)
        reading->outline->drops_reference = true;
    if (!function)
        read_indirect_call(reading, call);
    else if (life_role_of(api, function->name) != ROLE_BORROWS &&
             (callee = add_callee(reading, function->symbol)))
        VEC_PUSH_IN(reading->visit->arena, &reading->called, callee);
    for (uint32_t i = 0; i < call->arg_count; i++) {
        const struct ir_expr *arg = ir_strip_casts(call->args[i]);

        if (arg->kind == IR_FUNCTION && (callee = add_callee(reading, arg->global->symbol)))
            VEC_PUSH_IN(reading->visit->arena, &reading->handed_out, callee);
    }
}

/* A function that looks at an offer has to do with its kind, whatever it calls. */
static void note_selector(void *context, const struct ir_expr *expr)
{
    struct body_reading *reading = context;

    if (expr->kind == IR_MEMBER && life_offered_by(reading->surveyor->api, expr->field))
        reading->outline->distance = 0;
}

static void note_counter(void *context, const struct ir_expr *expr)
{
    struct survey *survey = context;

    if (ir_is_integer(expr->type) && counter_key(expr))
        map_add(&survey->counters, counter_key(expr));
}

static void publish(struct body_reading *reading)
{
    struct survey *survey = reading->surveyor->survey;

    pthread_mutex_lock(&reading->surveyor->lock);
    VEC_EACH (callee, &reading->callees)
        VEC_PUSH_IN(&survey->arena, &reading->outline->callees, *callee);
    VEC_EACH (callee, &reading->called)
        (*callee)->is_called = true;
    VEC_EACH (callee, &reading->handed_out)
        (*callee)->is_handed_out = true;
    pthread_mutex_unlock(&reading->surveyor->lock);
}

static void read_function(void *context, struct lint_visit *visit)
{
    struct surveyor *surveyor = context;
    const struct ir_body *body = visit->function->body;
    struct body_reading reading = {surveyor, &surveyor->survey->outlines[visit->function->index],
                                   visit};

    for (uint32_t b = 0; b < body->reachable_count; b++) {
        const struct ir_block *block = &body->blocks[b];

        for (uint32_t i = 0; i < block->insn_count; i++)
            if (block->insns[i].kind == IR_CALL)
                read_call(&reading, block->insns[i].call);
        if (block->exit == IR_BRANCH || block->exit == IR_SWITCH)
            ir_walk_expr(block->value, note_selector, &reading);
    }
    publish(&reading);
}

static bool absorb(struct outline *caller, const struct outline *callee)
{
    uint8_t distance = callee->distance < FAR_AWAY - 1
                           ? callee->distance + (!callee->distance || !ir_is_wrapper(caller->body))
                           : FAR_AWAY - 1;

    if (!(callee->creates & ~caller->creates) && !(callee->releases & ~caller->releases) &&
        caller->distance <= distance)
        return false;
    caller->creates |= callee->creates;
    caller->releases |= callee->releases;
    if (distance < caller->distance)
        caller->distance = distance;
    return true;
}

/* Each outline changes a bounded number of times: its sets grow and its distance shrinks. */
static void spread_to_callers(struct survey *survey, size_t count)
{
    outline_vec queue = {0};

    for (size_t i = 0; i < count; i++)
        if (survey->outlines[i].distance == 0)
            VEC_PUSH(&queue, &survey->outlines[i]);
    for (size_t at = 0; at < queue.count; at++) {
        struct outline *callee = queue.items[at];

        callee->is_queued = false;
        VEC_EACH (caller, &callee->callers)
            if (absorb(*caller, callee) && !(*caller)->is_queued) {
                (*caller)->is_queued = true;
                VEC_PUSH(&queue, *caller);
            }
    }
    VEC_FREE(&queue);
}

static void weigh(struct survey *survey, size_t count)
{
    uint32_t *next = xcalloc(count + 1, sizeof *next);

    for (unsigned depth = 0; depth <= WEIGHED_DEPTH; depth++) {
        for (size_t i = 0; i < count; i++) {
            next[i] = survey->outlines[i].body->reachable_count;
            VEC_EACH (callee, &survey->outlines[i].callees)
                if ((*callee)->distance < WEIGHED_DEPTH && next[i] < WEIGHT_LIMIT)
                    next[i] += (*callee)->weight;
        }
        for (size_t i = 0; i < count; i++)
            survey->outlines[i].weight = next[i];
    }
    free(next);
}

static void note_counters_in(struct survey *survey, const struct ir_body *body)
{
    for (uint32_t b = 0; b < body->reachable_count; b++)
        ir_walk_block(&body->blocks[b], note_counter, survey);
    /* An atomic one is read by a call. */
    EACH_INSN (insn, body)
        if (insn->kind == IR_CALL && insn->target && addressed_counter(insn->call))
            map_add(&survey->counters, addressed_counter(insn->call));
}

/* A count may be read by the function that releases, or by a caller that passes it down. */
static void find_counters(struct survey *survey, const struct outline *outline)
{
    bool has_number = false;

    note_counters_in(survey, outline->body);
    for (uint32_t i = 0; i < outline->body->param_count; i++)
        has_number |= ir_is_integer(outline->body->locals[i].type);
    if (has_number)
        VEC_EACH (caller, &outline->callers)
            note_counters_in(survey, (*caller)->body);
}

static void note_counting(void *context, const struct ir_expr *expr)
{
    struct body_reading *reading = context;

    if (ir_is_integer(expr->type) &&
        map_find(&reading->surveyor->survey->counters, counter_key(expr)))
        reading->outline->counts = true;
}

static void read_counting(void *context, struct lint_visit *visit)
{
    struct surveyor *surveyor = context;
    struct body_reading reading = {surveyor, &surveyor->survey->outlines[visit->function->index],
                                   visit};

    EACH_INSN (insn, visit->function->body)
        if (insn->kind == IR_ASSIGN)
            note_counting(&reading, insn->target);
        else if (insn->kind == IR_CALL &&
                 map_find(&surveyor->survey->counters, addressed_counter(insn->call)))
            reading.outline->counts = true;
}

void survey_take(struct survey *survey, const struct life_api *api, struct lint *lint)
{
    struct surveyor surveyor = {survey, api, PTHREAD_MUTEX_INITIALIZER};
    size_t count = lint->function_count;

    survey->outlines = ARENA_ARRAY(&survey->arena, struct outline, count);
    for (size_t i = 0; i < count; i++) {
        survey->outlines[i].body = lint->functions[i].body;
        survey->outlines[i].distance = FAR_AWAY;
        map_put(&survey->by_body, (uintptr_t)lint->functions[i].body, &survey->outlines[i]);
    }
    lint_each_function(lint, read_function, &surveyor);
    for (size_t i = 0; i < count; i++)
        VEC_EACH (callee, &survey->outlines[i].callees)
            VEC_PUSH_IN(&survey->arena, &(*callee)->callers, &survey->outlines[i]);
    spread_to_callers(survey, count);
    weigh(survey, count);
    for (size_t i = 0; i < count; i++)
        if (survey->outlines[i].takes_count)
            find_counters(survey, &survey->outlines[i]);
    if (survey->counters.count)
        lint_each_function(lint, read_counting, &surveyor);
    if (api->infers_results)
        survey_results(survey, api, lint);
}

void survey_free(struct survey *survey)
{
    map_free(&survey->by_body);
    map_free(&survey->counters);
    arena_free(&survey->arena);
}
