/* Writes of a library that a call's own arguments do not show. */
#include <string.h>

#include "analyzers/interp/call.h"
#include "analyzers/interp/sorted.h"

static bool has_count_conversion(const char *format)
{
    for (const char *at = strchr(format, '%'); at; at = *at ? strchr(at + 1, '%') : NULL) {
        at += 1 + strspn(at + 1, "0123456789$#-+ '.*hlLqjzt");
        if (*at == 'n')
            return true;
    }
    return false;
}

/* The format is the last argument before the variable ones. */
static void forget_counts(struct path *path, const struct call_event *event)
{
    const struct ir_call *call = event->call;
    struct known format;
    if (!call->param_count || call->arg_count <= call->param_count)
        return;
    describe(path, event->args[call->param_count - 1].id, &format);
    bool has_count = false;
    for (uint32_t i = 0; i < format.choice_count; i++)
        has_count |=
            format.choices[i].kind == CHOICE_STRING && has_count_conversion(format.choices[i].name);
    for (uint32_t i = call->param_count; i < call->arg_count; i++) {
        const struct ir_type *type = call->args[i]->type;
        if (type->kind != IR_TYPE_POINTER || type->target->kind != IR_TYPE_INT ||
            type->target->is_const)
            continue;
        /* Under a format that is not known, a pointer to bytes is taken for a `%s`. */
        if (has_count || (!format.choice_count && type->target->size > 1)) {
            struct extent at = extent_at(path->run, event->args[i].id, type->target->size);
            forget_part(path, &at, false);
        }
    }
}

void forget_library_writes(struct path *path, const struct call_event *event)
{
    const struct interp *run = path->run;
    forget_counts(path, event);
    if (!run->has_library_memory || (event->api && event->api->is_plumbing))
        return;
    size_t count = path->cells.count;
    VEC_KEEP_IF(&path->cells, cell,
                !node_of(run, node_of(run, cell->at.base)->root)->is_library_memory);
    if (path->cells.count != count)
        path->memory_stamp = next_stamp(path);
}

static void lend(struct interp *run, value_id pointer)
{
    struct node *root = node_of(run, node_of(run, pointer)->root);
    if (!pointer || root->key.kind == ORIGIN_CONSTANT)
        return;
    value_escape(run, pointer);
    root->is_library_memory = run->has_library_memory = true;
}

void note_library_memory(struct path *path, const struct call_event *event, value_id result)
{
    int kept = event->api->kept;
    if (kept == API_RESULT)
        lend(path->run, result);
    else if (kept != API_NO_ARG && (uint32_t)kept < event->call->arg_count)
        lend(path->run, event->args[kept].id);
}
