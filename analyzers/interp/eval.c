#include "analyzers/interp/eval.h"

#include "ir/walk.h"

static int64_t bits_of(const struct ir_type *type)
{
    bool is_endless = type->size < 0 || type->size > ENDLESS_BITS / BYTE_BITS;
    return is_endless ? ENDLESS_BITS : type->size * BYTE_BITS;
}

value_id address_of(struct interp *run, const struct extent *at)
{
    return value_offset(run, at->base, at->offset >> 3);
}

struct target locate_local(struct path *path, uint32_t local)
{
    struct activation *active = path->run->active;
    const struct ir_local *variable = &active->frame.body->locals[local];
    if (!variable->address_taken && scalar_width(variable->type) && !variable->type->is_volatile)
        return (struct target){.slot = slot_of(active, local), .is_reg = true};
    return (struct target){
        .at = {.base = local_address(path->run, active, local), .size = bits_of(variable->type)}};
}

void step_to_member(struct extent *at, const struct ir_field *field)
{
    bool in_union = field->in_union || (at->field && !at->member);
    at->offset += (int64_t)field->bit_offset;
    at->size = field->bit_width ? field->bit_width : bits_of(field->type);
    at->field = field;
    at->member = in_union ? 0 : member_bit(field->name);
}

static void report_operator(struct path *path, const struct ir_expr *expr, value_id left,
                            value_id right)
{
    RUN_HOOKS(path, on_operator, path, expr, typed(left, expr->left->type),
              typed(right, expr->right->type));
}

static value_id scale_index(struct interp *run, value_id index, const struct ir_type *type,
                            int64_t scale)
{
    index = value_resize(run, index, POINTER_WIDTH, typed(index, type).is_signed);
    return value_operator(run, IR_MUL, index, value_constant(run, POINTER_WIDTH, (uint64_t)scale),
                          true);
}

static void step_to_element(struct path *path, struct target *target, const struct ir_expr *lvalue)
{
    struct interp *run = path->run;
    value_id array = address_of(run, &target->at);
    value_id index = eval(path, lvalue->right);
    report_operator(path, lvalue, array, index);
    value_id bytes = lvalue->type->size < 0
                         ? value_unknown(path, POINTER_WIDTH)
                         : scale_index(run, index, lvalue->right->type, lvalue->type->size);
    struct extent element = extent_at(run, value_element(run, array, bytes), lvalue->type->size);
    element.member = target->at.member;
    element.field = target->at.field;
    target->at = element;
}

static value_id eval_constant(struct interp *run, const struct ir_expr *expr, unsigned width)
{
    enum api_unit unit = UNIT_NONE;
    if (expr->constant.origin == IR_CONST_SIZEOF || expr->constant.origin == IR_CONST_OFFSETOF)
        unit = UNIT_BYTE;
    else if (expr->constant.origin == IR_CONST_MACRO && expr->constant.name && run->env->model)
        unit = model_unit(run->env->model, run->env->world, NULL, expr->constant.name);
    return value_named_constant(run, width, expr->constant.value, expr->constant.name, unit);
}

/* Every path asks for the same ones in turn. A checker's own expression may not last. */
static value_id eval_literal(struct interp *run, const struct ir_expr *expr)
{
    struct literal *recent = &run->literals[(uintptr_t)expr / sizeof *expr % RECENT_LITERALS];
    if (recent->expr == expr)
        return recent->value;
    value_id value = expr->kind == IR_STRING ? string_address(run, expr)
                                             : eval_constant(run, expr, scalar_width(expr->type));
    if (!run->is_quiet)
        *recent = (struct literal){expr, value};
    return value;
}

