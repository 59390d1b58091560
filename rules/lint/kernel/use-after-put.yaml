applies_to: kernel
rules:
  - id: use-after-put
    summary: an object is used after its last known reference was put
    contract: >-
      The reference that an allocation or a lookup gave is what keeps the object alive. Once it is
      put, another thread may free the object.
    advice: >-
      Put the reference after the last use.
    wrong: |
      qp = find_qp(dev, id);
      ...
      put_qp(qp);
      return qp->state;
    right: |
      qp = find_qp(dev, id);
      ...
      state = qp->state;
      put_qp(qp);
      return state;
    checker: typestate
    settings:
      whole_objects: true
      results_start: true
      states: [held, held-twice, held-often, dropped]
      steps:
        - {on: first-reference, object: object, to: held}
        - {on: get-reference, object: object, from: [start, dropped], to: held}
        - {on: get-reference, object: object, from: held, to: held-twice}
        - {on: get-reference, object: object, to: held-often}
        - {on: try-reference, object: object, outcome: "result != 0", from: [start, dropped],
           to: held}
        - {on: try-reference, object: object, outcome: "result != 0", to: held-often}
        - {on: put-reference, object: object, from: held, to: dropped}
        - {on: put-reference, object: object, from: dropped, to: held-often}
        - {on: put-reference, object: object, from: held-twice, to: held}
        # Whoever waits for the count to drain owns the memory, and so does a tracking entry's host.
        - calls: ["wait_for_completion*", try_wait_for_completion, rdma_restrack_new, rdma_restrack_put]
          object: arg0
          to: held-often
        - {at: use, from: dropped, report: an object is used after its last known reference was put}
