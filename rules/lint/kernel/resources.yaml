# The life cycles of the kernel's RDMA objects; docs/life-cycle-rules.md explains the keys.
applies_to: kernel
tables:
  resources:
    - kind: pd
      noun: protection domain
      create: {names: [__ib_alloc_pd], fails: error-pointer}
      release: {names: [ib_dealloc_pd, ib_dealloc_pd_user]}
    - kind: polled-cq
      noun: completion queue
      type: ib_cq
      create:
        names: [ib_alloc_cq, __ib_alloc_cq, ib_alloc_cq_any, __ib_alloc_cq_any]
        fails: error-pointer
      release: {names: [ib_free_cq]}
    - kind: cq
      noun: completion queue
      type: ib_cq
      create: {names: [__ib_create_cq], fails: error-pointer}
      release: {names: [ib_destroy_cq, ib_destroy_cq_user]}
    - kind: shared-cq
      noun: shared completion queue
      type: ib_cq
      create: {names: [ib_cq_pool_get], fails: error-pointer}
      release: {names: [ib_cq_pool_put]}
    - kind: srq
      noun: shared receive queue
      before: [pd]
      create: {names: [ib_create_srq, ib_create_srq_user], fails: error-pointer, uses: {pd: arg0}}
      release: {names: [ib_destroy_srq, ib_destroy_srq_user], fails: nonzero}
    - kind: qp
      noun: queue pair
      before: [pd, polled-cq, cq, shared-cq, srq]
      create:
        - names: [ib_create_qp, ib_create_qp_kernel]
          fails: error-pointer
          uses: {pd: arg0, send_cq: arg1->send_cq, recv_cq: arg1->recv_cq, srq: "arg1->srq?"}
        - names: [rdma_create_qp]
          object: arg0->qp
          fails: nonzero
          uses: {pd: arg1, send_cq: arg2->send_cq, recv_cq: arg2->recv_cq, srq: "arg2->srq?"}
      release:
        - {names: [ib_destroy_qp, ib_destroy_qp_user], fails: nonzero}
        - {names: [rdma_destroy_qp], object: arg0->qp, clears: true}
    - kind: mr
      noun: memory region
      before: [pd]
      create: {names: [ib_alloc_mr, ib_alloc_mr_integrity], fails: error-pointer, uses: {pd: arg0}}
      release: {names: [ib_dereg_mr, ib_dereg_mr_user], fails: nonzero}
    - kind: mr-pool
      noun: pool of memory regions
      create: {names: [ib_mr_pool_init], on: arg1, fails: nonzero, uses: [arg0]}
      release: {names: [ib_mr_pool_destroy], on: arg1, uses: [arg0]}
    - kind: pooled-mr
      noun: pooled memory region
      create: {names: [ib_mr_pool_get]}
      release: {names: [ib_mr_pool_put], object: arg2}
    - kind: ah
      noun: address handle
      before: [pd]
      create:
        names: [rdma_create_ah, rdma_create_user_ah, ib_create_ah_from_wc]
        fails: error-pointer
        uses: {pd: arg0}
      release: {names: [rdma_destroy_ah, rdma_destroy_ah_user]}
    - kind: cm-id
      noun: CM id
      create: {names: [__rdma_create_kernel_id, rdma_create_user_id], fails: error-pointer}
      release: {names: [rdma_destroy_id]}
    - kind: ib-cm-id
      noun: InfiniBand CM id
      create: {names: [ib_create_cm_id, ib_cm_insert_listen], fails: error-pointer}
      release: {names: [ib_destroy_cm_id]}
    - kind: iw-cm-id
      noun: iWARP CM id
      create: {names: [iw_create_cm_id], fails: error-pointer}
      release: {names: [iw_destroy_cm_id]}
    - kind: mad-agent
      noun: MAD agent
      create: {names: [ib_register_mad_agent], fails: error-pointer}
      release: {names: [ib_unregister_mad_agent]}
    - kind: send-mad
      noun: MAD send buffer
      create: {names: [ib_create_send_mad], fails: error-pointer}
      release: {names: [ib_free_send_mad]}
      hand_over: {names: [ib_post_send_mad], fails: nonzero}
    - kind: umem
      noun: pinned user memory
      create: {names: [ib_umem_get], fails: error-pointer}
      release: {names: [ib_umem_release], accepts_null: true}
    - kind: gid-attr
      noun: reference to a GID entry
      is_counted: true
      create:
        names: [rdma_get_gid_attr, rdma_find_gid, rdma_find_gid_by_port, rdma_find_gid_by_filter]
        fails: error-pointer
      release: {names: [rdma_put_gid_attr]}
    - kind: dma-mapping
      noun: DMA mapping
      is_counted: true
      create: {names: [ib_dma_map_single, ib_dma_map_page], fails: never}
      release: {names: [ib_dma_unmap_single, ib_dma_unmap_page], object: arg1, accepts_null: true}
      hand_over: {names: [ib_dma_mapping_error], object: arg1, fails: zero}
    - kind: sg-mapping
      noun: DMA mapping of a scatterlist
      create: {names: [ib_dma_map_sg], on: arg1, fails: zero}
      release: {names: [ib_dma_unmap_sg], on: arg1}
    - kind: rw-context
      noun: RDMA read/write context
      create: {names: [rdma_rw_ctx_init, rdma_rw_ctx_signature_init], on: arg0, fails: negative}
      release: {names: [rdma_rw_ctx_destroy, rdma_rw_ctx_destroy_signature], on: arg0}

    # Results that can fail, and whose release is not followed.
    - kind: result
      noun: result
      create:
        - {names: [ib_sa_join_multicast, __uobj_alloc], fails: error-pointer}
        - names: [_ib_alloc_device, ib_device_get_by_index, ib_device_get_by_netdev,
                  ib_device_get_netdev]

  resource_calls:
    - role: borrows
      names: [rdma_bind_addr, "rdma_resolve_*", rdma_listen, "rdma_connect*", "rdma_accept*",
              rdma_reject, rdma_disconnect, rdma_notify, "rdma_set_*", rdma_init_qp_attr,
              "rdma_*lock_handler", "ib_post_send", "ib_post_recv", ib_post_srq_recv, ib_poll_cq,
              ib_req_notify_cq, ib_process_cq_direct, "ib_drain_*", "ib_modify_*", "ib_query_*",
              "ib_*tach_mcast", "ib_map_mr_sg*", ib_update_fast_reg_key, "ib_send_cm_*",
              ib_cm_listen, ib_cm_init_qp_attr, iw_cm_listen, iw_cm_connect, iw_cm_accept,
              ib_umem_find_best_pgsz, ib_umem_copy_from, "ib_dma_sync_*", "rdma_read_gid_*",
              "rdma_rw_ctx_wrs", rdma_rw_ctx_post]
    - {role: keeps, names: ["list_add*", "list_move*", "hlist_add*", llist_add]}
    - {role: frees, names: [kfree, kvfree, vfree, kfree_sensitive]}
    - role: drops_reference
      names: [kref_put, "kref_put_*", "refcount_dec_*", "refcount_sub_*", "atomic_dec_*"]
    # These fail only for an attribute that is not mandatory, or a file without a context.
    - {role: cannot_fail, names: ["uverbs_attr_get*", ib_uverbs_get_ucontext]}
    - {role: makes_error, names: [ERR_PTR, ERR_CAST]}
    - {role: tests_error, names: [IS_ERR, IS_ERR_OR_NULL, PTR_ERR_OR_ZERO]}
