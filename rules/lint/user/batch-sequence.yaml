applies_to: user
rules:
  - id: poll-sequence
    summary: an extended CQ is read outside a batch, or before the status
    contract: >-
      A completion of an ibv_cq_ex can be read only after ibv_start_poll or ibv_next_poll has
      succeeded, and before ibv_end_poll. Unless its status is IBV_WC_SUCCESS, only wr_id, the QP's
      number and the vendor's error are valid.
    advice: Read the completion only after a poll that returned 0, and test its status first.
    wrong: |
      if (ibv_start_poll(cq, &attr))
              return fail(cq->wr_id);
    right: |
      if (ibv_start_poll(cq, &attr))
              return -1;
      if (cq->status != IBV_WC_SUCCESS)
              fail(cq->wr_id);
      ibv_end_poll(cq);
    checker: typestate
    settings:
      states: [polling, failed, drained, ended]
      steps:
        - {calls: [ibv_start_poll], object: arg0, outcome: result == 0, to: polling}
        - {calls: [ibv_start_poll], object: arg0, outcome: result != 0, to: failed}
        - {calls: [ibv_next_poll], object: arg0, from: [failed, ended],
           report: "'{call}' is called outside a batch"}
        - {calls: [ibv_next_poll], object: arg0, outcome: result == 0, to: polling}
        - {calls: [ibv_next_poll], object: arg0, outcome: result != 0, to: drained}
        - {calls: [ibv_end_poll], object: arg0, from: [failed, ended],
           report: "'{call}' is called although no batch has begun"}
        - {calls: [ibv_end_poll], object: arg0, to: ended}
        - {at: use, from: [failed, drained],
           report: the completion is read although the poll has found none}
        - {calls: ["ibv_wc_read_*"], object: arg0, from: [failed, drained, ended],
           report: "'{call}' is called where there is no completion to read"}
        - calls: [ibv_wc_read_opcode, ibv_wc_read_byte_len, ibv_wc_read_imm_data,
                  ibv_wc_read_invalidated_rkey, ibv_wc_read_src_qp, ibv_wc_read_wc_flags,
                  ibv_wc_read_slid]
          object: arg0
          from: polling
          when: "!looked_at(status)"
          report: "'{call}' is undefined for a failed completion, and nothing tests the status"

  - id: post-sequence
    summary: a work request is built outside a batch, or a batch is begun twice
    contract: >-
      The ibv_wr_* calls that build a request stand between ibv_wr_start and ibv_wr_complete or
      ibv_wr_abort. A batch holds the QP's lock, so nothing else posts to the QP meanwhile.
    advice: Begin one batch with ibv_wr_start, and end it once.
    wrong: |
      ibv_wr_complete(qp);
      ibv_wr_send(qp);
    right: |
      ibv_wr_start(qp);
      ibv_wr_send(qp);
      ibv_wr_set_sge(qp, lkey, address, length);
      ret = ibv_wr_complete(qp);
    checker: typestate
    settings:
      states: [open, closed]
      steps:
        - {calls: [ibv_wr_start, ibv_post_send], object: arg0, from: open,
           report: "'{call}' waits for the batch that this thread has begun"}
        - {calls: [ibv_wr_start], object: arg0, to: open}
        - calls: [ibv_wr_complete, ibv_wr_abort, "ibv_wr_send*", "ibv_wr_rdma_*", "ibv_wr_atomic_*",
                  "ibv_wr_set_*", ibv_wr_bind_mw, ibv_wr_local_inv]
          object: arg0
          from: closed
          report: "'{call}' is called after the batch has ended"
        - {calls: [ibv_wr_complete, ibv_wr_abort], object: arg0, to: closed}
