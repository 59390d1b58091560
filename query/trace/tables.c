#include "query/trace/tables.h"

#include <string.h>

#include "base/hash.h"
#include "ir/walk.h"

/* One assignment of an initializer. Those to one element of an array, or to one compound literal,
 * share a row. */
struct cell {
    uint64_t row;
    const char *field;            /* the innermost member, or "" */
    struct sent_command index;    /* the innermost index */
    struct sent_command constant; /* the value is this, */
    const struct symbol *symbol;  /* or the address of this function or variable */
};

typedef VEC(struct cell) cell_vec;

static struct sent_command read_constant(struct tracer *tracer, const struct ir_expr *expr)
{
    expr = ir_strip_casts(expr);
    if (expr->kind != IR_CONST)
        return (struct sent_command){0};
    const char *name = expr->constant.name;
    return (struct sent_command){NULL, name ? arena_strdup(tracer->arena, name) : NULL,
                                 expr->constant.value};
}

static struct cell read_cell(struct tracer *tracer, const struct ir_insn *insn)
{
    const struct ir_expr *part = insn->target, *value = ir_strip_casts(insn->value);
    struct cell cell = {
        .field = part->kind == IR_MEMBER ? arena_strdup(tracer->arena, part->field->name) : "",
        .constant = read_constant(tracer, value),
    };

    if (part->kind == IR_INDEX)
        cell.index = read_constant(tracer, part->right);
    for (; part->kind == IR_MEMBER || part->kind == IR_INDEX; part = part->left)
        if (part->kind == IR_INDEX)
            cell.row = hash_number(cell.row, read_constant(tracer, part->right).value);
    if (part->kind == IR_LOCAL)
        cell.row = hash_number(cell.row + 1, part->local);
    if (value->kind == IR_ADDRESS)
        value = ir_root(value->left);
    if (value->kind == IR_FUNCTION || value->kind == IR_GLOBAL)
        cell.symbol = query_symbol(tracer->query, value->global->symbol);
    return cell;
}

static cell_vec cells_of(struct tracer *tracer, const struct symbol *table)
{
    placed_body_vec bodies = load_bodies(tracer, table);
    cell_vec cells = {0};

    if (!bodies.count || !bodies.items[0].body->is_initializer)
        return cells;
    const struct ir_block *block = bodies.items[0].body->blocks;
    for (const struct ir_insn *insn = block->insns; insn < block->insns + block->insn_count; insn++)
        if (insn->kind == IR_ASSIGN)
            VEC_PUSH_IN(tracer->arena, &cells, read_cell(tracer, insn));
    return cells;
}

static const struct cell *cell_in_row(const cell_vec *cells, uint64_t row, const char *field)
{
    VEC_EACH (cell, cells)
        if (cell->row == row && !strcmp(cell->field, field))
            return cell;
    return NULL;
}

/* The static tables that store a function in the member `text`. */
static symbol_vec tables_filling(struct tracer *tracer, const char *text)
{
    symbol_vec members = symbols_of_convention(tracer, text, KIND_MEMBER), tables = {0};

    VEC_EACH (member, &members) {
        implementation_vec stores = implementations_of(tracer->query, *member);
        VEC_EACH (store, &stores)
            if (store->stored_by->kind == KIND_VARIABLE &&
                !symbols_include(&tables, store->stored_by))
                VEC_PUSH_IN(tracer->arena, &tables, store->stored_by);
    }
    return tables;
}

static void add_handlers(struct tracer *tracer, const struct channel *channel,
                         const struct symbol *table, handler_vec *handlers)
{
    const char *dot = channel->handler ? strrchr(channel->handler, '.') : NULL;
    cell_vec cells = cells_of(tracer, table);

    VEC_EACH (cell, &cells) {
        if (!cell->symbol || cell->symbol->kind != KIND_FUNCTION ||
            strcmp(cell->field, dot ? dot + 1 : "") != 0)
            continue;
        struct handler handler = {cell->index, cell->symbol, table};
        if (!channel->table) {
            const struct cell *key = cell_in_row(&cells, cell->row, channel->key);
            if (!key || !key->constant.name ||
                !name_set_has(&channel->commands, key->constant.name))
                continue;
            handler.command = key->constant;
        }
        handler.command.channel = channel;
        VEC_PUSH_IN(tracer->arena, handlers, handler);
    }
}

