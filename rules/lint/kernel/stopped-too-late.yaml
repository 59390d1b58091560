applies_to: kernel
rules:
  - id: stopped-too-late
    summary: work or an interrupt is stopped after what it uses
    contract: >-
      A handler is stopped before anything that it reads is freed, and before the work that it starts
      is stopped.
    advice: >-
      Stop the handler first.
    wrong: |
      kfree(queue->entries);
      cancel_work_sync(&queue->poll);
    right: |
      cancel_work_sync(&queue->poll);
      kfree(queue->entries);
    checker: deferred-work
    settings:
      check: order
      starts: {on: start-work}
      stops: {on: stop-work}
      bars: {on: bar-work}
      requests: {on: request-interrupt}
      frees:
        calls: [kfree, kvfree, vfree, bitmap_free, iounmap, dma_free_coherent, destroy_workqueue,
                kfree_skb, sock_release, "*_destroy", "*_destroy_*"]
