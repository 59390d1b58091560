/* Only the functions that name the type, or a member or variable that points to it, are read. */
#include "query/lifetimes.h"

#include <string.h>

#include "analyzers/solve/stored_program.h"
#include "db/bodies.h"
#include "ir/walk.h"
#include "query/conventions.h"
#include "query/lore.h"
#include "query/refs.h"

enum {
    WRAPPER_DEPTH = 4
};

struct scan {
    struct query *query;
    const struct symbol *record;
    struct arena scratch;
    string_vec frees;
    struct map seen;
    struct map allocators; /* 1 for a function that returns new memory as a `void *`; else 0 */
    unsigned depth;
    lifetime_call_vec found;
};

struct body_scan {
    struct scan *scan;
    const struct ir_body *body;
    const struct symbol *function; /* NULL if it is only asked whether it is an allocator */
    const struct query_file *file;
    const struct ir_insn **fresh; /* for each local: the allocation that it holds as a `void *` */
};

static bool read_bodies(struct scan *scan, symbol_id id, const struct symbol *function);

static bool points_to_record(const struct scan *scan, const struct ir_type *type)
{
    return type->kind == IR_TYPE_POINTER && ir_is_record(type->target) && type->target->name &&
           !strcmp(type->target->name, scan->record->name);
}

static void add_call(const struct body_scan *in, const struct ir_insn *insn, bool frees)
{
    struct arena *arena = &in->scan->query->arena;

    if (in->function)
        VEC_PUSH_IN(arena, &in->scan->found,
                    (struct lifetime_call){{in->file, insn->pos.line, insn->pos.column},
                                           in->function,
                                           arena_strdup(arena, insn->call->written_as),
                                           frees});
}

static const struct ir_insn *allocation_in(const struct body_scan *in, const struct ir_expr *expr)
{
    expr = ir_strip_casts(expr);
    return expr->kind == IR_LOCAL ? in->fresh[expr->local] : NULL;
}

static void read_value(const struct body_scan *in, const struct ir_expr *value)
{
    if (points_to_record(in->scan, value->type) && allocation_in(in, value))
        add_call(in, allocation_in(in, value), false);
}

static bool is_untyped(const struct ir_type *type)
{
    return type->kind == IR_TYPE_POINTER && !ir_is_record(type->target);
}

static bool allocates(const struct body_scan *in, const struct ir_insn *insn)
{
    struct scan *scan = in->scan;
    const uint64_t callee = (uint64_t)ir_callee(insn->call)->symbol;
    const struct api_function *api = model_call(
        query_model(scan->query), world_of_tree(scan->query, in->file->tree), insn->call);

    if (api && (api->allocation.is_present || api->replaces_body))
        return api->allocation.is_present;
    if (scan->depth < WRAPPER_DEPTH && map_add(&scan->allocators, callee)) {
        scan->depth++;
        bool is_wrapper = read_bodies(scan, (symbol_id)callee, NULL);

        scan->depth--;
        map_entry(&scan->allocators, callee)->number = is_wrapper;
    }
    return map_find(&scan->allocators, callee) && map_find(&scan->allocators, callee)->number;
}

static void read_insn(const struct body_scan *in, const struct ir_insn *insn)
{
    const struct ir_global *callee = insn->kind == IR_CALL ? ir_callee(insn->call) : NULL;
    const struct ir_expr *target = insn->target;

    if (insn->kind == IR_ASSIGN)
        read_value(in, insn->value);
    if (target && target->kind == IR_LOCAL && is_untyped(target->type) && !in->fresh[target->local])
        in->fresh[target->local] = insn->kind == IR_ASSIGN         ? allocation_in(in, insn->value)
                                   : callee && allocates(in, insn) ? insn
                                                                   : NULL;
    for (uint32_t i = 0; callee && i < insn->call->arg_count; i++)
        if (points_to_record(in->scan, ir_defining(in->body, insn->call->args[i])->type) &&
            globs_match(&in->scan->frees, callee->name))
            add_call(in, insn, true);
}

