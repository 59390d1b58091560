/* A memo is a task's questions, the hash of their answers, and its output. It is filed under all
 * else that the task rests on. Output is read from the memo whether that is old or has just been
 * made, so an update cannot differ from a fresh run. */
#include "analyzers/solve/pass.h"

#include "analyzers/solve/deeds.h"
#include "analyzers/solve/environment.h"
#include "analyzers/solve/schedule.h"
#include "base/hash.h"
#include "base/parallel.h"

enum {
    MAX_ROUNDS = 8 /* over one recursion, beyond the number of its functions */
};

struct task_memo {
    struct blob questions, section, facts;
    uint64_t answers, digest;
};

struct pass_slot {
    const void *section;
    uint64_t digest; /* 0 if callers have nothing to see */
    struct blob facts;
    bool is_stale, is_unsettled;
};

struct fact_set {
    blob_vec values;
    uint64_t hash;
};

struct running_task {
    struct environment environment; /* first: it is the context of `env` */
    struct task task;
};

struct arena *worker_scratch(struct worker *worker)
{
    return &worker->scratch;
}

struct arena *worker_kept(struct worker *worker)
{
    return &worker->kept;
}

struct worker *program_worker(struct program *program)
{
    return program->workers;
}

static struct environment *environment_of(const struct task *task)
{
    return task->env->context;
}

struct task *task_of_environment(void *context)
{
    return &((struct running_task *)context)->task;
}

bool solver_checks(const struct solver *solver, const struct function *function)
{
    return function->world == solver->world && function->is_used && !function->is_initializer &&
           !function->is_system && !function->has_errors;
}

/* The functions of one recursion are worked on by one thread, so they may look at one another. */
bool task_can_see(const struct task *task, const struct function *function)
{
    return function == task->function ||
           (!function->state->outline.is_modelled && !function->is_initializer &&
            function->state->cycle <= task->function->state->cycle);
}

static const struct pass_slot *visible_slot(const struct task *task, symbol_id symbol)
{
    struct program *program = task->pass->solver->program;
    const struct function *function = program_find(program, symbol);

    if (!function || !task->pass->adopt || !task_can_see(task, function))
        return NULL;
    if (function->state->cycle < task->function->state->cycle)
        schedule_wait(program, function);
    return &task->pass->slots[function->index];
}

const void *task_section(struct task *task, symbol_id function)
{
    const struct pass_slot *slot = visible_slot(task, function);

    environment_note(environment_of(task), ASK_SECTION, (uint64_t)function);
    return slot ? slot->section : NULL;
}

const void *pass_section(const struct pass *pass, const struct function *function)
{
    return pass->slots ? pass->slots[function->index].section : NULL;
}

const struct ir_body *task_body_of(struct task *task, const struct function *function)
{
    const struct solver *solver = task->pass->solver;

    environment_note(environment_of(task), ASK_BODY, (uint64_t)function->symbol);
    return solver_checks(solver, function) ? worker_body(solver->program, task->worker, function)
                                           : NULL;
}

const struct function *task_callee(struct task *task, const struct ir_global *callee)
{
    const struct function *function =
        callee ? program_find(task->pass->solver->program, callee->symbol) : NULL;

    if (callee)
        environment_note(environment_of(task), ASK_BODY, (uint64_t)callee->symbol);
    return function && solver_checks(task->pass->solver, function) ? function : NULL;
}

const struct ir_body *task_body(struct task *task, const struct ir_global *callee)
{
    const struct function *function = task_callee(task, callee);

    return function ? worker_body(task->pass->solver->program, task->worker, function) : NULL;
}

const struct function *task_with_callers(struct task *task, const struct ir_body *body)
{
    environment_note(environment_of(task), ASK_CALLERS, (uint64_t)body->symbol);
    return program_function_of(body);
}

uint64_t fact_key(const char *name, uint64_t a, uint64_t b)
{
    return hash_number(hash_string(a, name), b);
}

uint64_t code_key(const struct ir_body *body, const struct ir_insn *insn, struct ir_pos pos)
{
    const uint32_t parts[] = {pos.line, pos.column,
                              insn && insn->kind == IR_CALL ? program_site_of(body, insn->call) + 1
                                                            : 0};

    return hash_bytes((uint64_t)body->symbol, parts, sizeof parts);
}

void task_state_value(struct task *task, uint64_t key, struct strbuf *value)
{
    if (map_add(&task->seen, hash_bytes(key, value->data, value->length))) {
        put_u64(&task->facts, key);
        put_blob(&task->facts, value->data, value->length);
    }
    strbuf_free(value);
}

