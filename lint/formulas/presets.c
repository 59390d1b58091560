#include "lint/formulas/presets.h"

#include "lint/formulas/watch.h"

enum {
    ANY_HOLDER = 0,     /* all stores to the member */
    UNKNOWN_HOLDER = 1, /* those through a pointer that may lead into any holder */
    WHOLE = 0,          /* in place of a member: the holder is assigned as a struct */
    SIZE_LIMIT = 2000,  /* it bounds the cost of asking whether a store is always made */
};

struct finder {
    struct task *task;
    const string_vec *parts;
    const struct ir_body *body;
};

static uint64_t key_of(symbol_id holder, symbol_id member)
{
    return fact_key("preset", (uint64_t)holder, (uint64_t)member);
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

    pointer = ir_resolve(body, pointer);
    if (pointer->kind == IR_POINTER_ADD)
        pointer = ir_resolve(body, pointer->left);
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
    const struct ir_expr *plain = ir_resolve(finder->body, value), *owner;

    if (plain->kind == IR_CONST)
        return (struct preset){PRESET_NUMBER, (int64_t)plain->constant.value};
    if (presets_holder_at(finder->body, value))
        return (struct preset){PRESET_ADDRESS, presets_holder_at(finder->body, value)};
    if (plain->kind != IR_MEMBER || plain->left->kind != IR_DEREF ||
        !syntax_is_any_member(plain->field, finder->parts))
        return (struct preset){PRESET_NONE};
    owner = ir_resolve(finder->body, plain->left->left);
    return owner->kind == IR_MEMBER ? (struct preset){PRESET_PART, owner->field->symbol}
                                    : (struct preset){PRESET_NONE};
}

static void code_preset(struct codec *codec, struct preset *preset)
{
    CODE_NUMBER(codec, preset->kind);
    CODE_NUMBER(codec, preset->value);
}

static void add(const struct finder *finder, uint64_t key, struct preset preset)
{
    struct strbuf value = {0};

    code_preset(&(struct codec){&value}, &preset);
    task_state_value(finder->task, key, &value);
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

void presets_survey(const struct watch *watch, struct task *task)
{
    struct finder finder = {task, &watch->parts, task->body};

    EACH_INSN (insn, finder.body)
        if (insn->target)
            add_store(&finder, insn_block, insn);
}

struct preset presets_of(struct task *task, symbol_id holder, symbol_id member)
{
    const blob_vec stores = task_facts(task, key_of(holder, member));
    struct preset preset = {PRESET_NONE};

    if (stores.count != 1 || (holder && (task_facts(task, key_of(UNKNOWN_HOLDER, member)).count ||
                                         task_facts(task, key_of(holder, WHOLE)).count)))
        return preset;
    struct codec codec = decoder_of(stores.items[0], NULL);

    code_preset(&codec, &preset);
    return preset;
}
