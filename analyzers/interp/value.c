/* The table of values, and those that have no operands. */
#include "analyzers/interp/value.h"

#include <string.h>

#include "base/hash.h"

enum {
    FIRST_TABLE_SIZE = 1024,
    STAMPS_PER_MOMENT = 1 << 20,
};

static uint32_t hash_key(const struct node_key *key)
{
    const uint64_t spread = 0x9e3779b97f4a7c15U;
    uint64_t hash = key->kind | key->op << 8 | key->width << 16 | (uint64_t)key->index << 32;
    hash = (hash * spread) ^ (key->left | (uint64_t)key->right << 32);
    hash = ((hash ^ hash >> 29) * spread) ^ (uint64_t)key->offset;
    hash = ((hash ^ hash >> 29) * spread) ^ key->stamp;
    return (uint32_t)(((hash ^ hash >> 29) * spread) >> 32);
}

static bool same_key(const struct node_key *a, const struct node_key *b)
{
    return a->offset == b->offset && a->left == b->left && a->stamp == b->stamp &&
           a->right == b->right && a->index == b->index && a->kind == b->kind && a->op == b->op &&
           a->width == b->width && a->is_signed == b->is_signed;
}

static value_id *table_slot(const struct interp *run, const struct node_key *key)
{
    for (uint32_t at = hash_key(key);; at++) {
        value_id *slot = &run->table[at & (run->table_size - 1)];
        if (!*slot || same_key(&node_of(run, *slot)->key, key))
            return slot;
    }
}

static void make_table(struct interp *run, uint32_t size)
{
    run->table = ARENA_ARRAY(&run->arena, value_id, size);
    run->table_size = size;
    for (value_id id = 1; id < run->nodes.count; id++)
        *table_slot(run, &node_of(run, id)->key) = id;
}

static value_id add_node(struct interp *run, const struct node_key *key)
{
    struct node *node = ARENA_NEW(&run->arena, struct node);
    node->key = *key;
    node->range = &run->any[key->width];
    node->root = (value_id)run->nodes.count;
    VEC_PUSH(&run->nodes, node);
    return node->root;
}

void values_reset(struct interp *run)
{
    run->nodes.count = 0;
    run->escapes.count = 0;
    add_node(run, &(struct node_key){.kind = ORIGIN_UNKNOWN, .width = POINTER_WIDTH});
    make_table(run, FIRST_TABLE_SIZE);
    run->literals = ARENA_ARRAY(&run->arena, struct literal, RECENT_LITERALS);
}

value_id value_intern(struct interp *run, const struct node_key *key, bool *is_new)
{
    if (run->nodes.count * 2 > run->table_size)
        make_table(run, run->table_size * 4);
    value_id *slot = table_slot(run, key);
    if (is_new)
        *is_new = !*slot;
    if (!*slot)
        *slot = add_node(run, key);
    return *slot;
}

value_id value_find(const struct interp *run, const struct node_key *key)
{
    return *table_slot(run, key);
}

const struct number *keep_range(struct interp *run, const struct number *range)
{
    if (number_is_any(range))
        return &run->any[range->width];
    if (range->width == POINTER_WIDTH && range->count == 1 &&
        range->spans[0].low == run->valid_pointer.spans[0].low &&
        range->spans[0].high == run->valid_pointer.spans[0].high)
        return &run->valid_pointer;
    return arena_copy(&run->arena, range, sizeof *range);
}

uint64_t unique_stamp(struct interp *run)
{
    return UINT64_C(1) << 63 | ++run->serial;
}

uint64_t next_stamp(struct path *path)
{
    uint64_t first = path->run->moment * STAMPS_PER_MOMENT;
    path->last_stamp = path->last_stamp < first ? first : path->last_stamp + 1;
    return path->last_stamp;
}

