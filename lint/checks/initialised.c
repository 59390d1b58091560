/* initialised: the members or bytes that a call reads have been written on every path to it. */
#include "base/hash.h"
#include "lint/formulas/scope.h"

enum {
    SLOT_COPIED = SLOT_OWN_SOFT, /* a doubtful value that came from some other variable */
    SLOT_ENTERED,                /* plus the number of a loop */
    HELPER_SIZE_LIMIT = 400,
    ELEMENTS_CHECKED = 8,
    NESTING_NAMED = 4,
    LOOPS_TOLD_APART = 1 << 20,
};

struct demand {
    const struct lint_rule *rule;
    const struct operation *operation;
    const struct formula *when, *object, *size, *count;
    formula_vec members;
};

struct demands {
    struct watch watch;
    VEC(struct demand) all;
};

/* Members are looked up in the object, so they are no operands. */
static bool read_demand(struct demands *self, const struct lint_rule *rule,
                        const struct yaml_node *node, struct error *err)
{
    static const char *const KEYS[] = {"on",      "calls", "when",  "object",
                                       "members", "size",  "count", NULL};
    struct formula_pool *pool = &self->watch.formulas;
    struct demand demand = {.rule = rule};
    size_t first = pool->nodes.count;

    if (!yaml_check_keys(node, KEYS, err) || !yaml_require(node, "object", err) ||
        !(demand.operation = operations_select(&self->watch.operations, node, err)) ||
        !formula_read(pool, yaml_get(node, "when"), &demand.when, err) ||
        !formula_read(pool, yaml_get(node, "object"), &demand.object, err) ||
        !formula_read(pool, yaml_get(node, "size"), &demand.size, err) ||
        !formula_read(pool, yaml_get(node, "count"), &demand.count, err) ||
        !operations_check_names(&self->watch.operations, demand.operation, first, err) ||
        !formula_read_list(pool, yaml_get(node, "members"), &demand.members, err))
        return false;
    if (!demand.size == !demand.members.count)
        return yaml_error(node, err, "give either 'members' or 'size'");
    VEC_PUSH_IN(pool->arena, &self->all, demand);
    return true;
}

static bool read_rule(void *self, const struct lint_rule *rule, struct error *err)
{
    if (!yaml_expect(rule->settings, YAML_LIST, err))
        return false;
    YAML_EACH (node, rule->settings)
        if (!read_demand(self, rule, node, err))
            return false;
    return true;
}

static void print_member(struct strbuf *out, const struct formula *member)
{
    if (member->kind == FORMULA_MEMBER) {
        print_member(out, member->parts[0]);
        strbuf_putc(out, '.');
    }
    strbuf_puts(out, member->name ? member->name : "?");
}

/* "'wr'" for a local, and else "memory". */
static const char *name_object(struct scope *scope, struct value address)
{
    struct origin origin = value_origin(scope->path, value_root(scope->path, address));

    return origin.kind == ORIGIN_LOCAL && origin.name
               ? arena_printf(scope->run->task->arena, "'%s'", origin.name)
               : "allocated memory";
}

static void report(const struct demand *demand, struct scope *scope, struct value address,
                   const char *unwritten)
{
    struct origin origin = value_origin(scope->path, value_root(scope->path, address));
    struct lint_finding finding = {.rule = demand->rule};
    struct blame blame = scope_blame(scope, demand->object);
    struct arena *arena = scope->run->task->arena;

    finding.message =
        arena_printf(arena, "'%s' reads %s of %s, which nothing has set",
                     syntax_call_name(scope->event->call), unwritten, name_object(scope, address));
    if (origin.kind == ORIGIN_LOCAL && origin.frame)
        witness_add(&finding.steps, arena,
                    code_place_on_path(origin.frame, origin.frame->body->locals[origin.index].pos),
                    "%s is declared without a value", name_object(scope, address));
    else if (origin.kind == ORIGIN_CALL && origin.frame && origin.insn)
        witness_add(&finding.steps, arena, code_place_on_path(origin.frame, origin.insn->pos),
                    "the memory is allocated here, and not cleared");
    watch_report(scope->run, &blame, &finding);
}

