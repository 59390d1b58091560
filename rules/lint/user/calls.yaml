# What the calls of libibverbs and librdmacm return, read and change (docs/value-checkers.md).
applies_to: user

tables:
  results:
    # These stay in user space, so nothing sets errno.
    - names: [ibv_post_send, ibv_post_recv, ibv_post_srq_recv, ibv_req_notify_cq, ibv_wr_complete]
      fails: errno-value
      errno: unset
      group: status
    - names: [ibv_start_poll, ibv_next_poll]
      fails: errno-value
      errno: unset
      group: status
    - names: [ibv_modify_qp, ibv_modify_srq, ibv_modify_wq, ibv_modify_cq, ibv_resize_cq,
              ibv_attach_mcast]
      fails: errno-value
      errno: usually
      group: status
    - {names: [ibv_query_device, ibv_query_qp, ibv_query_srq], fails: errno-value, errno: usually,
       group: status, fills: 1}
    - {names: [ibv_query_device_ex, ibv_query_port], fails: errno-value, errno: usually,
       group: status, fills: 2}
    - {names: [ibv_query_gid_ex], fails: errno-value, errno: usually, group: status, fills: 3}
    - names: [ibv_detach_mcast, ibv_fork_init, ibv_dereg_mr, ibv_dealloc_pd, ibv_dealloc_mw,
              ibv_destroy_comp_channel, ibv_destroy_cq, ibv_destroy_qp, ibv_destroy_srq,
              ibv_destroy_ah, ibv_destroy_flow, ibv_close_xrcd]
      fails: errno-value
      errno: usually

    - {names: [ibv_get_cq_event, ibv_get_async_event, rdma_get_cm_event, rdma_get_request],
       fails: minus-one, group: status, fills: 1}
    - {names: [ibv_query_gid, ibv_query_pkey], fails: minus-one, group: status, fills: 3}
    - {names: [ibv_init_ah_from_wc], fails: minus-one, group: status, fills: 4}
    - {names: [ibv_get_pkey_index], fails: minus-one, succeeds: count}
    - names: [rdma_create_id, rdma_create_ep, rdma_bind_addr, rdma_resolve_addr, rdma_resolve_route,
              rdma_create_qp, rdma_create_qp_ex, rdma_create_srq, rdma_create_srq_ex, rdma_connect,
              rdma_establish, rdma_listen, rdma_accept, rdma_join_multicast,
              rdma_join_multicast_ex, rdma_migrate_id, rdma_init_qp_attr, rdma_post_send,
              rdma_post_sendv, rdma_post_recv, rdma_post_recvv, rdma_post_read, rdma_post_readv,
              rdma_post_write, rdma_post_writev, rdma_post_ud_send]
      fails: minus-one
      group: status
    - names: [ibv_close_device, rdma_destroy_id, rdma_ack_cm_event, rdma_reject, rdma_disconnect,
              rdma_notify, rdma_leave_multicast, rdma_set_option, rdma_dereg_mr]
      fails: minus-one
    - {names: [rdma_get_send_comp, rdma_get_recv_comp], fails: minus-one, succeeds: count,
       group: status, fills: 1}
    - {names: [rdma_getaddrinfo], fails: eai-code, group: status, fills: 3}

    - {names: [ibv_poll_cq], fails: negative, succeeds: count, errno: unset, group: poll}
    - {names: [ibv_query_gid_table], fails: negative, succeeds: count, errno: usually, group: status}
    - {names: [ibv_rereg_mr], fails: negative, group: status}
    - names: [ibv_ack_cq_events, ibv_ack_async_event, ibv_free_device_list, rdma_destroy_qp,
              rdma_destroy_srq, rdma_destroy_ep, rdma_destroy_event_channel, rdma_free_devices,
              rdma_freeaddrinfo]
      fails: never
      errno: unset

  operations:
    - name: create-qp
      calls: [ibv_create_qp, ibv_create_qp_ex]
      operands: {attr: arg1}
      writes: [attr->cap]
      gives: &qp-properties
        qp_type: attr->qp_type
        max_inline_data: attr->cap.max_inline_data
        sq_sig_all: attr->sq_sig_all
      to: result
    - {name: create-bare-qp, calls: [ibv_create_qp, ibv_create_qp_ex],
       gives: {qp_state: IBV_QPS_RESET}, to: result}
    - name: create-qp
      calls: [rdma_create_qp]
      operands: {attr: arg2}
      writes: [attr->cap, arg0->qp, arg0->pd]
      gives: *qp-properties
      to: [arg0, arg0->qp]
    - name: create-qp
      calls: [rdma_create_qp_ex]
      operands: {attr: arg1}
      writes: [attr->cap, arg0->qp, arg0->pd]
      gives: *qp-properties
      to: [arg0, arg0->qp]
    # The QP's type comes from the address, whatever the attributes say.
    - name: create-qp
      calls: [rdma_create_ep]
      operands: {attr: arg3}
      writes: [attr->cap, "*arg0"]
      gives: {max_inline_data: attr->cap.max_inline_data, sq_sig_all: attr->sq_sig_all}
      to: "*arg0"
    - name: create-qp
      calls: [rdma_get_request]
      writes: ["*arg1"]
      gives: {max_inline_data: "made(arg0, max_inline_data)", sq_sig_all: "made(arg0, sq_sig_all)"}
      to: "*arg1"
    - {name: create-driver-qp, calls: [mlx5dv_create_qp, efadv_create_qp_ex, efadv_create_driver_qp]}
    - {name: use-for-sends, calls: [ibv_create_qp, ibv_create_qp_ex], gives: {sends: 1},
       to: arg1->send_cq}
    - {name: use-for-sends, calls: [rdma_create_qp], gives: {sends: 1}, to: arg2->send_cq}
    - {name: use-for-receives, calls: [ibv_create_qp, ibv_create_qp_ex], gives: {receives: 1},
       to: arg1->recv_cq}
    - {name: use-for-receives, calls: [rdma_create_qp], gives: {receives: 1}, to: arg2->recv_cq}
    - {name: create-id, calls: [rdma_create_id], writes: ["*arg1"], gives: {port_space: arg3},
       to: "*arg1"}
    - {name: create-cq, calls: [ibv_create_cq], operands: {channel: arg3}}
    - {name: create-ah, calls: [ibv_create_ah], operands: {attr: arg1}, writes: []}
    - name: modify-qp
      calls: [ibv_modify_qp]
      operands: {qp: arg0, attr: arg1, mask: arg2}
      writes: [qp->state]
      gives: {qp_state: attr->qp_state}
      to: qp

    - name: register-mr
      calls: [ibv_reg_mr]
      operands: {address: arg1, length: arg2, access: arg3}
      gives: {access: access}
      to: result
    - name: register-mr
      calls: [ibv_reg_mr_iova, ibv_reg_mr_iova2]
      operands: {address: arg1, length: arg2, access: arg4}
      gives: {access: access}
      to: result
    - {name: register-mr, calls: [ibv_reg_dmabuf_mr], operands: {length: arg2, access: arg5},
       gives: {access: access}, to: result}
    - {name: register-mr, calls: [ibv_reg_dm_mr], operands: {length: arg3, access: arg4},
       gives: {access: access}, to: result}
    - {name: register-buffer, calls: [rdma_reg_msgs], gives: {access: IBV_ACCESS_LOCAL_WRITE},
       to: result}
    - {name: register-buffer, calls: [rdma_reg_read],
       gives: {access: IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_READ}, to: result}
    - {name: register-buffer, calls: [rdma_reg_write],
       gives: {access: IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE}, to: result}

    # `memory` is the MR of the first buffer, or its key.
    - name: post-send
      calls: [ibv_post_send]
      list: {arg: 1, link: next}
      operands:
        qp: arg0
        request: arg1
        opcode: request->opcode
        flags: request->send_flags
        length: sum(request->sg_list, request->num_sge, length)
        memory: request->sg_list->lkey
      writes: ["*arg2"]
      gives: {send_length: length}
      to: qp
    - name: post-send
      calls: [rdma_post_send, rdma_post_ud_send]
      operands: {qp: arg0, opcode: IBV_WR_SEND, length: arg3, memory: arg4, flags: arg5}
      gives: {send_length: length}
      to: qp
    - name: post-send
      calls: [rdma_post_write]
      operands: {qp: arg0, opcode: IBV_WR_RDMA_WRITE, length: arg3, memory: arg4, flags: arg5}
      writes: []
    - name: post-send
      calls: [rdma_post_read]
      operands: {qp: arg0, opcode: IBV_WR_RDMA_READ, length: arg3, memory: arg4, flags: arg5}
      writes: []
    - name: post-send
      calls: [rdma_post_sendv]
      operands: {qp: arg0, opcode: IBV_WR_SEND, length: "sum(arg2, arg3, length)",
                 memory: arg2->lkey, flags: arg4}
      writes: []
    - name: post-send
      calls: [rdma_post_writev]
      operands: {qp: arg0, opcode: IBV_WR_RDMA_WRITE, length: "sum(arg2, arg3, length)",
                 memory: arg2->lkey, flags: arg4}
      writes: []
    - name: post-send
      calls: [rdma_post_readv]
      operands: {qp: arg0, opcode: IBV_WR_RDMA_READ, length: "sum(arg2, arg3, length)",
                 memory: arg2->lkey, flags: arg4}
      writes: []
    - name: post-receive
      calls: [ibv_post_recv, ibv_post_srq_recv]
      list: {arg: 1, link: next}
      operands:
        qp: arg0
        request: arg1
        pieces: request->num_sge
        length: sum(request->sg_list, pieces, length)
        address: request->sg_list->addr
        memory: request->sg_list->lkey
      writes: ["*arg2"]
    - name: post-receive
      calls: [rdma_post_recv]
      operands: {qp: arg0, pieces: 1, address: arg2, length: arg3, memory: arg4}
      writes: []
    - name: post-receive
      calls: [rdma_post_recvv]
      operands: {qp: arg0, pieces: arg3, address: arg2->addr, length: "sum(arg2, arg3, length)",
                 memory: arg2->lkey}
      writes: []

    - {name: poll-cq, calls: [ibv_poll_cq], operands: {cq: arg0, asked: arg1, entries: arg2},
       writes: [entries]}
    - {name: take-completion, calls: [ibv_poll_cq, rdma_get_send_comp, rdma_get_recv_comp]}
    - {name: finish-requests, calls: [ibv_wr_complete]}
    - {name: await-send, calls: [rdma_get_send_comp]}
    - {name: arm-cq, calls: [ibv_req_notify_cq], operands: {cq: arg0}}
    - {name: await-cq-event, calls: [ibv_get_cq_event]}

    - {name: connect, calls: [rdma_connect], operands: {id: arg0, param: arg1}, writes: []}
    - {name: accept, calls: [rdma_accept], operands: {id: arg0, param: arg1}, writes: []}
    - {name: connect-or-accept, calls: [rdma_connect, rdma_accept], operands: {param: arg1}}

  parts:
    - [ibv_mr.lkey, ibv_mr.rkey, rdma_cm_id.qp]

  loggers:
    - [perror, puts, fputs, fflush, syslog, "*printf",
       "*_log", "*_log_*", "log_*", "*_dbg", "*_debug", "debug_*",
       "*_trace", "trace_*", "dump_*", "*_dump", "*_dump_*", "print_*", "*_print", "*_print_*"]
