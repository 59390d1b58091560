#include "lint/checks/member_uses.h"

#include "base/hash.h"
#include "db/body_facts.h"

enum {
    BLOCKS_TO_LOCK = 4, /* further tests may stand between a test and the lock */
    ANY_RECORD = 1,
};

struct scan {
    const struct watch *watch;
    const struct use_settings *settings;
    struct task *task;
    member_use_vec found;
    struct ir_pos pos;
    uint32_t lock_line;
    bool has_lock, stores_constant, starts_loop;
};

static uint64_t hash_record(const struct ir_type *record)
{
    return ir_is_record(record) && record->name ? hash_string(0, record->name) : 0;
}

static uint64_t fact_uses(const struct lint *lint, const struct function *function)
{
    return lint_key(lint, "uses", (uint64_t)function->body_id);
}

static uint64_t fact_owns(const struct lint *lint, const struct function *function, uint64_t record)
{
    return lint_key(lint, "owns", hash_number(record, (uint64_t)function->body_id));
}

static uint64_t fact_is_scratch(const struct lint *lint, uint64_t record)
{
    return lint_key(lint, "is on some stack", record);
}

static void code_uses(struct codec *codec, member_use_vec *uses)
{
    CODE_EACH (codec, use, uses) {
        CODE_NUMBER(codec, use->kind);
        CODE_NUMBER(codec, use->thing);
        code_string(codec, &use->name);
        CODE_NUMBER(codec, use->owner);
        CODE_NUMBER(codec, use->whole);
        CODE_NUMBER(codec, use->byte);
        code_position(codec, &use->pos);
        CODE_NUMBER(codec, use->is_pointer);
        CODE_NUMBER(codec, use->takes_lock);
        CODE_NUMBER(codec, use->starts_loop);
        CODE_NUMBER(codec, use->lock_line);
    }
}

/* Through the variables that only name a part of another object. */
static const struct ir_expr *whole_of(const struct ir_body *body, const struct ir_expr *lvalue)
{
    const struct ir_expr *root = ir_root(lvalue);

    for (int i = 0;
         i < IR_DEPTH_LIMIT && root->kind == IR_DEREF && syntax_addressed(body, root->left); i++)
        root = ir_root(syntax_addressed(body, root->left));
    return root;
}

static void add(struct scan *scan, enum use_kind kind, const struct ir_expr *lvalue)
{
    const struct ir_body *body = scan->task->body;
    struct member_use use = {kind, .pos = lvalue->pos.line ? lvalue->pos : scan->pos};

    while (kind >= USE_ENLISTS && lvalue->kind == IR_INDEX)
        lvalue = lvalue->left;
    const struct ir_expr *whole = whole_of(body, lvalue);

    if (lvalue->kind == IR_GLOBAL && kind >= USE_ENLISTS) {
        use.thing = lvalue->global->symbol;
        use.name = lvalue->global->name;
    } else if (lvalue->kind == IR_MEMBER && lvalue->field->owner && whole->kind != IR_LOCAL) {
        use.thing = lvalue->field->symbol;
        use.is_pointer = lvalue->type->kind == IR_TYPE_POINTER;
        use.owner = hash_string(0, lvalue->field->owner);
        use.whole = whole->kind == IR_GLOBAL ? 0 : hash_record(whole->type) | ANY_RECORD;
        use.byte = lvalue->field->bit_width == 1 && scan->stores_constant
                       ? hash_number(use.owner + (uint64_t)scan->task->function->tree_id,
                                     lvalue->field->bit_offset / 8)
                       : 0;
        use.lock_line = kind == USE_TESTS_EARLY ? scan->lock_line : 0;
    }
    use.takes_lock = scan->has_lock;
    use.starts_loop = scan->starts_loop;
    if (use.thing)
        VEC_PUSH_IN(scan->task->arena, &scan->found, use);
}

static void own(const struct scan *scan, const struct ir_type *record)
{
    if (hash_record(record))
        task_state(scan->task, fact_owns(scan->watch->lint, scan->task->function,
                                         hash_record(record) | ANY_RECORD));
}

