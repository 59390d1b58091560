#include "analyzers/interp/lock.h"

#include <string.h>

bool place_equal(const struct place *a, const struct place *b)
{
    return a->root != PLACE_UNKNOWN && a->root == b->root && a->id == b->id &&
           a->load_count == b->load_count &&
           !memcmp(a->offsets, b->offsets, (a->load_count + 1) * sizeof *a->offsets);
}

bool place_into_callee(const struct place *place, const struct place *argument, uint32_t param,
                       struct place *out)
{
    uint32_t shared = argument->load_count;
    if (place->root == PLACE_UNKNOWN || place->root != argument->root ||
        place->id != argument->id || place->load_count < shared ||
        memcmp(place->offsets, argument->offsets, shared * sizeof *place->offsets) != 0)
        return false;
    struct place rebased = {PLACE_PARAM, place->load_count - shared, param, {0}};
    for (uint32_t i = 0; i <= rebased.load_count; i++)
        rebased.offsets[i] = place->offsets[shared + i];
    if (__builtin_sub_overflow(rebased.offsets[0], argument->offsets[shared], &rebased.offsets[0]))
        return false;
    *out = rebased;
    return true;
}

bool place_out_of_callee(const struct place *place, const struct place *argument, struct place *out)
{
    struct place joined = *argument;
    int32_t *seam = &joined.offsets[argument->load_count];
    joined.load_count += place->load_count;
    if (argument->root == PLACE_UNKNOWN || joined.load_count > PLACE_MAX_LOADS ||
        __builtin_add_overflow(*seam, place->offsets[0], seam))
        return false;
    memcpy(seam + 1, place->offsets + 1, place->load_count * sizeof *seam);
    *out = joined;
    return true;
}

void place_encode(struct strbuf *out, const struct place *place)
{
    put_varint(out, place->root);
    if (place->root == PLACE_UNKNOWN)
        return;
    put_signed(out, place->id);
    put_varint(out, place->load_count);
    for (uint32_t i = 0; i <= place->load_count; i++)
        put_signed(out, place->offsets[i]);
}

void place_decode(struct reader *in, struct place *out)
{
    *out = (struct place){0};
    uint64_t root = get_varint(in);
    if (root == PLACE_UNKNOWN)
        return;
    out->id = get_signed(in);
    uint64_t load_count = get_varint(in);
    if (root > PLACE_OTHER || load_count > PLACE_MAX_LOADS) {
        in->damaged = true;
        return;
    }
    out->root = (enum place_root)root;
    out->load_count = (uint32_t)load_count;
    for (uint32_t i = 0; i <= out->load_count; i++)
        out->offsets[i] = (int32_t)get_signed(in);
}

bool lock_same_class(const struct lock *a, const struct lock *b)
{
    return a->owner && b->owner && !strcmp(a->member, b->member) && !strcmp(a->owner, b->owner);
}

static bool is_whole_variable(const struct lock *lock)
{
    return lock->place.root == PLACE_GLOBAL && !lock->place.load_count && !lock->owner &&
           lock->text[0] == '&' && !strpbrk(lock->text, ".-[(*");
}

bool lock_classes_differ(const struct lock *a, const struct lock *b)
{
    if (a->owner && b->owner)
        return !lock_same_class(a, b);
    return (a->owner && is_whole_variable(b)) || (b->owner && is_whole_variable(a));
}

enum {
    IS_GLOBAL = 1,
    IS_SHARED = 2,
    IS_TRY = 4,
};

static void put_pos(struct strbuf *out, struct ir_pos pos)
{
    put_varint(out, pos.line);
    put_varint(out, pos.column);
}

static struct ir_pos get_pos(struct reader *in)
{
    uint32_t line = (uint32_t)get_varint(in);
    return (struct ir_pos){line, (uint32_t)get_varint(in)};
}

void lock_encode(struct strbuf *out, const struct lock *lock)
{
    place_encode(out, &lock->place);
    put_varint(out, lock->kind);
    put_string(out, lock->text);
    put_string(out, lock->owner);
    put_string(out, lock->member);
    put_string(out, lock->behind);
    put_varint(out, (lock->is_global ? IS_GLOBAL : 0) | (lock->is_shared ? IS_SHARED : 0) |
                        (lock->is_try ? IS_TRY : 0));
    put_varint(out, lock->call_index);
    put_pos(out, lock->pos);
    put_signed(out, lock->function);
    put_pos(out, lock->function_pos);
}

void lock_decode(struct reader *in, struct lock *out)
{
    *out = (struct lock){0};
    place_decode(in, &out->place);
    uint64_t kind = get_varint(in);
    out->text = get_string(in);
    out->owner = get_string(in);
    out->member = get_string(in);
    out->behind = get_string(in);
    uint64_t flags = get_varint(in);
    out->is_global = flags & IS_GLOBAL;
    out->is_shared = flags & IS_SHARED;
    out->is_try = flags & IS_TRY;
    out->call_index = (uint32_t)get_varint(in);
    out->pos = get_pos(in);
    out->function = get_signed(in);
    out->function_pos = get_pos(in);
    if (kind >= LOCK_KIND_COUNT || !out->text || !out->owner != !out->member)
        in->damaged = true;
    else
        out->kind = (enum lock_kind)kind;
}
