# libibverbs and librdmacm, one entry for each function. Kinds of objects are in
# rules/lint/user/resources.yaml.
applies_to: user

functions:
  - names: [ibv_get_device_list]
    fails: null-pointer
    creates: {kind: device-list, length: "*arg0"}
  - {names: [ibv_free_device_list], fails: never, errno: unset, releases: device-list}
  - {names: [rdma_get_devices], fails: null-pointer, creates: {kind: context-list, length: "*arg0"}}
  - {names: [rdma_free_devices], fails: never, errno: unset, releases: context-list}
  - names: [rdma_getaddrinfo]
    fails: eai-code
    fills: arg3
    group: status
    creates: {kind: address-list, object: "*arg3"}
  - names: [rdma_freeaddrinfo]
    fails: never
    errno: unset
    releases: {kind: address-list, accepts_null: true}
  - names: [ibv_open_device, ibv_import_device, mlx5dv_open_device]
    fails: null-pointer
    creates: context
  - {names: [ibv_close_device], fails: minus-one, releases: context}
  - {names: [ibv_alloc_pd], fails: null-pointer, creates: {kind: pd, uses: {context: arg0}}}
  - names: [ibv_alloc_parent_domain]
    fails: null-pointer
    creates: {kind: pd, uses: [arg0, arg1->pd, "arg1->td?"]}
  - {names: [ibv_dealloc_pd], fails: errno-value, errno: usually, releases: pd}
  - names: [ibv_reg_mr]
    fails: null-pointer
    creates: {kind: mr, uses: {pd: arg0}}
    does:
      name: register-mr
      operands: {address: arg1, length: arg2, access: arg3}
      gives: {access: access, mr_length: length}
      to: result
  - names: [__ibv_reg_mr, __ibv_reg_mr_iova, ibv_alloc_null_mr]
    fails: null-pointer
    creates: {kind: mr, uses: {pd: arg0}}
  - names: [ibv_reg_mr_iova, ibv_reg_mr_iova2]
    fails: null-pointer
    creates: {kind: mr, uses: {pd: arg0}}
    does:
      name: register-mr
      operands: {address: arg1, length: arg2, access: arg4}
      gives: {access: access, mr_length: length}
      to: result
  - names: [ibv_reg_dmabuf_mr]
    fails: null-pointer
    creates: {kind: mr, uses: {pd: arg0}, descriptor: arg4}
    does:
      name: register-mr
      operands: {length: arg2, access: arg5}
      gives: {access: access, mr_length: length}
      to: result
  - names: [ibv_reg_dm_mr]
    fails: null-pointer
    creates: {kind: mr, uses: {pd: arg0, dm: arg1}}
    does:
      name: register-mr
      operands: {length: arg3, access: arg4}
      gives: {access: access, mr_length: length}
      to: result
  - names: [rdma_reg_msgs]
    fails: null-pointer
    creates: {kind: mr, uses: [arg0]}
    does:
      name: register-buffer
      operands: {address: arg1, length: arg2}
      gives: {access: IBV_ACCESS_LOCAL_WRITE, mr_length: length}
      to: result
  - names: [rdma_reg_read]
    fails: null-pointer
    creates: {kind: mr, uses: [arg0]}
    does:
      name: register-buffer
      operands: {address: arg1, length: arg2}
      gives: {access: IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_READ, mr_length: length}
      to: result
  - names: [rdma_reg_write]
    fails: null-pointer
    creates: {kind: mr, uses: [arg0]}
    does:
      name: register-buffer
      operands: {address: arg1, length: arg2}
      gives: {access: IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE, mr_length: length}
      to: result
  - {names: [ibv_dereg_mr], fails: errno-value, errno: usually, releases: mr}
  - {names: [rdma_dereg_mr], fails: minus-one, releases: mr}
  - {names: [ibv_alloc_mw], fails: null-pointer, creates: {kind: mw, uses: {pd: arg0}}}
  - {names: [ibv_dealloc_mw], fails: errno-value, errno: usually, releases: mw}
  - {names: [ibv_alloc_dm], fails: null-pointer, creates: {kind: dm, uses: {context: arg0}}}
  - {names: [ibv_free_dm], fails: errno-value, errno: usually, releases: dm}
  - names: [ibv_create_comp_channel]
    fails: null-pointer
    creates: {kind: comp-channel, uses: {context: arg0}}
  - {names: [ibv_destroy_comp_channel], fails: errno-value, errno: usually, releases: comp-channel}
  - names: [ibv_create_cq]
    fails: null-pointer
    creates: {kind: cq, uses: {context: arg0, channel: "arg3?"}}
    does: {name: create-cq, operands: {channel: arg3}}
  - names: [ibv_create_cq_ex, mlx5dv_create_cq, efadv_create_cq]
    fails: null-pointer
    creates: {kind: cq, uses: {context: arg0, channel: "arg1->channel?"}}
  - {names: [ibv_destroy_cq], fails: errno-value, errno: usually, releases: cq}
  - {names: [ibv_create_srq], fails: null-pointer, creates: {kind: srq, uses: {pd: arg0}}}
  - names: [ibv_create_srq_ex]
    fails: null-pointer
    creates: {kind: srq, uses: [arg0, "arg1->pd?", "arg1->xrcd?", "arg1->cq?"]}
  - names: [rdma_create_srq]
    fails: minus-one
    group: status
    creates: {kind: srq, object: arg0->srq, uses: [arg0, "arg1?"]}
  - names: [rdma_create_srq_ex]
    fails: minus-one
    group: status
    creates: {kind: srq, object: arg0->srq, uses: [arg0]}
  - {names: [ibv_destroy_srq], fails: errno-value, errno: usually, releases: srq}
  - names: [rdma_destroy_srq]
    fails: never
    errno: unset
    releases: {kind: srq, object: arg0->srq, clears: true, uses: [arg0]}
  - names: [ibv_create_qp, efadv_create_driver_qp]
    fails: null-pointer
    creates:
      kind: qp
      uses: {pd: arg0, send_cq: arg1->send_cq, recv_cq: "arg1->recv_cq?", srq: "arg1->srq?"}
    does:
      - name: create-qp
        operands: {attr: arg1}
        writes: [attr->cap]
        gives: {qp_type: attr->qp_type, max_inline_data: attr->cap.max_inline_data,
                sq_sig_all: attr->sq_sig_all}
        to: result
      - {name: create-bare-qp, gives: {qp_state: IBV_QPS_RESET}, to: result}
      - {name: use-for-sends, gives: {sends: 1}, to: arg1->send_cq}
      - {name: use-for-receives, gives: {receives: 1}, to: arg1->recv_cq}
  - names: [ibv_create_qp_ex, mlx5dv_create_qp, mlx4dv_create_qp, efadv_create_qp_ex]
    fails: null-pointer
    creates:
      kind: qp
      uses: {context: arg0, pd: "arg1->pd?", send_cq: "arg1->send_cq?", recv_cq: "arg1->recv_cq?",
             srq: "arg1->srq?", xrcd: "arg1->xrcd?", table: "arg1->rwq_ind_tbl?"}
    does:
      - name: create-qp
        operands: {attr: arg1}
        writes: [attr->cap]
        gives: {qp_type: attr->qp_type, max_inline_data: attr->cap.max_inline_data,
                sq_sig_all: attr->sq_sig_all}
        to: result
      - {name: create-bare-qp, gives: {qp_state: IBV_QPS_RESET}, to: result}
      - {name: use-for-sends, gives: {sends: 1}, to: arg1->send_cq}
      - {name: use-for-receives, gives: {receives: 1}, to: arg1->recv_cq}
  - {names: [ibv_open_qp], fails: null-pointer, creates: {kind: qp, uses: [arg0, arg1->xrcd]}}
  - names: [rdma_create_qp]
    fails: minus-one
    group: status
    creates:
      kind: qp
      object: arg0->qp
      uses: [arg0, "arg1?", "arg2->send_cq?", "arg2->recv_cq?", "arg2->srq?"]
    does:
      - name: create-qp
        operands: {attr: arg2}
        writes: [attr->cap, arg0->qp, arg0->pd]
        gives: {qp_type: attr->qp_type, max_inline_data: attr->cap.max_inline_data,
                sq_sig_all: attr->sq_sig_all}
        to: [arg0, arg0->qp]
      - {name: use-for-sends, gives: {sends: 1}, to: arg2->send_cq}
      - {name: use-for-receives, gives: {receives: 1}, to: arg2->recv_cq}
  - names: [rdma_create_qp_ex]
    fails: minus-one
    group: status
    creates:
      kind: qp
      object: arg0->qp
      uses: [arg0, "arg1->pd?", "arg1->send_cq?", "arg1->recv_cq?", "arg1->srq?"]
    does:
      name: create-qp
      operands: {attr: arg1}
      writes: [attr->cap, arg0->qp, arg0->pd]
      gives: {qp_type: attr->qp_type, max_inline_data: attr->cap.max_inline_data,
              sq_sig_all: attr->sq_sig_all}
      to: [arg0, arg0->qp]
  - {names: [ibv_destroy_qp], fails: errno-value, errno: usually, releases: qp}
  - names: [rdma_destroy_qp]
    fails: never
    errno: unset
    releases: {kind: qp, object: arg0->qp, clears: true, uses: [arg0]}
  - names: [ibv_create_ah]
    fails: null-pointer
    creates: {kind: ah, uses: {pd: arg0}}
    does: {name: create-ah, operands: {attr: arg1}, writes: []}
  - {names: [ibv_create_ah_from_wc], fails: null-pointer, creates: {kind: ah, uses: {pd: arg0}}}
  - {names: [ibv_destroy_ah], fails: errno-value, errno: usually, releases: ah}
  - {names: [ibv_create_flow], fails: null-pointer, creates: {kind: flow, uses: [arg0]}}
  - {names: [ibv_destroy_flow], fails: errno-value, errno: usually, releases: flow}
  - {names: [ibv_open_xrcd], fails: null-pointer, creates: {kind: xrcd, uses: {context: arg0}}}
  - {names: [ibv_close_xrcd], fails: errno-value, errno: usually, releases: xrcd}
  - names: [ibv_attach_mcast]
    fails: errno-value
    errno: usually
    group: status
    creates: {kind: multicast, on: arg0, uses: [arg0]}
  - names: [ibv_detach_mcast]
    fails: errno-value
    errno: usually
    releases: {kind: multicast, on: arg0, uses: [arg0]}
  - names: [ibv_start_poll]
    fails: errno-value
    errno: unset
    group: status
    creates: {kind: poll-batch, on: arg0}
    does: {name: start-poll, writes: [arg0->status, arg0->wr_id]}
  - {names: [ibv_end_poll], releases: {kind: poll-batch, on: arg0}}
  - {names: [rdma_create_event_channel], fails: null-pointer, creates: event-channel}
  - {names: [rdma_destroy_event_channel], fails: never, errno: unset, releases: event-channel}
  - names: [rdma_create_id]
    fails: minus-one
    group: status
    creates: {kind: cm-id, object: "*arg1", uses: {channel: "arg0?"}, empty: [qp, srq]}
    does: {name: create-id, writes: ["*arg1"], gives: {port_space: arg3}, to: "*arg1"}
  # The QP's type comes from the address, whatever the attributes say.
  - names: [rdma_create_ep]
    fails: minus-one
    group: status
    creates: {kind: cm-id, object: "*arg0", uses: ["arg2?"]}
    does:
      name: create-qp
      operands: {attr: arg3}
      writes: [attr->cap, "*arg0"]
      gives: {max_inline_data: attr->cap.max_inline_data, sq_sig_all: attr->sq_sig_all}
      to: "*arg0"
  - names: [rdma_get_request]
    fails: minus-one
    fills: arg1
    group: status
    creates: {kind: cm-id, object: "*arg1"}
    does:
      name: create-qp
      writes: ["*arg1"]
      gives: {max_inline_data: "made(arg0, max_inline_data)", sq_sig_all: "made(arg0, sq_sig_all)"}
      to: "*arg1"
  - {names: [rdma_destroy_id], fails: minus-one, releases: cm-id}
  - {names: [rdma_destroy_ep], fails: never, errno: unset, releases: {kind: cm-id, with: [qp, srq]}}
  - names: [rdma_get_cm_event]
    fails: minus-one
    fills: arg1
    group: status
    creates: {kind: cm-event, object: "*arg1", channel: arg0}
  - {names: [rdma_ack_cm_event], fails: minus-one, releases: cm-event}
  - names: [ibv_get_cq_event]
    fails: minus-one
    fills: arg1
    group: status
    creates: {kind: cq-event, on: "*arg1", channel: arg0}
    does: {name: await-cq-event}
  - names: [ibv_ack_cq_events]
    fails: never
    errno: unset
    releases: {kind: cq-event, on: arg0, count: arg1, not_counted_by: [ibv_poll_cq]}
  - names: [ibv_get_async_event]
    fails: minus-one
    fills: arg1
    group: status
    creates: {kind: async-event, on: arg1, channel: arg0}
  - names: [ibv_ack_async_event]
    fails: never
    errno: unset
    releases: {kind: async-event, on: arg0}
  # With most providers these stay in user space, so nothing sets errno. `memory` is the MR of the
  # first buffer, or its key.
  - names: [ibv_post_send]
    fails: errno-value
    errno: unset
    group: status
    does:
      name: post-send
      list: {arg: arg1, link: next}
      operands: {qp: arg0, request: arg1, opcode: request->opcode, flags: request->send_flags,
                 length: "sum(request->sg_list, request->num_sge, length)",
                 memory: request->sg_list->lkey, pieces: request->num_sge,
                 address: request->sg_list->addr}
      writes: ["*arg2"]
      gives: {send_length: length}
      to: qp
  - names: [ibv_post_recv, ibv_post_srq_recv, ibv_post_wq_recv]
    fails: errno-value
    errno: unset
    group: status
    does:
      name: post-receive
      list: {arg: arg1, link: next}
      operands: {qp: arg0, request: arg1, pieces: request->num_sge,
                 length: "sum(request->sg_list, pieces, length)", address: request->sg_list->addr,
                 memory: request->sg_list->lkey}
      writes: ["*arg2"]
  - names: [ibv_req_notify_cq]
    fails: errno-value
    errno: unset
    group: status
    does: {name: arm-cq, operands: {cq: arg0}}
  - {names: [ibv_wr_start], fails: never, errno: unset, creates: {kind: request-batch, on: arg0}}
  - names: [ibv_wr_complete]
    fails: errno-value
    errno: unset
    group: status
    releases: {kind: request-batch, on: arg0, unless: never}
    does: {name: finish-requests}
  - {names: [ibv_wr_abort], fails: never, errno: unset, releases: {kind: request-batch, on: arg0}}
  - names: [ibv_next_poll]
    fails: errno-value
    errno: unset
    group: status
    does: {name: next-poll, writes: [arg0->status, arg0->wr_id]}
  - names: [ibv_modify_qp]
    fails: errno-value
    errno: usually
    group: status
    does:
      name: modify-qp
      operands: {qp: arg0, attr: arg1, mask: arg2}
      writes: [qp->state]
      gives: {qp_state: attr->qp_state}
      to: qp
  - names: [ibv_modify_srq, ibv_modify_wq, ibv_modify_cq, ibv_resize_cq]
    fails: errno-value
    errno: usually
    group: status
  - names: [ibv_query_device, ibv_query_qp, ibv_query_srq]
    fails: errno-value
    errno: usually
    fills: arg1
    group: status
  - names: [ibv_query_device_ex, ibv_query_port]
    fails: errno-value
    errno: usually
    fills: arg2
    group: status
  - {names: [ibv_query_gid_ex], fails: errno-value, errno: usually, fills: arg3, group: status}
  - {names: [ibv_fork_init], fails: errno-value, errno: usually}
  - {names: [ibv_query_gid, ibv_query_pkey], fails: minus-one, fills: arg3, group: status}
  - {names: [ibv_init_ah_from_wc], fails: minus-one, fills: arg4, group: status}
  - {names: [ibv_get_pkey_index], fails: minus-one, succeeds: count}
  - names: [rdma_bind_addr, rdma_establish, rdma_listen, rdma_init_qp_attr]
    fails: minus-one
    group: status
    role: borrows
  - names: [rdma_resolve_addr, rdma_resolve_route, rdma_join_multicast, rdma_join_multicast_ex]
    fails: minus-one
    group: status
  - names: [rdma_connect]
    fails: minus-one
    group: status
    role: borrows
    does:
      - {name: connect, operands: {id: arg0, param: arg1}, writes: []}
      - {name: connect-or-accept, operands: {param: arg1}}
  - names: [rdma_accept]
    fails: minus-one
    group: status
    role: borrows
    does:
      - {name: accept, operands: {id: arg0, param: arg1}, writes: []}
      - {name: connect-or-accept, operands: {param: arg1}}
  - {names: [rdma_migrate_id], fails: minus-one, group: status, role: awaits_events}
  - names: [rdma_post_send, rdma_post_ud_send]
    fails: minus-one
    group: status
    does:
      name: post-send
      operands: {qp: arg0, opcode: IBV_WR_SEND, length: arg3, memory: arg4, flags: arg5,
                 pieces: 1, address: arg2}
      gives: {send_length: length}
      to: qp
  - names: [rdma_post_sendv]
    fails: minus-one
    group: status
    does:
      name: post-send
      operands: {qp: arg0, opcode: IBV_WR_SEND, length: "sum(arg2, arg3, length)",
                 memory: arg2->lkey, flags: arg4}
      writes: []
  - names: [rdma_post_recv]
    fails: minus-one
    group: status
    does:
      name: post-receive
      operands: {qp: arg0, pieces: 1, address: arg2, length: arg3, memory: arg4}
      writes: []
  - names: [rdma_post_recvv]
    fails: minus-one
    group: status
    does:
      name: post-receive
      operands: {qp: arg0, pieces: arg3, address: arg2->addr, length: "sum(arg2, arg3, length)",
                 memory: arg2->lkey}
      writes: []
  - names: [rdma_post_read]
    fails: minus-one
    group: status
    does:
      name: post-send
      operands: {qp: arg0, opcode: IBV_WR_RDMA_READ, length: arg3, memory: arg4, flags: arg5,
                 pieces: 1, address: arg2}
      writes: []
  - names: [rdma_post_readv]
    fails: minus-one
    group: status
    does:
      name: post-send
      operands: {qp: arg0, opcode: IBV_WR_RDMA_READ, length: "sum(arg2, arg3, length)",
                 memory: arg2->lkey, flags: arg4}
      writes: []
  - names: [rdma_post_write]
    fails: minus-one
    group: status
    does:
      name: post-send
      operands: {qp: arg0, opcode: IBV_WR_RDMA_WRITE, length: arg3, memory: arg4, flags: arg5,
                 pieces: 1, address: arg2}
      writes: []
  - names: [rdma_post_writev]
    fails: minus-one
    group: status
    does:
      name: post-send
      operands: {qp: arg0, opcode: IBV_WR_RDMA_WRITE, length: "sum(arg2, arg3, length)",
                 memory: arg2->lkey, flags: arg4}
      writes: []
  - names: [rdma_reject, rdma_reject_ece, rdma_disconnect, rdma_notify, rdma_leave_multicast,
            rdma_set_option, rdma_set_local_ece, rdma_get_remote_ece]
    fails: minus-one
    role: borrows
  - names: [rdma_get_send_comp]
    fails: minus-one
    succeeds: count
    fills: arg1
    group: status
    does: [{name: take-completion}, {name: await-send}]
  - names: [rdma_get_recv_comp]
    fails: minus-one
    succeeds: count
    fills: arg1
    group: status
    does: {name: take-completion}
  - names: [ibv_poll_cq]
    fails: negative
    succeeds: count
    errno: unset
    group: poll
    does:
      - {name: poll-cq, operands: {cq: arg0, asked: arg1, entries: arg2}, writes: [entries]}
      - {name: take-completion}
  - {names: [ibv_query_gid_table], fails: negative, succeeds: count, errno: usually, group: status}
  # The old access is kept too, since only some calls replace it.
  - names: [ibv_rereg_mr]
    fails: negative
    group: status
    role: rebinds
    does:
      name: reregister-mr
      gives: {access: "made(arg0, access) | arg5", mr_length: "made(arg0, mr_length) + arg4"}
      to: arg0
  - names: [mlx5dv_create_qp, mlx4dv_create_qp, efadv_create_qp_ex, efadv_create_driver_qp]
    does: {name: create-driver-qp}
  - names: ["ibv_*", "___ibv_*", "rdma_resolve_*", "rdma_join_multicast*",
            "rdma_post_*", "rdma_get_*_comp", "rdma_get_*_port", "rdma_get_*_addr",
            rdma_event_str, "mlx[45]dv_*", "efadv_*", "manadv_*", "umad_*"]
    role: borrows
  # Another view of the same object.
  - {names: [ibv_cq_ex_to_cq], role: none}
  - {names: [ibv_qp_to_qp_ex], role: none, returns: {arg: arg0}, effect: none}

  - {names: [ibv_import_pd], fails: null-pointer, creates: {kind: imported-pd, uses: [arg0]}}
  - {names: [ibv_unimport_pd], fails: never, errno: unset, releases: imported-pd}
  - {names: [ibv_import_mr], fails: null-pointer, creates: {kind: imported-mr, uses: [arg0]}}
  - {names: [ibv_unimport_mr], fails: never, errno: unset, releases: imported-mr}
  - {names: [ibv_import_dm], fails: null-pointer, creates: {kind: imported-dm, uses: [arg0]}}
  - {names: [ibv_unimport_dm], fails: never, errno: unset, releases: imported-dm}
  - {names: [ibv_alloc_td], fails: null-pointer, creates: {kind: td, uses: {context: arg0}}}
  - {names: [ibv_dealloc_td], fails: errno-value, errno: usually, releases: td}
  - names: [ibv_create_wq, mlx5dv_create_wq]
    fails: null-pointer
    creates: {kind: wq, uses: {context: arg0, pd: arg1->pd, cq: arg1->cq}}
  - {names: [ibv_destroy_wq], fails: errno-value, errno: usually, releases: wq}
  - {names: [ibv_create_rwq_ind_table], fails: null-pointer, creates: {kind: wq-table, uses: [arg0]}}
  - {names: [ibv_destroy_rwq_ind_table], fails: errno-value, errno: usually, releases: wq-table}
  - {names: [ibv_create_counters], fails: null-pointer, creates: {kind: counters, uses: [arg0]}}
  - {names: [ibv_destroy_counters], fails: errno-value, errno: usually, releases: counters}
  - names: [ibv_create_flow_action_esp, "mlx5dv_create_flow_action_*"]
    fails: null-pointer
    creates: {kind: flow-action, uses: [arg0]}
  - {names: [ibv_destroy_flow_action], fails: errno-value, errno: usually, releases: flow-action}
  - {names: [ibv_bind_mw, ibv_post_srq_ops], fails: errno-value, errno: unset, group: status}
  - names: [ibv_advise_mr, ibv_memcpy_to_dm, ibv_memcpy_from_dm, ibv_get_srq_num, ibv_set_ece,
            ibv_query_ece, ibv_query_rt_values_ex, ibv_modify_qp_rate_limit, ibv_read_counters,
            ibv_modify_flow_action_esp, ibv_attach_counters_point_flow]
    fails: errno-value
    errno: usually
