#include "analyzers/graph/receivers.h"

static bool builds_on(const struct component *driver, const struct component *library)
{
    VEC_EACH (each, &driver->libraries)
        if (*each == library)
            return true;
    return false;
}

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
    const struct component *here = function->component;

    return here && here->is_driver && !(receiver && builds_on(receiver, here)) ? here : receiver;
}

bool receiver_decides(const struct component *receiver, const struct edge *edge)
{
    const struct component *callee = edge->callee->component;

    return receiver && (callee == receiver || builds_on(receiver, callee));
}

bool receiver_allows(const struct component *receiver, const struct edge *edge)
{
    const struct component *callee = edge->callee->component;

    return !edge->is_per_driver || !receiver || !callee || callee == receiver ||
           builds_on(receiver, callee) || builds_on(callee, receiver);
}
