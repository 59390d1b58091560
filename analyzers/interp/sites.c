#include "analyzers/interp/sites.h"

#include <string.h>

#include "analyzers/interp/held.h"
#include "ir/walk.h"

enum {
    MAX_COPIES = 4 /* followed from an argument to the expression that it was given */
};

/* The expression that an argument is a copy of, below any casts. */
static const struct ir_expr *original(const struct ir_body *body, const struct ir_expr *expr,
                                      bool through_variables)
{
    for (unsigned i = 0; i < MAX_COPIES; i++) {
        expr = ir_strip_casts(expr);
        const struct ir_local *local = expr->kind == IR_LOCAL ? &body->locals[expr->local] : NULL;
        if (!local || !local->definition || local->definition->kind != IR_ASSIGN ||
            (local->name && !local->from_macro && !through_variables))
            break;
        expr = local->definition->value;
    }
    return expr;
}

static struct source source_of(struct path *path, const struct ir_expr *arg, value_id id)
{
    const struct ir_body *body = path->run->request.body;
    const struct node *node = node_of(path->run, value_uncast(path, (struct value){id, false}).id);
    const struct ir_expr *expr = original(body, arg, false);
    /* &p->first has the value of p, but is not what the caller was given. */
    if (node->key.kind == ORIGIN_PARAM && expr->kind != IR_ADDRESS)
        return (struct source){.param = (int32_t)node->key.index};
    if (expr->kind == IR_LOCAL && expr->local < body->param_count)
        return (struct source){.param = (int32_t)expr->local,
                               .is_modified =
                                   path->run->active->shape->locals[expr->local].is_assigned};
    const char *callee = node_of(path->run, id)->returned_by;
    return (struct source){.param = NO_PARAM,
                           .callee = expr->kind == IR_ADDRESS ? NULL
                                     : callee                 ? callee
                                                              : node->returned_by};
}

static void join_sources(struct source *into, struct source other)
{
    into->is_modified |= other.is_modified;
    if (into->param != other.param)
        into->param = NO_PARAM;
    if (into->callee && (!other.callee || strcmp(into->callee, other.callee) != 0))
        into->callee = NULL;
}

/* An array inside a record is an object of its own, unless it is only there to be indexed past. */
static void bound_by_member(struct interp *run, const struct ir_expr *arg, struct known *known)
{
    const struct ir_expr *expr = original(run->request.body, arg, true);
    int64_t skipped = 0;
    if (expr->kind == IR_POINTER_ADD && expr->right->kind == IR_CONST &&
        expr->right->constant.value < INT32_MAX && expr->scale > 0 && expr->scale < INT32_MAX) {
        skipped = (int64_t)expr->right->constant.value * expr->scale;
        expr = ir_strip_casts(expr->left);
    }
    if (expr->kind != IR_ADDRESS)
        return;
    const struct ir_expr *object = expr->left;
    if (object->kind == IR_INDEX && object->right->kind == IR_CONST &&
        object->right->constant.value < INT32_MAX && object->type->size < INT32_MAX) {
        skipped += (int64_t)object->right->constant.value * object->type->size;
        object = object->left;
    }
    const struct ir_type *type = object->type;
    bool is_array = type->kind == IR_TYPE_ARRAY;
    if ((object->kind != IR_MEMBER && !(object->kind == IR_INDEX && is_array)) ||
        type->size <= skipped || (is_array && type->size <= type->target->size))
        return;
    value_id size = value_constant(run, POINTER_WIDTH, (uint64_t)(type->size - skipped));
    known->buffer_size = node_of(run, size)->range;
}

static bool is_nul(const struct path *path, const struct cell *cell)
{
    uint64_t bits;
    return cell->kind == CELL_ZEROS || (cell->kind == CELL_VALUE && cell->at.size == BYTE_BITS &&
                                        constant_of(path, cell->value, &bits) && !bits);
}

/* A string that was put into a buffer, or a NUL somewhere in it. */
static void find_string(struct path *path, value_id pointer, struct known *known)
{
    struct interp *run = path->run;
    const struct number *size = known->buffer_size;
    struct extent buffer = extent_at(run, pointer, size ? (int64_t)size->spans[0].low : 1);
    VEC_EACH (cell, &path->cells) {
        const struct node *base = node_of(run, cell->at.base);
        if (cell->at.base == buffer.base && cell->at.offset == buffer.offset &&
            cell->kind == CELL_STRING) {
            known->is_terminated = true;
            known->string_length =
                cell->value ? node_of(run, cell->value)->known->string_length : NULL;
        }
        bool is_within = cell->at.base == buffer.base
                             ? cell->at.offset < buffer.offset + buffer.size &&
                                   cell->at.offset + cell->at.size > buffer.offset
                             : base->key.kind == ORIGIN_ELEMENT && base->key.left == buffer.base &&
                                   cell->at.offset == buffer.offset;
        known->is_terminated |= is_within && is_nul(path, cell);
    }
}

