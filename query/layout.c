#include "query/layout.h"

#include <string.h>

#include "db/bodies.h"
#include "ir/print.h"
#include "ir/walk.h"

enum {
    BITS = 8,
    TYPEDEF_DEPTH = 8,
    MOST_MEMBERS = 100000, /* nesting can double them at each level */
};

static const char LAYOUT_FILES[] = "SELECT file_id FROM layout WHERE symbol_id = ?";

struct laying {
    struct query *query;
    struct ir_reader *ir;
    bool borrows;
    struct record_layout *out;
};

static uint64_t bits_in(const struct ir_field *field)
{
    return field->bit_width ? field->bit_width
                            : (uint64_t)(field->type->size > 0 ? field->type->size : 0) * BITS;
}

/* The bits before `offset` that no member covers. Those of anonymous unions overlap. */
static uint64_t gap_before(const struct ir_layout *layout, uint64_t offset)
{
    uint64_t end = 0;

    for (const struct ir_field *field = layout->fields;
         field < layout->fields + layout->field_count; field++)
        if (field->bit_offset < offset && field->bit_offset + bits_in(field) > end)
            end = field->bit_offset + bits_in(field);
    return end < offset ? offset - end : 0;
}

static bool starts_its_offset(const struct ir_layout *layout, const struct ir_field *field)
{
    for (const struct ir_field *earlier = layout->fields; earlier < field; earlier++)
        if (earlier->bit_offset == field->bit_offset)
            return false;
    return true;
}

/* A flexible array may start at the record's end, and then the gap is its hole. */
static uint64_t tail_of(const struct ir_layout *layout)
{
    const struct ir_field *last =
        layout->field_count ? &layout->fields[layout->field_count - 1] : NULL;

    return last && last->bit_offset == layout->size * BITS
               ? 0
               : gap_before(layout, layout->size * BITS);
}

/* The compiler spells an unnamed record with its path. */
static const char *type_text(struct query *query, const struct ir_field *field,
                             const struct definition *definition)
{
    struct strbuf text = {0};

    if (definition && definition->type && !strstr(definition->type, "(unnamed") &&
        !strstr(definition->type, "(anonymous"))
        return definition->type;
    if (ir_is_record(field->type))
        return field->type->kind == IR_TYPE_UNION ? "union" : "struct";
    ir_print_type(&text, field->type);
    return strbuf_finish(&text, &query->arena);
}

static void add_members(struct laying *laying, const struct ir_layout *layout,
                        const struct laid_member *outer, bool is_borrowed)
{
    struct query *query = laying->query;

    for (const struct ir_field *field = layout->fields;
         field < layout->fields + layout->field_count; field++) {
        const struct symbol *symbol = query_symbol(query, field->symbol);
        const struct definition *definition = symbol ? main_definition(query, symbol) : NULL;
        const struct ir_layout *inner =
            ir_is_record(field->type) && field->type->symbol
                ? ir_read_layout(laying->ir, field->type->symbol, 0, &query->arena)
                : NULL;
        const struct laid_member member = {
            .path = outer ? arena_printf(&query->arena, "%s.%s", outer->path, field->name)
                          : field->name,
            .name = field->name,
            .symbol = symbol,
            .type = type_text(query, field, definition),
            .place = definition ? definition->place : laying->out->place,
            .depth = outer ? outer->depth + 1 : 0,
            .bit_offset = (outer ? outer->bit_offset : 0) + field->bit_offset,
            .bit_size = bits_in(field),
            .type_size = field->type->size > 0 ? (uint64_t)field->type->size : 0,
            .is_bit_field = field->bit_width,
            .in_union = field->in_union && !layout->is_union,
            .is_record = inner,
            .is_borrowed = is_borrowed,
            .hole_bits =
                starts_its_offset(layout, field) ? gap_before(layout, field->bit_offset) : 0,
            .tail_bits = inner ? tail_of(inner) : 0,
        };

        laying->out->is_cut_short |=
            laying->out->members.count >= MOST_MEMBERS || member.depth >= IR_DEPTH_LIMIT;
        if (laying->out->is_cut_short)
            return;
        VEC_PUSH_IN(&query->arena, &laying->out->members, member);
        const bool has_own_name = inner && !(inner->name && strchr(inner->name, '.'));

        if (inner && (laying->borrows || !has_own_name))
            add_members(laying, inner, &member, is_borrowed || has_own_name);
    }
}

