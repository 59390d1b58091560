#include "query/foreign.h"

#include <stdio.h>
#include <string.h>

#include "ir/walk.h"
#include "query/refs.h"
#include "query/text.h"

static const char MEMBER_AT[] = "SELECT d.symbol_id, d.type"
                                "  FROM file AS f CROSS JOIN declaration AS d"
                                "    ON d.file_number = f.number"
                                " WHERE f.id = ? AND d.line = ? AND d.kind_id IN (?, ?, ?)";

enum verdict {
    VERDICT_NONE,
    VERDICT_PRIVATE, /* also while it is being found */
    VERDICT_FOREIGN,
};

static bool is_foreign_type(const struct conventions *conventions, const struct ir_type *type)
{
    char first[64];

    while (type->kind == IR_TYPE_ARRAY)
        type = type->target;
    for (const char *next = type->typedefs; next && *next; next += strspn(next, " ")) {
        size_t length = strcspn(next, " ");

        snprintf(first, sizeof first, "%.*s", (int)length, next);
        if (globs_match(&conventions->foreign_types, first))
            return true;
        next += length;
    }
    return false;
}

bool has_foreign_type(const struct conventions *conventions, const struct ir_field *field)
{
    return is_foreign_type(conventions, field->type);
}

static bool has_word(const char *line, const char *word)
{
    for (const char *at = line; (at = strstr(at, word)); at++)
        if ((at == line || !is_name_byte(at[-1])) && !is_name_byte(at[strlen(word)]))
            return true;
    return false;
}

/* The interface has it, or a macro made it, as for a tracepoint or a command. */
static bool is_published(struct foreign_records *records, const struct symbol *record)
{
    struct query *query = records->bodies->query;
    const struct definition *definition = record ? main_definition(query, record) : NULL;

    if (!definition || globs_match(&records->conventions->abi_paths, definition->place.file->path))
        return true;
    const char *line = query_line(query, &definition->place);

    return !has_word(line, "struct") && !has_word(line, "union");
}

/* Such a record means nothing outside the program: a `void *` to it is some callback's context. */
static bool holds_pointers(const struct ir_layout *layout)
{
    for (uint32_t i = 0; i < layout->field_count; i++)
        if (layout->fields[i].type->kind == IR_TYPE_POINTER)
            return true;
    return false;
}

/* A union or a packed struct; or one without pointers that has a member in a fixed byte order, or
 * extends a foreign one. */
static bool has_foreign_layout(struct foreign_records *records, const struct ir_layout *layout)
{
    bool has_ordered = false;

    if (layout->is_union)
        return true;
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const struct ir_field *field = &layout->fields[i];

        has_ordered |= has_foreign_type(records->conventions, field);

        if (field->type->kind == IR_TYPE_INT && !field->bit_width && field->type->size > 0 &&
            field->bit_offset % (uint64_t)(field->type->size * 8))
            return true;
    }
    const struct ir_type *head = layout->field_count ? layout->fields[0].type : NULL;

    return !holds_pointers(layout) &&
           (has_ordered ||
            (head && ir_is_record(head) &&
             is_published(records, query_symbol(records->bodies->query, head->symbol))));
}

struct scan {
    const struct foreign_records *records;
    const struct ir_body *body;
    const struct symbol *record;
    bool is_foreign;
};

static bool points_to(const struct ir_type *type, const struct symbol *record)
{
    const struct ir_type *target = type->kind == IR_TYPE_POINTER ? type->target : NULL;

    while (target && target->kind == IR_TYPE_ARRAY)
        target = target->target;
    return target && ir_is_record(target) &&
           (target->symbol == record->id || (target->name && !strcmp(target->name, record->name)));
}

static bool is_container_of(const struct ir_body *body, const struct ir_expr *pointer)
{
    pointer = ir_resolve(body, pointer);
    return pointer->kind == IR_POINTER_ADD && ir_strip_casts(pointer->right)->kind == IR_CONST &&
           ir_strip_casts(pointer->right)->constant.origin == IR_CONST_OFFSETOF;
}

/* A new object, or none, is no view of other bytes. */
static bool is_fresh(const struct scan *scan, const struct ir_expr *pointer)
{
    pointer = ir_resolve(scan->body, pointer);
    const struct ir_insn *call =
        pointer->kind == IR_LOCAL ? scan->body->locals[pointer->local].definition : NULL;

    return pointer->kind == IR_CONST ||
           (call && call->kind == IR_CALL &&
            globs_match(&scan->records->conventions->allocators,
                        call->call->written_as ? call->call->written_as : ""));
}

