/* Reads the table `resources`, what entries say of them, and the settings of the rules. Rows with
 * one `kind` add up, so kinds are collected first and may be named before their row. */
#include "lint/ownership/api.h"

#include <string.h>

#include "model/operand.h"

static const char *const FAULT_NAMES[] = {"leak",
                                          "order",
                                          "unchecked",
                                          "null-release",
                                          "use-after-release",
                                          "wrong-release",
                                          "offer-dropped",
                                          "event-held",
                                          NULL};
static const char *const ROLE_NAMES[] = {
    "none",         "borrows",     "frees", "drops_reference", "makes_error", "tests_error",
    "error_number", "cannot_fail", "keeps", "rebinds",         "sends",       NULL};

static const char *const KIND_KEYS[] = {"kind",       "noun",      "before",      "is_counted",
                                        "parts",      "offer",     "is_event",    "about",
                                        "channel_of", "next",      "type",        "owns_elements",
                                        "is_general", "is_shared", "is_consumed", NULL};
static const char *const *const CALL_KEYS[] = {
    [ACTION_CREATE] = (const char *const[]){"kind", "object", "on", "unless", "uses", "empty",
                                            "channel", "length", NULL},
    [ACTION_RELEASE] =
        (const char *const[]){"kind", "object", "on", "unless", "uses", "with", "clears",
                              "accepts_null", "count", "not_counted_by", NULL},
    [ACTION_HAND_OVER] = (const char *const[]){"kind", "object", "unless", NULL},
};

struct loader {
    struct life_api *api;
    struct arena *arena;
    struct error *err;
    struct results results;
};

struct life_kind *life_kind_named(const struct life_api *api, const char *name)
{
    VEC_EACH (kind, &api->kinds)
        if (strcmp((*kind)->name, name) == 0)
            return *kind;
    return NULL;
}

static bool read_kind_set(struct loader *in, const struct yaml_node *node, kind_set *set)
{
    string_vec names = {0};

    if (!yaml_strings(node, in->arena, &names, in->err))
        return false;
    VEC_EACH (name, &names) {
        const struct life_kind *kind = life_kind_named(in->api, *name);

        if (!kind)
            return yaml_error(node, in->err, "no row of 'resources' has the kind '%s'", *name);
        *set |= kind_bit(kind);
    }
    return true;
}

static bool read_operand(struct loader *in, const struct yaml_node *node, struct life_operand *out)
{
    struct operand operand = {out->arg};

    if (!operand_read(node, in->arena, &operand, in->err))
        return false;
    *out = (struct life_operand){operand.arg, operand.members, out->kept_in, operand.is_optional};
    return true;
}

static bool read_uses(struct loader *in, const struct yaml_node *node, struct life_call *call)
{
    if (!node)
        return true;
    if (node->kind != YAML_MAP && !yaml_expect(node, YAML_LIST, in->err))
        return false;
    YAML_EACH (item, node) {
        struct life_operand used = {.kept_in = node->kind == YAML_MAP ? item->key : NULL};

        if (!read_operand(in, item, &used))
            return false;
        VEC_PUSH_IN(in->arena, &call->uses, used);
    }
    return true;
}

static struct life_call new_call(const struct life_kind *kind, enum life_action action)
{
    return (struct life_call){.action = action,
                              .kind = kind,
                              .object.arg = action == ACTION_CREATE ? API_RESULT : 0,
                              .channel.arg = API_NO_ARG,
                              .length.arg = API_NO_ARG,
                              .count.arg = API_NO_ARG};
}

static void name_call(struct loader *in, const char *name, struct life_kind *kind,
                      const struct life_call *call)
{
    *name_table_slot(&in->api->calls, name) =
        kind->is_general == in->api->is_general ? arena_copy(in->arena, call, sizeof *call) : NULL;
    if (in->api->is_general && !kind->is_general)
        *name_table_slot(&in->api->roles, name) =
            arena_copy(in->arena, &(enum life_role){ROLE_FOREIGN}, sizeof(enum life_role));
    if (call->action == ACTION_RELEASE && !kind->releaser)
        kind->releaser = name;
}

static bool name_calls(struct loader *in, const struct yaml_node *node, struct life_kind *kind,
                       const struct life_call *call)
{
    string_vec names = {0};

    if (!yaml_strings(node, in->arena, &names, in->err))
        return false;
    VEC_EACH (name, &names)
        name_call(in, *name, kind, call);
    return true;
}

