#include "analyzers/solve/domain.h"

#include "ir/walk.h"

enum {
    MAX_STEPPED_DEPTH = 110, /* the interpreter's limit, less room for small inlines */
    VALUE_WALK_DEPTH = 8,
    COST_OF_UNKNOWN = 80,
};

static bool is_seed(void *context, const struct function *function)
{
    const struct domain *domain = context;

    return domain->is_seed(domain->self, function);
}

/* To its three leading bits, so that a small edit leaves the section as it was. */
static uint32_t rounded(uint64_t steps)
{
    unsigned shift = 0;

    while (steps >> shift >= 8)
        shift++;
    return steps > UINT32_MAX ? UINT32_MAX : (uint32_t)(steps >> shift << shift);
}

static void run_paths(void *context, struct task *task)
{
    const struct domain *domain = context;
    struct domain_run *run = arena_alloc(task->arena, domain->run_size);
    struct checker hooks = {.context = run};
    struct interp_result result;

    *run = (struct domain_run){domain,
                               task,
                               {.checkers = &hooks,
                                .checker_count = 1,
                                .asks_each_target = true,
                                .ignores_locks = true,
                                .max_depth = MAX_STEPPED_DEPTH}};
    if (domain->begin(run, &hooks)) {
        hooks.context = run;
        task_interpret(task, &run->request, &result);
        if (result.over_budget)
            task_give_up(task);
        if (run->section.cost < rounded(result.steps))
            run->section.cost = rounded(result.steps);
        if (domain->end)
            domain->end(run);
    }
    if (run->section.clauses.count)
        code_section(&(struct codec){&task->section}, &run->section);
}

static const void *adopt(void *context, const struct function *function, struct blob bytes,
                         struct arena *arena)
{
    struct section *section = ARENA_NEW(arena, struct section);
    struct codec codec = decoder_of(bytes, arena);

    (void)context, (void)function;
    code_section(&codec, section);
    return section;
}

void domain_solve(struct domain *domain)
{
    domain->pass =
        (struct pass){domain->pass.solver, domain->pass.basis, domain, is_seed, run_paths, adopt};
    pass_run(&domain->pass);
}

const struct section *domain_section(struct domain_run *run, const struct call_event *event)
{
    return event->callee ? task_section(run->task, event->callee->symbol) : NULL;
}

enum call_action domain_enter(struct domain_run *run, const struct path *path,
                              const struct call_event *event, bool is_needed)
{
    const struct ir_body *body = task_body(run->task, event->callee);
    size_t size = body ? ir_size(body) : COST_OF_UNKNOWN;

    for (const struct frame *frame = path_frame(path); frame; frame = frame->caller)
        if (frame->body == body)
            return CALL_DEFAULT;
    /* Whatever the paths before it have spent, one chain of small callees can be followed down. */
    if ((run->spent + size > run->domain->budget + (is_needed ? run->domain->reserve : 0) &&
         !(body && ir_is_wrapper(body))) ||
        path_frame(path)->depth >= MAX_STEPPED_DEPTH) {
        if (is_needed && body)
            task_give_up(run->task);
        return CALL_DEFAULT;
    }
    run->spent += size;
    return CALL_ENTER;
}

static void walk_within(struct path *path, struct value value, value_visitor *visit, void *context,
                        int depth)
{
    struct origin origin;

    if (!value.id || depth > VALUE_WALK_DEPTH)
        return;
    origin = value_origin(path, value);
    if (!visit(context, path, value, &origin) || origin.kind < ORIGIN_OFFSET)
        return;
    walk_within(path, origin.left, visit, context, depth + 1);
    if (origin.kind != ORIGIN_OFFSET)
        walk_within(path, origin.right, visit, context, depth + 1);
}

void walk_value(struct path *path, struct value value, value_visitor *visit, void *context)
{
    walk_within(path, value, visit, context, 0);
}

struct need {
    struct domain_run *run;
    struct clause clause;
};

static bool need_input(void *context, struct path *path, struct value value,
                       const struct origin *origin)
{
    struct need *need = context;

    if (origin->kind != ORIGIN_PARAM && origin->kind != ORIGIN_LOAD &&
        origin->kind != ORIGIN_GLOBAL)
        return true;
    need->clause.at = access_of_input(path, value);
    /* An element at an index that varies: its array stands for it. */
    if (!need->clause.at.root && origin->kind == ORIGIN_LOAD &&
        value_origin(path, origin->left).kind == ORIGIN_ELEMENT)
        need->clause.at = access_of_input(path, value_root(path, origin->left));
    if (need->clause.at.root)
        section_add_possible(&need->run->section, need->clause, need->run->task->arena);
    return false;
}

void domain_need(struct domain_run *run, struct path *path, struct value value, enum verb verb,
                 const char *subject)
{
    walk_value(path, value, need_input, &(struct need){run, {verb, .subject = subject}});
}

