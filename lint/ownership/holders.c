/* Who holds an object is read from the interpreter's memory. The addresses that it was stored to
 * are kept as well, since memory forgets: a holder counts until something else is seen there. */
#include "lint/ownership/holders.h"

#include "base/hash.h"
#include "ir/print.h"
#include "ir/walk.h"
#include "lint/ownership/classes.h"
#include "lint/ownership/objects.h"
#include "lint/ownership/spots.h"

enum {
    HOLDER_DEPTH = 3,
    LINK_LIMIT = 24,
};

static const value_id ALL_GLOBALS = UINT32_MAX;

struct search {
    const struct track *track;
    struct path *path;
    const struct frame *frame;
    struct value result;
};

static bool points_into(const struct path *path, struct value pointer, struct value object)
{
    return pointer.id && (pointer.id == object.id || value_root(path, pointer).id == object.id);
}

static bool is_allocation(const struct track *track, const struct origin *origin)
{
    const struct api_function *api;

    if (origin->kind != ORIGIN_CALL || !origin->insn || origin->insn->kind != IR_CALL)
        return false;
    api = model_call(track->task->env->model, track->task->env->world, origin->insn->call);
    return api && api->allocation.is_present;
}

static uint64_t shared_key(struct value memory)
{
    return hash_string(memory.id, "shared");
}

static bool is_made_within(const struct origin *origin, const struct frame *frame)
{
    struct spot ignored;

    return frame && spot_seen_from((struct spot){origin->frame}, frame, &ignored);
}

static enum reach farther(enum reach a, enum reach b)
{
    return a > b ? a : b;
}

static enum reach reach_of_value(const struct search *search, struct value value, unsigned depth);

static enum reach reach_of_local(const struct search *search, const struct origin *origin)
{
    const struct frame *frame = search->frame;

    if (!frame)
        return REACH_LOST;
    if (origin->frame && origin->frame->depth < frame->depth)
        return REACH_KEPT;
    return ir_is_record(frame->body->type) ? REACH_RETURNED : REACH_LOST;
}

static enum reach reach_of_memory(const struct search *search, struct value address, unsigned depth)
{
    struct value root = value_root(search->path, address);
    struct origin origin = value_origin(search->path, root);
    struct object owner = {0};

    if (memory_is_freed(search->path, root))
        return REACH_LOST;
    if (origin.kind == ORIGIN_LOCAL)
        return reach_of_local(search, &origin);
    if (depth == HOLDER_DEPTH)
        return REACH_KEPT;
    if (object_at(search->track, search->path, root, &owner) && owner.site) {
        if (owner.state == OBJECT_RELEASED || owner.state == OBJECT_SETTLED)
            return owner.state == OBJECT_SETTLED ? REACH_RETURNED : REACH_LOST;
        if (owner.state == OBJECT_LIVE && !owner.history.escapes && !owner.history.holders)
            return reach_of_value(search, root, depth + 1);
    } else if (owner.state == OBJECT_RELEASED) {
        return REACH_LOST;
    } else if (is_allocation(search->track, &origin) && is_made_within(&origin, search->frame) &&
               !map_find(&search->track->task->seen, shared_key(root))) {
        return reach_of_value(search, root, depth + 1);
    }
    return points_into(search->path, search->result, root) ? REACH_RETURNED : REACH_KEPT;
}

static enum reach reach_of_value(const struct search *search, struct value value, unsigned depth)
{
    enum reach reach = REACH_LOST;
    struct stored cell;

    if (points_into(search->path, search->result, value))
        return REACH_RETURNED;
    for (uint32_t cursor = 0; path_next_stored(search->path, &cursor, &cell);)
        if (cell.was_written && points_into(search->path, cell.value, value) &&
            !points_into(search->path, cell.base, value))
            reach = farther(reach, reach_of_memory(search, cell.base, depth));
    return reach;
}

/* Two creations for one member are mostly alternatives that no real path takes both of, so only
 * NULL, or the next object of the same site, is taken to replace it. */
static bool is_overwritten(const struct search *search, const struct object *object,
                           struct value address)
{
    int64_t offset = 0;
    struct value base = value_base(search->path, address, &offset);
    struct stored cell;

