# Where the kernel runs callbacks, and how a task goes to sleep.
applies_to: kernel

callbacks:
  - members: [work_struct.func, kthread_work.func]
    context: process
  - members: [timer_list.function, tasklet_struct.func, tasklet_struct.callback,
              callback_head.func]
    context: softirq
  - members: [hrtimer.function, irq_work.func]
    context: hardirq
  - members: [napi_struct.poll, irq_poll.poll, packet_type.func, udp_tunnel_sock_cfg.encap_rcv]
    context: softirq
    receives: true
  - members: [net_device_ops.ndo_start_xmit, net_device_ops.ndo_tx_timeout,
              net_device_ops.ndo_set_rx_mode]
    context: softirq
  - members: [sock.sk_data_ready]
    context: softirq
    receives: true
  - members: [sock.sk_state_change, sock.sk_write_space, sock.sk_error_report]
    context: softirq
  # A socket's family is chosen at run time, and nearly all families lie outside the RDMA code.
  - members: [proto.*, proto_ops.*]
    context: process
  - members: [net_device_ops.*, file_operations.*, notifier_block.notifier_call]
    open: true
    per_object: true

  # RDMA
  - members: [ib_device_ops.*, rvt_driver_provided.*]
    per_driver: true
  - members: [ib_cqe.done]
    receives: true
    per_object: true
    queue:
      made_by: [ib_alloc_cq, __ib_alloc_cq, ib_alloc_cq_any, __ib_alloc_cq_any, ib_cq_pool_get]
      contexts:
        IB_POLL_SOFTIRQ: softirq
        IB_POLL_WORKQUEUE: process
        IB_POLL_UNBOUND_WORKQUEUE: process
        IB_POLL_DIRECT: caller
      run_directly_by: [ib_process_cq_direct]
      sides:
        ib_send_wr.wr_cqe: ib_qp_init_attr.send_cq
        ib_recv_wr.wr_cqe: ib_qp_init_attr.recv_cq
  - members: [ib_cq.comp_handler]
    context: hardirq
    receives: true
    per_object: true
  - members: [ib_cq.event_handler, ib_qp.event_handler, ib_qp.registered_event_handler,
              ib_srq.event_handler, ib_wq.event_handler]
    context: hardirq
    per_object: true
  - members: [rdma_cm_id.event_handler, ib_cm_id.cm_handler, iw_cm_id.cm_handler,
              ib_sa_query.callback, ib_sa_path_query.callback, ib_sa_mcmember_query.callback,
              ib_sa_multicast.callback, ib_event_handler.handler]
    per_object: true
  - members: [ib_mad_agent.recv_handler]
    context: process
    receives: true
    per_object: true
  - members: [ib_mad_agent.send_handler]
    context: process
    per_object: true

functions:
  - names: [init_timer_key, init_timer_on_stack_key, timer_init_key]
    calls_back: {arg: arg1, context: softirq, stored_in: timer_list.function}
    writes: {to: arg0}
    effect: none
  - names: [tasklet_setup]
    calls_back: {arg: arg1, context: softirq, stored_in: tasklet_struct.callback}
  - names: [tasklet_init]
    calls_back: {arg: arg1, context: softirq, stored_in: tasklet_struct.func, data: arg2}
  - names: [call_rcu, call_rcu_hurry]
    calls_back: {arg: arg1, context: softirq, data: arg0}
  - names: [call_srcu]
    calls_back: {arg: arg2, context: softirq, data: arg1}
  - names: [netif_napi_add_weight, netif_napi_add_weight_locked]
    calls_back: {arg: arg2, context: softirq, stored_in: napi_struct.poll}
  - names: [irq_poll_init]
    calls_back: {arg: arg2, context: softirq, stored_in: irq_poll.poll}
  - names: [kthread_create_on_node, kthread_create_on_cpu]
    calls_back: {arg: arg0, context: process, data: arg1}
    returns: valid_or_error
  - names: [request_irq]
    calls_back: {arg: arg1, context: hardirq, data: arg4}
    effect: shared
  - names: [request_threaded_irq]
    calls_back: [{arg: arg1, context: hardirq, data: arg5}, {arg: arg2, context: process, data: arg5}]
  - names: [devm_request_threaded_irq, pci_request_irq]
    calls_back: [{arg: arg2, context: hardirq}, {arg: arg3, context: process}]
  - names: [smp_call_function_single]
    calls_back: {arg: arg1, context: hardirq, data: arg2}
  - names: [sort]
    calls_back: [{arg: arg3, context: caller}, {arg: arg4, context: caller}]
  - names: [bsearch]
    calls_back: {arg: arg4, context: caller}
  - names: [list_sort, device_for_each_child, tcp_read_sock]
    calls_back: {arg: arg2, context: caller}
  - names: [idr_for_each, netdev_walk_all_upper_dev_rcu, netdev_walk_all_lower_dev_rcu]
    calls_back: {arg: arg1, context: caller}
  # Its own call of `release` would mix the contexts of all its users.
  - names: [kref_put]
    calls_back: {arg: arg1, context: caller, data: arg0}

  - names: [schedule_work, schedule_delayed_work]
    calls_back: {arg: arg0, context: process, in_object: true}
  - names: [queue_work, queue_delayed_work, mod_delayed_work, schedule_work_on, kthread_queue_work]
    calls_back: {arg: arg1, context: process, in_object: true}
  - names: [queue_work_on, queue_delayed_work_on, mod_delayed_work_on, queue_work_node]
    calls_back: {arg: arg2, context: process, in_object: true}
  - names: [tasklet_schedule, tasklet_hi_schedule, mod_timer, add_timer]
    calls_back: {arg: arg0, context: softirq, in_object: true}
  - names: [queue_work_on, queue_delayed_work_on, mod_delayed_work_on, queue_work_node,
            kthread_queue_work, __tasklet_schedule, __tasklet_hi_schedule, mod_timer, add_timer,
            del_timer, timer_delete, cancel_delayed_work, complete, complete_all, __wake_up,
            wake_up_process, wake_up_bit, __napi_schedule, irq_poll_sched]
    effect: args

  - names: [prepare_to_wait, prepare_to_wait_exclusive, prepare_to_wait_event]
    task_state: not_running
    effect: args
  - names: [prepare_to_wait_event]
    task_state_if_zero: true
  # These are macros that store to current->__state.
  - names: [set_current_state, __set_current_state, set_current_state(TASK_RUNNING),
            __set_current_state(TASK_RUNNING)]
    calls: [get_current]
    task_state: not_running
    returns: valid
    effect: none
    plumbing: true
  - names: [set_current_state(TASK_RUNNING), __set_current_state(TASK_RUNNING)]
    task_state: running
  - names: [finish_wait]
    task_state: running
    effect: args
  - names: [schedule, schedule_timeout, schedule_timeout_interruptible, io_schedule,
            schedule_timeout_uninterruptible, io_schedule_timeout, msleep, msleep_interruptible,
            usleep_range_state, wait_woken]
    task_state: running
    effect: shared
  - names: [wait_for_completion, wait_for_completion_timeout, wait_for_completion_interruptible,
            wait_for_completion_interruptible_timeout, wait_for_completion_killable,
            wait_for_completion_killable_timeout, flush_work, flush_delayed_work,
            __flush_workqueue, drain_workqueue, cancel_work_sync, cancel_delayed_work_sync,
            del_timer_sync, timer_delete_sync, synchronize_rcu, synchronize_srcu, synchronize_irq,
            tasklet_kill, rcu_barrier]
    effect: shared
