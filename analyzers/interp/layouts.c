/* Finding members by name, for checkers and for locks that the model names as members. */
#include <string.h>

#include "analyzers/interp/sites.h"
#include "ir/walk.h"

const struct ir_layout *layout_of(const struct interp *run, const struct ir_type *record)
{
    const struct interp_env *env = run->env;
    return env->layout && ir_is_record(record)
               ? env->layout(env->context, run->active->frame.body, record)
               : NULL;
}

int64_t pointee_size(const struct interp *run, const struct ir_type *pointer)
{
    const struct ir_layout *layout =
        pointer->target->size < 0 ? layout_of(run, pointer->target) : NULL;
    return layout ? (int64_t)layout->size : pointer->target->size;
}

static const struct ir_field *find_field(const struct ir_layout *layout, const char *name,
                                         size_t length)
{
    for (uint32_t i = 0; layout && i < layout->field_count; i++) {
        const struct ir_field *field = &layout->fields[i];
        if (field->name && !strncmp(field->name, name, length) && !field->name[length])
            return field;
    }
    return NULL;
}

bool path_locate(struct path *path, struct value pointer, const struct ir_type *pointer_type,
                 const char *members, struct location *out)
{
    if (!pointer.id || !pointer_type || pointer_type->kind != IR_TYPE_POINTER)
        return false;
    struct location at = {.address = pointer, .type = pointer_type->target};
    while (*members) {
        if (at.field && at.type->kind == IR_TYPE_POINTER)
            at = (struct location){.address = path_load(path, &at), .type = at.type->target};
        size_t length = strcspn(members, ".-");
        const struct ir_field *field = find_field(layout_of(path->run, at.type), members, length);
        if (!field)
            return false;
        at = (struct location){path_location_address(path, &at), field, field->type};
        members += length;
        members += strspn(members, ".->");
    }
    *out = at;
    return true;
}

static struct target target_of(struct path *path, const struct location *location)
{
    struct target target = {.at = extent_at(path->run, location->address.id, location->type->size)};
    if (location->field)
        step_to_member(&target.at, location->field);
    if (!scalar_width(location->type))
        target.at.member = 0;
    return target;
}

struct value path_location_address(struct path *path, const struct location *location)
{
    return path_offset(path, location->address,
                       location->field ? (int64_t)(location->field->bit_offset / BYTE_BITS) : 0);
}

struct value path_load(struct path *path, const struct location *location)
{
    if (!location->address.id || !scalar_width(location->type))
        return (struct value){0};
    struct target target = target_of(path, location);
    return typed(memory_load(path, &target.at, location->type), location->type);
}

void path_store(struct path *path, const struct location *location, struct value value)
{
    unsigned width = scalar_width(location->type);
    if (!location->address.id)
        return;
    struct target target = target_of(path, location);
    write_target(path, &target, location->type,
                 width && value.id ? value_resize(path->run, value.id, width, value.is_signed) : 0);
}

struct value path_member(struct path *path, struct value pointer,
                         const struct ir_type *pointer_type, const char *members)
{
    struct location location;
    return path_locate(path, pointer, pointer_type, members, &location) ? path_load(path, &location)
                                                                        : (struct value){0};
}
