/* The C++ that no file has code for by itself: instantiations, lambdas, the members that the
 * compiler writes, and the inline functions of the system's libraries. Each unit finds those that
 * its own file leads to, through any header, and delivers them as one more part of the file where
 * they are written. Equal bodies from several units are stored once. */
#include "base/strbuf.h"
#include "indexer/cxx/library.h"
#include "indexer/extract/rows.h"

enum {
    SYSTEM_DEPTH_LIMIT = 3 /* enough for a check macro, and keeps protobuf out */
};

struct instances {
    struct extraction *extraction;
    unit_file_vec files;
    struct map laid_out;
};

static void enter_file(struct instances *instances, struct unit_file *file)
{
    struct unit *unit = instances->extraction->unit;
    struct file_reading *reading = reading_of(unit, file);
    instances->extraction->file = file;
    if (reading->part)
        return;
    reading->part = ARENA_NEW(&unit->arena, struct part);
    reading->is_private = true;
    reading->links.count = 0;
    reading->content = source_text_of(unit->texts, file->location)->content;
    /* A line is inactive if all parts say so, and this one has no say. */
    VEC_PUSH_IN(&unit->arena, &reading->part->inactive, (struct line_range){1, INT32_MAX});
    VEC_PUSH_IN(&unit->arena, &instances->files, file);
}

static void add_instance(struct instances *instances, const struct unit_symbol *symbol,
                         CXCursor class, struct place place, const ir_body_vec *bodies)
{
    struct extraction *extraction = instances->extraction;
    enter_file(instances, place.file);
    if (symbol && bodies->count)
        add_def(extraction, place, symbol,
                (struct part_def){.kind = KIND_FUNCTION,
                                  .first_line = place.line,
                                  .last_line = bodies->items[0]->end.line > place.line
                                                   ? bodies->items[0]->end.line
                                                   : place.line});
    VEC_EACH (body, bodies)
        add_body(extraction, *body);
    if (is_record_kind(class.kind) && !is_closure(class) &&
        (is_instantiated(class) || place.file->is_system) &&
        map_add(&instances->laid_out, (uintptr_t)class.data[0]))
        extract_layout(extraction, class);
}

static void meet_function(struct instances *instances, CXCursor function, struct place place)
{
    struct extraction *extraction = instances->extraction;
    const struct unit_symbol *symbol = unit_symbol_of(extraction->unit, function);
    CXCursor parent = clang_getCursorSemanticParent(function);
    bool is_written =
        !is_instantiated(function) && !is_closure(parent) &&
        !(place.file->is_system && symbol->scope) &&
        !(function.kind == CXCursor_Constructor && !starts_with(symbol->owner->name, symbol->name));
    if (!needs_lowering(extraction->lowering, function) ||
        (is_written && (place.file->is_main || place.file->is_system)))
        return;
    ir_body_vec bodies = {0};
    lower_definition(extraction->lowering, ast_snapshot(function, &extraction->scratch),
                     &extraction->scratch, &bodies);
    if (!is_written) /* else it was lowered only for what it leads to */
        add_instance(instances, symbol, parent, place, &bodies);
}

static void meet_class(struct instances *instances, const struct demand *demand, struct place place)
{
    struct extraction *extraction = instances->extraction;
    struct unit *unit = extraction->unit;
    ir_body_vec bodies = {0};
    const struct unit_symbol symbol =
        special_symbol(unit, unit_symbol_of(unit, demand->declaration), demand->special);
    lower_for_class(extraction->lowering, demand, &extraction->scratch, &bodies);
    add_instance(instances, NULL, demand->declaration, place, &bodies);
    if (demand->kind == DEMAND_SPECIAL)
        add_symbol(extraction, place.file->reading, &symbol);
    else
        VEC_EACH (table, &bodies)
            add_symbol_of_body(extraction, *table);
}

unit_file_vec extract_instances(struct extraction *extraction, struct demands *demands)
{
    struct unit *unit = extraction->unit;
    struct instances instances = {extraction};
    lowering_note_demands(extraction->lowering, demands);
    /* Other units may use them, and cannot see their templates. */
    VEC_EACH (function, &extraction->reading->instantiations)
        demand(extraction->lowering, (struct demand){DEMAND_FUNCTION, *function});
    for (size_t i = 0; i < demands->all.count && libclang_reads_cxx(); i++) {
        const struct demand demand = demands->all.items[i];
        CXCursor definition = clang_getCursorDefinition(demand.declaration);
        struct place place = unit_place(unit, clang_getCursorLocation(definition));
        if (!place.file || is_in_library(unit, definition))
            continue;
        demands->system_depth = place.file->is_system ? demand.system_depth + 1 : 0;
        arena_reset(&extraction->scratch);
        if (demands->system_depth > SYSTEM_DEPTH_LIMIT)
            continue;
        if (demand.kind == DEMAND_FUNCTION)
            meet_function(&instances, definition, place);
        else
            meet_class(&instances, &demand, place);
    }
    map_free(&instances.laid_out);
    return instances.files;
}
