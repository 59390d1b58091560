// Owners of verbs objects.
#pragma once

#include <infiniband/verbs.h>
#include <memory>

#include "courier/transport.h"

namespace courier::verbs {

template <typename T, int (*Destroy)(T *)> struct Deleter {
    void operator()(T *object) const { Destroy(object); }
};

template <typename T, int (*Destroy)(T *)> using Handle = std::unique_ptr<T, Deleter<T, Destroy>>;

using Pd = Handle<ibv_pd, ibv_dealloc_pd>;
using Cq = Handle<ibv_cq, ibv_destroy_cq>;
using Qp = Handle<ibv_qp, ibv_destroy_qp>;
using Mr = Handle<ibv_mr, ibv_dereg_mr>;

template <typename T> T *created(T *object, const char *what)
{
    if (!object)
        throw Error(what);
    return object;
}

} // namespace courier::verbs