/* Life cycles tell only success from failure. A failure that only another function can see is that
 * function's `hands_over`. */
static bool read_failure(struct loader *in, const struct yaml_node *node, const char *name,
                         struct life_call *call)
{
    const struct convention *convention = name_table_find(&in->results.by_name, name);
    bool is_result = call->object.arg == API_RESULT;
    int fails = convention                      ? convention->failure
                : call->action != ACTION_CREATE ? FAILS_NEVER
                : is_result                     ? FAILS_WITH_NULL
                                                : FAILS_NONZERO;

    if (!yaml_choice(yaml_get(node, "unless"), failure_names, &fails, in->err))
        return false;
    if (fails == FAILS_WITH_ERRNO_VALUE || fails == FAILS_WITH_MINUS_ONE ||
        fails == FAILS_WITH_EAI_CODE)
        fails = FAILS_NONZERO;
    call->fails = fails == FAILS_UNSEEN ? FAILS_NEVER : (enum failure)fails;
    if (is_result && (call->action != ACTION_CREATE || call->is_on_host))
        return yaml_error(node, in->err, "only the 'object' of a creation can be the result");
    return is_result || !fails_with_pointer(call->fails) ||
           yaml_error(node, in->err, "'%s' is for calls whose object is their result",
                      failure_names[fails]);
}

/* A mapping, or just the kind. */
static bool read_call(struct loader *in, const struct yaml_node *node, const char *name,
                      enum life_action action)
{
    struct error *err = in->err;
    const char *kind_name = "";

    if (node->kind != YAML_TEXT &&
        (!yaml_check_keys(node, CALL_KEYS[action], err) || !yaml_require(node, "kind", err)))
        return false;
    if (!yaml_string(node->kind == YAML_TEXT ? node : yaml_get(node, "kind"), &kind_name, err))
        return false;
    struct life_kind *kind = life_kind_named(in->api, kind_name);
    struct life_call call = new_call(kind, action);

    if (!kind)
        return yaml_error(node, err, "no row of 'resources' has the kind '%s'", kind_name);
    call.is_on_host = yaml_get(node, "on") != NULL;
    if (call.is_on_host && yaml_get(node, "object"))
        return yaml_error(node, err, "give either 'object' or 'on', not both");
    bool is_read =
        read_operand(in, yaml_get(node, call.is_on_host ? "on" : "object"), &call.object) &&
        read_failure(in, node, name, &call) && read_uses(in, yaml_get(node, "uses"), &call) &&
        read_operand(in, yaml_get(node, "channel"), &call.channel) &&
        read_operand(in, yaml_get(node, "length"), &call.length) &&
        read_operand(in, yaml_get(node, "count"), &call.count) &&
        yaml_strings(yaml_get(node, "empty"), in->arena, &call.empty, err) &&
        yaml_strings(yaml_get(node, "with"), in->arena, &call.with, err) &&
        yaml_strings(yaml_get(node, "not_counted_by"), in->arena, &call.not_counted_by, err) &&
        yaml_bool(yaml_get(node, "accepts_null"), &call.accepts_null, err) &&
        yaml_bool(yaml_get(node, "clears"), &call.clears, err);

    name_call(in, name, kind, &call);
    return is_read;
}

static bool read_offer(struct loader *in, const struct yaml_node *node, struct life_kind *kind)
{
    static const char *const KEYS[] = {"when",   "equals", "object", "empty",
                                       "accept", "refuse", NULL};
    struct life_call accept = new_call(kind, ACTION_ACCEPT), refuse = new_call(kind, ACTION_REFUSE);
    struct life_offer *offer = ARENA_NEW(in->arena, struct life_offer);
    struct error *err = in->err;
    const char *when = NULL, *dot;

    if (!yaml_check_keys(node, KEYS, err) || !yaml_require(node, "when", err) ||
        !yaml_require(node, "equals", err) || !yaml_require(node, "object", err) ||
        !yaml_string(yaml_get(node, "when"), &when, err) ||
        !yaml_int64(yaml_get(node, "equals"), &offer->value, err) ||
        !yaml_string(yaml_get(node, "object"), &offer->object, err) ||

        !yaml_strings(yaml_get(node, "empty"), in->arena, &offer->empty, err))
        return false;
    dot = strchr(when, '.');
    if (!dot)
        return yaml_error(yaml_get(node, "when"), err, "write '%s' as struct_name.member", when);
    offer->record = (struct ir_type){.kind = IR_TYPE_STRUCT,
                                     .size = -1,
                                     .name = arena_strndup(in->arena, when, (size_t)(dot - when))};
    offer->pointer = (struct ir_type){
        .kind = IR_TYPE_POINTER, .size = POINTER_WIDTH / 8, .target = &offer->record};
    offer->selector = dot + 1;
    kind->offer = offer;
    VEC_PUSH_IN(in->arena, &in->api->offered, kind);
    accept.fails = FAILS_NONZERO;
    return name_calls(in, yaml_get(node, "accept"), kind, &accept) &&
           name_calls(in, yaml_get(node, "refuse"), kind, &refuse);
}

