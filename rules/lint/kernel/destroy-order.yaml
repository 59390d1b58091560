applies_to: kernel
rules:
  - id: destroy-order
    summary: an object is released while another still uses it
    contract: >-
      A QP goes before its CQs, SRQ and PD; an MR, AH or SRQ before its PD; a QP's MR pools before
      the QP. Out of order, the release warns and leaks. The CM id may go before a QP that
      ib_destroy_qp destroys.
    advice: >-
      Release objects in the opposite order of their creation.
    wrong: |
      ib_free_cq(queue->cq);
      ib_destroy_qp(queue->qp);
    right: |
      ib_destroy_qp(queue->qp);
      ib_free_cq(queue->cq);
    checker: life-cycle
    settings: {finds: order}
