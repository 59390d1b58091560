/* Only the functions that name the type, or a member or variable that points to it, are read. */
#include "query/lifetimes.h"

#include <string.h>

#include "db/bodies.h"
#include "ir/walk.h"
#include "query/conventions.h"
#include "query/lore.h"
#include "query/refs.h"

static const char POINTERS_TO[] = "SELECT DISTINCT symbol_id FROM declaration WHERE type GLOB '*' "
                                  "|| ? || ' [*]*' AND kind_id IN (?, ?)";

struct scan {
    struct query *query;
    const struct symbol *record;
    struct ir_reader *ir;
    struct arena scratch;
    string_vec frees;
    struct map seen;
    lifetime_call_vec found;

    /* Of the body at hand. */
    const struct symbol *function;
    const struct query_file *file;
    const struct ir_insn **fresh; /* for each local: the allocation that it holds as a `void *` */
};

static bool points_to_record(const struct scan *scan, const struct ir_type *type)
{
    return type->kind == IR_TYPE_POINTER && ir_is_record(type->target) && type->target->name &&
           !strcmp(type->target->name, scan->record->name);
}

static void add_call(struct scan *scan, const struct ir_insn *insn, bool frees)
{
    VEC_PUSH_IN(&scan->query->arena, &scan->found,
                (struct lifetime_call){{scan->file, insn->pos.line, insn->pos.column},
                                       scan->function,
                                       arena_strdup(&scan->query->arena, insn->call->written_as),
                                       frees});
}

static const struct ir_insn *allocation_in(const struct scan *scan, const struct ir_expr *expr)
{
    expr = ir_strip_casts(expr);
    return expr->kind == IR_LOCAL ? scan->fresh[expr->local] : NULL;
}

static void read_value(struct scan *scan, const struct ir_expr *value)
{
    if (value && points_to_record(scan, value->type) && allocation_in(scan, value))
        add_call(scan, allocation_in(scan, value), false);
}

static bool is_or_was_pointer(const struct scan *scan, const struct ir_body *body,
                              const struct ir_expr *expr)
{
    return points_to_record(scan, ir_defining(body, expr)->type);
}

static void read_insn(struct scan *scan, const struct ir_body *body, const struct ir_insn *insn)
{
    const struct ir_global *callee = insn->kind == IR_CALL ? ir_callee(insn->call) : NULL;
    const struct api_function *api =
        callee ? model_call(query_model(scan->query), world_of_tree(scan->query, scan->file->tree),
                            insn->call)
               : NULL;
    const struct ir_insn *held = api && api->allocation.is_present ? insn : NULL;

    if (insn->kind == IR_ASSIGN) {
        read_value(scan, insn->value);
        held = allocation_in(scan, insn->value);
    }
    if (held && insn->target && insn->target->kind == IR_LOCAL &&
        insn->target->type->kind == IR_TYPE_POINTER && !ir_is_record(insn->target->type->target))
        scan->fresh[insn->target->local] = held;
    for (uint32_t i = 0; callee && i < insn->call->arg_count; i++)
        if (is_or_was_pointer(scan, body, insn->call->args[i]) &&
            globs_match(&scan->frees, callee->name))
            add_call(scan, insn, true);
}

static void read_function(struct scan *scan, const struct symbol *function)
{
    if (!function || function->kind != KIND_FUNCTION ||
        !map_add(&scan->seen, (uint64_t)function->id))
        return;
    arena_reset(&scan->scratch);
    const body_row_vec rows = db_bodies_of(scan->query->db, function->id, &scan->scratch);

    VEC_EACH (row, &rows) {
        struct error damage;
        const struct ir_body *body = ir_read_body(scan->ir, row->id, &scan->scratch, &damage);

        if (!body)
            continue;
        scan->function = function;
        scan->file = query_file(scan->query, row->file_id);
        scan->fresh = ARENA_ARRAY(&scan->scratch, const struct ir_insn *, body->local_count);
        EACH_INSN (insn, body)
            read_insn(scan, body, insn);
        for (uint32_t i = 0; i < body->reachable_count; i++)
            if (body->blocks[i].exit == IR_RETURN)
                read_value(scan, body->blocks[i].value);
    }
}

static void read_users(struct scan *scan, const struct symbol *symbol)
{
    const reference_vec uses = symbol && symbol->tree == scan->record->tree
                                   ? references_of(scan->query, symbol)
                                   : (reference_vec){0};

    VEC_EACH (use, &uses)
        if (use->place.file->selected)
            read_function(scan, function_around(scan->query, use));
}

static int compare_calls(const void *a, const void *b)
{
    return compare_places(&((const struct lifetime_call *)a)->place,
                          &((const struct lifetime_call *)b)->place);
}

static struct scan begin_scan(struct query *query, const struct symbol *record)
{
    struct scan scan = {query, record, ir_reader_open(query->db, NULL),
                        .frees = functions_in_role(query, "frees")};

    VEC_EACH (name, &query_lore(query)->frees)
        VEC_PUSH_IN(&query->arena, &scan.frees, *name);
    return scan;
}

static lifetime_call_vec end_scan(struct scan *scan)
{
    ir_reader_close(scan->ir);
    arena_free(&scan->scratch);
    map_free(&scan->seen);
    VEC_SORT(&scan->found, compare_calls);
    VEC_UNIQUE(&scan->found, compare_calls);
    return scan->found;
}

lifetime_call_vec query_lifetime(struct query *query, const struct symbol *record)
{
    struct scan scan = begin_scan(query, record);
    const symbol_vec namesakes = symbols_named(query, record->name);
    id_vec pointers = {0};

    for (struct db_rows *row =
             db_query(query->db, POINTERS_TO, "sii", record->name, KIND_MEMBER, KIND_VARIABLE);
         db_next(row);)
        VEC_PUSH_IN(&query->arena, &pointers, db_int(row, 0));
    VEC_EACH (type, &namesakes)
        if (*type == record || (*type)->kind == KIND_TYPEDEF)
            read_users(&scan, *type);
    VEC_EACH (pointer, &pointers)
        read_users(&scan, query_symbol(query, *pointer));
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
    struct ir_reader *ir = ir_reader_open(query->db, NULL);
    const struct ir_layout *layout = ir_read_layout(ir, record->id, 0, &query->arena);
    const struct ir_type *type = layout && layout->field_count ? layout->fields->type : NULL;

    ir_reader_close(ir);
    return type && ir_is_record(type) ? query_symbol(query, type->symbol) : NULL;
}
