# The kernel's RDMA API, one entry for each function. Kinds of objects are in
# rules/lint/kernel/resources.yaml.
applies_to: kernel

functions:
  - {names: [__ib_alloc_pd], fails: error-pointer, creates: pd, sleeps: true}
  - {names: [ib_dealloc_pd, ib_dealloc_pd_user], releases: pd}
  - names: [ib_alloc_cq, __ib_alloc_cq, ib_alloc_cq_any, __ib_alloc_cq_any]
    fails: error-pointer
    creates: polled-cq
  - {names: [ib_free_cq], releases: polled-cq, sleeps: true}
  - {names: [__ib_create_cq], fails: error-pointer, creates: cq, sleeps: true}
  - {names: [ib_destroy_cq, ib_destroy_cq_user], releases: cq}
  - {names: [ib_cq_pool_get], fails: error-pointer, creates: shared-cq, sleeps: true}
  - {names: [ib_cq_pool_put], releases: shared-cq, sleeps: false}
  - names: [ib_create_srq, ib_create_srq_user]
    fails: error-pointer
    creates: {kind: srq, uses: {pd: arg0}}
  - {names: [ib_destroy_srq, ib_destroy_srq_user], fails: nonzero, releases: srq}
  - names: [ib_create_qp, ib_create_qp_kernel]
    fails: error-pointer
    creates:
      kind: qp
      uses: {pd: arg0, send_cq: arg1->send_cq, recv_cq: arg1->recv_cq, srq: "arg1->srq?"}
  - names: [rdma_create_qp]
    fails: nonzero
    creates:
      kind: qp
      object: arg0->qp
      uses: {pd: arg1, send_cq: arg2->send_cq, recv_cq: arg2->recv_cq, srq: "arg2->srq?"}
    sleeps: true
  - {names: [ib_destroy_qp, ib_destroy_qp_user], fails: nonzero, releases: qp}
  - {names: [rdma_destroy_qp], releases: {kind: qp, object: arg0->qp, clears: true}, sleeps: true}
  - names: [ib_alloc_mr, ib_alloc_mr_integrity]
    fails: error-pointer
    creates: {kind: mr, uses: {pd: arg0}}
  - {names: [ib_dereg_mr, ib_dereg_mr_user], fails: nonzero, releases: mr}
  - names: [ib_mr_pool_init]
    fails: nonzero
    creates: {kind: mr-pool, on: arg1, uses: [arg0]}
    sleeps: true
  - {names: [ib_mr_pool_destroy], releases: {kind: mr-pool, on: arg1, uses: [arg0]}, sleeps: true}
  - {names: [ib_mr_pool_get], fails: null-pointer, creates: pooled-mr, sleeps: false}
  - {names: [ib_mr_pool_put], releases: {kind: pooled-mr, object: arg2}, sleeps: false}
  - names: [rdma_create_ah]
    fails: error-pointer
    creates: {kind: ah, uses: {pd: arg0}}
    sleeps: {arg: arg2, has_bits: 1}
  - {names: [rdma_create_user_ah], fails: error-pointer, creates: {kind: ah, uses: {pd: arg0}}}
  - names: [ib_create_ah_from_wc]
    fails: error-pointer
    creates: {kind: ah, uses: {pd: arg0}}
    sleeps: true
  - {names: [rdma_destroy_ah, rdma_destroy_ah_user], releases: ah, sleeps: {arg: arg1, has_bits: 1}}
  - {names: [__rdma_create_kernel_id], fails: error-pointer, creates: cm-id, sleeps: true}
  - {names: [rdma_create_user_id], fails: error-pointer, creates: cm-id}
  - {names: [rdma_destroy_id], releases: cm-id, sleeps: true}
  - {names: [ib_create_cm_id], fails: error-pointer, creates: ib-cm-id, sleeps: true}
  - {names: [ib_cm_insert_listen], fails: error-pointer, creates: ib-cm-id}
  - {names: [ib_destroy_cm_id], releases: ib-cm-id, sleeps: true}
  - {names: [iw_create_cm_id], fails: error-pointer, creates: iw-cm-id, sleeps: true}
  - {names: [iw_destroy_cm_id], releases: iw-cm-id, sleeps: true}
  - {names: [ib_register_mad_agent], fails: error-pointer, creates: mad-agent, sleeps: true}
  - {names: [ib_unregister_mad_agent], releases: mad-agent, sleeps: true}
  - names: [ib_create_send_mad]
    fails: error-pointer
    creates: send-mad
    sleeps: {arg: arg6, has_bits: 0x400}
  - {names: [ib_free_send_mad], releases: send-mad, sleeps: false}
  - {names: [ib_post_send_mad], fails: nonzero, hands_over: send-mad, sleeps: false}
  - names: [ib_umem_get]
    fails: error-pointer
    creates: umem
    sleeps: true
    does: {name: reserve, operands: {size: arg2}}
  - {names: [ib_umem_release], releases: {kind: umem, accepts_null: true}, sleeps: true}
  - {names: [rdma_get_gid_attr], fails: error-pointer, creates: gid-attr, sleeps: false}
  - names: [rdma_find_gid, rdma_find_gid_by_port, rdma_find_gid_by_filter]
    fails: error-pointer
    creates: gid-attr
  - {names: [rdma_put_gid_attr], releases: gid-attr, sleeps: false}
  - names: [ib_dma_map_single]
    tested_by: [ib_dma_mapping_error, dma_mapping_error]
    group: dma-map
    creates: dma-mapping
    does: {name: dma-map, operands: {address: result, size: arg2, direction: arg3}, writes: []}
  - names: [ib_dma_map_page]
    tested_by: [ib_dma_mapping_error, dma_mapping_error]
    group: dma-map
    creates: dma-mapping
    does: {name: dma-map, operands: {address: result, size: arg3, direction: arg4}, writes: []}
  - names: [ib_dma_unmap_single]
    releases: {kind: dma-mapping, object: arg1, accepts_null: true}
    does:
      - {name: dma-unmap, operands: {address: arg1, size: arg2, direction: arg3}, writes: []}
      - {name: dma-to-cpu, operands: {direction: arg3}, writes: []}
  - names: [ib_dma_unmap_page]
    releases: {kind: dma-mapping, object: arg1, accepts_null: true}
    does: {name: dma-unmap, operands: {address: arg1, size: arg2, direction: arg3}, writes: []}
  # A mapping that has failed needs no unmapping.
  - names: [ib_dma_mapping_error]
    fails: nonzero
    hands_over: {kind: dma-mapping, object: arg1, unless: zero}
  - names: [ib_dma_map_sg]
    fails: zero
    group: dma-map
    creates: {kind: sg-mapping, on: arg1}
    does: {name: dma-map-list, operands: {list: arg1, count: arg2, direction: arg3}, writes: []}
  - names: [ib_dma_unmap_sg]
    releases: {kind: sg-mapping, on: arg1}
    does:
      - {name: dma-unmap-list, operands: {list: arg1, count: arg2, direction: arg3}, writes: []}
      - {name: dma-to-cpu, operands: {direction: arg3}, writes: []}
  - names: [rdma_rw_ctx_init]
    fails: negative
    creates: {kind: rw-context, on: arg0}
    sleeps: true
  - {names: [rdma_rw_ctx_signature_init], fails: negative, creates: {kind: rw-context, on: arg0}}
  - {names: [rdma_rw_ctx_destroy], releases: {kind: rw-context, on: arg0}, sleeps: false}
  - {names: [rdma_rw_ctx_destroy_signature], releases: {kind: rw-context, on: arg0}}
  - names: [__uobj_alloc, rdma_restrack_get_byid, rdma_alloc_netdev, ib_uverbs_get_ucontext_file,
            ib_open_qp, ib_sa_join_multicast]
    fails: error-pointer
    creates: result
  - {names: [ib_create_qp_user], fails: error-pointer, creates: qp}
  - {names: [ib_close_qp], fails: nonzero, releases: qp}
  - {names: [ib_reg_user_mr], fails: error-pointer, creates: {kind: mr, uses: {pd: arg0}}}
  - {names: [ib_create_wq], fails: error-pointer, creates: {kind: wq, uses: {pd: arg0}}}
  - {names: [ib_destroy_wq_user], fails: nonzero, releases: wq}
  - {names: [ib_alloc_xrcd_user], fails: error-pointer, creates: xrcd}
  - {names: [ib_dealloc_xrcd_user], fails: nonzero, releases: xrcd}
  - names: [ib_umem_dmabuf_get, ib_umem_dmabuf_get_pinned, ib_umem_dmabuf_get_pinned_with_dma_device,
            ib_umem_dmabuf_get_pinned_revocable_and_lock, ib_umem_odp_get, ib_umem_odp_alloc_child,
            ib_umem_odp_alloc_implicit]
    fails: error-pointer
    creates: umem
  - {names: [ib_umem_odp_release], releases: umem}
  - {names: [rdma_hold_gid_attr], hands_over: gid-attr}
  - {names: [ib_sa_free_multicast], releases: multicast}
  - {names: [ib_free_recv_mad], releases: received-mad}
  - {names: [rdma_alloc_hw_stats_struct], fails: null-pointer, creates: memory}
  - {names: [rdma_free_hw_stats_struct], releases: {kind: memory, accepts_null: true}}
  - names: [rdma_user_mmap_entry_get, rdma_user_mmap_entry_get_pgoff]
    fails: null-pointer
    creates: mmap-reference
  - {names: [rdma_user_mmap_entry_put], releases: mmap-reference}
  - {names: [_ib_alloc_device], fails: null-pointer, creates: device}
  - {names: [ib_dealloc_device], releases: device}
  - {names: [ib_register_device], fails: nonzero, hands_over: device}
  - names: [ib_unregister_device_and_put, ib_del_sub_device_and_put]
    releases: device-reference
  - names: [ib_register_client, ib_port_register_client_groups]
    fails: nonzero
    creates: {kind: registration, on: arg0}
  - names: [ib_register_event_handler, ib_sa_register_client, rdma_link_register]
    fails: never
    creates: {kind: registration, on: arg0}
  - names: [ib_unregister_client, ib_port_unregister_client_groups, ib_unregister_event_handler,
            ib_sa_unregister_client, rdma_link_unregister]
    releases: {kind: registration, on: arg0}
  - names: [ib_dma_map_sg_attrs]
    fails: zero
    group: dma-map
    does: {name: dma-map-list, operands: {list: arg1, count: arg2, direction: arg3}, writes: []}
  - names: [ib_map_mr_sg]
    fails: negative
    succeeds: count
    sleeps: false
    does: {name: map-mr, operands: {list: arg1, count: arg2}}
  - names: [ib_map_mr_sg_zbva]
    fails: negative
    succeeds: count
    does: {name: map-mr, operands: {list: arg1, count: arg2}}
  - names: [ib_poll_cq]
    fails: negative
    succeeds: count
    role: borrows
    sleeps: false
    does: {name: poll-cq, writes: [arg2]}
  # Where a driver breaks a promise not to sleep, it is reported in the driver.
  - names: [ib_post_send, ib_post_recv, ib_post_srq_recv]
    fails: negative
    role: borrows
    sleeps: false
  - names: [ib_dma_unmap_sg_attrs]
    does: {name: dma-unmap-list, operands: {list: arg1, count: arg2, direction: arg3}, writes: []}
  - names: [ib_dma_sync_single_for_cpu]
    does: {name: dma-to-cpu, operands: {direction: arg3}, writes: []}
  - names: [ib_copy_from_udata]
    sleeps: true
    effect: none
    returns: {range: [-14, 0]}
    writes: {kind: user, to: arg0, size: arg2}
    units: {arg2: byte}
    does:
      - {name: copy-from-user, operands: {buffer: arg0, size: arg2}}
      - {name: copy, operands: {to: arg0, size: arg2}}
  - names: [uverbs_request]
    effect: none
    returns: {range: [-4095, 0]}
    writes: {kind: user, to: arg1, size: arg2}
    does: {name: copy-from-user, operands: {buffer: arg1, size: arg2}}
  - names: [uverbs_request_next]
    effect: args
    writes: {kind: user, to: arg1, size: arg2}
    does: {name: copy-from-user, operands: {buffer: arg1, size: arg2}}
  - names: [uverbs_request_start]
    effect: args
    writes: {kind: user, to: arg2, size: arg3}
    does: {name: copy-from-user, operands: {buffer: arg2, size: arg3}}
  - names: [_uverbs_copy_from, _uverbs_copy_from_or_zero]
    effect: none
    returns: {range: [-4095, 0]}
    writes: {kind: user, to: arg0, size: arg3}
    does: {name: copy-from-user, operands: {buffer: arg0, size: arg3}}
  - names: [ib_copy_to_udata]
    sleeps: true
    effect: none
    returns: {range: [-14, 0]}
    units: {arg2: byte}
    does:
      - {name: copy-to-user, operands: {buffer: arg1, size: arg2}}
      - {name: copy, operands: {from: arg1, size: arg2}}
  - {names: [uverbs_response], does: {name: copy-to-user, operands: {buffer: arg1, size: arg2}}}
  - names: [uverbs_copy_to, uverbs_copy_to_struct_or_zero]
    does: {name: copy-to-user, operands: {buffer: arg2, size: arg3}}
  - names: [rdma_bind_addr, rdma_listen, rdma_reject, rdma_disconnect]
    role: borrows
    sleeps: true
  - names: ["rdma_resolve_*", "rdma_connect*", "rdma_accept*", "rdma_set_*", rdma_init_qp_attr,
            "rdma_*lock_handler", ib_process_cq_direct, "ib_drain_*", "ib_modify_*", "ib_query_*",
            "ib_*tach_mcast", "ib_map_mr_sg*", ib_update_fast_reg_key, "ib_send_cm_*", ib_cm_listen,
            ib_cm_init_qp_attr, iw_cm_listen, iw_cm_connect, iw_cm_accept, ib_umem_find_best_pgsz,
            ib_umem_copy_from, "rdma_read_gid_*", rdma_rw_ctx_wrs]
    role: borrows
  - names: [rdma_notify, ib_req_notify_cq, "ib_dma_sync_*", rdma_rw_ctx_post]
    role: borrows
    sleeps: false
  # These fail only for an attribute that is not mandatory, or a file without a context.
  - {names: ["uverbs_attr_get*", ib_uverbs_get_ucontext], role: cannot_fail}
  - names: [ib_alloc_pd, "ib_dealloc_pd*", "ib_alloc_cq*", "__ib_alloc_cq*", ib_create_cq,
            "ib_destroy_cq*", ib_resize_cq, rdma_set_cq_moderation, "ib_create_qp*", ib_modify_qp,
            ib_modify_qp_with_udata, ib_query_qp, "ib_destroy_qp*", "ib_create_srq*", ib_modify_srq,
            ib_query_srq, "ib_destroy_srq*", "ib_alloc_mr*", ib_reg_user_mr, "ib_dereg_mr*",
            ib_drain_qp, ib_drain_sq, ib_drain_rq, ib_query_port, ib_attach_mcast, ib_detach_mcast,
            ib_register_device, ib_unregister_device, ib_register_client, ib_unregister_client,
            ib_register_event_handler, ib_unregister_event_handler, rdma_create_id,
            rdma_resolve_addr, rdma_resolve_route, rdma_connect, rdma_connect_ece,
            rdma_connect_locked, rdma_accept, rdma_accept_ece, rdma_set_service_type,
            rdma_set_ack_timeout, rdma_set_min_rnr_timer, rdma_lock_handler, rdma_join_multicast,
            rdma_leave_multicast]
    sleeps: true
  - {names: [ib_sa_path_rec_get], sleeps: {arg: arg6, has_bits: 0x400}}
  - names: [rdma_modify_ah, rdma_query_ah, ib_dispatch_event, "ib_dma_map_*", "ib_dma_unmap_*",
            ib_send_cm_rej, ib_free_recv_mad, ib_get_cached_pkey, rdma_query_gid]
    sleeps: false
  - names: [uverbs_get_flags32, uverbs_get_flags64, _uverbs_get_const_signed,
            _uverbs_get_const_unsigned]
    effect: none
    returns: {range: [-4095, 0]}
    writes: {kind: user, to: arg0}
  - {names: [uverbs_attr_get_alloced_ptr], effect: none, writes: {kind: user, to: result}}
  - names: [uverbs_attr_get_len]
    effect: none
    returns: {range: [-4095, 65535]}
    returns_user_data: true
  - names: [uverbs_attr_get_enum_id, uverbs_attr_ptr_get_array_size]
    effect: none
    returns_user_data: true
  - {names: [ib_umem_num_pages, ib_umem_num_dma_blocks], units: {result: page}}
  - names: [ib_device_ops.destroy_qp, ib_device_ops.destroy_cq, ib_device_ops.destroy_srq,
            ib_device_ops.dealloc_pd, ib_device_ops.dereg_mr, ib_device_ops.dealloc_ucontext,
            ib_device_ops.counter_dealloc]
    does: {name: destroy-in-driver, operands: {object: arg0}}
  - {names: [mlx5_core_create_cq], does: {name: publish, operands: {object: arg1}}}
  - {names: [mlx4_qp_alloc], does: {name: publish, operands: {object: arg2}}}
  - {names: [mlx4_cq_alloc], does: {name: publish, operands: {object: arg5}}}
  - {names: [mlx4_srq_alloc], does: {name: publish, operands: {object: arg6}}}
  - {names: [rdma_restrack_new], fails: never, creates: {kind: tracking-entry, on: arg0}}
  - {names: [rdma_restrack_put], releases: {kind: tracking-entry, on: arg0}}
  - names: [rdma_restrack_del]
    releases: {kind: tracking-entry, on: arg0}
    does: {name: untrack, operands: {object: arg0}}
  - names: [ib_device_get_netdev, ib_get_net_dev_by_params]
    fails: null-pointer
    creates: netdev-reference
  - names: [ib_device_get_by_index, ib_device_get_by_name, ib_device_get_by_netdev]
    fails: null-pointer
    creates: device-reference
  - {names: [ib_device_try_get], hands_over: device-reference}
  - {names: [ib_device_put], releases: device-reference}

