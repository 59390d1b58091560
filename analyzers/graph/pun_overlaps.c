/* Lays the two records of each pun over one another.
 *
 * Pointers are not followed through `void *`. Instead, every record that is converted to one is
 * laid over each that is converted from one in the same folder and has its function pointers in the
 * same places. */
#include <string.h>

#include "analyzers/graph/layouts.h"
#include "analyzers/graph/puns.h"
#include "base/file.h"
#include "base/hash.h"
#include "ir/walk.h"

enum {
    MAX_SPANS = 1024, /* records that hold two of the last double in size at each step */
    MAX_ELEMENTS = 4, /* of an array of records */
};

/* Where a member lies in an outer record. */
struct member_span {
    struct slot slot; /* SLOT_UNKNOWN for a `void *` or an integer that could hold an address */
    uint64_t first_bit, end_bit;
    const struct ir_type *result; /* of a member's functions */
};

struct flat_record {
    VEC(struct member_span) spans;
    uint64_t function_offsets; /* a hash of them; 0 if it has no function pointer */
};

struct converted {
    const struct function *body;
    const struct flat_record *record;
};

struct folder {
    VEC(struct converted) to_untyped, from_untyped;
};

struct search {
    struct program *program;
    struct arena *arena;
    struct map records, folders, seen;
    VEC(struct folder *) folder_list;
    overlap_vec overlaps;
};

static struct member_span ANYWHERE = {{SLOT_UNKNOWN}, 0, UINT64_MAX};
static const struct flat_record POINTERS = {{&ANYWHERE, 1, 1}};
static const struct flat_record NOTHING;

static void add_span(struct search *search, struct flat_record *record, struct member_span span)
{
    if (record->spans.count == MAX_SPANS)
        return;
    if (span.slot.kind == SLOT_MEMBER)
        record->function_offsets = hash_number(record->function_offsets, span.first_bit);
    VEC_PUSH_IN(search->arena, &record->spans, span);
}

static const struct flat_record *flatten(struct search *search, const struct function *user,
                                         const struct ir_type *type);

static void add_field(struct search *search, const struct function *user,
                      struct flat_record *record, const struct ir_field *field)
{
    const struct ir_type *type = field->type;
    uint64_t first = field->bit_offset;
    uint64_t end = type->size > 0 ? first + (uint64_t)type->size * 8 : UINT64_MAX;

    while (type->kind == IR_TYPE_ARRAY)
        type = type->target;
    if (ir_is_record(type)) {
        const struct flat_record *element = flatten(search, user, type);

        for (int i = 0; i < MAX_ELEMENTS && type->size > 0 && first < end;
             i++, first += (uint64_t)type->size * 8)
            VEC_EACH (inner, &element->spans)
                if (inner->slot.kind == SLOT_MEMBER)
                    add_span(search, record,
                             (struct member_span){inner->slot, first + inner->first_bit,
                                                  first + inner->end_bit, inner->result});
    } else if (type->kind == IR_TYPE_POINTER && type->target->kind == IR_TYPE_FUNCTION) {
        const struct slot member = {SLOT_MEMBER, field->symbol, .owner = field->owner,
                                    .name = field->name};

        add_span(search, record, (struct member_span){member, first, end, type->target->target});
    } else if (type->kind == IR_TYPE_POINTER ? type->target->kind == IR_TYPE_VOID
                                             : field->type->size >= (int64_t)sizeof(uint64_t) &&
                                                   !ir_has_typedef(type, "size_t")) {
        add_span(search, record, (struct member_span){{SLOT_UNKNOWN}, first, end});
    }
}

static const struct flat_record *flatten(struct search *search, const struct function *user,
                                         const struct ir_type *type)
{
    const struct ir_layout *layout = layout_find(search->program, user, layout_key(user, type));
    struct flat_record *record = layout ? map_get(&search->records, (uintptr_t)layout) : NULL;

    if (!layout || record)
        return record ? record : &NOTHING;
    record = ARENA_NEW(search->arena, struct flat_record);
    map_put(&search->records, (uintptr_t)layout, record);
    for (uint32_t i = 0; i < layout->field_count; i++)
        add_field(search, user, record, &layout->fields[i]);
    return record;
}

static const struct flat_record *record_of(struct search *search, const struct function *user,
                                           const struct view *view)
{
    const struct ir_type type = {IR_TYPE_STRUCT, .symbol = view->symbol, .name = view->name};

    return view->kind == VIEW_RECORD ? flatten(search, user, &type) : &POINTERS;
}

