/* Members are paired by name, and must keep their bits. One that only a side has must lie beyond
 * the other's end, in its spare room, in a union, or exactly where the other has a name of its own.
 */
#include "query/abi.h"

#include <inttypes.h>
#include <string.h>

#include "db/bodies.h"
#include "db/files.h"
#include "ir/walk.h"

const char *const abi_verdict_names[ABI_VERDICT_COUNT] = {"same", "extended", "incompatible"};

enum {
    NESTING_LIMIT = 16
};

struct judging {
    struct drivers *drivers;
    struct ir_reader *reader;
    struct arena scratch;
    struct strbuf notes; /* on the present pair */
    const char *fault;   /* its first */
};

static uint64_t bits_of(const struct ir_field *field)
{
    return field->bit_width ? field->bit_width
                            : 8 * (uint64_t)(field->type->size > 0 ? field->type->size : 0);
}

static bool is_spare(const struct judging *judging, const struct ir_field *field)
{
    return !field->name || globs_match(&judging->drivers->conventions->spare_members, field->name);
}

static void find_fault(struct judging *judging, const char *fault)
{
    judging->fault = judging->fault ? judging->fault : fault;
}

/* Whether they cut the same bits in different ways. One side may group in a struct what the other
 * lists flat. The offsets are those within the outermost record. */
static bool clash(struct judging *judging, struct ir_field a, struct ir_field b, unsigned depth)
{
    if (is_spare(judging, &a) || is_spare(judging, &b) || a.in_union || b.in_union ||
        a.bit_offset >= b.bit_offset + bits_of(&b) || b.bit_offset >= a.bit_offset + bits_of(&a) ||
        (a.bit_offset == b.bit_offset && bits_of(&a) == bits_of(&b)))
        return false;
    const struct ir_field *group = ir_is_record(a.type) ? &a : &b;
    const struct ir_layout *layout =
        ir_is_record(group->type) && depth < NESTING_LIMIT
            ? ir_read_layout(judging->reader, group->type->symbol, 0, &judging->scratch)
            : NULL;

    for (uint32_t i = 0; layout && i < layout->field_count; i++) {
        struct ir_field member = layout->fields[i];

        member.bit_offset += group->bit_offset;
        member.in_union |= layout->is_union;
        if (clash(judging, member, group == &a ? b : a, depth + 1))
            return true;
    }
    return !layout;
}

static const struct ir_field *overlapped(struct judging *judging, const struct ir_field *field,
                                         const struct ir_layout *other)
{
    for (const struct ir_field *at = other->fields; at < other->fields + other->field_count; at++)
        if (clash(judging, *field, *at, 0))
            return at;
    return NULL;
}

static void judge_lone_members(struct judging *judging, const struct ir_layout *own,
                               const struct ir_layout *other, const char *prefix, const char *side)
{
    size_t count = 0;

    for (const struct ir_field *field = own->fields; field < own->fields + own->field_count;
         field++) {
        if (is_spare(judging, field) || ir_field_named(other, field->name))
            continue;
        const struct ir_field *rival = overlapped(judging, field, other);

        if (rival)
            find_fault(judging, arena_printf(&judging->scratch, "%s's %s%s overlaps %s%s", side,
                                             prefix, field->name, prefix, rival->name));
        if (!count++)
            strbuf_printf(&judging->notes, "%sonly %s has ", judging->notes.length ? "; " : "",
                          side);
        strbuf_printf(&judging->notes, "%s%s%s", count > 1 ? ", " : "", prefix, field->name);
    }
}

static const struct ir_type *element_of(const struct ir_type *type)
{
    while (type->kind == IR_TYPE_ARRAY && type->target)
        type = type->target;
    return type;
}

static bool is_last(const struct ir_layout *layout, const struct ir_field *field)
{
    return field == &layout->fields[layout->field_count - 1];
}

static const char *place_text(struct judging *judging, const struct ir_field *field, bool in_bits)
{
    return arena_printf(&judging->scratch, "%" PRIu64 " %s at %" PRIu64,
                        in_bits ? bits_of(field) : bits_of(field) / 8, in_bits ? "bits" : "bytes",
                        in_bits ? field->bit_offset : field->bit_offset / 8);
}

