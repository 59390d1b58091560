/* The stored form of outlines. */
#include "analyzers/graph/outline.h"

enum {
    IS_STATIC = 1 << 0,
    HAS_ERRORS = 1 << 1,
    IS_DECLARED_INLINE = 1 << 2,
    IS_SMALL_INLINE = 1 << 3,
    IS_CONSTANT = 1 << 4,
    IS_MODELLED = 1 << 5,
    IS_WEAK = 1 << 6,
    IS_EXPOSED = 1 << 7,
};

static void put_slot(struct strbuf *out, const struct slot *slot)
{
    put_varint(out, slot->kind);
    put_varint(out, (uint64_t)slot->symbol);
    put_varint(out, slot->site);
    put_varint(out, slot->index);
    if (slot->kind == SLOT_MEMBER)
        put_string(out, slot->owner ? slot->owner : "");
    if (slot->kind <= SLOT_MEMBER)
        put_string(out, slot->name ? slot->name : "");
}

static void put_view(struct strbuf *out, const struct view *view)
{
    put_varint(out, view->kind);
    put_varint(out, (uint64_t)view->symbol);
    put_string(out, view->name);
}

void outline_encode(struct strbuf *out, const struct outline *outline)
{
    put_u64(out, outline->stamp);
    put_string(out, outline->name);
    put_string(out, outline->written_name);
    put_varint(out, outline->line);
    put_varint(out, outline->param_count);
    put_varint(out, outline->is_static * IS_STATIC | outline->has_errors * HAS_ERRORS |
                        outline->is_declared_inline * IS_DECLARED_INLINE |
                        outline->is_small_inline * IS_SMALL_INLINE |
                        outline->is_constant * IS_CONSTANT | outline->is_modelled * IS_MODELLED |
                        outline->is_weak * IS_WEAK | outline->is_exposed * IS_EXPOSED);
    put_varint(out, outline->calls.count);
    VEC_EACH (call, &outline->calls) {
        put_u64(out, (uint64_t)call->callee);
        put_varint(out, call->site);
        put_varint(out, call->line);
    }
    put_varint(out, outline->copies.count);
    VEC_EACH (copy, &outline->copies) {
        put_slot(out, &copy->from);
        put_slot(out, &copy->to);
        put_varint(out, copy->pos.line);
        put_varint(out, copy->pos.column);
        put_varint(out, copy->site);
    }
    put_varint(out, outline->handovers.count);
    VEC_EACH (handover, &outline->handovers) {
        put_varint(out, handover->site);
        put_varint(out, handover->line);
        put_varint(out, handover->arg);
        put_varint(out, handover->context);
        put_string(out, handover->through);
    }
    put_varint(out, outline->clues.count);
    VEC_EACH (clue, &outline->clues) {
        put_varint(out, clue->kind);
        put_string(out, clue->name);
        put_varint(out, clue->site);
        put_varint(out, clue->line);
        put_varint(out, clue->sides);
    }
    put_varint(out, outline->puns.count);
    VEC_EACH (pun, &outline->puns) {
        put_view(out, &pun->from);
        put_view(out, &pun->to);
    }
}

static uint32_t get_u32(struct reader *in)
{
    return (uint32_t)get_varint(in);
}

static unsigned get_below(struct reader *in, unsigned limit)
{
    uint64_t number = get_varint(in);

    in->damaged |= number >= limit;
    return number < limit ? (unsigned)number : 0;
}

static const char *get_name(struct reader *in)
{
    const char *name = get_string(in);

    in->damaged |= !name;
    return name;
}

static void get_slot(struct reader *in, struct slot *slot)
{
    slot->kind = get_below(in, SLOT_KIND_COUNT);
    slot->symbol = (symbol_id)get_varint(in);
    slot->site = get_u32(in);
    slot->index = get_u32(in);
    if (slot->kind == SLOT_MEMBER)
        slot->owner = get_name(in);
    if (slot->kind <= SLOT_MEMBER)
        slot->name = get_name(in);
}

static void get_view(struct reader *in, struct view *view)
{
    view->kind = get_below(in, VIEW_KIND_COUNT);
    view->symbol = (symbol_id)get_varint(in);
    view->name = get_name(in);
}

static void get_lists(struct reader *in, struct outline *out, struct arena *arena)
{
    GET_ARRAY(in, arena, &out->calls);
    VEC_EACH (call, &out->calls) {
        call->callee = (symbol_id)get_u64(in);
        call->site = get_u32(in);
        call->line = get_u32(in);
    }
    GET_ARRAY(in, arena, &out->copies);
    VEC_EACH (copy, &out->copies) {
        get_slot(in, &copy->from);
        get_slot(in, &copy->to);
        copy->pos.line = get_u32(in);
        copy->pos.column = get_u32(in);
        copy->site = get_u32(in);
    }
    GET_ARRAY(in, arena, &out->handovers);
    VEC_EACH (handover, &out->handovers) {
        handover->site = get_u32(in);
        handover->line = get_u32(in);
        handover->arg = get_u32(in);
        handover->context = get_below(in, CONTEXT_COUNT);
        handover->through = get_string(in);
    }
    GET_ARRAY(in, arena, &out->clues);
    VEC_EACH (clue, &out->clues) {
        clue->kind = get_below(in, CLUE_KIND_COUNT);
        clue->name = get_name(in);
        clue->site = get_u32(in);
        clue->line = get_u32(in);
        clue->sides = get_u32(in);
    }
    GET_ARRAY(in, arena, &out->puns);
    VEC_EACH (pun, &out->puns) {
        get_view(in, &pun->from);
        get_view(in, &pun->to);
    }
}

bool outline_decode(struct reader in, struct outline *out, struct arena *arena)
{
    out->stamp = get_u64(&in);
    out->name = get_name(&in);
    out->written_name = get_string(&in);
    out->line = get_u32(&in);
    out->param_count = get_u32(&in);
    uint64_t flags = get_varint(&in);

    out->is_static = flags & IS_STATIC;
    out->has_errors = flags & HAS_ERRORS;
    out->is_declared_inline = flags & IS_DECLARED_INLINE;
    out->is_small_inline = flags & IS_SMALL_INLINE;
    out->is_constant = flags & IS_CONSTANT;
    out->is_modelled = flags & IS_MODELLED;
    out->is_weak = flags & IS_WEAK;
    out->is_exposed = flags & IS_EXPOSED;
    get_lists(&in, out, arena);
    return !in.damaged && in.next == in.end;
}