static struct target locate_part(struct path *path, const struct ir_expr *lvalue)
{
    struct interp *run = path->run;
    struct target target = {0};
    switch (lvalue->kind) {
    case IR_LOCAL:
        return locate_local(path, lvalue->local);
    case IR_GLOBAL:
        target.at = extent_at(run, global_address(run, lvalue->global, lvalue->type->size),
                              lvalue->type->size);
        target.at.member = is_section_bound(lvalue->global) ? 0 : member_bit(lvalue->global->name);
        return target;
    case IR_STRING:
        target.at = extent_at(run, eval_literal(run, lvalue), lvalue->type->size);
        return target;
    case IR_DEREF:
        target.pointer = value_resize(run, eval(path, lvalue->left), POINTER_WIDTH, false);
        target.at = extent_at(run, target.pointer, lvalue->type->size);
        return target;
    case IR_MEMBER:
        target = locate_part(path, lvalue->left);
        step_to_member(&target.at, lvalue->field);
        return target;
    case IR_INDEX:
        target = locate_part(path, lvalue->left);
        step_to_element(path, &target, lvalue);
        return target;
    default:
        target.at = extent_at(run, value_unknown(path, POINTER_WIDTH), lvalue->type->size);
        return target;
    }
}

struct target locate(struct path *path, const struct ir_expr *lvalue)
{
    /* READ_ONCE(p->x) is *(volatile T *)&p->x, and still an access to that member. */
    const struct ir_expr *inner = lvalue->kind == IR_DEREF ? ir_strip_casts(lvalue->left) : lvalue;
    if (inner->kind == IR_ADDRESS && inner->left->type->size == lvalue->type->size &&
        scalar_width(inner->left->type))
        lvalue = inner->left;
    struct target target = locate_part(path, lvalue);
    /* A whole record overlaps members of any name. */
    if (!scalar_width(lvalue->type))
        target.at.member = 0;
    return target;
}

static void dereference(struct path *path, value_id pointer, const struct ir_expr *lvalue)
{
    struct interp *run = path->run;
    if (!pointer || run->is_quiet)
        return;
    RUN_HOOKS(path, on_dereference, path, (struct value){pointer, false}, lvalue);
    value_id root = node_of(run, pointer)->root;
    /* A constant address is a device's, or a trick such as a per-CPU offset. */
    if (!is_kind(run, root, ORIGIN_CONSTANT) ||
        (root == pointer && !node_of(run, root)->key.offset))
        assume_within(path, root, &run->valid_pointer);
}

static struct access_event access_to(struct path *path, const struct target *target,
                                     const struct ir_expr *lvalue, value_id value)
{
    const struct ir_insn *insn = path->run->insn;
    return (struct access_event){
        .lvalue = lvalue,
        .pos = lvalue->pos.line ? lvalue->pos : path->run->pos,
        .address = {target->is_reg ? 0 : address_of(path->run, &target->at), false},
        .pointer = {target->pointer, false},
        .value = typed(value, lvalue->type),
        .insn = insn};
}

static value_id read_lvalue(struct path *path, const struct ir_expr *lvalue)
{
    struct target target = locate(path, lvalue);
    dereference(path, target.pointer, lvalue);
    bool is_scalar = scalar_width(lvalue->type);
    value_id value;
    if (!target.is_reg) {
        value = is_scalar ? memory_load(path, &target.at, lvalue->type)
                          : address_of(path->run, &target.at);
    } else if (!(value = reg_value(path, target.slot))) {
        value = value_of_type(path, lvalue->type);
        set_reg(path, target.slot, value);
    }
    if (path->run->has_hooks) {
        struct access_event event = access_to(path, &target, lvalue, is_scalar ? value : 0);
        RUN_HOOKS(path, on_read, path, &event);
    }
    return value;
}

