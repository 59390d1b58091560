#include "query/results.h"

struct stored_results query_results(struct bodies *bodies, const struct symbol *function)
{
    struct query *query = bodies->query;
    const placed_body_vec found = bodies_of(bodies, function);
    struct stored_results results = {.has_unknown = !found.count};

    VEC_EACH (body, &found) {
        const struct ir_type *type = (*body)->ir->type;

        if (type->kind != IR_TYPE_VOID)
            stored_results_add(query->db, (*body)->id, type->is_signed,
                               type->kind == IR_TYPE_POINTER, &results, &query->arena);
    }
    return results;
}
