/* What a call does according to its entry in the API model. */
#include "analyzers/interp/call.h"
#include "analyzers/interp/held.h"

static value_id argument(const struct call_event *event, int index)
{
    return index >= 0 && (uint32_t)index < event->call->arg_count ? event->args[index].id : 0;
}

/* As a size_t; 0 if there is no such argument. */
static value_id size_argument(struct interp *run, const struct call_event *event, int index)
{
    value_id id = argument(event, index);
    return id ? value_resize(run, id, POINTER_WIDTH, event->args[index].is_signed) : 0;
}

/* A size of which no useful bound is known says nothing. */
static const struct number *size_range(struct path *path, value_id size)
{
    struct number scratch;
    const struct number *range = range_of(path, size, &scratch);
    return size && range->spans[range->count - 1].high < INT32_MAX ? keep_range(path->run, range)
                                                                   : NULL;
}

static value_id allocate(struct path *path, const struct call_event *event)
{
    struct interp *run = path->run;
    const struct api_allocation *allocation = &event->api->allocation;
    value_id size = size_argument(run, event, allocation->size);
    value_id count = size_argument(run, event, allocation->count);
    if (size && count)
        size = size_range(path, size) && size_range(path, count)
                   ? value_operator(run, IR_MUL, size, count, false)
                   : 0;
    struct known known = {.buffer_size = size_range(path, size)};
    value_id object = call_result(path, event, &known);
    if (!object || width_of(run, object) != POINTER_WIDTH)
        return object;
    node_of(run, object)->is_object = true;
    /* An allocator that takes more than a size may fill the object: kmemdup. */
    bool is_raw = allocation->size == 0 || allocation->count == 0;
    struct extent all = extent_at(run, object, -1);
    if (allocation->is_zeroed)
        memory_fill(path, &all, CELL_ZEROS, 0);
    else if (is_raw && run->request.checker_count)
        memory_fill(path, &all, CELL_UNWRITTEN, 0);
    return object;
}

static void write_memory(struct path *path, const struct call_event *event, value_id result)
{
    struct interp *run = path->run;
    const struct api_write *write = &event->api->write;
    if (write->to == API_RESULT) {
        if (result && write->kind == API_WRITE_USER)
            node_of(run, result)->pointee_taint |= TAINT_USER;
        return;
    }
    if (!argument(event, write->to))
        return;
    uint64_t address;
    if (constant_of(path, argument(event, write->to), &address) && !address)
        return;
    const struct ir_type *type = event->call->args[write->to]->type;
    /* A pointer that it stores may lead into another argument, as strtoul's does. */
    if (type->kind == IR_TYPE_POINTER && type->target->kind == IR_TYPE_POINTER)
        for (uint32_t i = 0; i < event->call->arg_count; i++)
            if (i != (uint32_t)write->to)
                value_escape(run, event->args[i].id);
    struct extent at = extent_of_argument(path, event, (uint32_t)write->to);
    const struct number *size = size_range(path, size_argument(run, event, write->size));
    bool is_exact = size && number_is_constant(size, NULL);
    if (size)
        at.size = (int64_t)size->spans[size->count - 1].high * BYTE_BITS;
    else if (write->size != API_NO_ARG && !run->request.is_trusting)
        at.size = ENDLESS_BITS;

    value_id from = argument(event, write->from);
    uint64_t byte;
    if (write->kind == API_WRITE_FILL && is_exact && constant_of(path, from, &byte) && !byte) {
        memory_fill(path, &at, CELL_ZEROS, 0);
    } else if (write->kind == API_WRITE_COPY && is_exact && from) {
        struct extent source = extent_at(run, from, -1);
        memory_copy(path, &at, &source);
    } else if (write->kind == API_WRITE_STRING && (!size || size->spans[0].low)) {
        memory_fill(path, &at, CELL_STRING, 0);
    } else if (write->kind == API_WRITE_COPY && from) {
        memory_overwrite(path, &at, node_of(run, node_of(run, from)->root)->pointee_taint);
    } else {
        memory_overwrite(path, &at, write->kind == API_WRITE_USER ? TAINT_USER : 0);
    }
}