static void check_members(const struct demand *demand, struct scope *scope, struct location record)
{
    struct scope inside = {.run = scope->run, .path = scope->path, .record = record};
    struct strbuf names = {0};

    VEC_EACH (member, &demand->members) {
        struct term term = scope_evaluate(&inside, *member);

        if (!term.location.type ||
            path_first_unwritten(scope->path, path_location_address(scope->path, &term.location),
                                 term.size) < 0)
            continue;
        strbuf_puts(&names, names.length ? ", '" : "'");
        print_member(&names, *member);
        strbuf_putc(&names, '\'');
    }
    if (names.length)
        report(demand, scope, record.address, strbuf_text(&names));
    strbuf_free(&names);
}

static void check_records(const struct demand *demand, struct scope *scope, struct term *object)
{
    struct location record = object->type && ir_is_record(object->type)
                                 ? object->location
                                 : scope_member(scope, object, "").location;
    int64_t count = 1, size = watch_size_of(scope->run, scope->path, record.type);

    if (!record.type || (demand->count && !scope_constant(scope, demand->count, &count)))
        return;
    record = (struct location){path_location_address(scope->path, &record), NULL, record.type};
    for (int64_t i = 0; i < count && i < ELEMENTS_CHECKED; i++) {
        check_members(demand, scope, record);
        if (size <= 0)
            break;
        record.address = path_offset(scope->path, record.address, size);
    }
}

static const struct ir_field *field_at(const struct ir_layout *layout, int64_t offset)
{
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const struct ir_field *field = &layout->fields[i];
        int64_t start = (int64_t)(field->bit_offset / 8);

        if (offset >= start && offset < start + field->type->size)
            return field;
    }
    return NULL;
}

/* "'caps.reserved'", "the padding at byte 12" or "byte 12". */
static const char *name_byte(struct scope *scope, const struct ir_type *type, int64_t offset)
{
    struct arena *arena = scope->run->task->arena;
    const char *name = NULL;
    int64_t rest = offset;

    for (int i = 0; i < NESTING_NAMED; i++) {
        const struct ir_layout *layout = watch_layout(scope->run, scope->path, type);
        const struct ir_field *field = layout ? field_at(layout, rest) : NULL;

        if (layout && !field && (uint64_t)rest < layout->size)
            return arena_printf(arena, "the padding at byte %lld", (long long)offset);
        if (!field)
            break;
        name = name ? arena_printf(arena, "%s.%s", name, field->name) : field->name;
        rest -= (int64_t)(field->bit_offset / 8);
        type = field->type;
    }
    return name ? arena_printf(arena, "'%s'", name)
                : arena_printf(arena, "byte %lld", (long long)offset);
}

/* Also one that only some of the paths joined in this one have written. A member that was set from
 * another variable counts as written, whatever is thought of that variable. */
static int64_t first_unwritten(struct path *path, struct value pointer, int64_t size)
{
    int64_t start = 0, from = 0, first;
    struct value base = value_base(path, pointer, &start);
    struct stored stored;

    for (uint32_t cursor = 0; path_next_stored(path, &cursor, &stored);) {
        int64_t at = stored.offset - start;

        if (stored.base.id != base.id || !stored.field || at < from || at >= size ||
            path_is_uninitialised(path, stored.value) == ANSWER_NO)
            continue;
        first = path_first_unwritten(path, path_offset(path, pointer, from), at - from);
        if (first >= 0 || !path_mark(path, stored.value.id, SLOT_COPIED))
            return first >= 0 ? from + first : at;
        from = at + stored.field->type->size;
    }
    first = from < size ? path_first_unwritten(path, path_offset(path, pointer, from), size - from)
                        : -1;
    return first >= 0 ? from + first : -1;
}

static void check_bytes(const struct demand *demand, struct scope *scope, const struct term *object)
{
    struct term size = scope_evaluate(scope, demand->size);
    struct interval bounds = number_bounds(&size.range, true);
    int64_t start = 0, offset;
    struct origin origin =
        value_origin(scope->path, value_base(scope->path, object->value, &start));
    const struct ir_type *type = origin.kind == ORIGIN_LOCAL && origin.frame
                                     ? origin.frame->body->locals[origin.index].type
                                     : NULL;

    /* min(sizeof(reply), room) may be all of it; of any other size, only its least is sure. */
    if (!type || !ir_is_record(type) || bounds.high > type->size - start || bounds.low < 0)
        bounds.high = bounds.low;
    if (bounds.high <= 0 || !object->value.id)
        return;
    offset = first_unwritten(scope->path, object->value, (int64_t)bounds.high);
    if (offset >= 0)
        report(demand, scope, object->value, name_byte(scope, type, start + offset));
}