const handler_vec *handlers_of(struct tracer *tracer, const struct channel *channel)
{
    handler_vec *handlers = map_get(&tracer->handlers, (uintptr_t)channel);

    if (handlers)
        return handlers;
    handlers = ARENA_NEW(tracer->arena, handler_vec);
    map_put(&tracer->handlers, (uintptr_t)channel, handlers);
    if (channel->descriptor) {
        symbol_vec functions = symbols_of_convention(tracer, channel->function, KIND_FUNCTION);
        VEC_EACH (function, &functions)
            VEC_PUSH_IN(tracer->arena, handlers,
                        (struct handler){{channel, channel->descriptor}, *function});
        return handlers;
    }
    symbol_vec tables = channel->table
                            ? symbols_of_convention(tracer, channel->table, KIND_VARIABLE)
                            : tables_filling(tracer, channel->handler);
    VEC_EACH (table, &tables)
        add_handlers(tracer, channel, *table, handlers);
    return handlers;
}

bool handles(const struct handler *handler, const struct sent_command *command)
{
    return command->channel->joins_by_name ? !strcmp(handler->command.name, command->name)
                                           : handler->command.value == command->value;
}

/* A method's row points to the list of its attributes. */
static const char *destroyed_object(struct tracer *tracer, const struct handler *handler)
{
    const struct conventions *conventions = tracer->conventions;
    cell_vec cells =
        conventions->attribute_access ? cells_of(tracer, handler->table) : (cell_vec){0};

    VEC_EACH (pointer, &cells) {
        if (!pointer->symbol || pointer->symbol->kind != KIND_VARIABLE)
            continue;
        cell_vec attributes = cells_of(tracer, pointer->symbol);
        VEC_EACH (access, &attributes) {
            if (strcmp(access->field, conventions->attribute_access) != 0 ||
                !access->constant.name ||
                strcmp(access->constant.name, conventions->destroying_access) != 0)
                continue;
            const struct cell *object =
                cell_in_row(&attributes, access->row, conventions->attribute_object);
            if (object)
                return object->constant.name;
        }
    }
    return NULL;
}

struct state entry_state(struct tracer *tracer, const struct handler *handler)
{
    const struct channel *channel = handler->command.channel;
    const char *object = channel->destroy_entry ? destroyed_object(tracer, handler) : NULL;
    const char *name = object ? channel->destroy_entry : channel->entry;
    symbol_vec entries =
        name ? symbols_of_convention(tracer, name, KIND_FUNCTION) : (symbol_vec){0};

    VEC_EACH (entry, &entries)
        if ((*entry)->tree == handler->function->tree)
            return (struct state){.function = *entry, .object = object, .handler = handler};
    return (struct state){.function = handler->function};
}

static const char *object_key(struct tracer *tracer, const struct symbol *near, const char *object)
{
    return arena_printf(tracer->arena, "%s %s", near->tree->name, object);
}

/* An object's functions stand in its own table and in those that it points to. */
static void add_object(struct tracer *tracer, const struct symbol *table)
{
    cell_vec cells = cells_of(tracer, table);
    const struct cell *key = cell_in_row(&cells, 0, tracer->conventions->object_key);

    if (!key || !key->constant.name)
        return;
    symbol_vec *tables = ARENA_NEW(tracer->arena, symbol_vec);
    VEC_PUSH_IN(tracer->arena, tables, table);
    VEC_EACH (cell, &cells)
        if (cell->symbol && cell->symbol->kind == KIND_VARIABLE)
            VEC_PUSH_IN(tracer->arena, tables, cell->symbol);
    strmap_put(&tracer->objects, object_key(tracer, table, key->constant.name), tables);
}

static void find_objects(struct tracer *tracer)
{
    tracer->knows_objects = true;
    VEC_EACH (member, &tracer->conventions->object_members) {
        symbol_vec tables = tables_filling(tracer, *member);
        VEC_EACH (table, &tables)
            add_object(tracer, *table);
    }
}

const struct symbol *object_function(struct tracer *tracer, const char *object,
                                     const struct symbol *member)
{
    if (!tracer->knows_objects)
        find_objects(tracer);
    const symbol_vec *tables = strmap_get(&tracer->objects, object_key(tracer, member, object));
    if (!tables)
        return NULL;
    VEC_EACH (table, tables) {
        cell_vec cells = cells_of(tracer, *table);
        VEC_EACH (cell, &cells)
            if (cell->symbol && cell->symbol->kind == KIND_FUNCTION &&
                !strcmp(cell->field, member->name))
                return cell->symbol;
    }
    return NULL;
}