static void swap_bytes(const struct number *source, unsigned width, struct number *out)
{
    unsigned unused = POINTER_WIDTH - width;
    number_with_bits(out, width, __builtin_bswap64(source->ones) >> unused,
                     __builtin_bswap64(source->zeros) >> unused);
}

static bool result_range(struct path *path, const struct call_event *event, unsigned width,
                         struct number *out)
{
    const struct api_function *api = event->api;
    value_id arg = argument(event, api->result_arg);
    struct known string;
    struct number other;
    enum api_result kind = api->result;
    if (kind == API_RESULT_UNKNOWN && api->allocation.is_present)
        kind = API_RESULT_VALID_OR_NULL;
    switch (kind) {
    case API_RESULT_RANGE:
        number_between(out, width, api->result_low, api->result_high);
        return true;
    case API_RESULT_UP_TO:
        number_between(out, width, 0, number_bounds(range_of(path, arg, &other), false).high);
        return arg;
    case API_RESULT_SWAPPED:
        swap_bytes(range_of(path, arg, &other), width, out);
        return arg && width_of(path->run, arg) == width;
    case API_RESULT_LENGTH:
        describe(path, arg, &string);
        if (string.string_length) {
            *out = *string.string_length;
            number_resize(out, width, false);
        } else {
            number_between(out, width, 0,
                           string.is_terminated && string.buffer_size
                               ? number_bounds(string.buffer_size, false).high - 1
                               : (wide_int)(width_mask(width) >> 1));
        }
        return out->count;
    case API_RESULT_VALID:
    case API_RESULT_VALID_OR_NULL:
    case API_RESULT_VALID_OR_ERROR:
        number_valid_pointer(out);
        number_constant(&other, POINTER_WIDTH, 0);
        if (kind == API_RESULT_VALID_OR_ERROR)
            number_error_pointer(&other);
        if (kind != API_RESULT_VALID)
            number_join(out, &other);
        return true;
    default:
        return false;
    }
}

static void constrain_result(struct path *path, const struct call_event *event, value_id result)
{
    struct node *node = node_of(path->run, result);
    struct number range;
    if (result_range(path, event, node->key.width, &range))
        assume_within(path, result, &range);
    if (node->key.kind == ORIGIN_CONSTANT)
        return;
    if (event->api->result_unit)
        node->unit = (uint8_t)event->api->result_unit;
    if (event->api->result_is_user_data)
        node->taint |= TAINT_USER;
}

static value_id make_result(struct path *path, const struct call_event *event)
{
    struct interp *run = path->run;
    const struct api_function *api = event->api;
    const struct ir_type *type = result_type(event->insn);
    if (api->allocation.is_present)
        return allocate(path, event);
    if (api->result == API_RESULT_ARG && argument(event, api->result_arg) && type &&
        scalar_width(type))
        return value_resize(run, argument(event, api->result_arg), scalar_width(type),
                            event->args[api->result_arg].is_signed);
    value_id result = call_result(path, event, NULL);
    for (uint32_t i = 0; result && i < event->call->arg_count; i++) {
        /* It may point into an argument, as strchr's does; or be computed from one. */
        if (type->kind == IR_TYPE_POINTER)
            value_escape(run, event->args[i].id);
        else if (api->effect == API_EFFECT_NONE && event->call->arg_count == 1)
            node_of(run, result)->taint |= node_of(run, event->args[i].id)->taint;
    }
    return result;
}

static void apply_effect(struct path *path, const struct call_event *event)
{
    const struct api_function *api = event->api;
    bool says_what_it_does = api->locks.count || api->allocation.is_present;
    if (api->effect == API_EFFECT_SHARED ||
        (api->effect == API_EFFECT_UNKNOWN && !says_what_it_does))
        call_unknown_code(path, event);
    if (api->effect == API_EFFECT_SHARED)
        forget_shared(path, true);
    for (uint32_t i = 0; api->effect == API_EFFECT_ARGS && i < event->call->arg_count; i++) {
        const struct ir_type *type = event->call->args[i]->type;
        if (type->kind != IR_TYPE_POINTER || type->target->is_const)
            continue;
        struct extent at = extent_of_argument(path, event, i);
        value_escape(path->run, event->args[i].id);
        forget_part(path, &at, false);
    }
}