/* True if one of them returns new memory. */
static bool read_bodies(struct scan *scan, symbol_id id, const struct symbol *function)
{
    bool returns_fresh = false;

    VEC_EACH (row, stored_bodies(query_program(scan->query), id)) {
        const struct ir_body *body = row->body;
        const struct body_scan in = {
            scan, body, function, query_file(scan->query, row->file_id),
            ARENA_ARRAY(&scan->scratch, const struct ir_insn *, body->local_count)};

        EACH_INSN (insn, body)
            read_insn(&in, insn);
        for (const struct ir_block *block = body->blocks;
             block < body->blocks + body->reachable_count; block++)
            if (block->exit == IR_RETURN && block->value) {
                read_value(&in, block->value);
                returns_fresh |= allocation_in(&in, block->value) != NULL;
            }
    }
    return returns_fresh;
}

static void read_function(struct scan *scan, const struct symbol *function)
{
    arena_reset(&scan->scratch);
    if (function && function->kind == KIND_FUNCTION && map_add(&scan->seen, (uint64_t)function->id))
        read_bodies(scan, function->id, function);
}

static bool is_pointer(struct query *query, const struct symbol *symbol)
{
    const struct definition *definition = main_definition(query, symbol);

    return definition && definition->type && strchr(definition->type, '*') &&
           !strchr(definition->type, '(');
}

/* Outside a function, a type is named to declare a member or variable, whose users count too. */
static void read_users(struct scan *scan, const struct symbol *symbol)
{
    const reference_vec uses = references_of(scan->query, symbol);

    VEC_EACH (use, &uses) {
        const struct symbol *function = function_around(scan->query, use);
        const bool declares = !function && use->role == ROLE_TYPE;
        const symbol_vec beside =
            declares ? symbols_defined_on(scan->query, &use->place) : (symbol_vec){0};

        if (use->place.file->selected)
            read_function(scan, function);
        VEC_EACH (other, &beside)
            if (((*other)->kind == KIND_MEMBER || (*other)->kind == KIND_VARIABLE) &&
                is_pointer(scan->query, *other) && map_add(&scan->seen, (uint64_t)(*other)->id))
                read_users(scan, *other);
    }
}

static int compare_calls(const void *a, const void *b)
{
    return compare_places(&((const struct lifetime_call *)a)->place,
                          &((const struct lifetime_call *)b)->place);
}

static struct scan begin_scan(struct query *query, const struct symbol *record)
{
    struct scan scan = {query, record, .frees = functions_in_role(query, "frees")};

    VEC_EACH (name, &query_lore(query)->frees)
        VEC_PUSH_IN(&query->arena, &scan.frees, *name);
    return scan;
}

static lifetime_call_vec end_scan(struct scan *scan)
{
    arena_free(&scan->scratch);
    map_free(&scan->seen);
    map_free(&scan->allocators);
    VEC_SORT(&scan->found, compare_calls);
    VEC_UNIQUE(&scan->found, compare_calls);
    return scan->found;
}

lifetime_call_vec query_lifetime(struct query *query, const struct symbol *record)
{
    struct scan scan = begin_scan(query, record);
    const symbol_vec namesakes = symbols_named(query, record->name);

    VEC_EACH (type, &namesakes)
        if (*type == record || ((*type)->kind == KIND_TYPEDEF && (*type)->tree == record->tree))
            read_users(&scan, *type);
    return end_scan(&scan);
}

lifetime_call_vec lifetime_calls_in(struct query *query, const struct symbol *record,
                                    const struct symbol *function)
{
    struct scan scan = begin_scan(query, record);

    read_function(&scan, function);
    return end_scan(&scan);
}

const struct symbol *first_embedded(struct query *query, const struct symbol *record)
{
    const struct ir_layout *layout = ir_read_layout(query_ir(query), record->id, 0, &query->arena);
    const struct ir_type *type = layout && layout->field_count ? layout->fields->type : NULL;

    return type && ir_is_record(type) ? query_symbol(query, type->symbol) : NULL;
}