static bool read_sources(struct loader *in, const struct yaml_node *node, struct life_kind *kind)
{
    static const char *const KEYS[] = {"kinds", "member", NULL};

    return yaml_check_keys(node, KEYS, in->err) && yaml_require(node, "member", in->err) &&
           read_kind_set(in, yaml_get(node, "kinds"), &kind->sources) &&
           yaml_string(yaml_get(node, "member"), &kind->channel_member, in->err);
}

static bool read_kind(struct loader *in, const struct yaml_node *row)
{
    struct life_kind *kind = life_kind_named(in->api, yaml_get(row, "kind")->text);
    const struct yaml_node *offer = yaml_get(row, "offer"), *sources = yaml_get(row, "channel_of");
    struct error *err = in->err;

    return yaml_string(yaml_get(row, "noun"), &kind->noun, err) &&
           yaml_string(yaml_get(row, "type"), &kind->type, err) &&
           yaml_string(yaml_get(row, "next"), &kind->next, err) &&
           yaml_bool(yaml_get(row, "is_counted"), &kind->is_counted, err) &&
           yaml_bool(yaml_get(row, "owns_elements"), &kind->owns_elements, err) &&
           yaml_bool(yaml_get(row, "is_general"), &kind->is_general, err) &&
           yaml_bool(yaml_get(row, "is_shared"), &kind->is_shared, err) &&
           yaml_bool(yaml_get(row, "is_consumed"), &kind->is_consumed, err) &&
           yaml_bool(yaml_get(row, "is_event"), &kind->is_event, err) &&
           yaml_strings(yaml_get(row, "parts"), in->arena, &kind->parts, err) &&
           yaml_strings(yaml_get(row, "about"), in->arena, &kind->about, err) &&
           read_kind_set(in, yaml_get(row, "before"), &kind->before) &&
           (!offer || read_offer(in, offer, kind)) && (!sources || read_sources(in, sources, kind));
}

static struct life_kind *add_kind(struct loader *in, const char *name)
{
    struct life_kind *kind = ARENA_NEW(in->arena, struct life_kind);

    kind->name = kind->noun = name;
    kind->index = (unsigned)in->api->kinds.count;
    VEC_PUSH_IN(in->arena, &in->api->kinds, kind);
    return kind;
}

static bool declare_kind(struct loader *in, const struct yaml_node *row)
{
    const char *name = NULL;

    if (!yaml_check_keys(row, KIND_KEYS, in->err) || !yaml_require(row, "kind", in->err) ||
        !yaml_string(yaml_get(row, "kind"), &name, in->err))
        return false;
    if (life_kind_named(in->api, name))
        return true;
    if (in->api->kinds.count == KIND_LIMIT)
        return yaml_error(row, in->err, "there are more than %d kinds of resource", KIND_LIMIT);
    add_kind(in, name);
    return true;
}

static bool read_entry(struct loader *in, const struct api_entry *entry)
{
    static const char *const KEYS[] = {[ACTION_CREATE] = "creates",
                                       [ACTION_RELEASE] = "releases",
                                       [ACTION_HAND_OVER] = "hands_over"};
    int role = -1;

    if (!yaml_choice(yaml_get(entry->node, "role"), ROLE_NAMES, &role, in->err))
        return false;
    VEC_EACH (name, &entry->names) {
        if (role >= 0)
            *name_table_slot(&in->api->roles, *name) =
                arena_copy(in->arena, &(enum life_role){role}, sizeof(enum life_role));
        for (enum life_action action = ACTION_CREATE; action <= ACTION_HAND_OVER; action++)
            if (yaml_get(entry->node, KEYS[action]) &&
                !read_call(in, yaml_get(entry->node, KEYS[action]), *name, action))
                return false;
    }
    return true;
}

