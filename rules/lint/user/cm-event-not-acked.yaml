applies_to: user
rules:
  - id: cm-event-not-acked
    summary: a CM event is not acknowledged
    contract: >-
      Each successful rdma_get_cm_event is followed by rdma_ack_cm_event, here or by whoever is
      given the event. Otherwise rdma_destroy_id blocks for ever.
    advice: >-
      Call rdma_ack_cm_event on this path too.
    wrong: |
      if (event->event != RDMA_CM_EVENT_ESTABLISHED)
          return -1;
      rdma_ack_cm_event(event);
    right: |
      type = event->event;
      rdma_ack_cm_event(event);
      if (type != RDMA_CM_EVENT_ESTABLISHED)
          return -1;
    checker: life-cycle
    settings: {finds: leak, kinds: [cm-event]}
