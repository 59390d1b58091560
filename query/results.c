#include "query/results.h"

#include "query/bodies.h"
#include "query/flow.h"

/* A summary joins a constant with an unknown result into nothing, so the flow has to name it. Other
 * files' constants are left out: a function is apt to test for those, and return its own. */
static bool add_constants(struct drivers *drivers, const struct model *model,
                          const struct placed_body *body, struct stored_results *results,
                          struct error *err)
{
    const struct flow_question question = {drivers, model, body->symbol, "return", true};
    struct arena *arena = &drivers->query->arena;
    value_step_vec steps = {0};

    if (!query_flow(&question, &steps, err))
        return false;
    VEC_EACH (step, &steps) {
        if (!step->constant || step->place.file != body->file)
            continue;
        int64_t value = (int64_t)step->constant->constant.value;

        results->has_negative |= value < 0;
        results->has_positive |= value > 0;
        if (!strings_include(&results->values, step->detail))
            VEC_PUSH_IN(arena, &results->values, step->detail);
    }
    return true;
}

bool query_results(struct drivers *drivers, const struct model *model,
                   const struct symbol *function, struct stored_results *results, struct error *err)
{
    struct query *query = drivers->query;
    struct bodies bodies = bodies_open(query);
    const placed_body_vec found = bodies_of(&bodies, function);
    bool ok = bodies_close(&bodies, err);

    *results = (struct stored_results){.has_unknown = !found.count};
    VEC_EACH (body, &found) {
        const struct ir_type *type = (*body)->ir->type;

        if (type->kind != IR_TYPE_VOID)
            stored_results_add(query->db, (*body)->id, type->is_signed,
                               type->kind == IR_TYPE_POINTER, results, &query->arena);
        if (ok && results->has_unknown && type->is_signed)
            ok = add_constants(drivers, model, *body, results, err);
    }
    return ok;
}