value_id value_named_constant(struct interp *run, unsigned width, uint64_t bits, const char *name,
                              enum api_unit unit)
{
    bits &= width_mask(width);
    struct node_key key = {.kind = ORIGIN_CONSTANT,
                           .width = (uint8_t)width,
                           .index = unit,
                           .offset = (int64_t)bits,
                           .stamp = name ? hash_string(0, name) : 0};
    bool is_new;
    value_id id = value_intern(run, &key, &is_new);
    if (is_new) {
        struct number *range = ARENA_NEW(&run->arena, struct number);
        number_constant(range, width, bits);
        node_of(run, id)->range = range;
        node_of(run, id)->name = name;
        node_of(run, id)->unit = (uint8_t)unit;
    }
    return id;
}

value_id value_constant(struct interp *run, unsigned width, uint64_t bits)
{
    return value_named_constant(run, width, bits, NULL, UNIT_NONE);
}

static value_id make_unknown(struct interp *run, struct node_key key)
{
    bool is_call = run->insn && run->insn->kind == IR_CALL;
    key.kind = is_call ? ORIGIN_CALL : ORIGIN_UNKNOWN;
    value_id id = value_intern(run, &key, NULL);
    struct node *node = node_of(run, id);
    node->insn = run->insn;
    node->frame = &run->active->frame;
    if (is_call && run->insn->call->callee->kind == IR_FUNCTION)
        node->name = run->insn->call->callee->global->name;
    return id;
}

value_id value_unknown(struct path *path, unsigned width)
{
    return make_unknown(path->run,
                        (struct node_key){.width = (uint8_t)width, .stamp = next_stamp(path)});
}

value_id value_of_type(struct path *path, const struct ir_type *type)
{
    unsigned width = scalar_width(type);
    if (type->kind == IR_TYPE_BOOL)
        return value_resize(path->run, value_unknown(path, 1), width, false);
    return value_unknown(path, width ? width : POINTER_WIDTH);
}

void value_learn(struct interp *run, value_id id, const struct known *known)
{
    struct node *node = node_of(run, id);
    node->taint |= known->taint;
    node->pointee_taint |= known->pointee_taint;
    node->unit = (uint8_t)known->unit;
    bool says_more = known->choice_count || known->buffer_size || known->is_terminated ||
                     known->has_hard_max || known->has_fuzzy_max;
    node->known = says_more ? arena_copy(&run->arena, known, sizeof *known) : NULL;
}

value_id value_from_known(struct interp *run, unsigned width, const struct known *known)
{
    value_id id =
        make_unknown(run, (struct node_key){.width = (uint8_t)width, .stamp = unique_stamp(run)});
    if (known->range && known->range->width != width)
        return id;
    if (known->range)
        node_of(run, id)->range = known->range;
    value_learn(run, id, known);
    return id;
}

value_id value_uninitialised(struct path *path, unsigned width)
{
    struct node_key key = {
        .kind = ORIGIN_UNKNOWN, .width = (uint8_t)width, .index = 1, .stamp = next_stamp(path)};
    value_id id = value_intern(path->run, &key, NULL);
    node_of(path->run, id)->uninitialised = ANSWER_YES;
    return id;
}

/* NULL if it was there already. */
static struct node *add_object(struct interp *run, struct node_key key, value_id *id)
{
    bool is_new;
    key.width = POINTER_WIDTH;
    *id = value_intern(run, &key, &is_new);
    if (!is_new)
        return NULL;
    struct node *node = node_of(run, *id);
    node->range = &run->valid_pointer;
    node->is_object = true;
    node->has_escaped = key.kind != ORIGIN_LOCAL;
    return node;
}

static const struct number *byte_count(struct interp *run, int64_t size)
{
    if (size < 0)
        return NULL;
    return node_of(run, value_constant(run, POINTER_WIDTH, (uint64_t)size))->range;
}

static struct known *name_object(struct interp *run, struct node *node, struct choice choice)
{
    struct known *known = ARENA_NEW(&run->arena, struct known);
    known->choices = arena_copy(&run->arena, &choice, sizeof choice);
    known->choice_count = 1;
    node->name = choice.name;
    node->known = known;
    return known;
}