/* A rule that names its kinds takes them from one that does not, and a user's from a built-in. */
static bool assign_fault(struct loader *in, const struct yaml_node *node,
                         const struct lint_rule *rule, kind_set kinds)
{
    int fault = 0;

    if (!yaml_choice(node, FAULT_NAMES, &fault, in->err))
        return false;
    VEC_EACH (kind, &in->api->kinds) {
        const struct lint_rule **slot = &in->api->rules[fault][(*kind)->index];
        bool is_named = (kinds & kind_bit(*kind)) != 0;

        if (*slot ? is_named && (*slot)->is_built_in : is_named || !kinds)
            *slot = rule;
    }
    return true;
}

static bool read_rule(struct loader *in, const struct lint_rule *rule)
{
    static const char *const KEYS[] = {"finds", "kinds", "infer_results", "failure_undoes", NULL};
    const struct yaml_node *settings = rule->settings, *finds = yaml_get(settings, "finds");
    struct error *err = in->err;
    kind_set kinds = 0;

    if (!yaml_require(rule->node, "settings", err) || !yaml_check_keys(settings, KEYS, err) ||
        !yaml_require(settings, "finds", err) ||
        !yaml_bool(yaml_get(settings, "infer_results"), &in->api->infers_results, err) ||
        !yaml_bool(yaml_get(settings, "failure_undoes"), &in->api->failure_undoes, err) ||
        !read_kind_set(in, yaml_get(settings, "kinds"), &kinds))
        return false;
    if (!kinds && !rule->is_built_in)
        return yaml_error(settings, err, "say in 'kinds' which resources '%s' is about", rule->id);
    if (finds->kind != YAML_LIST)
        return assign_fault(in, finds, rule, kinds);
    YAML_EACH (item, finds)
        if (!assign_fault(in, item, rule, kinds))
            return false;
    return true;
}

static bool read_all(struct loader *in, struct lint *lint)
{
    struct life_api *api = in->api;
    lint_row_vec kinds = lint_table(lint, "resources");

    api->returns_error = api->returns_null = new_call(add_kind(in, "result"), ACTION_CREATE);
    api->returns_error.fails = FAILS_WITH_ERROR_POINTER;
    api->returns_null.fails = FAILS_WITH_NULL;
    VEC_EACH (row, &kinds)
        if (!declare_kind(in, *row))
            return false;
    VEC_EACH (row, &kinds)
        if (!read_kind(in, *row))
            return false;
    VEC_EACH (entry, &lint->all_rules->entries[lint->world])
        if (!read_entry(in, entry))
            return false;
    VEC_EACH (rule, &lint->rules)
        if (!read_rule(in, *rule))
            return false;
    api->infers_results &= !api->is_general;
    api->offered.count = api->is_general ? 0 : api->offered.count;
    return true;
}

bool life_api_load(struct life_api *api, struct lint *lint, struct error *err)
{
    struct loader in = {api, lint->arena, err};
    bool is_read = results_read(lint->all_rules, lint->world, lint->arena, &in.results, err) &&
                   read_all(&in, lint);

    name_table_free(&in.results.by_name);
    return is_read;
}

void life_api_free(struct life_api *api)
{
    name_table_free(&api->calls);
    name_table_free(&api->roles);
}

const struct life_call *life_call_of(const struct life_api *api, const struct ir_call *call,
                                     const struct ir_global *callee)
{
    return name_table_for_call(&api->calls, call, callee);
}

enum life_role life_role_of(const struct life_api *api, const char *name)
{
    const enum life_role *role = name_table_find(&api->roles, name);

    return role ? *role : ROLE_NONE;
}

const struct life_kind *life_offered_by(const struct life_api *api, const struct ir_field *field)
{
    VEC_EACH (kind, &api->offered)
        if (field->owner && strcmp(field->owner, (*kind)->offer->record.name) == 0 &&
            strcmp(field->name, (*kind)->offer->selector) == 0)
            return *kind;
    return NULL;
}
