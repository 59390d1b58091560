#include "lint/checks/input_kinds.h"

/* Reads `key: {on or calls, ...}`; the formulas come next. */
static bool read_call(struct watch *watch, const struct yaml_node *node, const char *const *keys,
                      const struct operation **out, struct error *err)
{
    return !node || (yaml_check_keys(node, keys, err) &&
                     (*out = operations_select(&watch->operations, node, err)));
}

static bool read_calls(struct watch *watch, const struct yaml_node *settings,
                       struct input_kind *kind, struct error *err)
{
    static const char *const FILL_KEYS[] = {"on", "calls", "buffer", "size", NULL};
    static const char *const RECEIVE_KEYS[] = {"on", "calls", "when", NULL};
    static const char *const COPY_KEYS[] = {"on", "calls", "buffers", "size", NULL};
    static const char *const ALLOCATE_KEYS[] = {"on", "calls", "size", "when", NULL};
    const struct yaml_node *fills = yaml_get(settings, "fills"),
                           *copies = yaml_get(settings, "copies");
    const struct yaml_node *receives = yaml_get(settings, "receives");
    const struct yaml_node *allocates = yaml_get(settings, "allocates");
    struct formula_pool *pool = &watch->formulas;

    return read_call(watch, fills, FILL_KEYS, &kind->filler, err) &&
           (!fills || yaml_require(fills, "buffer", err)) &&
           formula_read(pool, yaml_get(fills, "buffer"), &kind->buffer, err) &&
           formula_read(pool, yaml_get(fills, "size"), &kind->size, err) &&
           read_call(watch, receives, RECEIVE_KEYS, &kind->receiver, err) &&
           formula_read(pool, yaml_get(receives, "when"), &kind->is_received, err) &&
           read_call(watch, copies, COPY_KEYS, &kind->copier, err) &&
           (!copies || yaml_require(copies, "size", err)) &&
           formula_read(pool, yaml_get(copies, "size"), &kind->copy_size, err) &&
           formula_read_list(pool, yaml_get(copies, "buffers"), &kind->copy_buffers, err) &&
           read_call(watch, allocates, ALLOCATE_KEYS, &kind->allocator, err) &&
           (!allocates || yaml_require(allocates, "size", err)) &&
           formula_read(pool, yaml_get(allocates, "size"), &kind->allocation_size, err) &&
           formula_read(pool, yaml_get(allocates, "when"), &kind->allocation_matters, err);
}

bool input_kinds_read(void *context, const struct lint_rule *rule, struct error *err)
{
    static const char *const KEYS[] = {
        "chooser",         "fills",      "members",   "lengths", "pointers",
        "receives",        "wire_types", "callbacks", "copies",  "allocates",
        "macro_variables", "shared",     "packets",   "sizes",   NULL};
    struct input_kinds *self = context;
    struct arena *arena = self->watch.lint->arena;
    const struct yaml_node *node = rule->settings;
    struct input_kind kind = {.rule = rule, .chooser = "somebody else"};

    if (!yaml_check_keys(node, KEYS, err) ||
        !yaml_string(yaml_get(node, "chooser"), &kind.chooser, err) ||
        !members_read(yaml_get(node, "members"), arena, &kind.members, err) ||
        !members_read(yaml_get(node, "shared"), arena, &kind.shared, err) ||
        !members_read(yaml_get(node, "packets"), arena, &kind.packets, err) ||
        !members_read(yaml_get(node, "lengths"), arena, &kind.lengths, err) ||
        !members_read(yaml_get(node, "pointers"), arena, &kind.pointers, err) ||
        !members_read(yaml_get(node, "callbacks"), arena, &kind.callbacks, err) ||
        !yaml_strings(yaml_get(node, "wire_types"), arena, &kind.wire_types, err) ||
        !yaml_strings(yaml_get(node, "macro_variables"), arena, &kind.macro_variables, err) ||
        !watch_read_operation(context, node, "sizes", &kind.sizer, err) ||
        !read_calls(&self->watch, node, &kind, err))
        return false;
    VEC_PUSH_IN(arena, &self->all, kind);
    return true;
}

bool input_kind_has_variable(const struct input_kind *kind, const struct ir_local *local)
{
    return local->from_macro && strings_include(&kind->macro_variables, local->name);
}

bool input_kinds_is_seed(void *context, const struct ir_body *body)
{
    const struct input_kinds *self = context;

    VEC_EACH (kind, &self->all) {
        if (!kind->rule->is_on)
            continue;
        for (uint32_t i = 0; i < body->local_count && kind->macro_variables.count; i++)
            if (input_kind_has_variable(kind, &body->locals[i]))
                return true;
        if (syntax_mentions_member(body, &kind->members) ||
            syntax_mentions_member(body, &kind->shared) ||
            syntax_mentions_member(body, &kind->packets) ||
            syntax_mentions_member(body, &kind->lengths) ||
            syntax_mentions_member(body, &kind->pointers) ||
            operations_has_call(&self->watch.operations, kind->filler, body) ||
            operations_has_call(&self->watch.operations, kind->receiver, body))
            return true;
    }
    return false;
}

bool input_kind_has_type(const struct input_kind *kind, const struct ir_type *type)
{
    VEC_EACH (name, &kind->wire_types)
        if (ir_has_typedef(type, *name))
            return true;
    return false;
}

/* A wrapper is no level. */
static bool callers_mention(struct task *task, const struct ir_body *callee,
                            const string_vec *members, int levels, struct map *seen)
{
    VEC_EACH (edge, &task_with_callers(task, callee)->callers) {
        const struct ir_body *body = task_body_of(task, (*edge)->caller);
        int left = body ? levels - !ir_is_wrapper(body) : 0;

        if (body && (syntax_mentions_member(body, members) ||
                     (left && map_add(seen, (*edge)->caller->index) &&
                      callers_mention(task, body, members, left, seen))))
            return true;
    }
    return false;
}

struct doubt input_kind_doubt_length(const struct input_kind *kind, const struct watch_run *run,
                                     int levels)
{
    struct map seen = {0};
    bool is_read = callers_mention(run->task, run->task->body, &kind->lengths, levels, &seen);

    map_free(&seen);
    return is_read ? (struct doubt){"a caller looks at the length, and may have tested it", true}
                   : (struct doubt){0};
}