/* The object that the pointer leads to, and those that it is a part of. */
static void own_pointee(const struct scan *scan, const struct ir_expr *pointer)
{
    const struct ir_body *body = scan->task->body;
    const struct ir_expr *part = syntax_addressed(body, pointer);

    if (ir_strip_casts(pointer)->type->kind == IR_TYPE_POINTER)
        own(scan, ir_strip_casts(pointer)->type->target);
    if (part)
        own(scan, whole_of(body, part)->type);
    for (; part; part = part->kind == IR_MEMBER || part->kind == IR_INDEX ? part->left : NULL)
        own(scan, part->type);
}

static void note_followed(void *scan, const struct ir_expr *expr)
{
    if (expr->kind == IR_DEREF && expr->left->kind == IR_MEMBER)
        add(scan, USE_FOLLOWS, expr->left);
}

static void note_walk(void *context, const struct ir_expr *expr)
{
    struct scan *scan = context;
    const struct ir_expr *head = expr->left;

    if (expr->kind != IR_MEMBER || !syntax_is_any_member(expr->field, &scan->settings->links))
        return;
    if (head->kind == IR_DEREF)
        head = syntax_addressed(scan->task->body, head->left);
    if (head)
        add(scan, USE_WALKS, head);
}

/* The members that a test reads for their own value. */
static void note_tests(struct scan *scan, const struct ir_expr *expr)
{
    expr = expr ? ir_defining(scan->task->body, expr) : NULL;
    if (expr && expr->kind == IR_MEMBER) {
        add(scan, scan->lock_line ? USE_TESTS_EARLY : USE_TESTS, expr);
    } else if (expr && expr->kind >= IR_NEGATE) {
        note_tests(scan, expr->left);
        note_tests(scan, expr->right);
    }
}

static bool takes_lock(const struct scan *scan, const struct ir_insn *insn)
{
    const struct interp_env *env = scan->task->env;
    const struct api_function *api = model_call(env->model, env->world, insn->call);

    return api && api->locks.count && VEC_LAST(&api->locks).action == API_ACQUIRE &&
           VEC_LAST(&api->locks).arg != API_NO_ARG && !VEC_LAST(&api->locks).is_try;
}

/* The line at which a lock is taken, if nothing but tests lies between the block and that. */
static uint32_t next_lock(const struct scan *scan, const struct ir_block *from, int blocks_left)
{
    const struct ir_body *body = scan->task->body;

    for (uint32_t n = 0; blocks_left && n < from->next_count; n++) {
        const struct ir_block *block = &body->blocks[from->next[n]];
        bool is_plain = block > from && !block->label;
        uint32_t line = 0;

        for (uint32_t i = 0; is_plain && i < block->insn_count; i++) {
            const struct ir_insn *insn = &block->insns[i];

            if (insn->kind == IR_CALL && takes_lock(scan, insn))
                return insn->pos.line;
            is_plain = insn->kind == IR_CALL ? insn->call->from_macro && insn->target
                                             : insn->target && insn->target->kind == IR_LOCAL;
        }
        if (is_plain && (line = next_lock(scan, block, blocks_left - 1)))
            return line;
    }
    return 0;
}

static void scan_insn(struct scan *scan, const struct ir_insn *insn)
{
    const struct ir_body *body = scan->task->body;
    const struct operations *operations = &scan->watch->operations;

    scan->pos = insn->pos;
    ir_walk_insn(insn, note_followed, scan);
    if (insn->kind == IR_CALL) {
        const struct ir_expr *head =
            operations_written(operations, scan->settings->enlists, insn->call, "head");

        scan->has_lock |= takes_lock(scan, insn);
        if (head && syntax_addressed(body, head))
            add(scan, USE_ENLISTS, syntax_addressed(body, head));
        if (!operations_row_of(operations, scan->settings->owns, insn->call))
            return;
        if (insn->call->arg_count)
            own_pointee(scan, insn->call->args[0]);
        else
            task_state(scan->task, fact_owns(scan->watch->lint, scan->task->function, 0));
    }
    if (insn->kind != IR_ASSIGN)
        return;
    const struct ir_insn *maker = syntax_defining_call(body, insn->value);
    const struct ir_expr *value = ir_strip_casts(insn->value);

    scan->stores_constant = value->kind == IR_CONST;
    if (maker && operations_row_of(operations, scan->settings->owns, maker->call))
        own_pointee(scan, insn->target);
    add(scan,
        insn->target->type->kind == IR_TYPE_POINTER && value->kind == IR_CONST &&
                !value->constant.value
            ? USE_CLEARS
            : USE_STORES,
        insn->target);
    /* A walk that takes no lock by design reads each link once, through a cast. */
    if (value->kind != IR_DEREF)
        ir_walk_expr(value, note_walk, scan);
}