static void scan_cast(void *context, const struct ir_expr *expr)
{
    struct scan *scan = context;

    if (expr->kind != IR_CAST)
        return;
    bool to_record = points_to(expr->type, scan->record);
    bool from_record = points_to(expr->left->type, scan->record);

    if (to_record && !from_record)
        scan->is_foreign |= !is_fresh(scan, expr->left) && !is_container_of(scan->body, expr->left);
    else if (from_record && !to_record)
        scan->is_foreign |= expr->type->kind != IR_TYPE_BOOL;
}

static bool is_private_call(const struct scan *scan, const struct ir_call *call)
{
    const string_vec *globs = &scan->records->conventions->keep_private;

    return (call->written_as && globs_match(globs, call->written_as)) ||
           (ir_callee(call) && globs_match(globs, ir_callee(call)->name));
}

static bool shows_bytes(struct scan scan)
{
    for (uint32_t i = 0; i < scan.body->reachable_count; i++) {
        const struct ir_block *block = &scan.body->blocks[i];

        if (block->exit == IR_RETURN && block->value)
            ir_walk_expr(block->value, scan_cast, &scan);
    }
    EACH_INSN (insn, scan.body) {
        if (insn->kind == IR_CALL && is_private_call(&scan, insn->call))
            continue;
        ir_walk_insn(insn, scan_cast, &scan);
    }
    return scan.is_foreign;
}

static bool any_shows_bytes(struct scan scan, const placed_body_vec *bodies)
{
    VEC_EACH (body, bodies) {
        scan.body = (*body)->ir;
        if (shows_bytes(scan))
            return true;
    }
    return false;
}

/* The record is named in a declaration outside functions: of a member that embeds it, perhaps. */
static bool is_embedded_in_foreign(struct foreign_records *records, struct scan scan,
                                   const struct place *place)
{
    struct query *query = records->bodies->query;
    struct holder {
        const struct symbol *symbol;
        bool embeds;
    };
    VEC(struct holder) holders = {0};

    for (struct db_rows *row = db_query(query->db, MEMBER_AT, "liiii", place->file->id, place->line,
                                        KIND_MEMBER, KIND_VARIABLE, KIND_TYPEDEF);
         db_next(row);)
        VEC_PUSH_IN(&query->arena, &holders,
                    (struct holder){query_symbol(query, db_int(row, 0)),
                                    db_is_null(row, 1) || !strchr(db_text(row, 1), '*')});
    VEC_EACH (holder, &holders) {
        if (!holder->symbol || holder->symbol->kind == KIND_TYPEDEF)
            return true;
        if (holder->embeds && holder->symbol->kind == KIND_MEMBER &&
            is_foreign_record(records, query_symbol(query, holder->symbol->owner_id)))
            return true;

        const placed_body_vec bodies = bodies_touching(records->bodies, holder->symbol);

        if (any_shows_bytes(scan, &bodies))
            return true;
    }
    return false;
}

static bool is_used_as_bytes(struct foreign_records *records, const struct symbol *record,
                             const struct definition *definition)
{
    struct query *query = records->bodies->query;
    const struct scan scan = {records, NULL, record};
    const reference_vec uses = references_of(query, record);
    const struct place end = {definition->place.file, definition->last_line};
    struct map seen = {0};
    bool is_foreign = is_embedded_in_foreign(records, scan, &end);

    for (size_t i = 0; !is_foreign && i < uses.count; i++) {
        const struct symbol *around = function_around(query, &uses.items[i]);

        if (!around || around->kind != KIND_FUNCTION) {
            is_foreign = is_embedded_in_foreign(records, scan, &uses.items[i].place);
        } else if (map_add(&seen, (uint64_t)around->id)) {
            const placed_body_vec bodies = bodies_of(records->bodies, around);

            is_foreign = any_shows_bytes(scan, &bodies);
        }
    }
    map_free(&seen);
    return is_foreign;
}

bool is_foreign_record(struct foreign_records *records, const struct symbol *record)
{
    if (!record)
        return true;
    enum verdict known = (enum verdict)map_entry(&records->verdicts, (uint64_t)record->id)->number;

    if (known)
        return known == VERDICT_FOREIGN;
    map_entry(&records->verdicts, (uint64_t)record->id)->number = VERDICT_PRIVATE;
    const struct definition *definition = main_definition(records->bodies->query, record);
    const struct ir_layout *layout =
        ir_read_layout(records->bodies->reader, record->id, 0, &records->bodies->query->arena);
    bool is_foreign = !definition || !layout || is_published(records, record) ||
                      has_foreign_layout(records, layout) ||
                      (!holds_pointers(layout) && is_used_as_bytes(records, record, definition));

    if (is_foreign)
        map_entry(&records->verdicts, (uint64_t)record->id)->number = VERDICT_FOREIGN;
    return is_foreign;
}
