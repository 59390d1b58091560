#include "indexer/extract/rows.h"

#include <string.h>

#include "ir/codec.h"

static struct file_reading *open_file(struct extraction *extraction, struct place place)
{
    if (!place.file || !place.file->reading)
        return NULL;
    if (place.file != extraction->file) {
        /* An #include inside a declaration: neither file stands without the other. */
        place.file->reading->is_private = extraction->file->reading->is_private = true;
    } else if (extraction->has_errors) {
        map_add(&extraction->names_seen, place.offset);
    }
    return place.file->reading->part ? place.file->reading : NULL;
}

void add_symbol(struct extraction *extraction, struct file_reading *file,
                const struct unit_symbol *symbol)
{
    for (; symbol && map_add(&file->symbols_added, symbol->id); symbol = symbol->owner) {
        const struct unit_symbol *owner = symbol->owner;
        VEC_PUSH_IN(&extraction->unit->arena, &file->part->symbols,
                    (struct part_symbol){.id = symbol->id,
                                         .owner_id = owner ? owner->id : 0,
                                         .kind = symbol->kind,
                                         .name = symbol->name,
                                         .owner_name = symbol->scope ? symbol->scope
                                                       : owner       ? owner->full_name
                                                                     : NULL,
                                         .is_static = symbol->is_static,
                                         .is_unbound = symbol->is_unbound});
        file->is_private |= symbol->home && symbol->home->is_main;
    }
}

void add_def(struct extraction *extraction, struct place place, const struct unit_symbol *symbol,
             struct part_def def)
{
    struct file_reading *file = open_file(extraction, place);
    if (!file)
        return;
    def.pos = (struct ir_pos){place.line, place.column};
    def.symbol = symbol->id;
    add_symbol(extraction, file, symbol);
    VEC_PUSH_IN(&extraction->unit->arena, &file->part->defs, def);
}

void add_ref(struct extraction *extraction, struct place place, const struct unit_symbol *symbol,
             struct part_ref ref)
{
    struct file_reading *file = open_file(extraction, place);
    if (!file || place.file->is_system)
        return;
    /* To a header, a tag from another file is a bare name: what defines it depends on the unit. */
    struct unit_symbol bare = {.kind = symbol->kind, .name = symbol->name, .is_unbound = true};
    if (is_tag_kind(symbol->kind) && !place.file->is_main && symbol->home &&
        symbol->home != place.file && !symbol->is_static && !symbol->scope) {
        bare.id = symbol_key(GLOBAL_SCOPE, bare.kind, bare.name);
        symbol = &bare;
    }
    ref.pos = (struct ir_pos){place.line, place.column};
    ref.symbol = symbol->id;
    if (place.file != extraction->file)
        ref.function = 0;
    add_symbol(extraction, file, symbol);
    VEC_PUSH_IN(&extraction->unit->arena, &file->part->refs, ref);
}

void add_local_use(struct extraction *extraction, struct place place, uint32_t declared_line)
{
    struct file_reading *file = open_file(extraction, place);
    if (file && !place.file->is_system)
        VEC_PUSH_IN(&extraction->unit->arena, &file->part->locals,
                    (struct local_use){place.line, place.column, declared_line});
}

void add_ir(struct extraction *extraction, struct unit_file *file, struct part_ir ir,
            const struct strbuf *bytes)
{
    if (!file || !file->reading || !file->reading->part)
        return;
    struct arena *arena = &extraction->unit->arena;
    ir.bytes = arena_copy(arena, bytes->data, bytes->length);
    ir.length = bytes->length;
    VEC_PUSH_IN(arena, &file->reading->part->irs, ir);
}

void add_symbol_of_body(struct extraction *extraction, const struct ir_body *body)
{
    struct arena *arena = &extraction->unit->arena;
    const char *last = strrchr(body->name, ':');
    add_symbol(extraction, extraction->file->reading,
               &(struct unit_symbol){
                   .id = body->symbol,
                   .kind = body->is_initializer ? KIND_VARIABLE : KIND_FUNCTION,
                   .name = arena_strdup(arena, last + 1),
                   .scope = arena_strndup(arena, body->name, (size_t)(last - 1 - body->name))});
}

void add_body(struct extraction *extraction, const struct ir_body *body)
{
    struct strbuf bytes = {0};
    ir_encode_body(body, &bytes);
    add_ir(extraction, extraction->file,
           (struct part_ir){.symbol = body->symbol,
                            .is_initializer = body->is_initializer,
                            .unknown_count = body->unknown_count},
           &bytes);
    strbuf_free(&bytes);
}

struct extent extent_of(struct unit *unit, CXCursor cursor)
{
    CXSourceRange range = clang_getCursorExtent(cursor);
    return (struct extent){unit_place(unit, clang_getRangeStart(range)),
                           unit_place(unit, clang_getRangeEnd(range))};
}

/* The top bit of clang's encoding marks a location inside a macro's expansion. */
bool is_in_expansion(CXSourceLocation location)
{
    return location.int_data >> 31;
}
