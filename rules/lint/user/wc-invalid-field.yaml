applies_to: user
rules:
  - id: wc-invalid-field
    summary: a member of a completion is used where it has no meaning
    contract: >-
      Unless its status is IBV_WC_SUCCESS, only wr_id, status, qp_num and vendor_err of a completion
      are valid. imm_data also needs IBV_WC_WITH_IMM in wc_flags, and invalidated_rkey needs
      IBV_WC_WITH_INV. Some devices leave byte_len unset for sends and writes, which is a note. So is
      an untested imm_data in a program that sends immediate data itself, and so knows what comes.
      Logging a member is no use of it.
    advice: Test the status first, and tell failed requests apart by wr_id.
    wrong: |
      if (wc.opcode == IBV_WC_RECV)
              deliver(wc.wr_id, wc.byte_len);
    right: |
      if (wc.status != IBV_WC_SUCCESS)
              return fail(wc.wr_id);
      if (wc.opcode == IBV_WC_RECV)
              deliver(wc.wr_id, wc.byte_len);
    checker: valid-fields
    settings:
      records: [ibv_wc]
      on: take-completion
      checks:
        - except: [wr_id, status, qp_num, vendor_err]
          require: status == IBV_WC_SUCCESS
          message: is used although the completion may have failed, and then it is undefined
        - members: [imm_data]
          when: "!sets(imm_data)"
          require: &has_data (wc_flags & IBV_WC_WITH_IMM) || opcode == IBV_WC_RECV_RDMA_WITH_IMM
          message: &no_data is used although the completion may have no immediate data
          advice: &test_flag Test 'wc_flags & IBV_WC_WITH_IMM' first.
        - {members: [imm_data], require: *has_data, message: *no_data, advice: *test_flag, note: true}
        - members: [invalidated_rkey]
          require: wc_flags & IBV_WC_WITH_INV
          message: is used although the completion may have invalidated no key
          advice: Test 'wc_flags & IBV_WC_WITH_INV' first.
        - members: [byte_len]
          when: opcode == IBV_WC_SEND || opcode == IBV_WC_RDMA_WRITE
          require: "0"
          message: is not filled in for a send or a write by all devices
          advice: Keep the length with the request.
          note: true