void member_uses_survey(const struct watch *watch, const struct use_settings *settings,
                        struct task *task)
{
    const struct ir_body *body = task->body;
    struct scan scan = {watch, settings, task};
    struct strbuf bytes = {0};

    if (watch_body_is_logger(watch, body))
        return;
    if (operations_has_call(&watch->operations, settings->withdraws, body))
        lint_sow(watch->lint, task, "withdraws");
    if (watch_root_is_held_in(&(struct watch_run){.task = task}, &settings->owner_members) ||
        body->is_exposed)
        task_state(task, fact_owns(watch->lint, task->function, 0));
    for (const struct ir_block *block = body->blocks; block < body->blocks + body->reachable_count;
         block++) {
        scan.starts_loop = block->exit == IR_JUMP && body->blocks[block->next[0]].is_loop_head;
        for (uint32_t i = 0; i < block->insn_count; i++)
            scan_insn(&scan, &block->insns[i]);
        if (!block->value)
            continue;
        scan.pos = block->exit_pos;
        ir_walk_expr(block->value, note_followed, &scan);
        scan.lock_line = block->exit == IR_BRANCH && block->origin != IR_FROM_LOOP
                             ? next_lock(&scan, block, BLOCKS_TO_LOCK)
                             : 0;
        if (block->exit != IR_RETURN)
            note_tests(&scan, block->value);
    }
    for (uint32_t i = 0; i < body->local_count; i++)
        if (hash_record(body->locals[i].type))
            task_state(task, fact_is_scratch(watch->lint, hash_record(body->locals[i].type)));
    if (!scan.found.count)
        return;
    code_uses(&(struct codec){&bytes}, &scan.found);
    task_state_value(task, fact_uses(watch->lint, task->function), &bytes);
}

static access_lock_vec copy_locks(const access_lock_vec *locks, struct strmap *names,
                                  struct arena *arena)
{
    access_lock_vec copy = {0};

    VEC_EACH (lock, locks) {
        struct strmap_entry *name = strmap_entry(names, lock->class);

        if (!name->value)
            name->value = arena_strdup(arena, lock->class);
        VEC_PUSH_IN(arena, &copy, (struct access_lock){"", name->value, lock->is_certain});
    }
    return copy;
}

/* That of the thing itself; for a global, any on its line. */
static const struct flow_access *access_of(const flow_access_vec *accesses,
                                           const struct member_use *use)
{
    VEC_EACH (access, accesses)
        if (access->place.line == use->pos.line && (use->name || access->member == use->thing))
            return access;
    return NULL;
}

static const struct flow_access *access_after(const flow_access_vec *accesses, uint32_t line)
{
    const struct flow_access *first = NULL;

    VEC_EACH (access, accesses)
        if (access->place.line > line && (!first || access->place.line < first->place.line))
            first = access;
    return first;
}

static access_lock_vec locks_of_some_callers(const struct lint *lint,
                                             const struct function *function, struct strmap *names,
                                             struct arena *scratch)
{
    const struct inherited inherited = body_inherited(lint->db, function->body_id, scratch);
    access_lock_vec locks = {0};

    VEC_EACH (lock, &inherited.circumstances)
        if (lock->kind == HELD_SOMETIMES)
            VEC_PUSH_IN(scratch, &locks, (struct access_lock){lock->key, lock->class});
    return copy_locks(&locks, names, lint->arena);
}

static void load_function(struct member_uses *uses, const struct function *function,
                          struct blob bytes, struct strmap *names)
{
    struct arena scratch = {0}, *arena = uses->lint->arena;
    struct codec codec = decoder_of(bytes, &scratch);
    const flow_access_vec accesses =
        flow_body_accesses(uses->lint->db, function->body_id, &scratch);
    member_use_vec own = {0};

    const access_lock_vec callers_locks =
        locks_of_some_callers(uses->lint, function, names, &scratch);

    code_uses(&codec, &own);
    VEC_EACH (use, &own) {
        const struct flow_access *access = access_of(&accesses, use);
        const struct flow_access *later =
            use->lock_line ? access_after(&accesses, use->lock_line) : NULL;

        if (!access)
            continue;
        use->function = function;
        use->callers_locks = callers_locks;
        use->locks = copy_locks(&access->locks, names, arena);
        if (later)
            use->later_locks = copy_locks(&later->locks, names, arena);
        VEC_PUSH(&uses->all, *use);
    }
    arena_free(&scratch);
}