static void apply_locks(struct path *path, const struct call_event *event, bool result_is_zero)
{
    VEC_EACH (op, &event->api->locks) {
        if (op->action == API_ASSERT ||
            (op->when != API_ALWAYS && (op->when == API_IF_ZERO) != result_is_zero))
            continue;
        struct held_lock lock = lock_of_call(path, event, op);
        if (lock.address.id && op->kind != LOCK_BIT)
            assume_within(path, lock.address.id, &path->run->valid_pointer);
        if (op->action == API_ACQUIRE) {
            take_lock(path, lock);
            forget_shared(path, false);
        } else if (op->action == API_RELEASE) {
            release_lock(path, lock, op->kind == LOCK_IRQ && !op->restores);
        } else {
            downgrade_lock(path, lock);
        }
    }
}

/* The path goes on with a result that fits; one on which it does not is added to `out`. */
static void check_overflow(struct path *path, const struct call_event *event, value_id overflows,
                           struct path_list *out)
{
    static const enum ir_expr_kind OPERATORS[] = {IR_ADD, IR_SUB, IR_MUL};
    struct interp *run = path->run;
    const struct value *args = event->args;
    const struct ir_type *pointer = event->call->arg_count == 3 ? event->call->args[2]->type : NULL;
    if (!pointer || pointer->kind != IR_TYPE_POINTER || pointer->target->kind != IR_TYPE_INT ||
        !scalar_width(pointer->target)) {
        call_unknown_code(path, event);
        return;
    }
    const struct ir_type *type = pointer->target;
    unsigned width = scalar_width(type);
    enum ir_expr_kind op = OPERATORS[event->api->result - API_RESULT_SUM_OVERFLOWS];
    value_id wrapped =
        value_operator(run, op, value_resize(run, args[0].id, width, args[0].is_signed),
                       value_resize(run, args[1].id, width, args[1].is_signed), type->is_signed);
    struct target target = {.at = extent_at(run, args[2].id, type->size)};
    write_target(path, &target, type, wrapped);

    struct interval exact =
        interval_apply(path_bounds(path, args[0]), op, path_bounds(path, args[1]));
    struct interval room = number_bounds(&run->any[width], type->is_signed);
    if (exact.low < room.low || exact.high > room.high) {
        struct path *failed = path_copy(path);
        assume_truth(failed, overflows, true);
        list_add(out, failed);
    }
    assume_truth(path, overflows, false);
    path_assume_range(path, typed(wrapped, type), exact.low, exact.high);
}

static bool has_condition(const struct api_function *api)
{
    VEC_EACH (op, &api->locks)
        if (op->when != API_ALWAYS)
            return true;
    return api->task_state_if_zero;
}

void apply_model(struct path *path, const struct call_event *event, struct path_list *out)
{
    struct interp *run = path->run;
    const struct api_function *api = event->api;
    VEC_EACH (handover, &api->handovers)
        value_escape(run, argument(event, handover->data));
    if (api->replaces_body) {
        apply_effect(path, event);
        set_reg(path, result_slot(run), make_result(path, event));
    }
    value_id result = reg_value(path, result_slot(run));
    if (result)
        constrain_result(path, event, result);
    note_library_memory(path, event, result);
    if (api->write.kind)
        write_memory(path, event, result);
    if (api->interrupt_bits) {
        path->context_word = result;
        path->interrupt_bits = (uint32_t)api->interrupt_bits;
    }
    if (api->task_state) {
        path->task_state = api->task_state;
        path->not_running_call = run->call_index;
    }
    if (api->result >= API_RESULT_SUM_OVERFLOWS)
        check_overflow(path, event, result, out);
    if (has_condition(api)) {
        struct path *zero = path_copy(path);
        if (!result || assume_truth(zero, result, false))
            apply_locks(zero, event, true);
        list_add(out, zero);
        if (result)
            assume_truth(path, result, true);
        if (api->task_state_if_zero)
            path->task_state = API_TASK_RUNNING;
    }
    apply_locks(path, event, false);
    list_add(out, path);
}
