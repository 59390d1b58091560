/* The YAML form of the entries in model/api.h; docs/writing-rules.md is its manual. */
#include "model/api_reader.h"

#include <string.h>

#include "model/operand.h"

static bool read_arg(const struct yaml_node *map, const char *key, int *out, struct error *err)
{
    return operand_read_argument(yaml_get(map, key), out, err);
}

/* `out` is an enum, and keeps its value if the key is absent. */
static bool read_choice(const struct yaml_node *node, const char *const *choices, unsigned *out,
                        struct error *err)
{
    int choice = (int)*out;

    if (!yaml_choice(node, choices, &choice, err))
        return false;
    *out = (unsigned)choice;
    return true;
}

typedef bool item_reader(const struct yaml_node *item, struct api_function *function,
                         struct arena *arena, struct error *err);

/* A single mapping may stand for a list of one. */
static bool read_items(const struct yaml_node *node, item_reader *read,
                       struct api_function *function, struct arena *arena, struct error *err)
{
    if (node->kind == YAML_MAP)
        return read(node, function, arena, err);
    if (!yaml_expect(node, YAML_LIST, err))
        return false;
    YAML_EACH (item, node)
        if (!read(item, function, arena, err))
            return false;
    return true;
}

static bool read_lock_action(const struct yaml_node *node, struct api_lock_op *op,
                             struct error *err)
{
    static const char *const ACTIONS[] = {"acquire", "release", "downgrade", "assert"};
    unsigned given = 0;

    for (size_t action = 0; action < COUNT_OF(ACTIONS); action++) {
        const struct yaml_node *kind = yaml_get(node, ACTIONS[action]);

        if (!kind)
            continue;
        given++;
        op->action = (enum api_lock_action)action;
        if (!read_choice(kind, lock_kind_names, &op->kind, err))
            return false;
    }
    return given == 1 ||
           yaml_error(node, err, "give exactly one of acquire, release, downgrade and assert");
}

static bool read_lock(const struct yaml_node *node, struct api_function *function,
                      struct arena *arena, struct error *err)
{
    static const char *const KEYS[] = {"acquire", "release", "downgrade", "assert",
                                       "arg",     "member",  "name",      "when",
                                       "shared",  "try",     "restores",  NULL};
    static const char *const CONDITIONS[] = {"always", "zero", "nonzero", NULL};
    struct api_lock_op op = {.arg = API_NO_ARG};

    if (!yaml_check_keys(node, KEYS, err) || !read_lock_action(node, &op, err) ||
        !read_arg(node, "arg", &op.arg, err) ||
        !yaml_string(yaml_get(node, "member"), &op.member, err) ||
        !yaml_string(yaml_get(node, "name"), &op.name, err) ||
        !read_choice(yaml_get(node, "when"), CONDITIONS, &op.when, err) ||
        !yaml_bool(yaml_get(node, "shared"), &op.is_shared, err) ||
        !yaml_bool(yaml_get(node, "try"), &op.is_try, err) ||
        !yaml_bool(yaml_get(node, "restores"), &op.restores, err))
        return false;
    if (op.arg == API_NO_ARG && !op.name && op.kind >= LOCK_RCU)
        op.name = op.kind == LOCK_RCU ? "rcu_read" : lock_kind_names[op.kind];
    if ((op.arg == API_NO_ARG) == !op.name)
        return yaml_error(node, err, "say which lock it is, by either 'arg' or 'name'");
    if (op.member && op.arg == API_NO_ARG)
        return yaml_error(node, err, "'member' needs the 'arg' that points to its object");
    VEC_PUSH_IN(arena, &function->locks, op);
    return true;
}

static bool read_handover(const struct yaml_node *node, struct api_function *function,
                          struct arena *arena, struct error *err)
{
    static const char *const KEYS[] = {"arg", "context", "stored_in", "data", "in_object", NULL};
    struct api_handover handover = {.data = API_NO_ARG};

    if (!yaml_check_keys(node, KEYS, err) || !yaml_require(node, "arg", err) ||
        !yaml_require(node, "context", err) || !read_arg(node, "arg", &handover.arg, err) ||
        !read_arg(node, "data", &handover.data, err) ||
        !yaml_bool(yaml_get(node, "in_object"), &handover.in_object, err) ||
        !read_choice(yaml_get(node, "context"), api_context_names, &handover.context, err) ||
        !yaml_string(yaml_get(node, "stored_in"), &handover.stored_in, err) ||
        (handover.stored_in && !member_check(node, handover.stored_in, err)))
        return false;
    VEC_PUSH_IN(arena, &function->handovers, handover);
    return true;
}

static bool read_range(const struct yaml_node *node, struct api_function *function,
                       struct error *err)
{
    if (node->kind != YAML_LIST || node->count != 2)
        return yaml_error(node, err, "'range' must be a list of the lowest and the highest value");
    function->result = API_RESULT_RANGE;
    return yaml_int64(node->items[0], &function->result_low, err) &&
           yaml_int64(node->items[1], &function->result_high, err) &&
           (function->result_low <= function->result_high ||
            yaml_error(node, err, "the lowest value of 'range' comes first"));
}

