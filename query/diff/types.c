/* Signatures, layouts and enumerators. */
#include <inttypes.h>
#include <string.h>

#include "base/hash.h"
#include "ir/print.h"
#include "ir/walk.h"
#include "query/diff/comparison.h"

/* Unnamed records have no declaration, so layouts are read from their own table. */
static const char LAYOUTS_IN_FILE[] =
    "SELECT l.symbol_id, s.name,"
    "       (SELECT min(d.line) FROM symbol AS m CROSS JOIN def AS d ON d.symbol_id = m.id"
    "         WHERE m.owner_id = l.symbol_id AND d.file_id = l.file_id)"
    "  FROM layout AS l CROSS JOIN symbol AS s ON s.id = l.symbol_id"
    " WHERE l.file_id = ? AND s.name <> '(unnamed)'"
    "   AND NOT EXISTS (SELECT 1 FROM declaration WHERE symbol_id = l.symbol_id)"
    " ORDER BY 3, 2";
static const char LAYOUT_HASH[] = "SELECT hash FROM layout WHERE symbol_id = ? AND file_id = ?";

static bool is_signature(const struct declared *declared)
{
    if (declared->kind == KIND_MEMBER || declared->kind == KIND_TYPEDEF)
        return declared->type && strstr(declared->type, "(*") && ends_with(declared->type, ")");
    return declared->kind == KIND_FUNCTION || declared->kind == KIND_PROTOTYPE;
}

static uint64_t signature_key(const struct declared *new)
{
    return hash_string(hash_string(hash_string(0, new->label), new->type), new->twin->type);
}

/* A prototype says nothing more than its definition. */
static void compare_signatures(struct comparison *comparison, bool of_prototypes, struct map *told)
{
    VEC_EACH (each, &comparison->news) {
        const struct declared *new = *each, *old = new->twin;

        if (!old || !old->type || !new->type || !is_signature(new) ||
            (new->kind == KIND_PROTOTYPE) != of_prototypes || strcmp(old->type, new->type) == 0 ||
            (!map_add(told, signature_key(new)) && of_prototypes))
            continue;
        add_change(comparison, (struct change){CHANGE_SIGNATURE, CHANGED, new->place, new->label,
                                               old->type, new->type});
    }
}

static const char *value_text(struct comparison *comparison, const struct declared *declared)
{
    if (!declared || !declared->has_value)
        return NULL;
    return arena_printf(comparison->arena, "%" PRId64 "%s", declared->value,
                        declared->kind == KIND_ENUMERATOR ? "" : " bytes");
}

/* Either may be NULL. */
static void add_valued(struct comparison *comparison, const struct declared *old,
                       const struct declared *new, const char *detail)
{
    const struct declared *shown = new ? new : old;

    add_change(comparison,
               (struct change){shown->kind == KIND_ENUMERATOR ? CHANGE_ENUMERATOR : CHANGE_LAYOUT,
                               !old   ? ADDED
                               : !new ? REMOVED
                                      : CHANGED,
                               shown->place, shown->name, value_text(comparison, old),
                               value_text(comparison, new), .detail = detail});
}

static const char *type_text(const struct ir_field *field, struct arena *arena)
{
    struct strbuf text = {0};

    ir_print_type(&text, field->type);
    if (field->bit_width)
        strbuf_printf(&text, ":%u", field->bit_width);
    return strbuf_finish(&text, arena);
}

static void start_item(struct strbuf *out)
{
    strbuf_puts(out, out->length ? "; " : "");
}

static void describe_field(struct strbuf *out, const struct ir_field *old,
                           const struct ir_field *new, struct arena *arena)
{
    const char *before = type_text(old, arena), *after = type_text(new, arena);

    if (strcmp(before, after) != 0) {
        start_item(out);
        strbuf_printf(out, "%s was %s, is %s", new->name, before, after);
    } else if (old->type->size != new->type->size) {
        start_item(out);
        strbuf_printf(out, "%s had %" PRId64 " bytes, has %" PRId64, new->name, old->type->size,
                      new->type->size);
    }
}

/* Empty if they are alike. */
static const char *describe_layouts(const struct ir_layout *old, const struct ir_layout *new,
                                    struct arena *arena)
{
    struct strbuf out = {0};
    const char *first_moved = NULL;
    unsigned moved = 0;