    for (uint32_t cursor = 0; path_next_stored(search->path, &cursor, &cell);)
        if (cell.was_written && cell.base.id == base.id && cell.offset == offset)
            return !search->frame || object->kind->is_event || object->state != OBJECT_LIVE ||
                   value_origin(search->path, cell.value).kind == ORIGIN_CONSTANT;
    return false;
}

/* What is put into a member of another object may go with that. */
static bool is_left_to_library(const struct track *track, const struct path *path,
                               const struct object *object, const struct holder *holder)
{
    struct object owner;

    return !object->history.host.id && object_under(track, path, holder->address, &owner) &&
           owner.state == OBJECT_RELEASED;
}

enum reach object_reach(const struct track *track, struct path *path, const struct object *object,
                        const struct frame *frame, struct value result)
{
    struct search search = {track, path, frame, result};
    enum reach reach;

    if (object_is_on_host(object) && !object->site->call->object.members)
        return reach_of_memory(&search, object->history.host, 0);
    reach = reach_of_value(&search,
                           object_is_on_host(object) ? object->history.host : object->value, 0);
    for (const struct holder *holder = object->history.holders; holder; holder = holder->next)
        if (is_left_to_library(track, path, object, holder))
            reach = REACH_RETURNED;
        else if (object->kind->is_counted || !is_overwritten(&search, object, holder->address))
            reach = farther(reach, reach_of_memory(&search, holder->address, 0));
    return reach;
}

static bool is_held_within(const struct path *path, struct value value, struct value root,
                           unsigned depth)
{
    struct origin origin = value_origin(path, value);
    struct stored cell;

    if (origin.kind == ORIGIN_LOAD && value_root(path, origin.left).id == root.id)
        return true;
    for (uint32_t cursor = 0; path_next_stored(path, &cursor, &cell);) {
        struct value base;

        if (cell.value.id != value.id)
            continue;
        base = value_root(path, cell.base);
        if (base.id == root.id || (depth > 1 && is_held_within(path, base, root, depth - 1)))
            return true;
    }
    return false;
}

bool object_is_behind(const struct path *path, const struct object *object, struct value pointer)
{
    struct value root = value_root(path, pointer), host = object->history.host;

    if (!pointer.id || path_is_zero(path, pointer) == ANSWER_YES)
        return false;
    for (const struct holder *holder = object->history.holders; holder; holder = holder->next)
        if (points_into(path, holder->address, root))
            return true;
    return is_held_within(path, object->value, root, HOLDER_DEPTH) ||
           (host.id && (points_into(path, host, root) ||
                        is_held_within(path, value_root(path, host), root, HOLDER_DEPTH)));
}

value_id container_of_address(const struct path *path, struct value address)
{
    struct value root = value_root(path, address);

    return value_origin(path, root).kind == ORIGIN_GLOBAL ? ALL_GLOBALS : root.id;
}

static void note_variable(const struct frame *frame, const struct ir_expr *lvalue,
                          struct history *history)
{
    const struct ir_body *body = frame->body;
    const struct ir_local *local = &body->locals[lvalue->local];
    uintptr_t distance = (uintptr_t)history->variable - (uintptr_t)body->locals;

    if (!local->name || local->from_macro)
        return;
    if (distance < body->local_count * sizeof *local && history->variable != local)
        history->is_copied = true;
    history->variable = local;
}

/* The name is the first that the outermost function gives it. */
static void note_name(const struct track *track, const struct frame *frame,
                      const struct ir_expr *lvalue, struct history *history)
{
    const struct ir_expr *root = ir_root(lvalue);
    const struct ir_local *locals = frame->body->locals;

    if ((lvalue->kind == IR_LOCAL && locals[lvalue->local].from_macro) ||
        (root->kind == IR_LOCAL && !locals[root->local].name) ||
        (history->name && !history->name_depth))
        return;
    uint32_t depth;
    const char *name = name_in_caller(track->arena, frame, lvalue, &depth);

    if (history->name && history->name_depth <= depth)
        return;
    history->name = name;
    history->name_depth = depth;
}