value_id local_address(struct interp *run, struct activation *activation, uint32_t local)
{
    value_id id;
    struct node *node = add_object(
        run, (struct node_key){.kind = ORIGIN_LOCAL, .index = local, .stamp = activation->stamp},
        &id);
    if (!node)
        return id;
    activation->has_objects = true;
    node->frame = &activation->frame;
    if (local < activation->frame.body->local_count) {
        const struct ir_local *variable = &activation->frame.body->locals[local];
        struct known known = {.buffer_size = byte_count(run, variable->type->size)};
        node->name = variable->name;
        value_learn(run, id, &known);
    }
    return id;
}

/* The linker leaves a weak symbol that nothing defines at address 0. */
static void allow_null(struct interp *run, struct node *node)
{
    struct number range;
    number_constant(&range, POINTER_WIDTH, 0);
    number_join(&range, &run->valid_pointer);
    node->range = keep_range(run, &range);
    struct known *known = arena_copy(&run->arena, node->known, sizeof *known);
    const struct choice choices[] = {{CHOICE_NUMBER}, known->choices[0]};
    known->choices = arena_copy(&run->arena, choices, sizeof choices);
    known->choice_count = COUNT_OF(choices);
    node->known = known;
}

bool is_section_bound(const struct ir_global *global)
{
    return global->name &&
           (starts_with(global->name, "__start_") || starts_with(global->name, "__stop_"));
}

value_id global_address(struct interp *run, const struct ir_global *global, int64_t size)
{
    value_id id;
    add_object(run, (struct node_key){.kind = ORIGIN_GLOBAL, .stamp = (uint64_t)global->symbol},
               &id);
    struct node *node = node_of(run, id);
    /* A lock in a summary knows a global only by its symbol. */
    if (!node->global)
        node->global = global;
    if (!node->known && global->name) {
        struct choice choice = {CHOICE_OBJECT, 0, global->symbol, global->name};
        name_object(run, node, choice)->buffer_size = size > 0 ? byte_count(run, size) : NULL;
        node->global = global;
        node->is_object = !is_section_bound(global);
        if (global->is_weak)
            allow_null(run, node);
    }
    return id;
}

value_id function_address(struct interp *run, const struct ir_global *function)
{
    value_id id;
    struct node *node = add_object(
        run, (struct node_key){.kind = ORIGIN_FUNCTION, .stamp = (uint64_t)function->symbol}, &id);
    if (node) {
        node->global = function;
        name_object(run, node,
                    (struct choice){CHOICE_FUNCTION, 0, function->symbol, function->name});
        if (function->is_weak)
            allow_null(run, node);
    }
    return id;
}

value_id string_address(struct interp *run, const struct ir_expr *string)
{
    const char *bytes = string->string.bytes;
    uint32_t length = string->string.length;
    uint64_t stamp = bytes ? hash_bytes(0, bytes, length) : unique_stamp(run);
    value_id id;
    struct node *node = add_object(
        run, (struct node_key){.kind = ORIGIN_STRING, .index = length, .stamp = stamp}, &id);
    if (!node)
        return id;
    if (!bytes) {
        value_learn(run, id, &(struct known){.is_terminated = true});
        return id;
    }
    size_t visible = strnlen(bytes, length);
    struct known *known = name_object(run, node, (struct choice){CHOICE_STRING, visible, 0, bytes});
    known->buffer_size = byte_count(run, string->type->size);
    known->string_length = byte_count(run, (int64_t)visible);
    known->is_terminated = true;
    return id;
}

void value_escape(struct interp *run, value_id id)
{
    value_id root = node_of(run, id)->root;
    struct node *node = node_of(run, root);
    if (node->has_escaped)
        return;
    node->has_escaped = true;
    if (node->is_object)
        VEC_PUSH(&run->escapes, root);
}

bool is_shared(const struct node *root)
{
    return !root->is_object || root->has_escaped;
}
