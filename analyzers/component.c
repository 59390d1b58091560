#include "analyzers/component.h"

bool builds_on(const struct component *driver, const struct component *library)
{
    VEC_EACH (each, &driver->libraries)
        if (*each == library)
            return true;
    return false;
}

const struct component *receiver_at(const struct component *here, const struct component *receiver)
{
    return here && here->is_driver && !(receiver && builds_on(receiver, here)) ? here : receiver;
}

bool receiver_owns(const struct component *receiver, const struct component *here)
{
    return receiver && (here == receiver || builds_on(receiver, here));
}

bool receiver_admits(const struct component *receiver, const struct component *here)
{
    return !receiver || !here || receiver_owns(receiver, here) || builds_on(here, receiver);
}
