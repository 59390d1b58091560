applies_to: user
rules:
  - id: async-event-not-acked
    summary: an asynchronous event is not acknowledged
    contract: >-
      Each successful ibv_get_async_event is followed by ibv_ack_async_event, or destroying the CQ,
      QP or SRQ that it is about blocks for ever.
    advice: >-
      Call ibv_ack_async_event on this path too.
    wrong: |
      if (event.event_type == IBV_EVENT_PORT_ACTIVE)
          continue;
      report(&event);
      ibv_ack_async_event(&event);
    right: |
      if (event.event_type != IBV_EVENT_PORT_ACTIVE)
          report(&event);
      ibv_ack_async_event(&event);
    checker: life-cycle
    settings: {finds: [leak, null-release], kinds: [async-event]}
