applies_to: kernel

rules:
  - id: sleep-in-atomic
    summary: a call may sleep where sleeping is not allowed
    contract: >-
      Nothing that may sleep runs under a spinlock or an RCU read lock, with interrupts, bottom
      halves or preemption off, in the done handler of an IB_POLL_SOFTIRQ CQ, in a comp_handler, a
      QP, CQ or SRQ event handler, an interrupt, a tasklet or a timer, or in a driver method that
      its callers use from there. Where gfp flags, a *_SLEEPABLE flag or a boolean decide, each
      call is judged by its own arguments.
    advice: >-
      Make the call outside the atomic section or from a work item, or use its form that does not
      sleep.
    wrong: |
      /* The CQ was made with IB_POLL_SOFTIRQ. */
      static void recv_done(struct ib_cq *cq, struct ib_wc *wc)
      {
              if (wc->status != IB_WC_SUCCESS)
                      rdma_disconnect(queue_of(cq)->cm_id);
      }
    right: |
      static void recv_done(struct ib_cq *cq, struct ib_wc *wc)
      {
              if (wc->status != IB_WC_SUCCESS)
                      schedule_work(&queue_of(cq)->disconnect_work);
      }
    checker: calling-context
    settings:
      calls: sleeping
      effect: may sleep
      waits_for: [mutex, rwsem, semaphore]
      under: [spinlock, rwlock, rcu, irq, bottom_half, preempt]
      in: [softirq, hardirq]
      methods: atomic_methods
      context_tests: [in_interrupt, in_task, in_atomic, in_softirq, in_serving_softirq, preemptible]