static value_id eval_unary(struct path *path, const struct ir_expr *expr, unsigned width)
{
    struct interp *run = path->run;
    value_id operand = eval(path, expr->left);
    if (!width || !scalar_width(expr->left->type)) {
        if (expr->type->kind != IR_TYPE_VOID)
            value_escape(run, operand);
        return value_of_type(path, expr->type);
    }
    bool is_signed = typed(operand, expr->left->type).is_signed;
    if (expr->kind == IR_NOT)
        return value_resize(run, value_is_zero(run, operand), width, false);
    if (expr->kind == IR_CAST && expr->type->kind == IR_TYPE_BOOL &&
        expr->left->type->kind != IR_TYPE_BOOL)
        return value_resize(run, value_is_zero(run, value_is_zero(run, operand)), width, false);
    operand = value_resize(run, operand, width, is_signed);
    if (expr->kind == IR_NEGATE)
        return value_operator(run, IR_SUB, value_constant(run, width, 0), operand, is_signed);
    if (expr->kind == IR_COMPLEMENT)
        return value_operator(run, IR_XOR, operand, value_constant(run, width, UINT64_MAX), false);
    return operand;
}

static value_id pointer_difference(struct path *path, value_id left, value_id right, int64_t scale)
{
    struct interp *run = path->run;
    int64_t left_bytes;
    int64_t right_bytes;
    if (scale > 0 &&
        split_pointer(run, left, &left_bytes) == split_pointer(run, right, &right_bytes))
        return value_constant(run, POINTER_WIDTH, (uint64_t)((left_bytes - right_bytes) / scale));
    return value_unknown(path, POINTER_WIDTH);
}

static value_id eval_binary(struct path *path, const struct ir_expr *expr, unsigned width)
{
    struct interp *run = path->run;
    value_id left = eval(path, expr->left);
    value_id right = eval(path, expr->right);
    bool compares = expr->kind >= IR_EQ && expr->kind <= IR_GE;
    if (!width || !scalar_width(expr->left->type) || !scalar_width(expr->right->type)) {
        value_escape(run, left);
        return compares && width ? value_resize(run, value_unknown(path, 1), width, false)
                                 : value_of_type(path, expr->type);
    }
    report_operator(path, expr, left, right);
    value_id result;
    if (expr->kind == IR_POINTER_ADD)
        result = value_element(run, left,
                               expr->scale ? scale_index(run, right, expr->right->type, expr->scale)
                                           : value_unknown(path, POINTER_WIDTH));
    else if (expr->kind == IR_POINTER_DIFF)
        result = pointer_difference(path, left, right, expr->scale);
    else
        result =
            value_operator(run, expr->kind, left, right, typed(left, expr->left->type).is_signed);
    return value_resize(run, result, width, false);
}

static value_id eval_address(struct path *path, const struct ir_expr *lvalue)
{
    struct target target = locate_part(path, lvalue);
    if (target.is_reg)
        return value_unknown(path, POINTER_WIDTH);
    value_id address = address_of(path->run, &target.at);
    struct number scratch;
    /* A member of a container is as valid as any other, though it lies before the base. */
    if (lvalue->kind == IR_MEMBER && lvalue->field->bit_offset && target.at.offset < 0 &&
        !path->run->is_quiet && number_is_any(range_of(path, address, &scratch)))
        set_fact(path, address, &path->run->valid_pointer);
    return address;
}

value_id eval(struct path *path, const struct ir_expr *expr)
{
    unsigned width = scalar_width(expr->type);
    if (ir_is_lvalue(expr))
        return read_lvalue(path, expr);
    if (expr->kind == IR_CONST && width)
        return eval_literal(path->run, expr);
    if (expr->kind == IR_FUNCTION)
        return function_address(path->run, expr->global);
    if (expr->kind == IR_ADDRESS)
        return eval_address(path, expr->left);
    if (expr->right)
        return eval_binary(path, expr, width);
    return expr->left ? eval_unary(path, expr, width) : value_of_type(path, expr->type);
}

value_id eval_quietly(struct path *path, const struct ir_expr *expr)
{
    struct interp *run = path->run;
    bool had_hooks = run->has_hooks;
    bool was_quiet = run->is_quiet;
    run->has_hooks = false;
    run->is_quiet = true;
    value_id value = eval(path, expr);
    run->has_hooks = had_hooks;
    run->is_quiet = was_quiet;
    return value;
}