/* No function can be called both as one that returns a `bool` and as one that returns an `int`. */
static bool can_hold_same(const struct member_span *a, const struct member_span *b)
{
    return !a->result || !b->result || a->result->kind == IR_TYPE_VOID ||
           b->result->kind == IR_TYPE_VOID || a->result->size == b->result->size;
}

static void overlay(struct search *search, const struct function *body,
                    const struct flat_record *stored, const struct flat_record *read,
                    bool is_evident)
{
    if (!(stored->function_offsets || read->function_offsets) ||
        !map_add(&search->seen, hash_number((uintptr_t)stored + is_evident, (uintptr_t)read)))
        return;
    /* Behind a `void *`, only two function pointers at one offset are worth suspecting. */
    bool needs_both = !is_evident && stored != &POINTERS && read != &POINTERS;

    VEC_EACH (a, &stored->spans)
        VEC_EACH (b, &read->spans)
            if (a->first_bit < b->end_bit && b->first_bit < a->end_bit &&
                a->slot.symbol != b->slot.symbol && can_hold_same(a, b) &&
                (!needs_both || (a->slot.symbol && b->slot.symbol)))
                VEC_PUSH_IN(search->arena, &search->overlaps,
                            (struct overlap){body, a->slot, b->slot, is_evident});
}

static struct folder *folder_of(struct search *search, const struct function *body)
{
    uint64_t key = hash_bytes((uint64_t)body->tree_id, body->path,
                              (size_t)(path_base(body->path) - body->path));
    struct map_entry *entry = map_entry(&search->folders, key);

    if (!entry->value) {
        entry->value = ARENA_NEW(search->arena, struct folder);
        VEC_PUSH_IN(search->arena, &search->folder_list, entry->value);
    }
    return entry->value;
}

static void add_pun(struct search *search, const struct function *body, const struct pun *pun)
{
    if (pun->from.kind != VIEW_UNTYPED && pun->to.kind != VIEW_UNTYPED) {
        const struct flat_record *from = record_of(search, body, &pun->from);
        const struct flat_record *to = record_of(search, body, &pun->to);

        overlay(search, body, from, to, true);
        overlay(search, body, to, from, true);
        return;
    }
    bool is_erased = pun->to.kind == VIEW_UNTYPED;
    const struct view *view = is_erased ? &pun->from : &pun->to;
    const struct flat_record *record = record_of(search, body, view);

    /* An array of function pointers that is converted has leaked its functions already. */
    if (!record->function_offsets && (is_erased || view->kind != VIEW_FUNCTIONS))
        return;
    struct folder *folder = folder_of(search, body);
    if (map_add(&search->seen, hash_number((uintptr_t)folder + is_erased, (uintptr_t)record)))
        VEC_PUSH_IN(search->arena, is_erased ? &folder->to_untyped : &folder->from_untyped,
                    (struct converted){body, record});
}

static bool are_twins(const struct flat_record *a, const struct flat_record *b)
{
    if (a == b || (a != &POINTERS && b != &POINTERS))
        return a != b && a->function_offsets == b->function_offsets;
    const struct member_span *first = (a == &POINTERS ? b : a)->spans.items;

    return first->slot.kind == SLOT_MEMBER && !first->first_bit;
}

/* Outside one closed program, `void *` carries so many types that a record which comes back as
 * itself is taken to do only that. */
static bool is_explained(const struct search *search, const struct folder *folder,
                         const struct converted *erased)
{
    return !erased->body->state->file->tree->is_whole &&
           map_find(&search->seen, hash_number((uintptr_t)folder, (uintptr_t)erased->record));
}

overlap_vec find_overlaps(struct program *program, struct arena *arena)
{
    struct search search = {program, arena};

    VEC_EACH (body, &program->functions)
        VEC_EACH (pun, &body->state->outline.puns)
            if (body->is_used)
                add_pun(&search, body, pun);
    VEC_EACH (folder, &search.folder_list)
        VEC_EACH (erased, &(*folder)->to_untyped)
            VEC_EACH (recovered, &(*folder)->from_untyped) {
                if (!are_twins(erased->record, recovered->record) ||
                    is_explained(&search, *folder, erased))
                    continue;
                overlay(&search, recovered->body, erased->record, recovered->record, false);
                overlay(&search, recovered->body, recovered->record, erased->record, false);
            }
    map_free(&search.records);
    map_free(&search.folders);
    map_free(&search.seen);
    return search.overlaps;
}
