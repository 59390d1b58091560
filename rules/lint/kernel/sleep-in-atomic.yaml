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
    - {members: [ib_device_ops.create_ah], arg: arg1, within: flags, lacks_bits: 1,
       flag: RDMA_CREATE_AH_SLEEPABLE, null_arg: arg2}
    - {members: [ib_device_ops.destroy_ah], arg: arg1, lacks_bits: 1, flag: RDMA_DESTROY_AH_SLEEPABLE}
    # The core's own promises, which the functions' entries pass on to its callers.
    - functions: [ib_post_send_mad, ib_free_send_mad, ib_free_recv_mad, ib_send_cm_rej, rdma_notify,
                  ib_dispatch_event, ib_mr_pool_get, ib_mr_pool_put, ib_get_cached_pkey,
                  rdma_query_gid, rdma_get_gid_attr, rdma_put_gid_attr, rdma_modify_ah,
                  rdma_query_ah, rdma_rw_ctx_post, rdma_rw_ctx_destroy]
    - {functions: [rdma_create_ah], arg: arg2, lacks_bits: 1, flag: RDMA_CREATE_AH_SLEEPABLE}
    - {functions: [rdma_destroy_ah_user], arg: arg1, lacks_bits: 1, flag: RDMA_DESTROY_AH_SLEEPABLE}
    - {functions: [ib_create_send_mad], arg: arg6, lacks_bits: 0x400, flag: __GFP_DIRECT_RECLAIM}

  sleeping:
    # Any function outside the index that is given __GFP_DIRECT_RECLAIM.
    - {arg_type: gfp_t, has_bits: 0x400}
