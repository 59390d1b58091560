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

function_list schedule_order(struct program *program, enum direction direction,
                             bool (*counts)(const struct edge *edge))
{
    function_list order = callees_first(program, counts);
    struct ranked *ranked = xcalloc(order.count + 1, sizeof *ranked);

    for (size_t i = 0; i < order.count; i++) {
        uint32_t position = (uint32_t)(direction == CALLEES_FIRST ? i : order.count - 1 - i);

        order.items[i]->state->position = position;
        ranked[position] = (struct ranked){order.items[i], 0, position};
    }
    for (struct ranked *caller = ranked; caller < ranked + order.count; caller++)
        VEC_EACH (edge, &caller->function->calls) {
            struct ranked *callee = &ranked[edge->callee->state->position];
            struct ranked *first = direction == CALLEES_FIRST ? callee : caller;
            struct ranked *second = direction == CALLEES_FIRST ? caller : callee;

            if (first < second && second->level <= first->level && counts(edge))
                second->level = first->level + 1;
        }
    qsort(ranked, order.count, sizeof *ranked, compare_ranked);
    for (size_t i = 0; i < order.count; i++) {
        order.items[i] = ranked[i].function;
        order.items[i]->state->position = (uint32_t)i;
    }
    free(ranked);
    return order;
}

static void run_one(void *context, size_t index, unsigned thread)
{
    const struct pass *pass = context;
    struct program *program = pass->program;
    struct function *function = pass->order->items[index];
    struct worker *worker = &program->workers[thread];

    if (worker->bodies.allocated > WORKER_BODY_BYTES) {
        interp_free(worker->interp);
        worker->interp = NULL;
        arena_free(&worker->bodies);
    }
    pass->work(program, function, worker);
    arena_reset(&worker->scratch);

    function->state->is_done = true;
    if (program->waiting) {
        pthread_mutex_lock(&program->progress_lock);
        pthread_cond_broadcast(&program->progress);
        pthread_mutex_unlock(&program->progress_lock);
    }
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
    return function->is_inline && function->is_used
               ? program_body(program, function)
               : program_decode(program, function, &worker->bodies);
}