user_data: [ib_udata.inlen, ib_udata.outlen, ib_udata.inbuf, ib_udata.outbuf, uverbs_ptr_attr.len,
            uverbs_ptr_attr.data, vm_area_struct.vm_pgoff]
peer_data: [sk_buff.data, sk_buff.len, ib_wc.byte_len, ib_mad_recv_buf.mad,
            ib_cm_event.private_data, rdma_conn_param.private_data, rdma_ud_param.private_data,
            rdma_conn_param.private_data_len, iw_cm_event.private_data,
            iw_cm_event.private_data_len]

units:
  byte: [ib_sge.length, ib_wc.byte_len, ib_udata.inlen, ib_udata.outlen, ib_umem.length,
         ib_mr.length]
  page: [vm_area_struct.vm_pgoff]

# A plain folder that uses more of these than of user space's is taken for kernel code.
signs: [mutex_lock, mutex_unlock, mutex_lock_interruptible, mutex_trylock, spin_lock, spin_unlock,
        spin_lock_irq, spin_lock_irqsave, spin_lock_bh, down_read, down_write, rcu_read_lock,
        kmalloc, kzalloc, kcalloc, kfree, printk, pr_err, msleep, copy_from_user, copy_to_user,
        INIT_WORK, queue_work, schedule_work, timer_setup, IS_ERR, ib_alloc_pd, ib_alloc_cq,
        ib_create_qp, ib_post_send, ib_post_recv, ib_copy_from_udata, ib_copy_to_udata,
        ib_dma_map_single, ib_dma_map_sg, ib_map_mr_sg, rdma_connect_locked]
