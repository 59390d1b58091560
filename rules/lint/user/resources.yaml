# The life cycles of libibverbs and librdmacm objects; docs/life-cycle-rules.md explains the keys.
applies_to: user
tables:
  resources:
    - kind: device-list
      noun: device list
      owns_elements: true
      create: {names: [ibv_get_device_list], length: "*arg0"}
      release: {names: [ibv_free_device_list]}
    - kind: context-list
      noun: device list
      create: {names: [rdma_get_devices], length: "*arg0"}
      release: {names: [rdma_free_devices]}
    - kind: address-list
      noun: address list
      next: ai_next
      create: {names: [rdma_getaddrinfo], object: "*arg3", fails: nonzero}
      release: {names: [rdma_freeaddrinfo], accepts_null: true}

    - kind: context
      noun: device context
      create: {names: [ibv_open_device, ibv_import_device, mlx5dv_open_device]}
      release: {names: [ibv_close_device], fails: nonzero}
    - kind: pd
      noun: protection domain
      before: [context]
      create:
        - {names: [ibv_alloc_pd], uses: {context: arg0}}
        - {names: [ibv_alloc_parent_domain], uses: [arg0, arg1->pd]}
      release: {names: [ibv_dealloc_pd], fails: nonzero}
    - kind: mr
      noun: memory region
      before: [pd, cm-id, context]
      create:
        - names: [ibv_reg_mr, __ibv_reg_mr, ibv_reg_mr_iova, __ibv_reg_mr_iova, ibv_reg_mr_iova2,
                  ibv_reg_dmabuf_mr, ibv_reg_dm_mr, ibv_alloc_null_mr]
          uses: {pd: arg0}
        - {names: [rdma_reg_msgs, rdma_reg_read, rdma_reg_write], uses: [arg0]}
      release: {names: [ibv_dereg_mr, rdma_dereg_mr], fails: nonzero}
    - kind: mw
      noun: memory window
      before: [pd, context]
      create: {names: [ibv_alloc_mw], uses: {pd: arg0}}
      release: {names: [ibv_dealloc_mw], fails: nonzero}
    - kind: dm
      noun: device memory
      before: [context]
      create: {names: [ibv_alloc_dm], uses: {context: arg0}}
      release: {names: [ibv_free_dm], fails: nonzero}
    - kind: comp-channel
      noun: completion channel
      before: [context]
      create: {names: [ibv_create_comp_channel], uses: {context: arg0}}
      release: {names: [ibv_destroy_comp_channel], fails: nonzero}
    - kind: cq
      noun: completion queue
      before: [comp-channel, context]
      create:
        - {names: [ibv_create_cq], uses: {context: arg0, channel: "arg3?"}}
        - {names: [ibv_create_cq_ex], uses: {context: arg0, channel: "arg1->channel?"}}
      release: {names: [ibv_destroy_cq], fails: nonzero}
    - kind: srq
      noun: shared receive queue
      before: [pd, context]
      create:
        - {names: [ibv_create_srq], uses: {pd: arg0}}
        - {names: [ibv_create_srq_ex], uses: [arg0, "arg1->pd?", "arg1->xrcd?", "arg1->cq?"]}
        - {names: [rdma_create_srq], object: arg0->srq, fails: nonzero, uses: [arg0, "arg1?"]}
        - {names: [rdma_create_srq_ex], object: arg0->srq, fails: nonzero, uses: [arg0]}
      release:
        - {names: [ibv_destroy_srq], fails: nonzero}
        - {names: [rdma_destroy_srq], object: arg0->srq, clears: true, uses: [arg0]}
    - kind: qp
      noun: queue pair
      before: [pd, cq, srq, cm-id, context]
      create:
        - names: [ibv_create_qp]
          uses: {pd: arg0, send_cq: arg1->send_cq, recv_cq: "arg1->recv_cq?", srq: "arg1->srq?"}
        - names: [ibv_create_qp_ex]
          uses: {context: arg0, pd: "arg1->pd?", send_cq: "arg1->send_cq?",
                 recv_cq: "arg1->recv_cq?", srq: "arg1->srq?"}
        - {names: [ibv_open_qp], uses: [arg0, arg1->xrcd]}
        - names: [rdma_create_qp]
          object: arg0->qp
          fails: nonzero
          uses: [arg0, "arg1?", "arg2->send_cq?", "arg2->recv_cq?", "arg2->srq?"]
        - names: [rdma_create_qp_ex]
          object: arg0->qp
          fails: nonzero
          uses: [arg0, "arg1->pd?", "arg1->send_cq?", "arg1->recv_cq?", "arg1->srq?"]
      release:
        - {names: [ibv_destroy_qp], fails: nonzero}
        - {names: [rdma_destroy_qp], object: arg0->qp, clears: true, uses: [arg0]}
    - kind: ah
      noun: address handle
      before: [pd, context]
      create: {names: [ibv_create_ah, ibv_create_ah_from_wc], uses: {pd: arg0}}
      release: {names: [ibv_destroy_ah], fails: nonzero}
    - kind: flow
      noun: flow rule
      before: [qp, context]
      create: {names: [ibv_create_flow], uses: [arg0]}
      release: {names: [ibv_destroy_flow], fails: nonzero}
    - kind: xrcd
      noun: XRC domain
      before: [context]
      create: {names: [ibv_open_xrcd], uses: {context: arg0}}
      release: {names: [ibv_close_xrcd], fails: nonzero}
    - kind: multicast
      noun: multicast attachment
      create: {names: [ibv_attach_mcast], on: arg0, fails: nonzero, uses: [arg0]}
      release: {names: [ibv_detach_mcast], on: arg0, uses: [arg0]}
    - kind: poll-batch
      noun: batch of polled completions
      create: {names: [ibv_start_poll], on: arg0, fails: nonzero}
      release: {names: [ibv_end_poll], on: arg0}

    - kind: event-channel
      noun: event channel
      create: {names: [rdma_create_event_channel]}
      release: {names: [rdma_destroy_event_channel]}
    - kind: cm-id
      noun: CM id
      before: [event-channel]
      create:
        - names: [rdma_create_id]
          object: "*arg1"
          fails: nonzero
          uses: {channel: "arg0?"}
          empty: [qp, srq]
        - {names: [rdma_create_ep], object: "*arg0", fails: nonzero, uses: ["arg2?"]}
        - {names: [rdma_get_request], object: "*arg1", fails: nonzero}
      release:
        - {names: [rdma_destroy_id]}
        - {names: [rdma_destroy_ep], with: [qp, srq]}
      # RDMA_CM_EVENT_CONNECT_REQUEST brings a new id, and counts against the listener.
      offer:
        when: rdma_cm_event.event
        equals: 4
        object: id
        empty: [qp]
        accept: [rdma_accept]
        refuse: [rdma_reject, rdma_reject_ece]

    - kind: cm-event
      noun: CM event
      is_event: true
      parts: [param.conn.private_data]
      about: [id, listen_id]
      channel_of: {kinds: [cm-id], member: channel}
      create: {names: [rdma_get_cm_event], object: "*arg1", fails: nonzero, channel: arg0}
      release: {names: [rdma_ack_cm_event]}
    - kind: cq-event
      noun: completion event
      is_event: true
      channel_of: {kinds: [cq], member: channel}
      create: {names: [ibv_get_cq_event], on: "*arg1", fails: nonzero, channel: arg0}
      release: {names: [ibv_ack_cq_events], on: arg0, count: arg1, not_counted_by: [ibv_poll_cq]}
    - kind: async-event
      noun: asynchronous event
      is_event: true
      about: [element.qp, element.cq, element.srq]
      channel_of: {kinds: [cq, qp, srq], member: context}
      create: {names: [ibv_get_async_event], on: arg1, fails: nonzero, channel: arg0}
      release: {names: [ibv_ack_async_event], on: arg0}

  resource_calls:
    - role: borrows
      names: ["ibv_*", "___ibv_*", rdma_bind_addr, "rdma_resolve_*", rdma_listen, rdma_connect,
              rdma_establish, rdma_accept, rdma_reject, rdma_reject_ece, rdma_disconnect,
              rdma_notify, rdma_set_option, "rdma_join_multicast*",
              rdma_leave_multicast, rdma_init_qp_attr, "rdma_post_*", "rdma_get_*_comp",
              "rdma_get_*_port", "rdma_get_*_addr", "rdma_?et_*_ece", rdma_event_str]
    - role: borrows
      names: ["*printf", "*printf_chk", perror, puts, fputs, fflush, syslog, strerror, gai_strerror,
              warn, warnx]
    - {role: none, names: [ibv_cq_ex_to_cq]}
    - {role: error_number, names: [__errno_location]}
    - {role: rebinds, names: [rdma_migrate_id]}
    - {role: sends, names: [write, send]}
    - {role: frees, names: [free]}
    - role: drops_reference
      names: ["atomic_fetch_sub*", "__atomic_*sub*", "__sync_*sub*", "*atomic_dec*"]
