applies_to: user
rules:
  - id: cm-event-use-after-ack
    summary: a CM event is used after its acknowledgement
    contract: >-
      rdma_ack_cm_event frees the event and its private data. The id and any numbers copied
      beforehand stay good; a copy of the struct still points to the freed private data.
    advice: >-
      Copy what you need, the private data's bytes too, before the acknowledgement.
    wrong: |
      rdma_ack_cm_event(event);
      return event->status;
    right: |
      status = event->status;
      rdma_ack_cm_event(event);
      return status;
    checker: life-cycle
    settings: {finds: use-after-release, kinds: [cm-event]}
