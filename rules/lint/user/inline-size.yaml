applies_to: user
rules:
  - id: inline-size
    summary: an inline send does not fit its QP
    contract: >-
      IBV_SEND_INLINE is for sends and RDMA writes no longer than the QP's max_inline_data, which
      the creating call writes back into its attributes. Trusting the size that was asked for is by
      the book but has failed on real devices, and is a note.
    advice: Set the flag only if the length is within the max_inline_data that was read back.
    wrong: |
      attr.cap.max_inline_data = 32;
      qp = ibv_create_qp(pd, &attr);
      sge.length = 256;
      wr.send_flags = IBV_SEND_INLINE;
    right: |
      attr.cap.max_inline_data = 32;
      qp = ibv_create_qp(pd, &attr);
      sge.length = 256;
      wr.send_flags = sge.length <= attr.cap.max_inline_data ? IBV_SEND_INLINE : 0;
    checker: argument-constraint
    settings:
      - on: post-send
        when: flags & IBV_SEND_INLINE
        require: >-
          opcode != IBV_WR_RDMA_READ && opcode != IBV_WR_ATOMIC_CMP_AND_SWP &&
          opcode != IBV_WR_ATOMIC_FETCH_AND_ADD
        blame: flags
        message: "'{call}' is given IBV_SEND_INLINE for a read or an atomic operation"
        advice: Use the flag for sends and RDMA writes only.
      - on: post-send
        when: (flags & IBV_SEND_INLINE) && !same(length, 0)
        require: made(qp, max_inline_data) > 0
        unless_tested: ibv_qp_cap.max_inline_data
        blame: flags
        message: "'{call}' sends inline on a QP that was made with max_inline_data 0"
      - on: post-send
        when: (flags & IBV_SEND_INLINE) && known(length)
        require: length <= made(qp, max_inline_data)
        unless_tested: ibv_qp_cap.max_inline_data
        message: >-
          '{call}' sends {length} bytes inline on a QP that was made for {made(qp, max_inline_data)}
      - on: post-send
        when: (flags & IBV_SEND_INLINE) && !known(length)
        require: most(length) <= made(qp, max_inline_data)
        unless_tested: ibv_qp_cap.max_inline_data
        message: >-
          '{call}' sends inline, but nothing keeps the length within the
          {made(qp, max_inline_data)} bytes that the QP was made for
      - on: post-send
        when: (flags & IBV_SEND_INLINE) && made(qp, max_inline_data) > 0
        require: memory != 0
        unless_tested: ibv_qp_cap.max_inline_data
        message: >-
          '{call}' sends unregistered memory, and relies on an inline size that was never read back
        note: true
