#include <infiniband/verbs.h>

__global__ void fill(int *cells)
{
    cells[threadIdx.x] = 1;
}

int launch_hip(ibv_context *context, int *cells)
{
    ibv_pd *pd = ibv_alloc_pd(context);

    fill<<<1, 32>>>(cells);
    cells[0] = pd->handle;
    return ibv_dealloc_pd(pd);
}