static void write_aggregate(struct path *path, const struct extent *at, const struct ir_type *type,
                            value_id source)
{
    struct interp *run = path->run;
    const struct node *node = node_of(run, source);
    if (!source || (!ir_is_record(type) && type->kind != IR_TYPE_ARRAY) ||
        at->size == ENDLESS_BITS) {
        memory_overwrite(path, at, 0);
    } else if (node->key.kind != ORIGIN_STRING) {
        struct extent from = extent_at(run, source, type->size);
        memory_copy(path, at, &from);
    } else if (node->name && node->key.index < type->size) {
        memory_fill(path, at, CELL_STRING, source);
    } else {
        memory_overwrite(path, at, 0);
    }
}

void write_target(struct path *path, const struct target *target, const struct ir_type *type,
                  value_id value)
{
    struct interp *run = path->run;
    unsigned width = scalar_width(type);
    if (!width) {
        write_aggregate(path, &target->at, type, value);
        return;
    }
    if (!value || width_of(run, value) != width) {
        value_escape(run, value);
        value = value_of_type(path, type);
    }
    if (!target->is_reg && type->kind == IR_TYPE_INT && target->at.size < width)
        value = value_resize(run, value_resize(run, value, (unsigned)target->at.size, false), width,
                             type->is_signed);
    settle_range(path, value);
    if (target->is_reg)
        set_reg(path, target->slot, value);
    else
        memory_store(path, &target->at, value);
}

static void assign(struct path *path, const struct ir_insn *insn)
{
    const struct ir_type *type = insn->target->type;
    unsigned width = scalar_width(type);
    value_id value = 0;
    if (insn->kind == IR_ASSIGN)
        value = eval(path, insn->value);
    else if (width)
        value =
            insn->kind == IR_ZERO ? value_constant(path->run, width, 0) : value_of_type(path, type);
    struct target target = locate(path, insn->target);
    dereference(path, target.pointer, insn->target);
    if (path->run->has_hooks) {
        struct access_event event =
            access_to(path, &target, insn->target, width && insn->kind != IR_ZERO ? value : 0);
        RUN_HOOKS(path, on_store, path, &event);
    }
    if (insn->kind == IR_ZERO && !width && target.at.size != ENDLESS_BITS)
        memory_fill(path, &target.at, CELL_ZEROS, 0);
    else
        write_target(path, &target, type, value);
}

/* Only checkers ask what has not been written. */
static void declare(struct path *path, const struct ir_expr *variable)
{
    struct target target = locate(path, variable);
    bool is_watched = path->run->request.checker_count;
    if (target.is_reg)
        set_reg(path, target.slot,
                is_watched ? value_uninitialised(path, scalar_width(variable->type)) : 0);
    else if (is_watched)
        memory_fill(path, &target.at, CELL_UNWRITTEN, 0);
    else
        memory_overwrite(path, &target.at, 0);
}

static void run_opaque(struct path *path)
{
    struct interp *run = path->run;
    const struct ir_body *body = run->active->frame.body;
    if (!run->active->has_leaked_locals)
        for (uint32_t i = 0; i < body->local_count; i++)
            if (body->locals[i].address_taken)
                value_escape(run, local_address(run, run->active, i));
    run->active->has_leaked_locals = true;
    forget_shared(path, true);
    /* To lint it costs no more than unknown code does. */
    if (!run->request.is_trusting)
        forget_everything(path);
}

void execute(struct path *path, const struct ir_insn *insn)
{
    if (insn->kind == IR_DECLARE)
        declare(path, insn->target);
    else if (insn->kind == IR_OPAQUE)
        run_opaque(path);
    else if (insn->target)
        assign(path, insn);
    else if (insn->kind == IR_CLOBBER)
        forget_shared(path, false);
    else
        value_escape(path->run, eval(path, insn->value));
}
