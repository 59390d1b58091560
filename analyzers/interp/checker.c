/* What checkers can ask of a path and do to it. Marks are in marks.c, members in layouts.c. */
#include "analyzers/interp/call.h"
#include "analyzers/interp/held.h"

static const struct value none;

const struct frame *path_frame(const struct path *path)
{
    return &path->run->active->frame;
}

struct path *path_fork(struct path *path)
{
    struct path *copy = path_copy(path);
    /* The list would release an ended path, which the checker still holds. */
    copy->is_ended = false;
    list_add(&path->run->forks, copy);
    copy->is_ended = path->is_ended;
    return copy;
}

bool path_is_blurred(const struct path *path)
{
    return path->is_blurred || path->run->over_budget;
}

void path_end(struct path *path)
{
    path->is_ended = true;
}

void path_set_result(struct path *path, struct value result)
{
    const struct ir_type *type = result_type(path->run->insn);
    if (type && scalar_width(type) && result.id)
        set_reg(path, result_slot(path->run),
                value_resize(path->run, result.id, scalar_width(type), result.is_signed));
}

void *path_alloc(const struct path *path, size_t size)
{
    return arena_alloc(&path->run->arena, size);
}

struct value path_eval(struct path *path, const struct ir_expr *expr)
{
    return scalar_width(expr->type) ? typed(eval_quietly(path, expr), expr->type) : none;
}

struct value path_address(struct path *path, const struct ir_expr *lvalue)
{
    static const struct ir_type pointer = {.kind = IR_TYPE_POINTER, .size = 8};
    if (lvalue->kind == IR_LOCAL && locate_local(path, lvalue->local).is_reg)
        return none;
    return path_eval(path, &(struct ir_expr){.kind = IR_ADDRESS, .type = &pointer, .left = lvalue});
}

struct value path_param(const struct path *path, uint32_t index)
{
    const struct ir_body *body = path->run->request.body;
    return index < body->param_count ? typed(path->run->params[index], body->locals[index].type)
                                     : none;
}

struct value path_constant(struct path *path, const struct ir_type *type, int64_t number)
{
    if (!type)
        return (struct value){value_constant(path->run, POINTER_WIDTH, (uint64_t)number), false};
    unsigned width = scalar_width(type);
    return width ? typed(value_constant(path->run, width, (uint64_t)number), type) : none;
}

struct value path_fresh(struct path *path, const struct ir_type *type)
{
    return type ? typed(value_of_type(path, type), type)
                : (struct value){value_unknown(path, POINTER_WIDTH), false};
}

struct value path_offset(struct path *path, struct value pointer, int64_t bytes)
{
    if (!pointer.id || width_of(path->run, pointer.id) != POINTER_WIDTH)
        return none;
    return (struct value){value_offset(path->run, pointer.id, bytes), false};
}

struct value path_apply(struct path *path, enum ir_expr_kind op, struct value left,
                        struct value right)
{
    struct interp *run = path->run;
    if (!left.id || !right.id)
        return none;
    value_id converted = value_resize(run, right.id, width_of(run, left.id), right.is_signed);
    return (struct value){value_operator(run, op, left.id, converted, left.is_signed),
                          left.is_signed || op >= IR_EQ};
}

void path_overwrite(struct path *path, struct value pointer, int64_t size, uint8_t taint)
{
    struct extent at = extent_at(path->run, pointer.id, size);
    if (pointer.id)
        memory_overwrite(path, &at, taint);
}

int64_t path_first_unwritten(struct path *path, struct value pointer, int64_t size)
{
    struct extent at = extent_at(path->run, pointer.id, size);
    for (size_t i = find_cell(path, at.base, at.offset); at.size && i < path->cells.count; i++) {
        const struct cell *cell = &path->cells.items[i];
        if (cell->at.base != at.base || cell->at.offset >= at.offset + at.size)
            break;
        if (cell->kind == CELL_UNWRITTEN ||
            node_of(path->run, cell->value)->uninitialised == ANSWER_YES)
            return cell->at.offset > at.offset ? (cell->at.offset - at.offset) / BYTE_BITS : 0;
    }
    return -1;
}

