# Logging, and the checks that the kernel's macros make on their own.
applies_to: kernel

functions:
  - names: [printk, _printk, vprintk, _printk_deferred, _dev_emerg, _dev_alert, _dev_crit, _dev_err,
            _dev_warn, _dev_notice, _dev_info, _dev_printk, __dynamic_pr_debug, __dynamic_dev_dbg,
            __dynamic_netdev_dbg, __dynamic_ibdev_dbg, netdev_printk, netdev_err, netdev_warn,
            netdev_notice, netdev_info, ibdev_printk, ibdev_emerg, ibdev_alert, ibdev_crit,
            ibdev_err, ibdev_warn, ibdev_notice, ibdev_info, print_hex_dump, dump_stack,
            seq_printf, seq_puts, seq_putc]
    effect: none
  - names: [__compiletime_assert_*, __bad_*, __write_overflow*, __read_overflow*]
    effect: none
    plumbing: true
  - names: [__warn_printk, ___ratelimit, __might_sleep, __might_resched, __might_fault,
            __cant_sleep, might_resched, kasan_check_read, kasan_check_write, kcsan_check_access,
            instrument_*, lock_acquire, lock_release, lockdep_rcu_suspicious, rcu_is_watching,
            debug_lockdep_rcu_enabled, rcu_read_lock_held, rcu_read_lock_bh_held,
            rcu_read_lock_sched_held, rcu_read_lock_any_held, srcu_read_lock_held,
            lockdep_rtnl_is_held, trace_hardirqs_on, trace_hardirqs_off, warn_bogus_irq_restore,
            fortify_memcpy_chk, fortify_memset_chk, __fortify_report, check_copy_size,
            check_object_size, alloc_tag_save, alloc_tag_restore, mem_alloc_profiling_enabled,
            __init_work, debug_smp_processor_id, __this_cpu_preempt_check, arch_static_branch,
            arch_static_branch_jump, static_key_count, ____wrong_branch_error,
            __list_add_valid_or_report, __list_del_entry_valid_or_report, refcount_warn_saturate,
            ftrace_likely_update, __chk_user_ptr, __chk_io_ptr]
    effect: none
    plumbing: true
  - names: [__must_check_overflow]
    effect: none
    plumbing: true
    returns: {arg: arg0}
  - names: [get_current]
    returns: valid
    effect: none
    plumbing: true
  # A tracepoint runs its probes with preemption off, and leaves nothing behind.
  - names: [trace_*]
    effect: none
