applies_to: user
rules:
  - id: destroy-order
    summary: an object is released while another still uses it
    contract: >-
      A QP goes before its CQs, SRQ, PD and CM id; an MR, MW, AH or SRQ before its PD; a CQ before
      its channel; an id before its event channel; and everything before its device context. Out of
      order, the release fails with EBUSY and the object leaks.
    advice: >-
      Release objects in the opposite order of their creation.
    wrong: |
      ibv_destroy_cq(link->cq);
      ibv_destroy_qp(link->qp);
    right: |
      ibv_destroy_qp(link->qp);
      ibv_destroy_cq(link->cq);
    checker: life-cycle
    settings: {finds: order}