tables:
  atomic_methods:
    - members: [ib_device_ops.post_send, ib_device_ops.post_recv, ib_device_ops.post_srq_recv,
                ib_device_ops.poll_cq, ib_device_ops.req_notify_cq, ib_device_ops.modify_ah,
                ib_device_ops.query_ah]
    - {members: [ib_device_ops.create_ah], arg: 1, within: flags, lacks_bits: 1,
       flag: RDMA_CREATE_AH_SLEEPABLE, null_arg: 2}
    - {members: [ib_device_ops.destroy_ah], arg: 1, lacks_bits: 1, flag: RDMA_DESTROY_AH_SLEEPABLE}
    # The core's own promises, which the table below passes on to its callers.
    - functions: [ib_post_send_mad, ib_free_send_mad, ib_free_recv_mad, ib_send_cm_rej, rdma_notify,
                  ib_dispatch_event, ib_mr_pool_get, ib_mr_pool_put, ib_get_cached_pkey,
                  rdma_query_gid, rdma_get_gid_attr, rdma_put_gid_attr, rdma_modify_ah,
                  rdma_query_ah, rdma_rw_ctx_post, rdma_rw_ctx_destroy]
    - {functions: [rdma_create_ah], arg: 2, lacks_bits: 1, flag: RDMA_CREATE_AH_SLEEPABLE}
    - {functions: [rdma_destroy_ah_user], arg: 1, lacks_bits: 1, flag: RDMA_DESTROY_AH_SLEEPABLE}
    - {functions: [ib_create_send_mad], arg: 6, lacks_bits: 0x400, flag: __GFP_DIRECT_RECLAIM}

  sleeping:
    # The scheduler, and waits.
    - names: [might_sleep, __might_sleep, might_fault, __might_fault, cond_resched, schedule,
              schedule_timeout*, io_schedule*, yield, msleep*, ssleep, usleep_range*, fsleep,
              wait_for_completion*, wait_woken, wait_on_bit*, out_of_line_wait_on_bit*,
              synchronize_*, rcu_barrier, srcu_barrier, flush_work, flush_delayed_work,
              flush_workqueue, __flush_workqueue, drain_workqueue, destroy_workqueue,
              alloc_workqueue, cancel_work_sync, cancel_delayed_work_sync, disable_work_sync,
              disable_delayed_work_sync, kthread_stop, kthread_create_on_node, kthread_park,
              kthread_flush_work*, kthread_cancel_*_sync, kthread_destroy_worker, tasklet_kill,
              napi_disable, irq_poll_disable, disable_irq, free_irq, request_irq,
              request_threaded_irq, blocking_notifier_*, request_firmware, __request_module]
    # Memory. 0x400 is __GFP_DIRECT_RECLAIM.
    - {arg_type: gfp_t, has_bits: 0x400}
    - names: [vmalloc, vzalloc, vmalloc_*, vzalloc_*, vmap, vunmap, ioremap*, kmap,
              kmem_cache_destroy, dma_pool_create, dma_pool_destroy, get_user_pages,
              pin_user_pages, pin_user_pages_fast, copy_from_user, copy_to_user, _copy_from_user,
              _copy_to_user, clear_user, memdup_user, vmemdup_user, strndup_user, mmput,
              zap_vma_ptes, remap_pfn_range]
    # With GFP_KERNEL these drop the xarray's lock themselves, or only keep the flags.
    - names: [__xa_*, xas_nomem, __xas_nomem, xa_init_flags, mapping_set_gfp_mask, gfpflags_*,
              gfp_*, kmalloc_type, memalloc_*, sk_gfp_mask, current_gfp_context, trace_*]
      never: true
    # Devices, files and sockets.
    - names: [register_netdev*, unregister_netdev, unregister_netdevice_notifier, device_add,
              device_del, device_register, device_unregister, sysfs_create_*, sysfs_remove_*,
              debugfs_create_*, debugfs_remove*, kernel_bind, kernel_connect, kernel_accept,
              kernel_listen, kernel_sock_shutdown, sock_create*, sock_release, dev_open, dev_close,
              dev_set_mtu, dev_change_flags, scsi_remove_host, scsi_scan_target,
              blk_mq_freeze_queue, blk_mq_quiesce_queue, nvme_quiesce_*_queue*, nvme_stop_ctrl,
              nvmet_sq_destroy, target_wait_for_sess_cmds, mlx5_cmd_exec, mlx5_cmd_do, __mlx4_cmd]

    # Verbs.
    - names: [ib_alloc_pd, __ib_alloc_pd, ib_dealloc_pd*, ib_alloc_cq*, __ib_alloc_cq*, ib_free_cq,
              ib_create_cq, __ib_create_cq, ib_destroy_cq*, ib_resize_cq, rdma_set_cq_moderation,
              ib_cq_pool_get, ib_create_qp*, ib_modify_qp, ib_modify_qp_with_udata, ib_query_qp,
              ib_destroy_qp*, ib_create_srq*, ib_modify_srq, ib_query_srq, ib_destroy_srq*,
              ib_alloc_mr*, ib_reg_user_mr, ib_dereg_mr*, ib_drain_qp, ib_drain_sq, ib_drain_rq,
              ib_query_port, ib_attach_mcast, ib_detach_mcast, ib_create_ah_from_wc,
              ib_mr_pool_init, ib_mr_pool_destroy, rdma_rw_ctx_init, ib_umem_get, ib_umem_release,
              ib_copy_from_udata, ib_copy_to_udata, ib_register_device, ib_unregister_device,
              ib_register_client, ib_unregister_client, ib_register_event_handler,
              ib_unregister_event_handler, ib_register_mad_agent, ib_unregister_mad_agent,
              ib_create_cm_id, ib_destroy_cm_id, iw_create_cm_id]
    - names: [rdma_create_id, __rdma_create_kernel_id, rdma_destroy_id, rdma_bind_addr,
              rdma_resolve_addr, rdma_resolve_route, rdma_listen, rdma_connect, rdma_connect_ece,
              rdma_connect_locked, rdma_accept, rdma_accept_ece, rdma_reject, rdma_disconnect,
              rdma_create_qp, rdma_destroy_qp, rdma_set_service_type, rdma_set_ack_timeout,
              rdma_set_min_rnr_timer, rdma_lock_handler, rdma_join_multicast, rdma_leave_multicast]
    - {names: [rdma_create_ah], arg: 2, has_bits: 1}
    - {names: [rdma_destroy_ah, rdma_destroy_ah_user], arg: 1, has_bits: 1}
    - {names: [ib_create_send_mad], arg: 6, has_bits: 0x400}
    - {names: [ib_sa_path_rec_get], arg: 6, has_bits: 0x400}
    # Where a driver breaks one of these promises, it is reported in the driver.
    - names: [ib_post_send, ib_post_recv, ib_post_srq_recv, ib_poll_cq, ib_req_notify_cq,
              rdma_modify_ah, rdma_query_ah, ib_dispatch_event, ib_map_mr_sg, ib_dma_map_*,
              ib_dma_unmap_*, ib_dma_sync_*, ib_mr_pool_get, ib_mr_pool_put, rdma_rw_ctx_post,
              rdma_rw_ctx_destroy, rdma_notify, ib_send_cm_rej, ib_post_send_mad, ib_free_send_mad,
              ib_free_recv_mad, ib_get_cached_pkey, rdma_query_gid, rdma_get_gid_attr,
              rdma_put_gid_attr, ib_cq_pool_put]
      never: true