void task_state(struct task *task, uint64_t key)
{
    task_state_value(task, key, &(struct strbuf){0});
}

void task_state_number(struct task *task, uint64_t key, int64_t number)
{
    struct strbuf value = {0};

    put_signed(&value, number);
    task_state_value(task, key, &value);
}

int64_t fact_number(struct blob value)
{
    struct reader in = blob_reader(value);

    return get_signed(&in);
}

void solver_state(struct solver *solver, uint64_t key)
{
    if (!map_get(&solver->facts, key))
        map_put(&solver->facts, key, ARENA_NEW(&solver->arena, struct fact_set));
}

blob_vec solver_facts(const struct solver *solver, uint64_t key)
{
    const struct fact_set *set = map_get(&solver->facts, key);

    return set ? set->values : (blob_vec){0};
}

blob_vec task_facts(struct task *task, uint64_t key)
{
    environment_note(environment_of(task), ASK_FACT, key);
    return solver_facts(task->pass->solver, key);
}

static bool add_fact(struct solver *solver, uint64_t key, struct blob value)
{
    uint64_t hash = hash_bytes(key, value.bytes, value.length);

    if (!map_add(&solver->known_facts, hash))
        return false;
    struct map_entry *entry = map_entry(&solver->facts, key);

    if (!entry->value)
        entry->value = ARENA_NEW(&solver->arena, struct fact_set);
    struct fact_set *set = entry->value;

    VEC_PUSH_IN(&solver->arena, &set->values, value);
    set->hash = hash_number(set->hash, hash);
    return true;
}

void task_give_up(struct task *task)
{
    task_state_number(task, BUDGET_SPENT, task->function->body_id);
}

void task_interpret(struct task *task, struct interp_request *request, struct interp_result *result)
{
    request->body = task->body;
    request->env = task->env;
    request->is_trusting = true;
    interp_run(task->worker->interp, request, task->arena, result);
}

static uint64_t answer_for_task(void *context, enum question question, uint64_t about)
{
    const struct task *task = context;

    if (question == ASK_DEED)
        return deeds_answer(task->pass->solver, about);
    if (question == ASK_SECTION) {
        const struct pass_slot *slot = visible_slot(task, (symbol_id)about);

        return slot ? slot->digest + 1 : 0;
    }
    const struct fact_set *set = map_get(&task->pass->solver->facts, about);

    return set ? set->hash : 0;
}

static uint64_t answers_of(struct task *task, struct blob questions)
{
    return answers_hash_with(task->pass->solver->program, questions, answer_for_task, task);
}

static void code_memo(struct codec *codec, struct task_memo *memo)
{
    code_blob(codec, &memo->questions);
    CODE_NUMBER(codec, memo->answers);
    code_blob(codec, &memo->section);
    CODE_NUMBER(codec, memo->digest);
    code_blob(codec, &memo->facts);
}

static struct task_memo memo_of(struct blob bytes)
{
    struct codec codec = decoder_of(bytes, NULL);
    struct task_memo memo = {0};

    code_memo(&codec, &memo);
    return memo;
}

static bool still_holds(void *task, struct blob bytes)
{
    const struct task_memo memo = memo_of(bytes);

    return memo.answers == answers_of(task, memo.questions);
}

static struct blob do_task(struct running_task *running,
                           void (*work)(void *context, struct task *task), void *context)
{
    struct task *task = &running->task;
    struct program *program = task->pass->solver->program;
    struct strbuf bytes = {0};
    struct task_memo memo;

    environment_begin(&running->environment, program, task->function->world, ALL_SUMMARIES,
                      task->worker);
    running->environment.is_for_lint = true;
    task->env = &running->environment.env;
    task->body = worker_body(program, task->worker, task->function);
    work(context, task);
    map_free(&task->seen);
    memo.questions = environment_end(&running->environment, task->arena);
    memo.answers = answers_of(task, memo.questions);
    memo.section = blob_finish(&task->section, task->arena);
    memo.facts = blob_finish(&task->facts, task->arena);
    memo.digest = task->digest          ? task->digest - 1
                  : memo.section.length ? blob_hash(memo.section)
                                        : 0;
    code_memo(&(struct codec){&bytes}, &memo);
    return blob_finish(&bytes, task->arena);
}