/* An array of numbers is the same room however it is cut, as a payload or a mask is. */
static void judge_elements(struct judging *judging, const struct ir_type *kernel,
                           const struct ir_type *user, const char *name)
{
    const char *text = arena_printf(&judging->scratch,
                                    "an element of %s is %" PRId64 " bytes in the kernel, %" PRId64
                                    " in user space",
                                    name, kernel->size, user->size);

    if (ir_is_integer(kernel) && ir_is_integer(user))
        strbuf_printf(&judging->notes, "%s%s", judging->notes.length ? "; " : "", text);
    else
        find_fault(judging, text);
}

static void judge_records(struct judging *judging, symbol_id kernel_id, symbol_id user_id,
                          const char *prefix, unsigned depth);

static void judge_member(struct judging *judging, const struct ir_field *kernel,
                         const struct ir_field *user, bool may_grow, const char *name,
                         unsigned depth)
{
    const struct ir_type *ours = element_of(kernel->type), *theirs = element_of(user->type);
    bool is_array = ours != kernel->type, in_bits = kernel->bit_width || user->bit_width;
    bool is_aggregate = is_array || (ir_is_record(ours) && ir_is_record(theirs));

    if (kernel->bit_offset != user->bit_offset ||
        (bits_of(kernel) != bits_of(user) && !(may_grow && is_aggregate)))
        find_fault(judging,
                   arena_printf(&judging->scratch, "%s is %s in the kernel, %s in user space", name,
                                place_text(judging, kernel, in_bits),
                                place_text(judging, user, in_bits)));
    else if (is_array && theirs != user->type && ours->size != theirs->size)
        judge_elements(judging, ours, theirs, name);
    else if (ir_is_record(ours) && ir_is_record(theirs) && depth < NESTING_LIMIT)
        judge_records(judging, ours->symbol, theirs->symbol,
                      arena_printf(&judging->scratch, "%s.", name), depth + 1);
}

static void judge_records(struct judging *judging, symbol_id kernel_id, symbol_id user_id,
                          const char *prefix, unsigned depth)
{
    const struct ir_layout *kernel =
        ir_read_layout(judging->reader, kernel_id, 0, &judging->scratch);
    const struct ir_layout *user = ir_read_layout(judging->reader, user_id, 0, &judging->scratch);

    if (!kernel || !user)
        return;
    for (const struct ir_field *field = kernel->fields;
         field < kernel->fields + kernel->field_count; field++) {
        const struct ir_field *twin =
            is_spare(judging, field) ? NULL : ir_field_named(user, field->name);

        if (twin)
            judge_member(
                judging, field, twin,
                field->in_union || kernel->is_union ||
                    (bits_of(field) < bits_of(twin) ? is_last(kernel, field) : is_last(user, twin)),
                arena_printf(&judging->scratch, "%s%s", prefix, field->name), depth);
    }
    judge_lone_members(judging, kernel, user, prefix, "the kernel");
    judge_lone_members(judging, user, kernel, prefix, "user space");
}

static symbol_vec enum_around(struct query *query, const struct symbol *enumerator)
{
    const struct symbol *owner = query_symbol(query, enumerator->owner_id);

    return owner ? symbols_owned_by(query, owner) : (symbol_vec){0};
}

/* A name such as ERROR may be in enums that have nothing to do with each other. Copies of an enum
 * have its tag, or most of its names. */
static bool share_enum(struct query *query, const struct symbol *kernel, const struct symbol *user)
{
    if (kernel->owner && user->owner && strcmp(kernel->owner, user->owner) == 0)
        return true;
    const symbol_vec ours = enum_around(query, kernel), theirs = enum_around(query, user);
    struct strmap names = {0};
    size_t shared = 0;

    VEC_EACH (enumerator, &ours)
        strmap_add(&names, (*enumerator)->name);
    VEC_EACH (enumerator, &theirs)
        shared += strmap_find(&names, (*enumerator)->name) != NULL;
    strmap_free(&names);
    return 2 * shared > ours.count || 2 * shared > theirs.count;
}

/* Such an enumerator counts the others, and so grows with them. */
static bool ends_its_enum(struct query *query, const struct symbol *enumerator, size_t *count)
{
    const symbol_vec all = enum_around(query, enumerator);

    *count = all.count;
    return all.count && VEC_LAST(&all) == enumerator;
}