void object_add_holder(struct path *path, struct object *object, struct value address)
{
    struct holder *holder;

    if (!address.id || value_origin(path, value_root(path, address)).kind == ORIGIN_LOCAL ||
        points_into(path, address, object->value))
        return;
    holder = path_alloc(path, sizeof *holder);
    *holder = (struct holder){object->history.holders, address};
    object->history.holders = holder;
}

/* A pointer put into a number or a `void *` member is a cookie: it comes back some other way. */
static bool is_cookie(const struct ir_expr *lvalue)
{
    const struct ir_type *type = lvalue->type;

    return lvalue->kind == IR_MEMBER &&
           (type->kind != IR_TYPE_POINTER || type->target->kind == IR_TYPE_VOID);
}

bool is_element(const struct ir_expr *lvalue)
{
    for (; lvalue && lvalue->kind != IR_LOCAL; lvalue = lvalue->left)
        if ((lvalue->kind == IR_INDEX || lvalue->kind == IR_POINTER_ADD) &&
            ir_strip_casts(lvalue->right)->kind != IR_CONST)
            return true;
    return false;
}

static void note_object(struct track *track, struct path *path, const struct access_event *event,
                        struct object *object)
{
    const struct ir_expr *lvalue = event->lvalue;
    bool is_whole = event->value.id == object->value.id;

    if (is_whole)
        note_name(track, path_frame(path), lvalue, &object->history);
    if (lvalue->kind == IR_LOCAL && is_whole)
        note_variable(path_frame(path), lvalue, &object->history);
    else if (lvalue->kind == IR_LOCAL && lvalue->type->kind == IR_TYPE_POINTER &&
             lvalue->type->target->kind == IR_TYPE_POINTER)
        object->flags |= FLAG_MOVED;
    object->history.is_cookie |= is_whole && is_cookie(lvalue);
    /* Memory comes back by container_of() from a pointer into it. */
    if (object->state == OBJECT_LIVE && object->kind->is_general && lvalue->kind == IR_MEMBER &&
        event->insn && event->insn->kind == IR_ASSIGN &&
        (!is_whole || ir_strip_casts(event->insn->value)->kind == IR_ADDRESS) &&
        !points_into(path, event->address, object->value)) {
        object_settle(track, path, object);
        return;
    }
    /* A pointer into it that is stored links it into a list. */
    if (object->state == OBJECT_LIVE &&
        (is_whole ? is_cookie(lvalue) && ir_root(lvalue)->kind == IR_LOCAL
                  : ir_root(lvalue)->kind != IR_LOCAL &&
                        !points_into(path, event->address, object->value)))
        object_escape(path, object, (struct escape){.call = event->insn});
    if (is_whole && object->state == OBJECT_LIVE && ir_root(lvalue)->kind != IR_LOCAL)
        site_settled_at(track, object->site, spot_of(path, event->insn, event->pos));
    object->history.is_stored_by_root |=
        !path_frame(path)->caller && ir_root(lvalue)->kind != IR_LOCAL;
    object->history.is_in_array |= is_element(lvalue);
    if (is_whole || ir_is_integer(lvalue->type) || lvalue->kind == IR_MEMBER)
        object_add_holder(path, object, event->address);
    object_put(path, object);
}

void memory_share(struct track *track, struct path *path, struct value pointer)
{
    struct value root = value_root(path, pointer);
    struct origin origin = value_origin(path, root);

    if (is_allocation(track, &origin))
        map_add(&track->task->seen, shared_key(root));
}

/* A copy of an event's record is as good as the record. */
static void note_record_copy(struct track *track, struct path *path,
                             const struct access_event *event)
{
    struct value source = path_address(path, event->insn->value);
    struct object object;

    EACH_OBJECT (object, track, path)
        if (object.state == OBJECT_LIVE && source.id && object.history.host.id == source.id) {
            object_escape(path, &object, (struct escape){.call = event->insn});
            object_put(path, &object);
        }
}