static void file_under(struct map *map, uint64_t key, const struct member_use *use,
                       struct arena *arena)
{
    struct map_entry *entry = map_entry(map, key);

    if (!entry->value)
        entry->value = ARENA_NEW(arena, use_list);
    VEC_PUSH_IN(arena, (use_list *)entry->value, use);
}

static bool is_owner(const struct lint *lint, const struct function *function,
                     const struct member_use *use)
{
    return solver_facts(lint->solver, fact_owns(lint, function, 0)).count ||
           (use->whole &&
            (solver_facts(lint->solver, fact_owns(lint, function, use->whole)).count ||
             solver_facts(lint->solver, fact_owns(lint, function, use->owner | ANY_RECORD)).count));
}

static bool leaves_owners(struct propagation *upwards, const struct arrival *from,
                          const struct edge *edge)
{
    const struct member_uses *uses = upwards->context;

    return edge->passes_context && !edge->is_per_driver &&
           !is_owner(uses->lint, edge->caller, from->origin);
}

void member_uses_load(struct member_uses *uses, struct lint *lint)
{
    struct strmap names = {0};

    *uses = (struct member_uses){
        lint, .upwards = {lint->program, TO_CALLERS, uses, leaves_owners, .arena = lint->arena}};
    VEC_EACH (function, program_functions(lint->program)) {
        const blob_vec bytes = solver_facts(lint->solver, fact_uses(lint, function));

        if (bytes.count)
            load_function(uses, function, bytes.items[0], &names);
    }
    strmap_free(&names);
    VEC_EACH (use, &uses->all) {
        file_under(&uses->by_thing, (uint64_t)use->thing, use, lint->arena);
        if (use->byte && use->kind == USE_STORES)
            file_under(&uses->by_byte, use->byte, use, lint->arena);
    }
}

void member_uses_free(struct member_uses *uses)
{
    map_free(&uses->by_thing);
    map_free(&uses->by_byte);
    map_free(&uses->sharing);
    VEC_FREE(&uses->all);
    propagation_free(&uses->upwards);
}

static bool is_way_in(const struct function *function)
{
    VEC_EACH (edge, &function->callers)
        if (!(*edge)->passes_context || (*edge)->is_per_driver)
            return true;
    return !function->callers.count;
}

static bool is_interrupt(const struct function *function)
{
    VEC_EACH (entry, &function->entries)
        if (entry->context > CONTEXT_PROCESS)
            return true;
    return false;
}

static bool comes_from(struct member_uses *uses, const struct member_use *use,
                       bool (*is_start)(const struct function *function))
{
    if (is_owner(uses->lint, use->function, use))
        return false;
    propagation_restart(&uses->upwards);
    propagation_seed(&uses->upwards, (struct arrival){use->function, .origin = use});
    propagate(&uses->upwards);
    VEC_EACH (arrival, &uses->upwards.arrivals)
        if (is_start((*arrival)->function))
            return true;
    return false;
}

bool use_is_shared(struct member_uses *uses, const struct member_use *use)
{
    struct map_entry *known = map_entry(
        &uses->sharing, hash_number(hash_number(use->whole, use->owner), use->function->index));

    if (!known->number)
        known->number = 1 + comes_from(uses, use, is_way_in);
    return known->number > 1;
}

bool use_interrupts(struct member_uses *uses, const struct member_use *use)
{
    return comes_from(uses, use, is_interrupt);
}

bool use_is_direct(const struct member_use *use)
{
    return use->whole == (use->owner | ANY_RECORD);
}

bool use_lies_in(const struct member_use *use, uint64_t record)
{
    return use->owner == record || use->whole == (record | ANY_RECORD);
}

const struct access_lock *use_lock(const access_lock_vec *locks, const char *class)
{
    VEC_EACH (lock, locks)
        if (lock->class == class)
            return lock;
    return NULL;
}

bool use_may_be_of_local(const struct member_uses *uses, const struct member_use *use)
{
    return solver_facts(uses->lint->solver, fact_is_scratch(uses->lint, use->owner)).count;
}

bool use_may_empty_list(const struct member_uses *uses, const struct member_use *use)
{
    return lint_is_seed(uses->lint, use->function, "withdraws");
}
