/* What sleeps, and what a release accepts. */
#include "kernel.h"

struct ib_umem;
struct ib_umem *ib_umem_get(void *device, unsigned long address, size_t size, int access);
void ib_umem_release(struct ib_umem *umem);
void vfree(const void *memory);
void *vmalloc_to_page(const void *memory);
void synchronize_hardirq(unsigned irq);
void iw_destroy_cm_id(void *id);

void atomic(struct lock *lock, void *memory, void *id)
{
    spin_lock(lock);
    vmalloc_to_page(memory);
    synchronize_hardirq(1);
    vfree(memory); /* BUG: sleep-in-atomic */
    spin_unlock(lock);
}

void atomic_too(struct lock *lock, void *id)
{
    spin_lock(lock);
    iw_destroy_cm_id(id); /* BUG: sleep-in-atomic */
    spin_unlock(lock);
}

void pin(void *device)
{
    struct ib_umem *umem = ib_umem_get(device, 0, 1, 0);

    ib_umem_release(umem); /* BUG: err-ptr-check */
}
