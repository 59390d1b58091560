#include <inttypes.h>

#include "analyzers/solve/section.h"
#include "ir/walk.h"

static struct access_path extended(struct access_path access, int64_t offset,
                                   const struct ir_field *field)
{
    struct access_step step = {offset};

    if (!access.root || access.step_count == ACCESS_MAX_STEPS)
        return (struct access_path){0};
    if (field) {
        step.field = *field;
        step.field.type = NULL;
        if (field->type->kind == IR_TYPE_POINTER && ir_is_record(field->type->target))
            step.pointee = field->type->target->name;
    }
    access.steps[access.step_count++] = step;
    return access;
}

static struct access_path input_within(const struct path *path, struct value value, unsigned steps)
{
    const struct origin origin =
        value_origin(path, value_base(path, value_uncast(path, value), NULL));
    const struct frame *root = path_frame(path);

    while (root->caller)
        root = root->caller;
    if (origin.kind == ORIGIN_PARAM)
        return (struct access_path){ACCESS_PARAM, origin.index,
                                    root->body->locals[origin.index].name};
    if (origin.kind == ORIGIN_GLOBAL)
        return (struct access_path){ACCESS_GLOBAL, origin.global->symbol, origin.global->name};
    if (origin.kind != ORIGIN_LOAD || !steps)
        return (struct access_path){0};
    return extended(input_within(path, origin.left, steps - 1), origin.offset, origin.field);
}

struct access_path access_of_input(const struct path *path, struct value value)
{
    return input_within(path, value, ACCESS_MAX_STEPS);
}

static struct access_path output_within(const struct path *path, struct value value,
                                        struct value result, unsigned steps)
{
    struct access_path access = input_within(path, value, steps);
    struct stored cell;

    if (value.id && value.id == result.id)
        return (struct access_path){ACCESS_RESULT};
    for (uint32_t cursor = 0;
         value.id && steps && !access.root && path_next_stored(path, &cursor, &cell);)
        if (cell.was_written && cell.value.id == value.id)
            access = extended(output_within(path, cell.base, result, steps - 1), cell.offset,
                              cell.field);
    return access;
}

struct access_path access_of_output(const struct path *path, struct value value,
                                    struct value result)
{
    return output_within(path, value, result, ACCESS_MAX_STEPS);
}

static int compare_first_steps(const struct access_path *a, const struct access_path *b)
{
    int order = a->root != b->root ? COMPARE(a->root, b->root) : COMPARE(a->id, b->id);

    for (uint32_t i = 0; !order && i < a->step_count && i < b->step_count; i++)
        order = COMPARE(a->steps[i].offset, b->steps[i].offset);
    return order;
}

int access_compare(const struct access_path *a, const struct access_path *b)
{
    int order = compare_first_steps(a, b);

    order = order ? order : COMPARE(a->step_count, b->step_count);
    return order ? order : COMPARE(a->offset, b->offset);
}

bool access_leads_to(const struct access_path *a, const struct access_path *b)
{
    return a->root && a->step_count <= b->step_count && !compare_first_steps(a, b);
}

const char *access_text(const struct access_path *access, struct arena *arena)
{
    const char *text = access->root == ACCESS_RESULT ? "result"
                       : access->name                ? access->name
                                                     : "an argument";

    for (uint32_t i = 0; i < access->step_count; i++) {
        const struct access_step *step = &access->steps[i];
        bool is_variable = !i && access->root == ACCESS_GLOBAL;

        if (step->field.name)
            text = arena_printf(arena, is_variable ? "%s.%s" : "%s->%s", text, step->field.name);
        else if (!is_variable)
            text = arena_printf(arena, i + 1 < access->step_count ? "(*%s)" : "*%s", text);
    }
    return access->offset ? arena_printf(arena, "%s%+" PRId64 " bytes", text, access->offset)
                          : text;
}

struct value access_start(const struct access_path *access, const struct call_event *event)
{
    if (access->root == ACCESS_RESULT)
        return event->result;
    return access->root == ACCESS_PARAM && access->id < event->call->arg_count
               ? event->args[access->id]
               : (struct value){0};
}

static struct location location_of_step(struct path *path, struct value base,
                                        const struct access_step *step)
{
    struct ir_type *types = path_alloc(path, 2 * sizeof *types);
    struct ir_field *field = step->field.name ? path_alloc(path, sizeof *field) : NULL;

    types[0] = (struct ir_type){IR_TYPE_POINTER, .size = POINTER_WIDTH / 8, .target = &types[1]};
    types[1] = (struct ir_type){IR_TYPE_STRUCT, .size = -1, .name = step->pointee};
    if (field) {
        *field = step->field;
        field->type = types;
    }
    return (struct location){
        path_offset(path, base, step->offset - (int64_t)(step->field.bit_offset / 8)), field,
        types};
}

static struct value root_value(struct path *path, const struct access_path *access,
                               const struct call_event *event)
{
    static const struct ir_type BYTES = {IR_TYPE_OTHER, .size = -1};

    if (access->root != ACCESS_GLOBAL)
        return access_start(access, event);
    struct ir_global *global = path_alloc(path, sizeof *global);

    *global = (struct ir_global){.symbol = access->id, .name = access->name};
    return path_address(path,
                        &(struct ir_expr){.kind = IR_GLOBAL, .type = &BYTES, .global = global});
}

bool access_locate(struct path *path, const struct access_path *access,
                   const struct call_event *event, struct location *out)
{
    struct value base = root_value(path, access, event);

    for (uint32_t i = 0; i < access->step_count; i++) {
        if (i)
            base = path_load(path, out);
        if (!base.id || path_is_zero(path, base) == ANSWER_YES)
            return false;
        *out = location_of_step(path, base, &access->steps[i]);
    }
    return access->step_count && out->address.id;
}

struct value access_value(struct path *path, const struct access_path *access,
                          const struct call_event *event)
{
    struct location location;
    struct value value = !access->step_count ? root_value(path, access, event)
                         : access_locate(path, access, event, &location)
                             ? path_load(path, &location)
                             : (struct value){0};

    return value.id && access->offset ? path_offset(path, value, access->offset) : value;
}