void holders_on_store(struct track *track, struct path *path, const struct access_event *event)
{
    const struct ir_insn *insn = event->insn;
    struct object object;

    if (ir_is_record(event->lvalue->type)) {
        if (insn && insn->kind == IR_ASSIGN && ir_is_lvalue(insn->value) &&
            ir_root(event->lvalue)->kind != IR_LOCAL)
            note_record_copy(track, path, event);
    } else if (object_under(track, path, event->value, &object)) {
        if (object.site && object.state != OBJECT_RELEASED)
            note_object(track, path, event, &object);
    } else if (event->lvalue->kind != IR_LOCAL &&
               !points_into(path, event->address, value_root(path, event->value))) {
        memory_share(track, path, event->value);
    }
}

/* By convention, a call that fails has not taken the memory that it was given. */
void holders_on_edge(struct track *track, struct path *path)
{
    struct object object;

    EACH_OBJECT (object, track, path) {
        const struct escape *latest = object.history.escapes;

        if (object.state != OBJECT_LIVE || !latest || object.kind->is_consumed ||
            !latest->status.is_signed || path_is_zero(path, latest->status) != ANSWER_NO ||
            path_bounds(path, latest->status).low >= 0)
            continue;
        object.history.escapes = latest->next;
        if (!latest->next)
            object.flags &= ~(unsigned)FLAG_ESCAPED;
        object_put(path, &object);
    }
}

struct linker {
    const struct track *track;
    const struct path *path;
    link_vec links;
};

static void add_links(struct linker *linker, struct value value, uint64_t route, unsigned depth);

static bool push_link(struct linker *linker, struct link link)
{
    VEC_EACH (known, &linker->links)
        if (known->base == link.base && known->route == link.route)
            return false;
    if (linker->links.count == LINK_LIMIT)
        return false;
    VEC_PUSH_IN(linker->track->arena, &linker->links, link);
    return true;
}

uint64_t member_route(uint64_t below, const struct ir_field *field)
{
    return hash_number(below, (uint64_t)field->symbol);
}

/* An array's elements are one: they add nothing to the route of the pointer to the array. */
static void add_step(struct linker *linker, struct value address, const struct ir_field *field,
                     uint64_t route, unsigned depth)
{
    struct value root = value_root(linker->path, address);
    struct origin origin = value_origin(linker->path, root);

    field = is_entry_of_map(field) ? NULL : field;
    uint64_t owner = field && field->owner ? hash_string(0, field->owner) : 0;
    bool is_direct = route == 0;

    if (field)
        route = member_route(route, field);
    if (origin.kind == ORIGIN_GLOBAL)
        push_link(linker,
                  (struct link){ALL_GLOBALS, hash_number(route, (uint64_t)origin.global->symbol),
                                is_direct && !field});
    if (!field || push_link(linker, (struct link){root.id, route, is_direct, owner,
                                                  origin.kind == ORIGIN_LOCAL}))
        add_links(linker, root, route, depth + 1);
}

static void add_links(struct linker *linker, struct value value, uint64_t route, unsigned depth)
{
    struct origin origin = value_origin(linker->path, value);
    struct stored cell;

    if (depth == HOLDER_DEPTH || !value.id)
        return;
    if (origin.kind == ORIGIN_LOAD)
        add_step(linker, origin.left, origin.field, route, depth);
    for (uint32_t cursor = 0; path_next_stored(linker->path, &cursor, &cell);)
        if (cell.value.id == value.id)
            add_step(linker, cell.base, cell.field, route, depth);
}

link_vec links_to(const struct track *track, const struct path *path, struct value value)
{
    struct linker linker = {track, path};

    if (path_is_zero(path, value) != ANSWER_YES)
        add_links(&linker, value, 0, 0);
    return linker.links;
}

bool object_is_in_global(const struct track *track, const struct path *path,
                         const struct object *object)
{
    link_vec links = links_to(track, path, object->value);

    for (const struct holder *holder = object->history.holders; holder; holder = holder->next)
        if (container_of_address(path, holder->address) == ALL_GLOBALS)
            return true;
    VEC_EACH (link, &links)
        if (link->base == ALL_GLOBALS)
            return true;
    return false;
}
