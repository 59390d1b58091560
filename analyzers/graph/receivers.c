#include "analyzers/graph/receivers.h"

void find_drivers(struct program *program)
{
    uint32_t count = 0;

    VEC_EACH (function, &program->functions)
        VEC_EACH (edge, &function->calls) {
            struct component *driver = edge->callee->component;

            function->meets_drivers |= edge->is_per_driver;
            if (edge->is_per_driver && driver && !driver->is_driver) {
                driver->is_driver = true;
                driver->driver_number = count++;
            }
        }
    VEC_EACH (function, &program->functions)
        VEC_EACH (edge, &function->calls) {
            struct component *user = function->component, *used = edge->callee->component;

            if (edge->kind == EDGE_DIRECT && user && used && user != used && user->is_driver &&
                used->is_driver && !builds_on(user, used)) {
                VEC_PUSH_IN(&program->arena, &user->libraries, used);
            }
        }
}

const struct component *receiver_in(const struct function *function,
                                    const struct component *receiver)
{
    return receiver_at(function->component, receiver);
}

bool receiver_decides(const struct component *receiver, const struct edge *edge)
{
    return receiver_owns(receiver, edge->callee->component);
}

bool receiver_allows(const struct component *receiver, const struct edge *edge)
{
    return !edge->is_per_driver || receiver_admits(receiver, edge->callee->component);
}
