#include "lint/ownership/classes.h"

#include <string.h>

#include "base/strbuf.h"
#include "ir/print.h"
#include "lint/ownership/consistency.h"
#include "lint/ownership/objects.h"
#include "lint/ownership/operands.h"
#include "lint/ownership/spots.h"

static const char EMPTIED[] = "emptied";

static const struct ir_expr *with_root(struct arena *arena, const struct ir_expr *lvalue,
                                       const struct ir_expr *root)
{
    if (lvalue->kind != IR_MEMBER)
        return root;
    struct ir_expr *member = arena_copy(arena, lvalue, sizeof *lvalue);

    member->left = with_root(arena, lvalue->left, root);
    return member;
}

const char *name_in_caller(struct arena *arena, const struct frame *frame,
                           const struct ir_expr *lvalue, uint32_t *depth)
{
    for (; frame->caller; frame = frame->caller) {
        const struct ir_expr *root = lvalue;

        while (root->kind == IR_MEMBER)
            root = root->left;
        const struct ir_expr *param = root->kind == IR_DEREF ? ir_strip_casts(root->left) : root;

        if (param == root || param->kind != IR_LOCAL ||
            !frame->body->locals[param->local].is_reference ||
            param->local >= frame->body->param_count ||
            param->local >= frame->call->call->arg_count)
            break;
        const struct ir_expr *arg = ir_strip_casts(frame->call->call->args[param->local]);
        const struct ir_expr *object =
            arg->kind == IR_ADDRESS
                ? arg->left
                : arena_copy(arena, &(struct ir_expr){IR_DEREF, arg->pos, root->type, arg},
                             sizeof *arg);
        const struct ir_expr *base = object;

        while (base->left)
            base = base->left;
        if (base->kind == IR_LOCAL ? !frame->caller->body->locals[base->local].name
                                   : base->kind != IR_GLOBAL)
            break;
        lvalue = with_root(arena, lvalue, object);
    }
    *depth = frame->depth;
    return ir_expr_text(arena, frame->body, lvalue);
}

const char *name_of_deleted(struct arena *arena, const struct frame *frame,
                            const struct ir_expr *pointer)
{
    const struct ir_call *call = frame->caller ? frame->call->call : NULL;

    if (!call || !call->is_cleanup || pointer->kind != IR_LOCAL || pointer->local ||
        !call->arg_count)
        return ir_expr_text(arena, frame->body, pointer);
    const struct ir_expr *owned = ir_defining(frame->caller->body, call->args[0]);

    return owned->kind == IR_MEMBER ? ir_expr_text(arena, frame->caller->body, owned)
                                    : ir_expr_text(arena, frame->body, pointer);
}

bool is_entry_of_map(const struct ir_field *field)
{
    return field && field->owner && starts_with(field->owner, "std::pair<const ");
}

static const struct ir_call *destructor_call(struct spot spot)
{
    return spot.insn && spot.insn->kind == IR_CALL && spot.insn->call->is_cleanup &&
                   ir_callee(spot.insn->call) && spot.insn->call->arg_count
               ? spot.insn->call
               : NULL;
}

bool is_replaced_by_owner(const struct track *track, const struct path *path,
                          const struct object *gone)
{
    const struct spot spot = gone->history.released;
    bool is_implied = destructor_call(spot);
    struct object other;

    for (const struct frame *frame = spot.frame; frame->caller; frame = frame->caller)
        is_implied |= frame->call->call->is_cleanup;
    if (!is_implied || gone->site)
        return false;
    EACH_OBJECT (other, track, path)
        if (other.site && other.kind == gone->kind)
            return true;
    return false;
}

bool ends_object_of_unknown_class(struct path *path, const struct call_event *event)
{
    const struct ir_expr *slot = event->call->callee;

    if (slot->kind != IR_MEMBER || !slot->field->name || slot->field->name[0] != '~')
        return false;
    const struct value table =
        path_member(path, event->args[0], event->call->args[0]->type, "vtable");

    return !table.id || value_origin(path, value_root(path, table)).kind != ORIGIN_GLOBAL;
}

void classes_on_throw(struct path *path)
{
    if (path_frame(path)->body->is_constructor)
        memory_set_freed(path, path_param(path, 0));
}

void classes_on_store(struct path *path, const struct access_event *event)
{
    const struct ir_insn *insn = event->insn;

    if (insn && insn->kind == IR_ASSIGN && insn->value->kind == IR_CONST &&
        insn->value->constant.origin == IR_CONST_MOVED_FROM)
        path_note(path, insn->pos, EMPTIED);
}

static const struct life_kind *any_kind_with_rule(const struct track *track)
{
    VEC_EACH (kind, &track->api->kinds)
        if (track->api->rules[FAULT_UNCHECKED][(*kind)->index])
            return *kind;
    return NULL;
}

bool check_emptied(struct track *track, struct path *path, struct value pointer, struct spot spot)
{
    if (!pointer.id || value_origin(path, pointer).kind != ORIGIN_CONSTANT ||
        path_is_zero(path, pointer) != ANSWER_YES)
        return true;
    const struct step *move = spot.trace, *since = NULL;
    struct verdict verdict;

    while (move && !(move->kind == STEP_NOTE && move->note == EMPTIED))
        move = move->previous;
    if (!move || (spot.insn && ir_strip_casts(spot.insn->call->args[0])->kind == IR_CONST))
        return true;
    const struct spot moved = {move->frame, move->pos, NULL, move};

    if (path_is_exact(path) && trace_is_consistent(track, spot.trace) &&
        any_kind_with_rule(track) &&
        verdict_begin(track, &verdict, FAULT_UNCHECKED, any_kind_with_rule(track),
                      spot_beside(spot, moved), 0)) {
        verdict.finding.message =
            spot.insn
                ? arena_printf(track->arena,
                               "'%s' is given NULL by a smart pointer that holds nothing any more",
                               call_name(spot.insn->call))
                : "a smart pointer that holds nothing any more is dereferenced";
        verdict.finding.advice = "Use the pointer that has taken its object over.";
        verdict_step(track, &verdict, &since, moved, "it is moved from or emptied here");
        verdict_step(track, &verdict, &since, spot, NULL);
        verdict_add(track->task, &verdict);
    }
    path_end(path);
    return false;
}

bool is_release_by_copy(struct spot first, struct spot second, struct spot *copy)
{
    const struct spot a = spot_beside(first, second), b = spot_beside(second, first);
    const struct ir_call *one = destructor_call(a), *other = destructor_call(b);

    if (!one || !other || ir_callee(one)->symbol != ir_callee(other)->symbol ||
        !strstr(ir_callee(one)->name, "::~"))
        return false;
    *copy = a.pos.line > b.pos.line ? a : b;
    return true;
}
