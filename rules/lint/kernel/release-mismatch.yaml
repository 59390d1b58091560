applies_to: kernel
rules:
  - id: release-mismatch
    summary: an object is released by the partner of another creating call
    contract: >-
      A CQ from ib_alloc_cq goes to ib_free_cq, which alone stops its poller; one from ib_create_cq
      to ib_destroy_cq; and one from ib_cq_pool_get to ib_cq_pool_put.
    advice: >-
      Release it with the partner of the call that made it.
    wrong: |
      cq = ib_alloc_cq(device, owner, size, 0, IB_POLL_SOFTIRQ);
      ib_destroy_cq(cq);
    right: |
      cq = ib_alloc_cq(device, owner, size, 0, IB_POLL_SOFTIRQ);
      ib_free_cq(cq);
    checker: life-cycle
    settings: {finds: wrong-release}
