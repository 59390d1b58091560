applies_to: kernel
rules:
  - id: freed-while-armed
    summary: an object is freed while its work, timer or interrupt can still run
    contract: >-
      Between the start of a handler, or a cancel that does not wait, and the freeing of its object
      lies a call that waits for it. That holds on error paths too.
    advice: >-
      Stop it with a call that waits, before the object is freed.
    wrong: |
      del_timer(&conn->timer);
      kfree(conn);
    right: |
      timer_shutdown_sync(&conn->timer);
      kfree(conn);
    checker: deferred-work
    settings:
      check: armed
      starts: {on: start-work}
      stops: {on: stop-work}
      cancels: {on: cancel-work}
      requests: {on: request-interrupt}
      drains:
        calls: [flush_workqueue, __flush_workqueue, drain_workqueue, destroy_workqueue, free_irq,
                pci_free_irq, wait_for_completion, wait_for_completion_timeout,
                wait_for_completion_interruptible, prepare_to_wait_event]
      frees: {calls: [kfree, kvfree, vfree, ib_dealloc_device, free_netdev]}