static void describe_argument(struct path *path, const struct ir_expr *arg, value_id id,
                              struct known *out)
{
    *out = (struct known){0};
    if (!scalar_width(arg->type))
        return;
    describe(path, id, out);
    if (arg->type->kind != IR_TYPE_POINTER)
        return;
    bound_by_member(path->run, arg, out);
    const struct ir_type *pointee = arg->type->target;
    if (pointee->kind == IR_TYPE_INT && pointee->size == 1) {
        if (!pointee->typedefs)
            find_string(path, id, out);
        return;
    }
    int64_t size = path->cells.count ? pointee_size(path->run, arg->type) : 0;
    describe_members(path, id, size > 0 ? size : 1, out);
}

static void note_cells(struct path *path, value_id pointer, struct argument_notes *notes)
{
    struct extent object = extent_at(path->run, pointer, -1);
    size_t first = find_cell(path, object.base, object.offset);
    notes->cell_count = (uint32_t)(find_cell(path, object.base + 1, INT64_MIN) - first);
    struct cell *cells =
        arena_copy(&path->run->arena, path->cells.items + first, notes->cell_count * sizeof *cells);
    for (uint32_t i = 0; i < notes->cell_count; i++)
        cells[i].at.offset -= object.offset;
    notes->cells = cells;
}

static void note_argument(struct path *path, const struct ir_expr *arg, value_id id, bool is_first,
                          struct argument_notes *notes)
{
    struct argument_notes now = {.source = source_of(path, arg, id)};
    describe_argument(path, arg, id, &now.known);
    if (arg->type->kind == IR_TYPE_POINTER)
        now.place = place_of(path->run, id);
    if (is_first) {
        *notes = now;
        if (now.known.member_count)
            note_cells(path, id, notes);
        return;
    }
    known_join(&notes->known, &now.known, &path->run->arena);
    join_sources(&notes->source, now.source);
    if (!place_equal(&notes->place, &now.place))
        notes->place = (struct place){0};
}

void note_call(struct path *path, const struct call_event *event)
{
    struct interp *run = path->run;
    struct site_notes *site = &run->sites[run->call_index];
    bool is_first = !site->is_reached;
    if (is_first) {
        *site = (struct site_notes){
            .api = event->api,
            .is_reached = true,
            .args = ARENA_ARRAY(&run->arena, struct argument_notes, event->call->arg_count),
            .locks = path->locks,
            .lock_count = path->lock_count,
            .is_running = true,
            .is_outside_interrupts = true};
    }
    bool is_plumbing = site->api && site->api->is_plumbing;
    for (uint32_t i = 0; i < event->call->arg_count && !is_plumbing; i++)
        note_argument(path, event->call->args[i], event->args[i].id, is_first, &site->args[i]);
    join_lock_lists(run, &site->locks, &site->lock_count, path->locks, path->lock_count);
    site->is_running &= path->task_state == API_TASK_RUNNING;
    site->is_outside_interrupts &= path->is_outside_interrupts;
    if (path->task_state == API_TASK_NOT_RUNNING && !site->may_be_not_running) {
        site->may_be_not_running = true;
        site->not_running_call = path->not_running_call;
    }
}

void note_stretch(const struct path *path, uint32_t stretch)
{
    struct stretch_notes *notes = &path->run->stretches[stretch];
    if (!notes->is_reached)
        *notes = (struct stretch_notes){true, path->locks, path->lock_count};
    join_lock_lists(path->run, &notes->locks, &notes->lock_count, path->locks, path->lock_count);
}

void note_return(struct path *path)
{
    struct interp *run = path->run;
    struct site_notes *site = &run->sites[run->call_index];
    uint32_t first = path->lock_count;
    while (first && path->locks[first - 1].lock->call_index == run->call_index)
        first--;
    const struct held_lock *taken = path->locks ? path->locks + first : NULL;
    if (!site->has_returned) {
        site->acquired = taken;
        site->acquired_count = path->lock_count - first;
    }
    site->has_returned = true;
    note_stretch(path, run->call_index);
    join_lock_lists(run, &site->acquired, &site->acquired_count, taken, path->lock_count - first);
}

