applies_to: kernel

rules:
  - id: destroy-id-in-handler
    summary: a CM handler destroys its own id
    contract: >-
      rdma_destroy_id waits for the id's handler to return, so a handler never calls it on its own
      id or on that id's listener. It returns non-zero instead, and the CM destroys the id. The
      same holds for ib_destroy_cm_id and iw_destroy_cm_id.
    advice: >-
      Forget the id and return non-zero from the handler, or destroy the id from a work item.
    wrong: |
      case RDMA_CM_EVENT_DEVICE_REMOVAL:
              rdma_destroy_id(conn->cm_id);
              return 0;
    right: |
      case RDMA_CM_EVENT_DEVICE_REMOVAL:
              conn->cm_id = NULL;
              return 1;
    checker: destroy-in-handler

tables:
  handlers:
    - member: rdma_cm_id.event_handler
      lock: rdma_id_private.handler_mutex
      takes: [rdma_connect, rdma_connect_ece]
      keeps: [rdma_lock_handler]
      needs: [rdma_accept, rdma_accept_ece, rdma_connect_locked]
      destroys: [rdma_destroy_id]
    - member: ib_cm_id.cm_handler
      destroys: [ib_destroy_cm_id]
    - member: iw_cm_id.cm_handler
      destroys: [iw_destroy_cm_id]