static bool read_result(const struct yaml_node *node, struct api_function *function,
                        struct error *err)
{
    static const char *const POINTERS[] = {"valid", "valid_or_null", "valid_or_error", NULL};
    static const char *const KEYS[] = {"arg",     "range",       "length_of", "up_to",
                                       "swapped", "overflow_of", NULL};
    static const char *const OPERATIONS[] = {"sum", "difference", "product", NULL};
    int pointer = 0;
    int operation = 0;

    if (!node)
        return true;
    if (node->kind != YAML_MAP) {
        if (!yaml_choice(node, POINTERS, &pointer, err))
            return false;
        function->result = (enum api_result)(API_RESULT_VALID + pointer);
        return true;
    }
    if (!yaml_check_keys(node, KEYS, err))
        return false;
    if (node->count != 1)
        return yaml_error(
            node, err, "give exactly one of arg, range, length_of, up_to, swapped and overflow_of");
    if (yaml_get(node, "overflow_of")) {
        if (!yaml_choice(node->items[0], OPERATIONS, &operation, err))
            return false;
        function->result = (enum api_result)(API_RESULT_SUM_OVERFLOWS + operation);
        return true;
    }
    if (yaml_get(node, "range"))
        return read_range(node->items[0], function, err);
    function->result = yaml_get(node, "arg")       ? API_RESULT_ARG
                       : yaml_get(node, "up_to")   ? API_RESULT_UP_TO
                       : yaml_get(node, "swapped") ? API_RESULT_SWAPPED
                                                   : API_RESULT_LENGTH;
    return read_arg(node, node->items[0]->key, &function->result_arg, err);
}

static bool read_allocation(const struct yaml_node *node, struct api_allocation *allocation,
                            struct error *err)
{
    static const char *const KEYS[] = {"size", "count", "zeroed", NULL};

    if (!node)
        return true;
    *allocation = (struct api_allocation){true, false, API_NO_ARG, API_NO_ARG};
    return yaml_check_keys(node, KEYS, err) && read_arg(node, "size", &allocation->size, err) &&
           read_arg(node, "count", &allocation->count, err) &&
           yaml_bool(yaml_get(node, "zeroed"), &allocation->is_zeroed, err);
}

static bool read_arg_or_result(const struct yaml_node *map, const char *key, int *out,
                               struct error *err)
{
    const struct yaml_node *node = yaml_get(map, key);

    if (!node || node->kind != YAML_TEXT || strcmp(node->text, "result") != 0)
        return read_arg(map, key, out, err);
    *out = API_RESULT;
    return true;
}

static bool read_write(const struct yaml_node *node, struct api_write *write, struct error *err)
{
    static const char *const KEYS[] = {"kind", "to", "from", "size", NULL};
    static const char *const KINDS[] = {"none", "any", "fill", "copy", "string", "user", NULL};

    if (!node)
        return true;
    *write = (struct api_write){API_WRITE_ANY, API_RESULT, API_NO_ARG, API_NO_ARG};
    if (!yaml_check_keys(node, KEYS, err) || !yaml_require(node, "to", err) ||
        !read_choice(yaml_get(node, "kind"), KINDS, &write->kind, err) ||
        !read_arg(node, "from", &write->from, err) || !read_arg(node, "size", &write->size, err))
        return false;
    if ((write->kind == API_WRITE_FILL || write->kind == API_WRITE_COPY) &&
        !yaml_require(node, "from", err))
        return false;
    return read_arg_or_result(node, "to", &write->to, err);
}

static bool read_units(const struct yaml_node *node, struct api_function *function,
                       struct error *err)
{
    if (!yaml_expect(node, YAML_MAP, err))
        return false;
    YAML_EACH (unit, node) {
        enum api_unit *out = &function->result_unit;

        if (strcmp(unit->key, "result") != 0) {
            const struct yaml_node key = {YAML_TEXT, unit->file, unit->key_line, unit->key};
            int arg = 0;

            if (!operand_read_argument(&key, &arg, err))
                return false;
            out = &function->arg_units[arg];
        }
        if (!read_choice(unit, api_unit_names, out, err))
            return false;
    }
    return true;
}

struct api_function *api_function_new(struct arena *arena, const char *name)
{
    struct api_function *function = ARENA_NEW(arena, struct api_function);

    function->name = name;
    function->result_arg = function->allocation.size = function->allocation.count = API_NO_ARG;
    function->kept = function->write.to = function->write.from = function->write.size = API_NO_ARG;
    return function;
}

#define ANALYSIS_KEYS                                                                    \
    "calls", "locks", "effect", "returns", "allocates", "writes", "units", "task_state", \
        "returns_user_data", "calls_back", "never_returns", "plumbing", "replaces_body", \
        "task_state_if_zero", "goes_on_writing", "interrupt_bits"
#define LINT_KEYS                                                                       \
    "fails", "succeeds", "errno", "tested_by", "fills", "group", "creates", "releases", \
        "hands_over", "role", "does", "sleeps"

