# The parts that the kernel's general functions play in lint's rules.
applies_to: kernel

functions:
  - {names: [dma_mapping_error], fails: nonzero}
  - names: [copy_from_user]
    does:
      - {name: copy-from-user, operands: {buffer: arg0, size: arg2}}
      - {name: copy, operands: {to: arg0, size: arg2}}
  - {names: [__copy_from_user], does: {name: copy-from-user, operands: {buffer: arg0, size: arg2}}}
  - names: [copy_struct_from_user]
    does: {name: copy-from-user, operands: {buffer: arg0, size: arg1}}
  - names: [memdup_user]
    does:
      - {name: copy-from-user, operands: {buffer: result, size: arg1}}
      - {name: allocate, operands: {size: arg1}}
  - {names: [copy_from_sockptr], does: {name: copy-from-user, operands: {buffer: arg0, size: arg2}}}
  - names: [uverbs_attr_get_alloced_ptr]
    does: {name: copy-from-user, operands: {buffer: result, size: -1}}
  - {names: [nla_data], does: {name: copy-from-user, operands: {buffer: result, size: -1}}}
  - names: [xdr_inline_decode]
    does: {name: take-from-packet, operands: {buffer: result, size: arg1}}
  - {names: [skb_copy_bits], does: {name: take-from-packet, operands: {buffer: arg2, size: arg3}}}
  - {names: [vmemdup_user], does: {name: copy-from-user, operands: {buffer: result, size: arg1}}}
  - names: [copy_to_user]
    does:
      - {name: copy-to-user, operands: {buffer: arg1, size: arg2}}
      - {name: copy, operands: {from: arg1, size: arg2}}
  - {names: [__copy_to_user], does: {name: copy-to-user, operands: {buffer: arg1, size: arg2}}}
  # `to` and `from` are the buffers in the kernel's memory.
  - names: [memcpy, memmove, __builtin_memcpy, __builtin_memmove, memcmp]
    does: {name: copy, operands: {to: arg0, from: arg1, size: arg2}}
  - {names: [memset, __builtin_memset], does: {name: copy, operands: {to: arg0, size: arg2}}}
  - {names: [kmemdup, kmemdup_noprof], does: {name: copy, operands: {from: arg0, size: arg1}}}
  - {names: [skb_put, skb_pull], does: {name: copy, operands: {size: arg1}}}
  - names: [kmalloc, kmalloc_noprof, kzalloc, kzalloc_noprof]
    does: {name: allocate, operands: {size: arg0, flags: arg1}}
  - names: [vmalloc, vmalloc_noprof, vzalloc, vzalloc_noprof, __kvmalloc_node_noprof]
    does: {name: allocate, operands: {size: arg0}}
  - {names: ["list_add*", __list_add, "list_move*", "hlist_add*", llist_add], role: keeps}
  - names: [kref_put, "kref_put_*", "refcount_dec_*", "refcount_sub_*", "atomic_dec_*"]
    role: drops_reference
  - {names: [ERR_PTR, ERR_CAST], role: makes_error}
  - {names: [IS_ERR, IS_ERR_OR_NULL, PTR_ERR_OR_ZERO], role: tests_error, does: {name: test-error}}
  - {names: [snprintf], does: {name: format, operands: {to: arg0, size: arg1, format: arg2}}}
  - names: [scnprintf]
    does: {name: copy-string, operands: {to: arg0, size: arg1}}
  - names: [strscpy, sized_strscpy, strlcpy, strncpy, nla_strscpy]
    does: {name: copy-string, operands: {to: arg0, size: arg2}}
  - {names: [simple_read_from_buffer], does: {name: copy, operands: {from: arg3, size: arg4}}}

  # Work that runs later.
  - names: [schedule_work, schedule_delayed_work, mod_timer, add_timer, tasklet_schedule,
            tasklet_hi_schedule, hrtimer_start]
    does: {name: start-work, operands: {work: arg0}}
  - names: [queue_work, queue_delayed_work, mod_delayed_work]
    does: {name: start-work, operands: {queue: arg0, work: arg1}}
  - names: [queue_work_on, queue_delayed_work_on, mod_delayed_work_on]
    does: {name: start-work, operands: {queue: arg1, work: arg2}}
  - names: ["cancel_work*", "cancel_delayed_work*", flush_work, flush_delayed_work, "del_timer*",
            "timer_delete*", tasklet_kill, hrtimer_cancel]
    does: {name: stop-work, operands: {work: arg0}}
  - names: [disable_work_sync, disable_delayed_work_sync, "timer_shutdown*", tasklet_disable]
    does: [{name: stop-work, operands: {work: arg0}}, {name: bar-work}]
  - names: [cancel_work, cancel_delayed_work, del_timer, timer_delete]
    does:
      - {name: stop-work, operands: {work: arg0}}
      - {name: cancel-work, operands: {work: arg0}}
  - {names: [free_irq], does: {name: stop-work, operands: {data: arg1}}}
  - {names: [pci_free_irq], does: {name: stop-work, operands: {data: arg2}}}
  - {names: [request_irq], does: {name: request-interrupt, operands: {handler: arg1, data: arg4}}}
  - names: [request_threaded_irq]
    does: {name: request-interrupt, operands: {handler: arg1, data: arg5}}
  - {names: [pci_request_irq], does: {name: request-interrupt, operands: {handler: arg2, data: arg4}}}
  - names: [flush_workqueue, __flush_workqueue, drain_workqueue]
    does: {name: drain-queue, operands: {queue: arg0}}

  # Where others can find an object, and what has to be ready by then.
  - {names: [xa_insert, xa_insert_irq, xa_insert_bh], does: {name: publish, operands: {object: arg2}}}
  - names: [xa_alloc, xa_alloc_irq, xa_alloc_bh, xa_alloc_cyclic, xa_alloc_cyclic_irq]
    does: {name: publish, operands: {object: arg2}}
  - names: [xa_store, xa_store_irq, xa_store_bh]
    does: {name: store-in-table, operands: {object: arg2}}
  - names: [list_add, list_add_tail, list_add_rcu, list_add_tail_rcu, hlist_add_head,
            hlist_add_head_rcu, rb_insert_color]
    does: {name: enlist, operands: {object: arg0}}
  - {names: [idr_alloc, idr_alloc_cyclic], does: {name: enlist, operands: {object: arg1}}}
  - {names: [__xa_store], does: {name: enlist, operands: {object: arg2}}}
  - names: [radix_tree_insert, __xa_insert, __xa_alloc]
    does: {name: enter-in-table, operands: {object: arg2}}
  - names: [list_del, list_del_init, list_del_rcu, hlist_del, hlist_del_init, hlist_del_rcu,
            rb_erase, list_move, list_move_tail]
    does: {name: withdraw, operands: {object: arg0}}
  - names: [refcount_set, init_completion, __raw_spin_lock_init, __mutex_init, __init_rwsem,
            __rwlock_init, sema_init, __init_waitqueue_head, init_timer_key, tasklet_setup,
            tasklet_init, xa_init_flags]
    does: {name: set-up, operands: {object: arg0}}
  - names: [kref_init]
    hands_over: memory
    does: [{name: set-up, operands: {object: arg0}}, {name: first-reference, operands: {object: arg0}}]
  - {names: [kref_get], does: {name: get-reference, operands: {object: arg0}}}
  - {names: [kref_get_unless_zero], does: {name: try-reference, operands: {object: arg0}}}
  - {names: [kref_put], does: {name: put-reference, operands: {object: arg0, release: arg1}}}
  - {names: [atomic_inc, atomic64_inc, refcount_inc], does: {name: raise-count, operands: {object: arg0}}}
  - names: ["atomic_dec*", "atomic64_dec*", "refcount_dec*"]
    does: {name: lower-count, operands: {object: arg0}}
  - names: [refcount_dec_and_test, atomic_dec_and_test]
    does: [{name: lower-count, operands: {object: arg0}}, {name: drop-reference}]
  - {names: [svc_xprt_put, kobject_put, put_device], does: {name: drop-reference}}
  - {names: [__refcount_add], does: {name: raise-count, operands: {object: arg1}}}
  - names: [list_add, list_add_tail, list_move, list_move_tail]
    does: {name: add-to-list, operands: {head: arg1}}
  - names: [dma_alloc_coherent]
    does: {name: reserve, operands: {size: arg1}}
  - {names: [vmalloc_user, vmalloc_user_noprof], does: {name: reserve, operands: {size: arg0}}}
  - names: [kfree, kvfree, vfree, bitmap_free, kfree_skb, destroy_workqueue, iounmap, sock_release,
            kmem_cache_destroy, mempool_destroy, dma_pool_destroy, ib_umem_release, ib_free_cq,
            ib_dealloc_pd, ib_dereg_mr, rdma_destroy_id, ib_destroy_cm_id, ib_unregister_mad_agent]
    does: {name: free, operands: {object: arg0}}
  - {names: [kmem_cache_free, dma_pool_free], does: {name: free, operands: {object: arg1}}}
  - {names: [dma_free_coherent], does: {name: free, operands: {object: arg2}}}
  - names: [dev_queue_xmit, netif_rx, netif_receive_skb]
    does: {name: send-buffer, operands: {buffer: arg0}}
  - names: [napi_gro_receive, netlink_unicast, nlmsg_unicast]
    does: {name: send-buffer, operands: {buffer: arg1}}
  - {names: [cxgb4_ofld_send, cxgb4_l2t_send], does: {name: offer-buffer, operands: {buffer: arg1}}}
  - {names: [ip_local_out, ip6_local_out], does: {name: send-buffer, operands: {buffer: arg2}}}
