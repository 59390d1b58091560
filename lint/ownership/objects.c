/* An object is two marks on its value: a number for what keeps paths apart, and a pointer to its
 * history. */
#include "lint/ownership/objects.h"

#include "base/hash.h"
#include "lint/ownership/leaks.h"
#include "lint/ownership/spots.h"

enum slot {
    SLOT_STATE,
    SLOT_REFUTED,
    SLOT_FREED,
    SLOT_HISTORY = MARK_SOFT,
    SLOT_PATH_FLAGS,
    SLOT_COUNTING,  /* a bit for each depth of frame */
    SLOT_SIGNATURE, /* a sum over the states, which a join of different ones spoils */
};

enum {
    FLAGS_SHIFT = 4,
    KIND_SHIFT = 24,
    SITE_SHIFT = 32,
    STATE_MASK = (1 << FLAGS_SHIFT) - 1,
    FLAGS_MASK = (1 << (KIND_SHIFT - FLAGS_SHIFT)) - 1,
};

static const uint64_t SPOILT = UINT64_MAX;

/* To lose a mark of a release costs a finding at worst, so those do not count. */
static uint64_t signature_of(uint64_t state)
{
    bool matters = (state & STATE_MASK) == OBJECT_LIVE && !(state >> FLAGS_SHIFT & FLAG_COUNTED);

    return matters || (state & STATE_MASK) == OBJECT_FAILED ? hash_number(0, state) : 0;
}

static void set_state(struct path *path, value_id value, uint64_t state)
{
    uint64_t signature = path_mark(path, 0, SLOT_SIGNATURE);

    if (signature != SPOILT)
        path_set_mark(path, 0, SLOT_SIGNATURE,
                      signature - signature_of(path_mark(path, value, SLOT_STATE)) +
                          signature_of(state));
    path_set_mark(path, value, SLOT_STATE, state);
}

bool path_is_exact(const struct path *path)
{
    uint64_t signature = 0;

    for (struct mark mark = {0}; path_next_mark(path, &mark);)
        if (mark.slot == SLOT_STATE)
            signature += signature_of(mark.data);
    return signature == path_mark(path, 0, SLOT_SIGNATURE) && !path_is_blurred(path);
}

static bool decode(const struct track *track, const struct path *path, value_id id, uint64_t data,
                   struct object *out)
{
    const struct history *history = (const void *)(uintptr_t)path_mark(path, id, SLOT_HISTORY);
    uint64_t site = data >> SITE_SHIFT;

    if (!history)
        return false;
    *out = (struct object){.value = {id},
                           .state = (enum object_state)(data & STATE_MASK),
                           .flags = (data >> FLAGS_SHIFT) & FLAGS_MASK,
                           .kind = track->api->kinds.items[(data >> KIND_SHIFT) % KIND_LIMIT],
                           .site = site ? track->sites.items[site - 1] : NULL,
                           .history = *history};
    return true;
}

bool object_at(const struct track *track, const struct path *path, struct value value,
               struct object *out)
{
    uint64_t data = value.id ? path_mark(path, value.id, SLOT_STATE) : 0;

    return data && decode(track, path, value.id, data, out);
}

bool object_under(const struct track *track, const struct path *path, struct value pointer,
                  struct object *out)
{
    return object_at(track, path, pointer, out) ||
           object_at(track, path, value_root(path, pointer), out);
}

bool object_next(const struct track *track, const struct path *path, struct mark *cursor,
                 struct object *out)
{
    while (path_next_mark(path, cursor))
        if (cursor->slot == SLOT_STATE && decode(track, path, cursor->value, cursor->data, out))
            return true;
    return false;
}

void object_put(struct path *path, const struct object *object)
{
    struct history *history = path_alloc(path, sizeof *history);
    uint64_t site = object->site ? object->site->index + 1 : 0;

    if (!object->value.id)
        return;
    *history = object->history;
    set_state(path, object->value.id,
              object->state | (uint64_t)object->flags << FLAGS_SHIFT |
                  (uint64_t)object->kind->index << KIND_SHIFT | site << SITE_SHIFT);
    path_set_mark(path, object->value.id, SLOT_HISTORY, (uintptr_t)history);
}

