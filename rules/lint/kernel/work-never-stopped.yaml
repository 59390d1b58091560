applies_to: kernel
rules:
  - id: work-never-stopped
    summary: a work item, timer or tasklet is stopped nowhere
    contract: >-
      Deferred work that is a member of an object is cancelled or flushed before the object is
      freed, unless its handler owns the object or a reference to it.
    advice: >-
      Call cancel_work_sync(), timer_shutdown_sync() or tasklet_kill() where the object is
      destroyed.
    wrong: |
      schedule_work(&cq->notify);
      ...
      kfree(cq);
    right: |
      schedule_work(&cq->notify);
      ...
      cancel_work_sync(&cq->notify);
      kfree(cq);
    checker: deferred-work
    settings:
      starts: {on: start-work}
      stops: {on: stop-work}
      cancels: {on: cancel-work}
      drains: {on: drain-queue}
      destructors: [ib_device_ops.destroy_cq, ib_device_ops.destroy_qp, ib_device_ops.destroy_srq,
                    ib_device_ops.dereg_mr, ib_device_ops.dealloc_ucontext,
                    ib_device_ops.dealloc_driver, pci_driver.remove, auxiliary_driver.remove]
      lets_go:
        calls: [kfree, kvfree, kmem_cache_free, kref_put, "refcount_dec*", "atomic_dec*", complete,
                put_device, sock_put, percpu_ref_put, module_put]
