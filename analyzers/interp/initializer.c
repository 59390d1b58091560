/* Reading constant tables and strings. */
#include "analyzers/interp/eval.h"
#include "analyzers/interp/sorted.h"
#include "ir/walk.h"

enum {
    MAX_TABLE_ROWS = 256 /* joined for an unknown index */
};

struct entry {
    int64_t offset, size; /* in bits */
    const struct ir_expr *value;
};

struct table {
    VEC(struct entry) entries; /* by offset, without overlaps */
    bool is_usable;
};

static bool offset_of_part(const struct ir_expr *lvalue, int64_t *bits)
{
    if (lvalue->kind == IR_GLOBAL)
        return true;
    if (lvalue->kind == IR_MEMBER)
        *bits += (int64_t)lvalue->field->bit_offset;
    else if (lvalue->kind == IR_INDEX && lvalue->right->kind == IR_CONST)
        *bits +=
            (int64_t)(lvalue->right->constant.value * (uint64_t)lvalue->type->size * BYTE_BITS);
    else
        return false;
    return offset_of_part(lvalue->left, bits);
}

static int compare_entries(const void *a, const void *b)
{
    return COMPARE(((const struct entry *)a)->offset, ((const struct entry *)b)->offset);
}

static void read_table(struct table *table, const struct ir_body *body, struct arena *arena)
{
    if (body->has_errors || body->unknown_count || body->block_count != 1)
        return;
    for (uint32_t i = 0; i < body->blocks[0].insn_count; i++) {
        const struct ir_insn *insn = &body->blocks[0].insns[i];
        if (!insn->target)
            return;
        if (ir_root(insn->target)->kind == IR_LOCAL)
            continue;
        struct entry entry = {.value = insn->value};
        if (insn->kind != IR_ASSIGN || !offset_of_part(insn->target, &entry.offset))
            return;
        bool is_bit_field = insn->target->kind == IR_MEMBER && insn->target->field->bit_width;
        entry.size =
            is_bit_field ? insn->target->field->bit_width : insn->target->type->size * BYTE_BITS;
        if (entry.size <= 0)
            return;
        VEC_PUSH_IN(arena, &table->entries, entry);
    }
    VEC_SORT(&table->entries, compare_entries);
    for (size_t i = 1; i < table->entries.count; i++)
        if (table->entries.items[i - 1].offset + table->entries.items[i - 1].size >
            table->entries.items[i].offset)
            return;
    table->is_usable = true;
}

static void note_local(void *has_local, const struct ir_expr *expr)
{
    *(bool *)has_local |= expr->kind == IR_LOCAL;
}

static value_id table_value(struct path *path, const struct table *table, int64_t offset,
                            int64_t size, unsigned width)
{
    size_t at;
    VEC_BISECT(&table->entries, at, entry, entry->offset + entry->size <= offset);
    if (at == table->entries.count || table->entries.items[at].offset >= offset + size)
        return value_constant(path->run, width, 0);
    const struct entry *entry = &table->entries.items[at];
    bool has_local = false;
    ir_walk_expr(entry->value, note_local, &has_local);
    if (has_local || entry->offset != offset || entry->size != size || size != width ||
        scalar_width(entry->value->type) != width || ir_is_lvalue(entry->value))
        return 0;
    return eval_quietly(path, entry->value);
}

/* Any of the rows that the index can pick. */
static value_id any_row(struct path *path, const struct table *table, int64_t table_bits,
                        const struct extent *at, unsigned width)
{
    struct interp *run = path->run;
    const struct node *element = node_of(run, at->base);
    const struct node *bytes = node_of(run, element->key.right);
    if (element->key.left != element->root)
        return 0;
    int64_t stride = BYTE_BITS;
    if (bytes->key.kind == ORIGIN_OPERATOR && bytes->key.op == IR_MUL &&
        is_kind(run, bytes->key.right, ORIGIN_CONSTANT))
        stride = (int64_t)((uint64_t)node_of(run, bytes->key.right)->key.offset * BYTE_BITS);
    if (stride <= 0 || table_bits / stride > MAX_TABLE_ROWS)
        return 0;
    struct number scratch;
    const struct number *possible = range_of(path, element->key.right, &scratch);
    struct known all = {0};
    bool is_first = true;
    for (int64_t offset = (at->offset % stride + stride) % stride; offset + at->size <= table_bits;
         offset += stride) {
        if (!number_contains(possible, (uint64_t)((offset - at->offset) / BYTE_BITS)))
            continue;
        value_id value = table_value(path, table, offset, at->size, width);
        if (!value)
            return 0;
        struct known row;
        describe(path, value, is_first ? &all : &row);
        if (!is_first)
            known_join(&all, &row, &run->arena);
        is_first = false;
    }
    value_id value = value_from_known(run, width, &all);
    memory_remember(path, &(struct cell){.at = *at, .value = value, .kind = CELL_VALUE});
    return value;
}

value_id initial_value(struct path *path, const struct extent *at, const struct ir_type *type)
{
    struct interp *run = path->run;
    const struct node *root = node_of(run, node_of(run, at->base)->root);
    bool is_exact = root->root == at->base;
    unsigned width = scalar_width(type);
    if (root->key.kind == ORIGIN_STRING && root->name && is_exact && at->size == BYTE_BITS &&
        width == BYTE_BITS && at->offset >= 0 && at->offset / BYTE_BITS < root->key.index)
        return value_constant(run, width, (unsigned char)root->name[at->offset / BYTE_BITS]);
    if (root->key.kind != ORIGIN_GLOBAL || !run->env->constant)
        return 0;
    const struct ir_body *body =
        run->env->constant(run->env->context, run->active->frame.body, root->global->symbol);
    if (!body || body->type->size <= 0 || body->type->size > INT32_MAX)
        return 0;
    struct map_entry *cached = map_entry(&run->initializers, (uintptr_t)body);
    if (!cached->value) {
        cached->value = ARENA_NEW(&run->lasting, struct table);
        read_table(cached->value, body, &run->lasting);
    }
    const struct table *table = cached->value;
    int64_t table_bits = body->type->size * BYTE_BITS;
    if (!table->is_usable)
        return 0;
    if (!is_exact)
        return any_row(path, table, table_bits, at, width);
    return at->offset >= 0 && at->offset + at->size <= table_bits
               ? table_value(path, table, at->offset, at->size, width)
               : 0;
}
