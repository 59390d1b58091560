applies_to: user
rules:
  - id: destroy-before-ack
    summary: an object is destroyed while one of its events is held
    contract: >-
      Destroying an id, CQ, QP, SRQ or WQ waits until all its events are acknowledged, and so does
      rdma_migrate_id, so a thread that holds one waits for itself. A connection request counts against the listener: its new id may
      go first.
    advice: >-
      Acknowledge the event first; copy out what you still need from it.
    wrong: |
      rdma_destroy_id(event->id);
      rdma_ack_cm_event(event);
    right: |
      id = event->id;
      rdma_ack_cm_event(event);
      rdma_destroy_id(id);
    checker: life-cycle
    settings: {finds: event-held}