static void apply(const struct demand *demand, struct scope *scope)
{
    struct term object;
    enum answer applies = scope_holds(scope, demand->when);

    if (applies == ANSWER_NO)
        return;
    object = scope_evaluate(scope, demand->object);
    domain_need(&scope->run->domain, scope->path,
                object.value.id ? object.value : object.location.address, NEEDS_WRITTEN,
                syntax_call_name(scope->event->call));
    if (applies == ANSWER_MAYBE)
        return;
    if (demand->size)
        check_bytes(demand, scope, &object);
    else
        check_records(demand, scope, &object);
}

/* A summary says only roughly what a helper fills in. */
static bool may_fill_in_record(const struct watch_run *run, struct path *path,
                               const struct call_event *event)
{
    const struct ir_body *body = task_body(run->task, event->callee);

    if (!body || (event->api && event->api->replaces_body) || ir_size(body) > HELPER_SIZE_LIMIT)
        return false;
    for (uint32_t i = 0; i < event->call->arg_count; i++) {
        const struct ir_type *type = event->call->args[i]->type;
        struct origin origin;

        if (!syntax_is_record_pointer(type))
            continue;
        origin = value_origin(path, value_root(path, event->args[i]));
        if ((origin.kind == ORIGIN_LOCAL || origin.kind == ORIGIN_CALL) &&
            path_first_unwritten(path, value_root(path, event->args[i]), -1) >= 0)
            return true;
    }
    return false;
}

/* Without an argument that points to memory of this run's own, a callee finds its faults alone. */
static bool passes_own_memory(struct path *path, const struct call_event *event)
{
    for (uint32_t i = 0; i < event->call->arg_count; i++) {
        enum origin_kind kind = value_origin(path, value_root(path, event->args[i])).kind;

        if (event->call->args[i]->type->kind == IR_TYPE_POINTER &&
            (kind == ORIGIN_LOCAL || kind == ORIGIN_CALL))
            return true;
    }
    return false;
}

static enum call_action before_call(void *context, struct path *path,
                                    const struct call_event *event)
{
    struct watch_run *run = context;
    const struct demands *self = (const struct demands *)run->watch;
    enum call_action action = watch_action(run, path, event);

    VEC_EACH (demand, &self->all) {
        const struct operation_row *row =
            operations_match(&self->watch.operations, demand->operation, event);
        struct scope scope = scope_of_call(run, path, row, event);

        if (row && demand->rule->is_on)
            do
                apply(demand, &scope);
            while (scope_next_item(&scope));
    }
    if (action > CALL_ENTER)
        return action;
    return (action == CALL_ENTER && passes_own_memory(path, event)) ||
                   may_fill_in_record(run, path, event)
               ? watch_enter(run, path, event)
               : CALL_DEFAULT;
}

/* A loop that fills a request in runs at least once, or else the request would not be made. */
static void on_edge(void *context, struct path *path, const struct ir_block *block, uint32_t edge,
                    struct value tested, bool is_back)
{
    const struct ir_body *body = path_frame(path)->body;
    uint32_t index = (uint32_t)(block - body->blocks);
    uint32_t slot =
        SLOT_ENTERED + (uint32_t)(hash_number((uint64_t)body->symbol, index) % LOOPS_TOLD_APART);

    (void)context, (void)is_back;
    if (block->exit != IR_BRANCH || block->origin != IR_FROM_LOOP || block->next[0] <= index ||
        value_origin(path, tested).kind == ORIGIN_CONSTANT)
        return;
    if (edge == 0)
        path_set_mark(path, 0, slot, 1);
    else if (!path_mark(path, 0, slot))
        path_end(path);
}

static void on_store(void *run, struct path *path, const struct access_event *event)
{
    watch_store(run, path, event);
    if (event->value.id && path_is_uninitialised(path, event->value) != ANSWER_NO)
        path_set_mark(path, event->value.id, SLOT_COPIED, 1);
}

static void *configure(struct lint *lint, struct error *err)
{
    static const struct watcher WATCHER = {
        sizeof(struct demands), sizeof(struct watch_run), read_rule, .follows_helpers = true,
        .hooks = {.before_call = before_call, .on_store = on_store, .on_edge = on_edge}};

    return watch_configure(lint, &WATCHER, err);
}

const struct lint_checker initialised_checker = {WATCH_CHECKER("initialised"),
                                                 .survey = watch_survey, .check = watch_check};