bool path_refers_to(const struct path *path, struct value value)
{
    VEC_EACH (reg, &path->regs)
        if (reg->value && node_of(path->run, reg->value)->root == value.id)
            return true;
    VEC_EACH (cell, &path->cells)
        if (cell->value == value.id)
            return true;
    return false;
}

bool path_next_stored(const struct path *path, uint32_t *cursor, struct stored *out)
{
    while (*cursor < path->cells.count) {
        const struct cell *cell = &path->cells.items[(*cursor)++];
        if (cell->kind != CELL_VALUE)
            continue;
        const struct ir_field *field = cell->at.field;
        *out = (struct stored){{cell->at.base, false},
                               cell->at.offset >> 3,
                               field ? typed(cell->value, field->type)
                                     : (struct value){cell->value, false},
                               field,
                               cell->was_written};
        return true;
    }
    return false;
}

void path_range(const struct path *path, struct value value, struct number *out)
{
    struct number scratch;
    *out = *range_of(path, value.id, &scratch);
}

struct interval path_bounds(const struct path *path, struct value value)
{
    struct number scratch;
    return number_bounds(range_of(path, value.id, &scratch), value.is_signed);
}

bool path_is_constant(const struct path *path, struct value value, int64_t *out)
{
    uint64_t bits;
    if (!constant_of(path, value.id, &bits))
        return false;
    if (out)
        *out = (int64_t)bits_as_integer(bits, width_of(path->run, value.id), value.is_signed);
    return true;
}

static enum answer is_within(const struct path *path, value_id id, const struct number *wanted)
{
    struct number scratch;
    const struct number *range = range_of(path, id, &scratch);
    if (!id)
        return ANSWER_MAYBE;
    if (!number_overlaps(range, wanted))
        return ANSWER_NO;
    return number_is_subset(range, wanted) ? ANSWER_YES : ANSWER_MAYBE;
}

/* The part of `low` to `high` that the value's type has. A pointer may be given negative bounds. */
static void clamp_to_type(const struct path *path, struct value value, wide_int low, wide_int high,
                          struct number *out)
{
    unsigned width = width_of(path->run, value.id);
    wide_int top = width_mask(width) >> value.is_signed;
    wide_int bottom = value.is_signed ? -top - 1 : 0;
    if (!value.is_signed && width == POINTER_WIDTH && low >= -MAX_ERRNO && high < 0)
        bottom = low;
    number_between(out, width, low < bottom ? bottom : low, high > top ? top : high);
}

enum answer path_in_range(const struct path *path, struct value value, wide_int low, wide_int high)
{
    struct number wanted;
    clamp_to_type(path, value, low, high, &wanted);
    return is_within(path, value.id, &wanted);
}

enum answer path_is_zero(const struct path *path, struct value value)
{
    struct number scratch;
    const struct number *range = range_of(path, value.id, &scratch);
    if (!number_contains(range, 0))
        return ANSWER_NO;
    return number_is_constant(range, NULL) ? ANSWER_YES : ANSWER_MAYBE;
}

enum answer path_is_error(const struct path *path, struct value value)
{
    struct number errors;
    number_between(&errors, width_of(path->run, value.id), -MAX_ERRNO, -1);
    return errors.width < INT_WIDTH ? path_in_range(path, value, -MAX_ERRNO, -1)
                                    : is_within(path, value.id, &errors);
}

enum answer path_is_uninitialised(const struct path *path, struct value value)
{
    return node_of(path->run, value.id)->uninitialised;
}

void path_describe(struct path *path, struct value value, struct known *out)
{
    describe(path, value.id, out);
}