static struct task_memo perform(const struct pass *pass, const struct function *function,
                                uint64_t variant, void (*work)(void *context, struct task *task),
                                void *context, struct worker *worker)
{
    struct running_task running = {
        .task = {.pass = pass, .function = function, .worker = worker, .arena = &worker->scratch}};
    const uint64_t parts[] = {pass->solver->basis, pass->basis, variant, function_hash(function),
                              callers_hash(function)};
    uint64_t key = hash_bytes(0, parts, sizeof parts);
    struct blob memo = memo_store_find(pass->solver->memos, key, still_holds, &running.task);

    if (!memo.length)
        memo = memo_store_add(pass->solver->memos, key, do_task(&running, work, context));
    return memo_of(memo);
}

struct blob pass_ask(const struct pass *pass, const struct function *function, uint64_t variant,
                     void (*work)(void *context, struct task *task), void *context,
                     struct worker *worker)
{
    return perform(pass, function, variant, work, context, worker).section;
}

static bool is_due(const struct pass *pass, const struct function *function)
{
    bool has_cause = !pass->is_seed;

    if (!solver_checks(pass->solver, function))
        return false;
    for (size_t i = 0; pass->adopt && i < function->state->needs.count; i++) {
        const struct function *callee = function->state->needs.items[i];

        if (callee->state->cycle < function->state->cycle)
            schedule_wait(pass->solver->program, callee);
        has_cause |= pass->slots[callee->index].digest != 0;
    }
    return has_cause || pass->is_seed(pass->context, function);
}

/* True if its callers have something else to see. */
static bool work_on(struct pass *pass, const struct function *function, struct worker *worker)
{
    struct pass_slot *slot = &pass->slots[function->index];
    uint64_t before = slot->digest;

    if (!is_due(pass, function))
        return false;
    const struct task_memo memo = perform(pass, function, 0, pass->work, pass->context, worker);

    slot->facts = memo.facts;
    slot->digest = memo.digest;
    slot->section = pass->adopt && memo.section.length
                        ? pass->adopt(pass->context, function, memo.section, &worker->kept)
                        : NULL;
    worker_tidy(worker);
    return slot->digest != before;
}

static void work_on_cycle(void *context, const function_list *cycle, struct worker *worker)
{
    struct pass *pass = context;
    bool is_stale = true;

    for (size_t round = 0; is_stale; round++) {
        is_stale = false;
        VEC_EACH (function, cycle) {
            struct pass_slot *slot = &pass->slots[(*function)->index];

            if (round && !slot->is_stale)
                continue;
            slot->is_stale = false;
            slot->is_unsettled = round >= MAX_ROUNDS + cycle->count;
            if (slot->is_unsettled || !work_on(pass, *function, worker))
                continue;
            VEC_EACH (edge, &(*function)->callers)
                if ((*edge)->caller->state->cycle == (*function)->state->cycle)
                    pass->slots[(*edge)->caller->index].is_stale = is_stale = true;
        }
    }
}

static void work_on_index(void *context, size_t index, unsigned thread)
{
    struct pass *pass = context;
    struct program *program = pass->solver->program;

    work_on(pass, &program->functions.items[index], &program->workers[thread]);
}

bool pass_run(struct pass *pass)
{
    struct solver *solver = pass->solver;
    struct program *program = solver->program;
    bool has_news = false;

    pass_free(pass);
    pass->slots = xcalloc(program->functions.count + 1, sizeof *pass->slots);
    if (pass->adopt)
        schedule_cycles(program, work_on_cycle, pass);
    else
        parallel_for(program->functions.count, program->jobs, work_on_index, pass);
    VEC_EACH (function, &program->functions) {
        const struct pass_slot *slot = &pass->slots[function->index];
        struct strbuf id = {0};

        for (struct codec in = decoder_of(slot->facts, NULL); in.in.next < in.in.end;) {
            uint64_t key = get_u64(&in.in);
            struct blob value;

            code_blob(&in, &value);
            has_news |= add_fact(solver, key, value);
        }
        if (!slot->is_unsettled)
            continue;
        put_signed(&id, function->body_id);
        add_fact(solver, BUDGET_SPENT, blob_finish(&id, &solver->arena));
    }
    if (!pass->adopt)
        pass_free(pass);
    return has_news;
}

void pass_free(struct pass *pass)
{
    free(pass->slots);
    pass->slots = NULL;
}

void solver_free(struct solver *solver)
{
    deeds_free(solver);
    map_free(&solver->facts);
    map_free(&solver->known_facts);
    arena_free(&solver->arena);
}
