applies_to: user
rules:
  - id: uninit-request
    summary: a verb reads a member that was never set
    contract: >-
      A work request needs next, num_sge and sg_list, a send also opcode, send_flags and what its
      opcode uses. ibv_modify_qp reads the attributes that its mask names, and an address needs all
      of its members but an unused grh.
    advice: Start from a zeroed struct, as with '= {0}', or set the member.
    wrong: |
      struct ibv_recv_wr wr, *bad;

      wr.sg_list = &sge;
      wr.num_sge = 1;
      ibv_post_recv(qp, &wr, &bad);
    right: |
      struct ibv_recv_wr wr = {.sg_list = &sge, .num_sge = 1}, *bad;

      ibv_post_recv(qp, &wr, &bad);
    checker: initialised
    settings:
      - {on: post-receive, object: request, members: [next, num_sge]}
      - {on: post-receive, when: pieces > 0, object: request, members: [sg_list]}
      - {on: post-receive, object: request->sg_list, count: pieces, members: [addr, length, lkey]}

      - {on: post-send, object: request, members: [next, num_sge, opcode, send_flags]}
      - {on: post-send, when: request->num_sge > 0, object: request, members: [sg_list]}
      - {on: post-send, object: request->sg_list, count: request->num_sge, members: [length]}
      - {on: post-send, when: "!same(length, 0)", object: request->sg_list, count: request->num_sge,
         members: [addr]}
      - {on: post-send, when: "!(flags & IBV_SEND_INLINE) && !same(length, 0)",
         object: request->sg_list, count: request->num_sge, members: [lkey]}
      - on: post-send
        when: opcode == IBV_WR_SEND_WITH_IMM || opcode == IBV_WR_RDMA_WRITE_WITH_IMM
        object: request
        members: [imm_data]
      - on: post-send
        when: >-
          request->num_sge > 0 && (opcode == IBV_WR_RDMA_WRITE || opcode == IBV_WR_RDMA_READ ||
          opcode == IBV_WR_RDMA_WRITE_WITH_IMM)
        object: request
        members: [wr.rdma.remote_addr, wr.rdma.rkey]
      - on: post-send
        when: opcode == IBV_WR_ATOMIC_CMP_AND_SWP || opcode == IBV_WR_ATOMIC_FETCH_AND_ADD
        object: request
        members: [wr.atomic.remote_addr, wr.atomic.rkey, wr.atomic.compare_add]
      - {on: post-send, when: opcode == IBV_WR_ATOMIC_CMP_AND_SWP, object: request,
         members: [wr.atomic.swap]}
      - {on: post-send, when: "made(qp, qp_type) == IBV_QPT_UD", object: request,
         members: [wr.ud.ah, wr.ud.remote_qpn, wr.ud.remote_qkey]}

      - {on: create-qp, when: attr->qp_type <= IBV_QPT_RAW_PACKET, object: attr,
         members: [send_cq, recv_cq, srq, sq_sig_all, cap.max_send_wr, cap.max_send_sge,
                   cap.max_inline_data]}
      - {on: connect-or-accept, object: param,
         members: [private_data_len, responder_resources, initiator_depth, rnr_retry_count]}

      - {on: create-ah, object: attr,
         members: &address [dlid, sl, src_path_bits, static_rate, is_global, port_num]}
      - {on: create-ah, when: attr->is_global, object: attr->grh,
         members: &route [dgid, flow_label, sgid_index, hop_limit, traffic_class]}
      - {on: modify-qp, when: mask & IBV_QP_AV, object: attr->ah_attr, members: *address}
      - {on: modify-qp, when: (mask & IBV_QP_AV) && attr->ah_attr.is_global,
         object: attr->ah_attr.grh, members: *route}
      - {on: modify-qp, when: mask & IBV_QP_ALT_PATH, object: attr->alt_ah_attr, members: *address}
      - {on: modify-qp, when: mask & IBV_QP_STATE, object: attr, members: [qp_state]}
      - {on: modify-qp, when: mask & IBV_QP_CUR_STATE, object: attr, members: [cur_qp_state]}
      - {on: modify-qp, when: mask & IBV_QP_ACCESS_FLAGS, object: attr, members: [qp_access_flags]}
      - {on: modify-qp, when: mask & IBV_QP_PKEY_INDEX, object: attr, members: [pkey_index]}
      - {on: modify-qp, when: mask & IBV_QP_PORT, object: attr, members: [port_num]}
      - {on: modify-qp, when: mask & IBV_QP_QKEY, object: attr, members: [qkey]}
      - {on: modify-qp, when: mask & IBV_QP_PATH_MTU, object: attr, members: [path_mtu]}
      - {on: modify-qp, when: mask & IBV_QP_TIMEOUT, object: attr, members: [timeout]}
      - {on: modify-qp, when: mask & IBV_QP_RETRY_CNT, object: attr, members: [retry_cnt]}
      - {on: modify-qp, when: mask & IBV_QP_RNR_RETRY, object: attr, members: [rnr_retry]}
      - {on: modify-qp, when: mask & IBV_QP_RQ_PSN, object: attr, members: [rq_psn]}
      - {on: modify-qp, when: mask & IBV_QP_SQ_PSN, object: attr, members: [sq_psn]}
      - {on: modify-qp, when: mask & IBV_QP_MAX_QP_RD_ATOMIC, object: attr, members: [max_rd_atomic]}
      - {on: modify-qp, when: mask & IBV_QP_MAX_DEST_RD_ATOMIC, object: attr,
         members: [max_dest_rd_atomic]}
      - {on: modify-qp, when: mask & IBV_QP_MIN_RNR_TIMER, object: attr, members: [min_rnr_timer]}
      - {on: modify-qp, when: mask & IBV_QP_PATH_MIG_STATE, object: attr, members: [path_mig_state]}
      - {on: modify-qp, when: mask & IBV_QP_DEST_QPN, object: attr, members: [dest_qp_num]}
      - {on: modify-qp, when: mask & IBV_QP_RATE_LIMIT, object: attr, members: [rate_limit]}
