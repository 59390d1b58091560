# Which of the kernel's general functions may sleep.
applies_to: kernel

functions:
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
    sleeps: true
  # Memory.
  - names: [vmalloc, vzalloc, vmalloc_*, vzalloc_*, vmap, vunmap, ioremap*, kmap,
            kmem_cache_destroy, dma_pool_create, dma_pool_destroy, get_user_pages,
            pin_user_pages, pin_user_pages_fast, copy_from_user, copy_to_user, _copy_from_user,
            _copy_to_user, clear_user, memdup_user, vmemdup_user, strndup_user, mmput,
            zap_vma_ptes, remap_pfn_range]
    sleeps: true
  # With GFP_KERNEL these drop the xarray's lock themselves, or only keep the flags.
  - names: [__xa_*, xas_nomem, __xas_nomem, xa_init_flags, mapping_set_gfp_mask, gfpflags_*,
            gfp_*, kmalloc_type, memalloc_*, sk_gfp_mask, current_gfp_context, trace_*]
    sleeps: false
  # Devices, files and sockets.
  - names: [register_netdev*, unregister_netdev, unregister_netdevice_notifier, device_add,
            device_del, device_register, device_unregister, sysfs_create_*, sysfs_remove_*,
            debugfs_create_*, debugfs_remove*, kernel_bind, kernel_connect, kernel_accept,
            kernel_listen, kernel_sock_shutdown, sock_create*, sock_release, dev_open, dev_close,
            dev_set_mtu, dev_change_flags, scsi_remove_host, scsi_scan_target,
            blk_mq_freeze_queue, blk_mq_quiesce_queue, nvme_quiesce_*_queue*, nvme_stop_ctrl,
            nvmet_sq_destroy, target_wait_for_sess_cmds, mlx5_cmd_exec, mlx5_cmd_do, __mlx4_cmd]
    sleeps: true
