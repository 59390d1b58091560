#include "lint/value/presets.h"

#include "base/hash.h"

enum {
    ANY_HOLDER = 0,     /* all stores to the member */
    UNKNOWN_HOLDER = 1, /* those through a pointer that may lead into any holder */
    WHOLE = 0,          /* in place of a member: the holder is assigned as a struct */
    SIZE_LIMIT = 2000,  /* it bounds the cost of asking whether a store is always made */
};

struct finder {
    struct map *presets;
    const struct lint *lint;
    const string_vec *parts;
    const struct ir_body *body;
};

static uint64_t key_of(symbol_id holder, symbol_id member)
{
    return hash_number((uint64_t)holder, (uint64_t)member);
}

static symbol_id holder_of(const struct ir_body *body, const struct ir_expr *record)
{
    while (record->kind == IR_INDEX)
        record = record->left;
    if (record->kind == IR_DEREF)
        return presets_holder_at(body, record->left);
    return record->kind == IR_MEMBER ? record->field->symbol : 0;
}

symbol_id presets_holder_at(const struct ir_body *body, const struct ir_expr *pointer)
{
    const struct ir_expr *object;

    pointer = syntax_resolve(body, pointer);
    if (pointer->kind == IR_POINTER_ADD)
        pointer = syntax_resolve(body, pointer->left);
    if (pointer->kind != IR_ADDRESS)
        return 0;
    for (object = pointer->left; object->kind == IR_INDEX;)
        object = object->left;
    return object->kind == IR_MEMBER ? object->field->symbol : 0;
}

static bool is_failure(const struct ir_block *block)
{
    const struct ir_expr *value = block->value ? ir_strip_casts(block->value) : NULL;

    return value && value->kind == IR_CONST &&
           (block->value->type->kind == IR_TYPE_POINTER) == !value->constant.value;
}

/* Blocks are in reverse post-order, so one sweep finds all that can be reached around `store`. */
static bool is_always_made(const struct ir_body *body, const struct ir_block *store)
{
    bool is_reached[SIZE_LIMIT] = {true};

    if (body->reachable_count > SIZE_LIMIT)
        return false;
    for (uint32_t i = 0; i < body->reachable_count; i++) {
        const struct ir_block *block = &body->blocks[i];

        if (!is_reached[i] || block == store)
            continue;
        if (block->exit == IR_RETURN && !is_failure(block))
            return false;
        /* A loop that sets up an array of requests runs at least once. */
        for (uint32_t edge = 0; edge < block->next_count; edge++)
            if (block->origin != IR_FROM_LOOP || edge == 0 || block->next[0] <= i || store < block)
                is_reached[block->next[edge]] = true;
    }
    return true;
}

static struct preset preset_from(const struct finder *finder, const struct ir_expr *value)
{
    const struct ir_expr *plain = syntax_resolve(finder->body, value), *owner;

    if (plain->kind == IR_CONST)
        return (struct preset){PRESET_NUMBER, (int64_t)plain->constant.value};
    if (presets_holder_at(finder->body, value))
        return (struct preset){PRESET_ADDRESS, presets_holder_at(finder->body, value)};
    if (plain->kind != IR_MEMBER || plain->left->kind != IR_DEREF ||
        !syntax_is_any_member(plain->field, finder->parts))
        return (struct preset){PRESET_NONE};
    owner = syntax_resolve(finder->body, plain->left->left);
    return owner->kind == IR_MEMBER ? (struct preset){PRESET_PART, owner->field->symbol}
                                    : (struct preset){PRESET_NONE};
}

static void add(const struct finder *finder, uint64_t key, struct preset preset)
{
    struct map_entry *entry = map_entry(finder->presets, key);
    struct preset *known = entry->value;

    if (!known)
        entry->value = arena_copy(finder->lint->arena, &preset, sizeof preset);
    else if (known->kind != preset.kind || known->value != preset.value)
        known->kind = PRESET_NONE;
}

static void add_store(const struct finder *finder, const struct ir_block *block,
                      const struct ir_insn *insn)
{
    const struct ir_expr *target = insn->target;
    struct preset preset = {PRESET_NONE};
    symbol_id holder;

    if (ir_is_record(target->type)) {
        if (insn->kind == IR_ASSIGN && holder_of(finder->body, target))
            add(finder, key_of(holder_of(finder->body, target), WHOLE), preset);
        return;
    }
    if (target->kind != IR_MEMBER)
        return;
    if (insn->kind == IR_ASSIGN)
        preset = preset_from(finder, insn->value);
    if (preset.kind == PRESET_NUMBER && !is_always_made(finder->body, block))
        preset.kind = PRESET_NONE;
    holder = holder_of(finder->body, target->left);
    add(finder, key_of(ANY_HOLDER, target->field->symbol),
        preset.kind == PRESET_PART ? preset : (struct preset){PRESET_NONE});
    if (holder || ir_root(target)->kind == IR_DEREF)
        add(finder, key_of(holder ? holder : UNKNOWN_HOLDER, target->field->symbol), preset);
}

void presets_find(struct map *presets, const struct lint *lint, const string_vec *parts)
{
    for (size_t i = 0; i < lint->function_count; i++) {
        struct finder finder = {presets, lint, parts, lint->functions[i].body};

        EACH_INSN (insn, finder.body)
            if (insn->target)
                add_store(&finder, insn_block, insn);
    }
}

struct preset presets_of(const struct map *presets, symbol_id holder, symbol_id member)
{
    const struct preset *preset = map_get(presets, key_of(holder, member));

    if (!preset || (holder && (map_find(presets, key_of(UNKNOWN_HOLDER, member)) ||
                               map_find(presets, key_of(holder, WHOLE)))))
        return (struct preset){PRESET_NONE};
    return *preset;
}
