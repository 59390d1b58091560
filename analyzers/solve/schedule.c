/* A depth-first search without recursion gives the order; the longest way from a function with
 * nothing to wait for gives the level by which it is then sorted. */
#include "analyzers/solve/schedule.h"

#include "base/parallel.h"

/* The interpreter keeps notes on every body it has seen, so both start anew past this size. */
enum {
    WORKER_BODY_BYTES = 16 << 20
};

struct search {
    bool (*counts)(const struct edge *edge);
    bool *is_seen;
    VEC(struct step_down {
        struct function *function;
        size_t next_call;
    })
    stack;
    function_list finished;
};

struct ranked {
    struct function *function;
    uint32_t level, position;
};

struct pass {
    struct program *program;
    const function_list *order;
    void (*work)(struct program *program, struct function *function, struct worker *worker);
};

static void enter(struct search *search, struct function *function)
{
    if (search->is_seen[function->index] || function->is_initializer)
        return;
    search->is_seen[function->index] = true;
    VEC_PUSH(&search->stack, (struct step_down){function, 0});
}

static void search_from(struct search *search, struct function *root)
{
    enter(search, root);
    while (search->stack.count) {
        struct step_down *top = &VEC_LAST(&search->stack);

        if (top->next_call == top->function->calls.count) {
            VEC_PUSH(&search->finished, top->function);
            search->stack.count--;
            continue;
        }
        const struct edge *edge = &top->function->calls.items[top->next_call++];
        if (search->counts(edge))
            enter(search, edge->callee);
    }
}

/* Starting at the roots makes the edges that close cycles the recursive ones. */
static function_list callees_first(struct program *program, bool (*counts)(const struct edge *edge))
{
    struct search search = {counts, xcalloc(program->functions.count + 1, sizeof(bool))};

    VEC_EACH (function, &program->functions)
        if (function->is_used && (!function->callers.count || function->entries.count))
            search_from(&search, function);
    VEC_EACH (function, &program->functions)
        search_from(&search, function);
    free(search.is_seen);
    VEC_FREE(&search.stack);
    return search.finished;
}

static int compare_ranked(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;

    return a->level != b->level ? COMPARE(a->level, b->level) : COMPARE(a->position, b->position);
}

function_list schedule_callers_first(struct program *program,
                                     bool (*counts)(const struct edge *edge))
{
    function_list order = callees_first(program, counts);
    struct ranked *ranked = xcalloc(order.count + 1, sizeof *ranked);

    for (size_t i = 0; i < order.count; i++) {
        uint32_t position = (uint32_t)(order.count - 1 - i);

        order.items[i]->state->position = position;
        ranked[position] = (struct ranked){order.items[i], 0, position};
    }
    for (struct ranked *caller = ranked; caller < ranked + order.count; caller++)
        VEC_EACH (edge, &caller->function->calls) {
            struct ranked *callee = &ranked[edge->callee->state->position];

            if (caller < callee && callee->level <= caller->level && counts(edge))
                callee->level = caller->level + 1;
        }
    qsort(ranked, order.count, sizeof *ranked, compare_ranked);
    for (size_t i = 0; i < order.count; i++) {
        order.items[i] = ranked[i].function;
        order.items[i]->state->position = (uint32_t)i;
    }
    free(ranked);
    return order;
}

void worker_free(struct worker *worker)
{
    interp_free(worker->interp);
    worker->interp = NULL;
    arena_free(&worker->bodies);
    map_free(&worker->body_of);
    worker->body_of = (struct map){0};
}

void worker_tidy(struct worker *worker)
{
    arena_reset(&worker->scratch);
    if (worker->bodies.allocated > WORKER_BODY_BYTES)
        worker_free(worker);
}

static void announce(struct program *program, struct function *function)
{
    function->state->is_done = true;
    if (program->waiting) {
        pthread_mutex_lock(&program->progress_lock);
        pthread_cond_broadcast(&program->progress);
        pthread_mutex_unlock(&program->progress_lock);
    }
}

static void run_one(void *context, size_t index, unsigned thread)
{
    const struct pass *pass = context;
    struct worker *worker = &pass->program->workers[thread];

    pass->work(pass->program, pass->order->items[index], worker);
    worker_tidy(worker);
    announce(pass->program, pass->order->items[index]);
}

struct cycle {
    function_list members;
    uint32_t number, level;
};

struct cycle_pass {
    struct program *program;
    struct cycle *cycles;
    cycle_work *work;
    void *context;
};

static void run_cycle(void *context, size_t index, unsigned thread)
{
    const struct cycle_pass *pass = context;
    const function_list *members = &pass->cycles[index].members;
    struct worker *worker = &pass->program->workers[thread];

    if (members->count)
        pass->work(pass->context, members, worker);
    worker_tidy(worker);
    VEC_EACH (function, members)
        announce(pass->program, *function);
}

static int compare_cycles(const void *left, const void *right)
{
    const struct cycle *a = left, *b = right;

    return a->level != b->level ? COMPARE(a->level, b->level) : COMPARE(a->number, b->number);
}

/* Renumbers the cycles by level, so that neighbours in the order seldom wait for each other. */
static void order_cycles(struct program *program)
{
    size_t count = program->functions.count + 1;
    struct cycle *cycles = ARENA_ARRAY(&program->arena, struct cycle, count);

    VEC_EACH (function, &program->functions)
        if (!function->is_initializer)
            VEC_PUSH_IN(&program->arena, &cycles[function->state->cycle].members, function);
    for (uint32_t i = 0; i < count; i++) {
        cycles[i].number = i;
        VEC_EACH (function, &cycles[i].members)
            VEC_EACH (callee, &(*function)->state->needs) {
                const struct cycle *below = &cycles[(*callee)->state->cycle];

                if (below != &cycles[i] && cycles[i].level <= below->level)
                    cycles[i].level = below->level + 1;
            }
    }
    qsort(cycles, count, sizeof *cycles, compare_cycles);
    for (uint32_t i = 0; i < count; i++)
        VEC_EACH (function, &cycles[i].members)
            (*function)->state->cycle = i;
    program->cycles = cycles;
    program->cycle_count = count;
}

void schedule_cycles(struct program *program, cycle_work *work, void *context)
{
    if (!program->cycles)
        order_cycles(program);
    VEC_EACH (function, &program->functions)
        function->state->is_done = function->is_initializer;
    parallel_for(program->cycle_count, program->jobs, run_cycle,
                 &(struct cycle_pass){program, program->cycles, work, context});
}

void schedule_run(struct program *program, const function_list *order,
                  void (*work)(struct program *program, struct function *function,
                               struct worker *worker))
{
    struct pass pass = {program, order, work};

    VEC_EACH (function, order)
        (*function)->state->is_done = false;
    parallel_for(order->count, program->jobs, run_one, &pass);
}

void schedule_wait(struct program *program, const struct function *function)
{
    if (function->state->is_done)
        return;
    pthread_mutex_lock(&program->progress_lock);
    program->waiting++;
    while (!function->state->is_done)
        pthread_cond_wait(&program->progress, &program->progress_lock);
    program->waiting--;
    pthread_mutex_unlock(&program->progress_lock);
}

const struct ir_body *worker_body(struct program *program, struct worker *worker,
                                  const struct function *function)
{
    if (!worker->interp)
        worker->interp = interp_new();
    struct map_entry *known = map_entry(&worker->body_of, function->index);

    if (!known->value)
        known->value = (void *)program_decode(program, function, &worker->bodies);
    return known->value;
}