    for (const struct ir_field *field = new->fields; field < new->fields + new->field_count;
         field++) {
        const struct ir_field *before = field->name ? ir_field_named(old, field->name) : NULL;

        if (before) {
            describe_field(&out, before, field, arena);
            if (before->bit_offset != field->bit_offset && !moved++)
                first_moved = field->name;
        } else if (field->name) {
            start_item(&out);
            strbuf_printf(&out, "%s added at %" PRIu64, field->name, field->bit_offset / 8);
        }
    }
    for (uint32_t i = 0; i < old->field_count; i++)
        if (old->fields[i].name && !ir_field_named(new, old->fields[i].name)) {
            start_item(&out);
            strbuf_printf(&out, "%s removed", old->fields[i].name);
        }
    if (moved) {
        start_item(&out);
        strbuf_printf(&out, moved > 1 ? "%s and %u more moved" : "%s moved", first_moved,
                      moved - 1);
    }
    return strbuf_finish(&out, arena);
}

static const struct ir_layout *layout_of(struct side *side, const struct declared *record,
                                         struct arena *arena)
{
    return ir_read_layout(side->reader, record->id, record->place.file->id, arena);
}

static int64_t layout_hash(struct side *side, const struct declared *record)
{
    return db_scalar(side->query->db, LAYOUT_HASH, "ll", record->id, record->place.file->id);
}

static void compare_layouts(struct comparison *comparison, struct declared *new)
{
    struct arena scratch = {0};

    if (layout_hash(&comparison->old, new->twin) == layout_hash(&comparison->new, new))
        return;
    const struct ir_layout *before = layout_of(&comparison->old, new->twin, &scratch);
    const struct ir_layout *after = layout_of(&comparison->new, new, &scratch);
    const char *detail = before && after ? describe_layouts(before, after, &scratch) : "";

    if (before && after && (*detail || before->size != after->size)) {
        new->twin->has_value = new->has_value = true;
        new->twin->value = (int64_t)before->size;
        new->value = (int64_t)after->size;
        add_valued(comparison, new->twin, new,
                   *detail ? arena_strdup(comparison->arena, detail) : NULL);
        VEC_LAST(&comparison->diff->changes).is_edited = before->field_count != after->field_count;
    }
    arena_free(&scratch);
}

static declared_vec load_unnamed_records(struct side *side)
{
    declared_vec records = {0};

    STRMAP_EACH (entry, &side->files) {
        const struct side_file *file = entry->value;

        if (!file->differs)
            continue;
        for (struct db_rows *row = db_query(side->query->db, LAYOUTS_IN_FILE, "l", file->file->id);
             db_next(row);) {
            struct declared record = {KIND_STRUCT, db_copy(row, 1, side->arena),
                                      .id = db_int(row, 0),
                                      .place = {file->file, (uint32_t)db_int(row, 2), 1}};

            record.label = record.name;
            if (record.place.line)
                VEC_PUSH_IN(side->arena, &records, arena_copy(side->arena, &record, sizeof record));
        }
    }
    return records;
}

static bool is_valued(const struct declared *declared)
{
    return declared->kind == KIND_ENUMERATOR || declared->kind == KIND_STRUCT ||
           declared->kind == KIND_UNION;
}

void diff_types(struct comparison *comparison)
{
    const declared_vec olds = load_unnamed_records(&comparison->old);
    const declared_vec news = load_unnamed_records(&comparison->new);
    struct map told = {0};

    compare_signatures(comparison, false, &told);
    compare_signatures(comparison, true, &told);
    map_free(&told);
    VEC_EACH (old, &comparison->olds)
        if (is_valued(*old) && !(*old)->twin)
            add_valued(comparison, *old, NULL, NULL);
    VEC_EACH (each, &comparison->news) {
        struct declared *new = *each;
        bool is_enumerator = new->kind == KIND_ENUMERATOR;

        if (!is_valued(new))
            continue;
        if (!new->twin || (is_enumerator && new->twin->value != new->value))
            add_valued(comparison, new->twin, new, NULL);
        else if (!is_enumerator)
            compare_layouts(comparison, new);
    }
    pair_declared(&comparison->old, &olds, &comparison->new, &news);
    VEC_EACH (new, &news)
        if ((*new)->twin)
            compare_layouts(comparison, *new);
}