bool api_check_entry(const struct yaml_node *entry, struct error *err)
{
    return yaml_check_keys(entry, (const char *const[]){"names", ANALYSIS_KEYS, LINT_KEYS, NULL},
                           err);
}

bool api_is_lint_key(const char *key)
{
    static const char *keys[] = {LINT_KEYS};

    return strings_include(&(string_vec){keys, COUNT_OF(keys)}, key);
}

bool api_is_for_lint_only(const struct yaml_node *entry)
{
    size_t count = 0;

    YAML_EACH (value, entry)
        count += api_is_lint_key(value->key);
    return count && count + 1 == entry->count;
}

bool api_read_function(const struct yaml_node *entry, struct api_function *function,
                       struct arena *arena, struct error *err)
{
    static const char *const EFFECTS[] = {"unknown", "none", "args", "shared", NULL};
    static const char *const TASK_STATES[] = {"unchanged", "not_running", "running", NULL};
    const struct yaml_node *locks = yaml_get(entry, "locks");
    const struct yaml_node *handovers = yaml_get(entry, "calls_back");

    if (locks)
        function->locks.count = 0;
    if (handovers)
        function->handovers.count = 0;
    /* With both the entry and the body applied, a lock would be taken twice. */
    if (locks || yaml_get(entry, "effect") || yaml_get(entry, "allocates"))
        function->replaces_body = true;
    return yaml_strings(yaml_get(entry, "calls"), arena, &function->calls, err) &&
           (!locks || read_items(locks, read_lock, function, arena, err)) &&
           (!handovers || read_items(handovers, read_handover, function, arena, err)) &&
           read_choice(yaml_get(entry, "effect"), EFFECTS, &function->effect, err) &&
           read_choice(yaml_get(entry, "task_state"), TASK_STATES, &function->task_state, err) &&
           yaml_bool(yaml_get(entry, "task_state_if_zero"), &function->task_state_if_zero, err) &&
           read_result(yaml_get(entry, "returns"), function, err) &&
           read_allocation(yaml_get(entry, "allocates"), &function->allocation, err) &&
           read_write(yaml_get(entry, "writes"), &function->write, err) &&
           read_arg_or_result(entry, "goes_on_writing", &function->kept, err) &&
           yaml_int(yaml_get(entry, "interrupt_bits"), 0, INT32_MAX, &function->interrupt_bits,
                    err) &&
           read_units(yaml_get(entry, "units"), function, err) &&
           yaml_bool(yaml_get(entry, "returns_user_data"), &function->result_is_user_data, err) &&
           yaml_bool(yaml_get(entry, "never_returns"), &function->never_returns, err) &&
           yaml_bool(yaml_get(entry, "plumbing"), &function->is_plumbing, err) &&
           yaml_bool(yaml_get(entry, "replaces_body"), &function->replaces_body, err);
}

static bool read_queue(const struct yaml_node *node, struct api_callback *callback,
                       struct arena *arena, struct error *err)
{
    static const char *const KEYS[] = {"made_by", "sides", "contexts", "run_directly_by", NULL};
    const struct yaml_node *contexts = yaml_get(node, "contexts");

    if (!node)
        return true;
    if (!yaml_check_keys(node, KEYS, err) || !yaml_require(node, "made_by", err) ||
        !yaml_require(node, "contexts", err) ||
        !yaml_strings(yaml_get(node, "made_by"), arena, &callback->queue_makers, err) ||
        !yaml_expect(yaml_get(node, "sides"), YAML_MAP, err) ||
        !yaml_strings(yaml_get(node, "run_directly_by"), arena, &callback->direct_dispatchers,
                      err) ||
        !yaml_expect(contexts, YAML_MAP, err))
        return false;
    YAML_EACH (queue, yaml_get(node, "sides")) {
        struct api_queue_side side = {.posted_in = queue->key};

        if (!yaml_string(queue, &side.queue_in, err) || !member_check(queue, side.posted_in, err) ||
            !member_check(queue, side.queue_in, err))
            return false;
        VEC_PUSH_IN(arena, &callback->sides, side);
    }
    YAML_EACH (context, contexts) {
        struct api_context_choice choice = {.enumerator = context->key};

        if (!read_choice(context, api_context_names, &choice.context, err))
            return false;
        VEC_PUSH_IN(arena, &callback->choices, choice);
    }
    return true;
}

bool api_read_callback(const struct yaml_node *entry, struct api_callback *callback,
                       struct arena *arena, struct error *err)
{
    static const char *const KEYS[] = {"members",    "context",    "receives", "open",
                                       "per_object", "per_driver", "queue",    NULL};

    return yaml_check_keys(entry, KEYS, err) &&
           read_choice(yaml_get(entry, "context"), api_context_names, &callback->context, err) &&
           yaml_bool(yaml_get(entry, "receives"), &callback->receives, err) &&
           yaml_bool(yaml_get(entry, "open"), &callback->is_open, err) &&
           yaml_bool(yaml_get(entry, "per_object"), &callback->per_object, err) &&
           yaml_bool(yaml_get(entry, "per_driver"), &callback->per_driver, err) &&
           read_queue(yaml_get(entry, "queue"), callback, arena, err);
}
