applies_to: user
rules:
  - id: connect-request-dropped
    summary: the id of a connection request is neither accepted nor destroyed
    contract: >-
      RDMA_CM_EVENT_CONNECT_REQUEST brings a new id that belongs to the application. It is accepted,
      kept for later, or rejected and destroyed. Rejecting alone does not free it.
    advice: >-
      Call rdma_reject and then rdma_destroy_id for a request that is not accepted.
    wrong: |
      if (busy) {
          rdma_reject(event->id, NULL, 0);
          return;
      }
    right: |
      if (busy) {
          rdma_reject(event->id, NULL, 0);
          rdma_destroy_id(event->id);
          return;
      }
    checker: life-cycle
    settings: {finds: offer-dropped}