void path_describe_members(struct path *path, struct value pointer, struct known *out)
{
    describe_members(path, pointer.id, -1, out);
}

uint8_t path_taint(const struct path *path, struct value value)
{
    return node_of(path->run, value.id)->taint;
}

void path_add_taint(struct path *path, struct value value, uint8_t taint, uint8_t pointee_taint)
{
    struct node *node = node_of(path->run, value.id);
    if (!value.id || node->key.kind == ORIGIN_CONSTANT)
        return;
    node->taint |= taint;
    node->pointee_taint |= pointee_taint;
}

bool path_assume(struct path *path, struct value value, const struct number *range)
{
    return assume_within(path, value.id, range);
}

bool path_assume_range(struct path *path, struct value value, wide_int low, wide_int high)
{
    struct number wanted;
    clamp_to_type(path, value, low, high, &wanted);
    return assume_within(path, value.id, &wanted);
}

bool path_assume_nonzero(struct path *path, struct value value)
{
    return assume_truth(path, value.id, true);
}

bool path_assume_valid(struct path *path, struct value pointer)
{
    return assume_within(path, pointer.id, &path->run->valid_pointer);
}

bool path_assume_error(struct path *path, struct value value)
{
    struct number errors;
    number_between(&errors, width_of(path->run, value.id), -MAX_ERRNO, -1);
    return assume_within(path, value.id, &errors);
}

struct origin value_origin(const struct path *path, struct value value)
{
    const struct node *node = node_of(path->run, value.id);
    const struct node_key *key = &node->key;
    bool has_own_sign = key->kind == ORIGIN_OPERATOR &&
                        (key->op == IR_LT || key->op == IR_CAST || key->op == IR_SHR);
    bool is_signed = has_own_sign ? key->is_signed : value.is_signed;
    bool is_pointer =
        key->kind == ORIGIN_LOAD || key->kind == ORIGIN_OFFSET || key->kind == ORIGIN_ELEMENT;
    struct origin origin = {.kind = key->kind,
                            .op = key->op,
                            .left = {key->left, is_signed && !is_pointer},
                            .right = {key->right, is_signed || is_pointer},
                            .index = key->index,
                            .name = node->name,
                            .global = node->global,
                            .field = node->field,
                            .insn = node->insn,
                            .frame = node->frame};
    if (is_pointer)
        origin.offset = key->kind == ORIGIN_LOAD ? key->offset >> 3 : key->offset;
    return origin;
}

struct value value_base(const struct path *path, struct value pointer, int64_t *offset)
{
    int64_t ignored;
    return (struct value){split_pointer(path->run, pointer.id, offset ? offset : &ignored), false};
}

struct value value_root(const struct path *path, struct value pointer)
{
    return (struct value){node_of(path->run, pointer.id)->root, false};
}

struct value value_uncast(const struct path *path, struct value value)
{
    for (;;) {
        const struct node_key *key = &node_of(path->run, value.id)->key;
        if (key->kind != ORIGIN_OPERATOR || key->op != IR_CAST)
            return value;
        value = (struct value){key->left, key->is_signed};
    }
}

struct place value_place(const struct path *path, struct value value)
{
    return place_of(path->run, value.id);
}

const struct held_lock *path_locks(const struct path *path, uint32_t *count)
{
    *count = path->lock_count;
    return path->locks;
}

bool path_lock_of(struct path *path, const struct call_event *event, const struct api_lock_op *op,
                  struct held_lock *out)
{
    *out = lock_of_call(path, event, op);
    return op->arg == API_NO_ARG || out->address.id;
}

const struct step *path_trace(const struct path *path)
{
    return path->trace;
}

const struct step *path_note(struct path *path, struct ir_pos pos, const void *note)
{
    struct step *step = add_step(path, STEP_NOTE, pos);
    step->note = note;
    step->checker = &path->run->request.checkers[path->run->checker];
    return step;
}