static bool is_marked(const struct path *path, struct value value)
{
    struct mark mark = {value.id - 1, MARK_SLOT_LIMIT - 1, 1};

    return path_next_mark(path, &mark) && mark.value == value.id;
}

static bool is_narrowed(const struct path *path, struct value value)
{
    struct number range;

    path_range(path, value, &range);
    return !number_is_any(&range) &&
           (range.width < POINTER_WIDTH || number_is_constant(&range, NULL));
}

/* True unless the way starts at a parameter that is passed on as it came, and leads through memory
 * of which the path knows nothing. */
static bool is_known(const struct path *path, const struct access_path *access,
                     const struct call_event *event)
{
    struct value value = value_uncast(path, access_start(access, event));
    struct stored cell;

    if (access->root == ACCESS_PARAM && (value_origin(path, value).kind != ORIGIN_PARAM ||
                                         is_marked(path, value) || is_narrowed(path, value)))
        return value.id != 0;
    for (uint32_t i = 0; i < access->step_count; i++) {
        bool is_found = false;

        for (uint32_t cursor = 0; !is_found && path_next_stored(path, &cursor, &cell);) {
            const struct origin base = value_origin(path, cell.base);

            is_found = cell.offset == access->steps[i].offset &&
                       (value.id ? cell.base.id == value.id
                                 : base.kind == ORIGIN_GLOBAL && base.global->symbol == access->id);
        }
        if (!is_found)
            return false;
        value = cell.value;
        if (cell.was_written || is_marked(path, value) || is_narrowed(path, value))
            return true;
    }
    return false;
}

bool domain_meets_needs(struct domain_run *run, struct path *path, const struct call_event *event)
{
    const struct section *callee = domain_section(run, event);

    if (!callee)
        return false;
    VEC_EACH (clause, &callee->clauses)
        if (clause->verb < FIRST_EFFECT && is_known(path, &clause->at, event))
            return true;
    VEC_EACH (clause, &callee->clauses) {
        struct clause own = *clause;
        const struct access_path start = access_of_input(path, access_start(&clause->at, event));

        if (clause->at.root == ACCESS_PARAM) {
            own.at.root = start.root;
            own.at.id = start.id;
            own.at.name = start.name;
        }
        if (clause->verb < FIRST_EFFECT && own.at.root)
            section_add_possible(&run->section, own, run->task->arena);
    }
    return false;
}

void domain_effect(struct domain_run *run, const struct path *path, struct value value,
                   struct value result, enum verb verb, const char *subject)
{
    const struct clause clause = {verb, access_of_output(path, value, result), subject};

    if (clause.at.root)
        section_add_possible(&run->section, clause, run->task->arena);
}

void domain_inherit(struct domain_run *run, const struct section *callee, enum verb verb)
{
    VEC_EACH (clause, &callee->clauses)
        if (clause->verb == verb)
            section_add_possible(
                &run->section,
                (struct clause){verb, .subject = clause->subject, .is_inherited = true},
                run->task->arena);
    if (run->section.cost < callee->cost)
        run->section.cost = callee->cost;
}

static bool assume_class(struct path *path, struct value result, enum result_class class)
{
    if (class == RESULT_ZERO)
        return path_assume_range(path, result, 0, 0);
    if (!result.is_signed && path_bounds(path, result).high > UINT32_MAX)
        return class == RESULT_ERROR ? path_assume_error(path, result)
                                     : path_assume_valid(path, result);
    return path_assume_nonzero(path, result) &&
           (class == RESULT_ERROR ? path_in_range(path, result, 1, 1) != ANSWER_YES
                                  : path_is_error(path, result) != ANSWER_YES);
}

static bool depends_on_result(const struct section *callee, unsigned results)
{
    VEC_EACH (clause, &callee->clauses)
        for (unsigned class = 1; clause->at.root && class < ANY_RESULT; class <<= 1)
            if (results & class && clause_is_certain(clause, class) &&
                !clause_is_certain(clause, results))
                return true;
    return false;
}

void domain_apply(struct path *path, const struct call_event *event, const struct section *callee,
                  outcome_hook *apply, void *context)
{
    unsigned results = callee->results & classify_result(path, event->result);

    /* A status that is dropped is another rule's concern. */
    if (!results || !event->insn->target || !depends_on_result(callee, results)) {
        apply(context, path, event, results);
        return;
    }
    for (unsigned class = 1; class < ANY_RESULT; class <<= 1) {
        struct path *fork = results & class ? path_fork(path) : NULL;

        if (fork && assume_class(fork, event->result, (enum result_class) class))
            apply(context, fork, event, class);
        else if (fork)
            path_end(fork);
    }
    path_end(path);
}