/* What the arguments' own text says, for a call that no path reaches. */
static void note_unreached(struct interp *run, struct site_notes *site)
{
    const struct ir_call *call = site->insn->call;
    site->args = ARENA_ARRAY(&run->arena, struct argument_notes, call->arg_count);
    site->api = run->env->model ? model_call(run->env->model, run->env->world, call) : NULL;
    if (run->request.body->has_errors || (site->api && site->api->is_plumbing))
        return;
    struct path *path = path_new(run);
    path->memory_stamp = unique_stamp(run);
    run->moment++;
    for (uint32_t i = 0; i < call->arg_count; i++) {
        const struct ir_expr *arg = call->args[i];
        const struct ir_expr *source = ir_strip_casts(arg);
        describe_argument(path, arg, eval_quietly(path, arg), &site->args[i].known);
        site->args[i].source.param = NO_PARAM;
        if (source->kind == IR_LOCAL && source->local < run->request.body->param_count &&
            !run->active->shape->locals[source->local].is_assigned)
            site->args[i].source.param = (int32_t)source->local;
    }
    path_release(path);
}

static struct site_lock *export_locks(const struct held_lock *locks, uint32_t count, bool releases,
                                      struct arena *arena, uint32_t *out_count)
{
    struct site_lock *out = count ? ARENA_ARRAY(arena, struct site_lock, count) : NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (locks[i].is_release != releases)
            continue;
        out[*out_count] = (struct site_lock){*locks[i].lock, locks[i].is_certain};
        out[(*out_count)++].lock.text = arena_strdup(arena, locks[i].lock->text);
    }
    return out;
}

static void export_site(struct interp *run, const struct site_notes *notes, struct arena *arena,
                        struct call_site *site)
{
    uint32_t arg_count = notes->insn->call->arg_count;
    *site = (struct call_site){.insn = notes->insn,
                               .is_reached = notes->is_reached,
                               .args = ARENA_ARRAY(arena, struct known, arg_count),
                               .places = ARENA_ARRAY(arena, struct place, arg_count),
                               .may_be_not_running = notes->may_be_not_running,
                               .is_running = notes->is_running,
                               .is_outside_interrupts = notes->is_outside_interrupts,
                               .not_running_call = notes->not_running_call};
    site->held = export_locks(notes->locks, notes->lock_count, false, arena, &site->held_count);
    site->released =
        export_locks(notes->locks, notes->lock_count, true, arena, &site->released_count);
    site->acquired =
        export_locks(notes->acquired, notes->acquired_count, false, arena, &site->acquired_count);
    if (run->request.body->has_errors || (notes->api && notes->api->is_plumbing))
        return;
    for (uint32_t i = 0; i < arg_count; i++) {
        site->args[i] = notes->args[i].known;
        known_keep(&site->args[i], arena);
        site->places[i] = notes->args[i].place;
    }
    write_rows(run, notes, arena, site);
}

static struct stretch *export_stretches(const struct interp *run, struct arena *arena)
{
    uint32_t count = run->active->shape->call_count + run->request.body->block_count;
    struct stretch *stretches = ARENA_ARRAY(arena, struct stretch, count);
    for (uint32_t i = 0; i < count; i++) {
        const struct stretch_notes *notes = &run->stretches[i];
        struct stretch *out = &stretches[i];
        out->is_reached = notes->is_reached;
        out->held = export_locks(notes->locks, notes->lock_count, false, arena, &out->held_count);
        out->released =
            export_locks(notes->locks, notes->lock_count, true, arena, &out->released_count);
    }
    return stretches;
}

void finish_sites(struct interp *run, struct arena *arena, struct interp_result *result)
{
    const struct ir_body *body = run->request.body;
    result->sites = ARENA_ARRAY(arena, struct call_site, run->active->shape->call_count);
    result->stretches = export_stretches(run, arena);
    run->insn = NULL;
    for (uint32_t i = 0; i < body->block_count; i++) {
        for (uint32_t j = 0; j < body->blocks[i].insn_count; j++) {
            if (body->blocks[i].insns[j].kind != IR_CALL)
                continue;
            struct site_notes *notes = &run->sites[result->site_count];
            notes->insn = &body->blocks[i].insns[j];
            if (!notes->is_reached)
                note_unreached(run, notes);
            export_site(run, notes, arena, &result->sites[result->site_count++]);
        }
    }
}
