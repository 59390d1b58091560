applies_to: user
rules:
  - id: cq-event-ack
    summary: a completion event is not acknowledged exactly once
    contract: >-
      Each successful ibv_get_cq_event is acknowledged once, on the CQ that it returned, or
      ibv_destroy_cq blocks for ever. Events may be counted and acknowledged in batches. The count
      is of events, not of completions.
    advice: >-
      Call ibv_ack_cq_events once for each event, or count the events and acknowledge the count.
    wrong: |
      if (ibv_get_cq_event(channel, &cq, &cookie))
          return -1;
      return ibv_req_notify_cq(cq, 0);
    right: |
      if (ibv_get_cq_event(channel, &cq, &cookie))
          return -1;
      ibv_ack_cq_events(cq, 1);
      return ibv_req_notify_cq(cq, 0);
    checker: life-cycle
    settings: {finds: [leak, null-release, use-after-release, wrong-release], kinds: [cq-event]}