void object_forget(struct path *path, struct value value)
{
    set_state(path, value.id, 0);
    path_set_mark(path, value.id, SLOT_HISTORY, 0);
}

void object_escape(struct path *path, struct object *object, struct escape escape)
{
    struct escape *kept = path_alloc(path, sizeof *kept);

    *kept = escape;
    kept->next = object->history.escapes;
    object->history.escapes = kept;
    if (escape.may_release || !escape.container.id)
        object->flags |= FLAG_ESCAPED;
}

void object_settle(struct track *track, struct path *path, struct object *object)
{
    leaks_on_settled(track, path, object);
    object->state = OBJECT_SETTLED;
    object->flags = 0;
    object_put(path, object);
}

bool object_is_on_host(const struct object *object)
{
    return object->site && object->site->call && object->site->call->is_on_host;
}

const char *object_title(const struct track *track, const struct object *object)
{
    if (!object->history.name)
        return arena_printf(track->arena, "the %s", object->kind->noun);
    return arena_printf(track->arena, "the %s '%s'", object->kind->noun, object->history.name);
}

bool path_has_flag(const struct path *path, enum path_flag flag)
{
    return path_mark(path, 0, flag == PATH_DEFENSIVE ? SLOT_REFUTED : SLOT_PATH_FLAGS) & flag;
}

void path_add_flag(struct path *path, enum path_flag flag)
{
    uint32_t slot = flag == PATH_DEFENSIVE ? SLOT_REFUTED : SLOT_PATH_FLAGS;

    path_set_mark(path, 0, slot, path_mark(path, 0, slot) | flag);
}

void path_set_counting(struct path *path, bool is_counting)
{
    uint64_t frame = UINT64_C(1) << path_frame(path)->depth % 64;
    uint64_t others = path_mark(path, 0, SLOT_COUNTING) & ~frame;

    path_set_mark(path, 0, SLOT_COUNTING, is_counting ? others | frame : others);
}

bool path_is_counting(const struct path *path)
{
    return path_mark(path, 0, SLOT_COUNTING) != 0;
}

bool memory_is_freed(const struct path *path, struct value root)
{
    return root.id && path_mark(path, root.id, SLOT_FREED);
}

void memory_set_freed(struct path *path, struct value root)
{
    if (root.id)
        path_set_mark(path, root.id, SLOT_FREED, 1);
}

/* Whatever is in doubt after a join is dropped, or resolved towards silence. */
uint64_t merge_marks(void *context, uint32_t slot, uint64_t a, uint64_t b)
{
    (void)context;
    switch (slot) {
    case SLOT_STATE:
    case SLOT_FREED:
        return a == b ? a : 0;
    case SLOT_SIGNATURE:
        return a == SPOILT ? b : b == SPOILT ? a : SPOILT;
    case SLOT_HISTORY:
        return a && b ? a : 0;
    default:
        return a | b;
    }
}

struct site *site_at(struct track *track, struct spot spot, const struct life_call *call,
                     const struct life_kind *kind, uint64_t variant)
{
    struct map_entry *entry = map_entry(&track->site_at, spot_key(spot) + variant);
    struct site *site = entry->value;

    if (site)
        return site;
    site = entry->value = ARENA_NEW(track->arena, struct site);
    *site = (struct site){(uint32_t)track->sites.count, call, kind, spot};
    site->key = code_key(spot.frame->body, NULL, spot.pos) + variant;
    VEC_PUSH_IN(track->arena, &track->sites, site);
    return site;
}

void site_settled_at(struct track *track, struct site *site, struct spot spot)
{
    if (map_add(&track->task->seen, hash_number(spot_key(spot), (uintptr_t)site)))
        VEC_PUSH_IN(track->arena, &site->settlements, spot);
}