static void judge_enumerators(struct query *query, struct abi_pair *pair)
{
    size_t ours, theirs;

    if (pair->kernel.value == pair->user.value)
        return;
    bool is_count = ends_its_enum(query, pair->kernel.symbol, &ours) &&
                    ends_its_enum(query, pair->user.symbol, &theirs) &&
                    COMPARE(ours, theirs) == COMPARE(pair->kernel.value, pair->user.value);

    pair->verdict = is_count ? ABI_EXTENDED : ABI_INCOMPATIBLE;
    pair->detail = is_count ? "it is the last of an enum that has grown" : NULL;
}

static struct abi_pair judge(struct judging *judging, const struct definition *kernel,
                             const struct definition *user)
{
    struct query *query = judging->drivers->query;
    struct abi_pair pair = {*kernel, *user};

    if (kernel->kind == KIND_ENUMERATOR) {
        judge_enumerators(query, &pair);
        return pair;
    }
    judging->fault = NULL;
    strbuf_truncate(&judging->notes, 0);
    judge_records(judging, kernel->symbol->id, user->symbol->id, "", 0);
    pair.verdict = judging->fault                 ? ABI_INCOMPATIBLE
                   : kernel->value != user->value ? ABI_EXTENDED
                                                  : ABI_SAME;
    if (judging->fault || judging->notes.length)
        pair.detail = arena_strdup(&query->arena,
                                   judging->fault ? judging->fault : strbuf_text(&judging->notes));
    arena_reset(&judging->scratch);
    return pair;
}

static bool takes_part(const struct drivers *drivers, const struct query_tree *tree)
{
    VEC_EACH (other, &drivers->query->trees)
        if (!other->excluded && is_kernel_tree(drivers, other) == is_kernel_tree(drivers, tree))
            return !tree->excluded;
    return true;
}

/* Installed headers are the kernel's own, of some version: only RDMA's are worth comparing. */
static void pair_with_user_space(struct judging *judging, const struct definition *kernel,
                                 abi_pair_vec *pairs)
{
    const struct drivers *drivers = judging->drivers;
    struct query *query = drivers->query;
    symbol_vec namesakes = symbols_named(query, kernel->symbol->name);

    sort_by_definition(query, &namesakes);
    VEC_EACH (each, &namesakes) {
        const struct symbol *symbol = *each;

        if (symbol->kind != kernel->kind || is_kernel_tree(drivers, symbol->tree) ||
            !takes_part(drivers, symbol->tree) ||
            (symbol->kind == KIND_ENUMERATOR && !share_enum(query, kernel->symbol, symbol)))
            continue;
        const struct definition *user = main_definition(query, symbol);

        if (!user || !user->has_value ||
            (user->place.file->is_system &&
             !globs_match(&drivers->conventions->own_headers, user->place.file->path)))
            continue;
        if (!query->areas.count || areas_hold(&query->areas, kernel->place.file) ||
            areas_hold(&query->areas, user->place.file))
            VEC_PUSH_IN(&query->arena, pairs, judge(judging, kernel, user));
    }
}

static bool is_compared(const struct definition *definition)
{
    return definition->has_value &&
           (definition->kind == KIND_STRUCT || definition->kind == KIND_UNION ||
            definition->kind == KIND_ENUMERATOR);
}

abi_pair_vec query_abi(struct drivers *drivers)
{
    struct query *query = drivers->query;
    struct judging judging = {drivers, query_ir(query)};
    abi_pair_vec pairs = {0};

    VEC_EACH (tree, &query->trees) {
        if (!is_kernel_tree(drivers, tree) || !takes_part(drivers, tree))
            continue;
        const file_row_vec files = db_files_of_tree(query->db, tree->id, &query->arena);

        VEC_EACH (file, &files) {
            if (file->is_system || !globs_match(&drivers->conventions->abi_paths, file->path))
                continue;
            const definition_vec definitions =
                definitions_in_file(query, query_file(query, file->id));

            VEC_EACH (definition, &definitions)
                if (is_compared(definition))
                    pair_with_user_space(&judging, definition, &pairs);
        }
    }
    strbuf_free(&judging.notes);
    arena_free(&judging.scratch);
    return pairs;
}