/* It may have no name to look up. */
static const struct symbol *record_of_member(struct laying *laying, const struct symbol *member)
{
    const struct ir_layout *owner =
        ir_read_layout(laying->ir, member->owner_id, 0, &laying->query->arena);
    const struct ir_field *field = owner ? ir_field_named(owner, member->name) : NULL;

    return field && ir_is_record(field->type) ? query_symbol(laying->query, field->type->symbol)
                                              : NULL;
}

static void add_records(struct laying *laying, const struct symbol *symbol, int depth,
                        symbol_vec *records)
{
    struct query *query = laying->query;

    if (symbol && symbol->kind == KIND_MEMBER)
        symbol = record_of_member(laying, symbol);
    if (!symbol || depth > TYPEDEF_DEPTH || symbols_include(records, symbol))
        return;
    if (symbol->kind == KIND_STRUCT || symbol->kind == KIND_UNION) {
        VEC_PUSH_IN(&query->arena, records, symbol);
        return;
    }
    const struct definition *definition = main_definition(query, symbol);

    if (!definition || !definition->type || symbol->kind == KIND_FUNCTION ||
        strchr(definition->type, '*'))
        return;
    const char *blank = strrchr(definition->type, ' ');
    const symbol_vec types = symbols_named(query, blank ? blank + 1 : definition->type);

    VEC_EACH (type, &types)
        if ((*type)->tree == symbol->tree && *type != symbol &&
            (is_tag_kind((*type)->kind) || (*type)->kind == KIND_TYPEDEF))
            add_records(laying, *type, depth + 1, records);
}

static record_layout_vec lay_out(struct query *query, const symbol_vec *symbols, bool borrows)
{
    struct laying laying = {query, query_ir(query), borrows};
    record_layout_vec layouts = {0};
    symbol_vec records = {0};

    /* A tag hides the members and variables of its name. */
    for (int round = 0; round < 2 && !records.count; round++)
        VEC_EACH (symbol, symbols)
            if (round || is_tag_kind((*symbol)->kind) || (*symbol)->kind == KIND_TYPEDEF)
                add_records(&laying, *symbol, 0, &records);
    sort_by_definition(query, &records);
    VEC_EACH (record, &records) {
        id_vec files = {0};

        for (struct db_rows *row = db_query(query->db, LAYOUT_FILES, "l", (*record)->id);
             db_next(row);)
            VEC_PUSH_IN(&query->arena, &files, db_int(row, 0));
        VEC_EACH (file, &files) {
            const struct ir_layout *layout =
                ir_read_layout(laying.ir, (*record)->id, *file, &query->arena);
            struct record_layout out = {*record, place_of_symbol(query, *record)};

            if (!layout || !query_file(query, *file)->selected)
                continue;
            const bool has_place = out.place.file && out.place.file->id == *file;

            if (!has_place)
                out.place = (struct place){query_file(query, *file), 1, 1};
            out.size = layout->size;
            out.tail_bits = tail_of(layout);
            laying.out = &out;
            add_members(&laying, layout, NULL, false);
            if (!has_place && out.members.count)
                out.place = out.members.items->place;
            VEC_PUSH_IN(&query->arena, &layouts, out);
        }
    }
    return layouts;
}

record_layout_vec query_layouts(struct query *query, const symbol_vec *symbols)
{
    return lay_out(query, symbols, true);
}

record_layout_vec query_own_layouts(struct query *query, const symbol_vec *symbols)
{
    return lay_out(query, symbols, false);
}
