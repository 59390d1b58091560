# The kernel's lock primitives, without PREEMPT_RT. Where a name is a macro, the entry is for the
# function below it, so that every configuration is covered.
applies_to: kernel

functions:
  # Mutexes
  - names: [mutex_lock, mutex_lock_nested, _mutex_lock_nest_lock, mutex_lock_io,
            mutex_lock_io_nested, rt_mutex_lock, rt_mutex_lock_nested]
    locks: {acquire: mutex, arg: arg0}
    effect: none
  - names: [mutex_lock_interruptible, mutex_lock_interruptible_nested, mutex_lock_killable,
            mutex_lock_killable_nested]
    locks: {acquire: mutex, arg: arg0, when: zero}
    returns: {range: [-4095, 0]}
    effect: none
  - names: [mutex_trylock, rt_mutex_trylock]
    locks: {acquire: mutex, arg: arg0, when: nonzero, try: true}
    returns: {range: [0, 1]}
    effect: none
  - names: [mutex_unlock, rt_mutex_unlock]
    locks: {release: mutex, arg: arg0}
    effect: none
  - names: [refcount_dec_and_mutex_lock, atomic_dec_and_mutex_lock]
    locks: {acquire: mutex, arg: arg1, when: nonzero}
    effect: args
  - names: [dma_resv_lock]
    locks: {acquire: mutex, arg: arg0, member: lock}
    effect: none
  - names: [dma_resv_unlock]
    locks: {release: mutex, arg: arg0, member: lock}
    effect: none
  - names: [device_lock]
    locks: {acquire: mutex, arg: arg0, member: mutex}
    effect: none
  - names: [device_unlock]
    locks: {release: mutex, arg: arg0, member: mutex}
    effect: none

  - names: [rtnl_lock]
    locks: {acquire: mutex, name: "&rtnl_mutex"}
    effect: none
  - names: [rtnl_lock_killable]
    locks: {acquire: mutex, name: "&rtnl_mutex", when: zero}
    effect: none
  - names: [rtnl_trylock]
    locks: {acquire: mutex, name: "&rtnl_mutex", when: nonzero, try: true}
    effect: none
  - names: [rtnl_unlock, __rtnl_unlock]
    locks: {release: mutex, name: "&rtnl_mutex"}
    effect: shared

  - names: [lock_sock, lock_sock_nested]
    locks: {acquire: mutex, arg: arg0, member: sk_lock}
    effect: none
  - names: [release_sock]
    locks: {release: mutex, arg: arg0, member: sk_lock}
    effect: shared

  # Semaphores
  - names: [down]
    locks: {acquire: semaphore, arg: arg0}
    effect: none
  - names: [down_interruptible, down_killable, down_timeout]
    locks: {acquire: semaphore, arg: arg0, when: zero}
    returns: {range: [-4095, 0]}
    effect: none
  - names: [down_trylock]
    locks: {acquire: semaphore, arg: arg0, when: zero, try: true}
    effect: none
  - names: [up]
    locks: {release: semaphore, arg: arg0}
    effect: none

  - names: [down_read, down_read_nested, down_read_non_owner, percpu_down_read]
    locks: {acquire: rwsem, arg: arg0, shared: true}
    effect: none
  - names: [down_read_killable, down_read_killable_nested, down_read_interruptible]
    locks: {acquire: rwsem, arg: arg0, shared: true, when: zero}
    returns: {range: [-4095, 0]}
    effect: none
  - names: [down_read_trylock]
    locks: {acquire: rwsem, arg: arg0, shared: true, when: nonzero, try: true}
    effect: none
  - names: [down_write, down_write_nested, _down_write_nest_lock, percpu_down_write]
    locks: {acquire: rwsem, arg: arg0}
    effect: none
  - names: [down_write_killable, down_write_killable_nested]
    locks: {acquire: rwsem, arg: arg0, when: zero}
    returns: {range: [-4095, 0]}
    effect: none
  - names: [down_write_trylock]
    locks: {acquire: rwsem, arg: arg0, when: nonzero, try: true}
    effect: none
  - names: [up_read, up_read_non_owner, up_write, percpu_up_read, percpu_up_write]
    locks: {release: rwsem, arg: arg0}
    effect: none
  - names: [downgrade_write]
    locks: {downgrade: rwsem, arg: arg0}
    effect: none

  - names: [mmap_read_lock]
    locks: {acquire: rwsem, arg: arg0, member: mmap_lock, shared: true}
    effect: none
  - names: [mmap_read_lock_killable]
    locks: {acquire: rwsem, arg: arg0, member: mmap_lock, shared: true, when: zero}
    effect: none
  - names: [mmap_read_trylock]
    locks: {acquire: rwsem, arg: arg0, member: mmap_lock, shared: true, when: nonzero, try: true}
    effect: none
  - names: [mmap_write_lock, mmap_write_lock_nested]
    locks: {acquire: rwsem, arg: arg0, member: mmap_lock}
    effect: none
  - names: [mmap_write_lock_killable]
    locks: {acquire: rwsem, arg: arg0, member: mmap_lock, when: zero}
    effect: none
  - names: [mmap_read_unlock, mmap_write_unlock]
    locks: {release: rwsem, arg: arg0, member: mmap_lock}
    effect: none

  # Spinlocks. xa_lock(), bh_lock_sock() and the like are macros around these.
  - names: [spinlock_check]
    returns: {arg: arg0}
    effect: none
    plumbing: true
  - names: [spin_lock, _raw_spin_lock, __raw_spin_lock, _raw_spin_lock_nested,
            _raw_spin_lock_nest_lock, write_seqlock, read_seqlock_excl]
    locks: {acquire: spinlock, arg: arg0}
    effect: none
  - names: [spin_trylock, _raw_spin_trylock, __raw_spin_trylock]
    locks: {acquire: spinlock, arg: arg0, when: nonzero, try: true}
    effect: none
  - names: [spin_unlock, _raw_spin_unlock, __raw_spin_unlock, write_sequnlock, read_sequnlock_excl]
    locks: {release: spinlock, arg: arg0}
    effect: none
  - names: [spin_lock_bh, _raw_spin_lock_bh, __raw_spin_lock_bh, write_seqlock_bh]
    locks: [{acquire: bottom_half}, {acquire: spinlock, arg: arg0}]
    effect: none
  - names: [spin_trylock_bh, _raw_spin_trylock_bh]
    locks:
      - {acquire: bottom_half, when: nonzero}
      - {acquire: spinlock, arg: arg0, when: nonzero, try: true}
    effect: none
  - names: [spin_unlock_bh, _raw_spin_unlock_bh, __raw_spin_unlock_bh, write_sequnlock_bh]
    locks: [{release: spinlock, arg: arg0}, {release: bottom_half}]
    effect: none
  - names: [spin_lock_irq, _raw_spin_lock_irq, __raw_spin_lock_irq, write_seqlock_irq]
    locks: [{acquire: irq}, {acquire: spinlock, arg: arg0}]
    effect: none
  - names: [spin_trylock_irq]
    locks: [{acquire: irq, when: nonzero}, {acquire: spinlock, arg: arg0, when: nonzero, try: true}]
    effect: none
  - names: [spin_unlock_irq, _raw_spin_unlock_irq, __raw_spin_unlock_irq, write_sequnlock_irq]
    locks: [{release: spinlock, arg: arg0}, {release: irq}]
    effect: none
  - names: [spin_lock_irqsave, _raw_spin_lock_irqsave, __raw_spin_lock_irqsave,
            _raw_spin_lock_irqsave_nested, __write_seqlock_irqsave]
    locks: [{acquire: irq}, {acquire: spinlock, arg: arg0}]
    effect: none
  - names: [spin_unlock_irqrestore, _raw_spin_unlock_irqrestore, __raw_spin_unlock_irqrestore,
            write_sequnlock_irqrestore]
    locks: [{release: spinlock, arg: arg0}, {release: irq, restores: true}]
    effect: none

  # Reader-writer locks
  - names: [read_lock, _raw_read_lock, __raw_read_lock]
    locks: {acquire: rwlock, arg: arg0, shared: true}
    effect: none
  - names: [_raw_read_trylock]
    locks: {acquire: rwlock, arg: arg0, shared: true, when: nonzero, try: true}
    effect: none
  - names: [read_lock_bh, _raw_read_lock_bh, __raw_read_lock_bh]
    locks: [{acquire: bottom_half}, {acquire: rwlock, arg: arg0, shared: true}]
    effect: none
  - names: [read_lock_irq, _raw_read_lock_irq, __raw_read_lock_irq]
    locks: [{acquire: irq}, {acquire: rwlock, arg: arg0, shared: true}]
    effect: none
  - names: [read_lock_irqsave, _raw_read_lock_irqsave, __raw_read_lock_irqsave]
    locks: [{acquire: irq}, {acquire: rwlock, arg: arg0, shared: true}]
    effect: none
  - names: [write_lock, _raw_write_lock, __raw_write_lock, _raw_write_lock_nested]
    locks: {acquire: rwlock, arg: arg0}
    effect: none
  - names: [_raw_write_trylock]
    locks: {acquire: rwlock, arg: arg0, when: nonzero, try: true}
    effect: none
  - names: [read_unlock, _raw_read_unlock, __raw_read_unlock, write_unlock, _raw_write_unlock,
            __raw_write_unlock]
    locks: {release: rwlock, arg: arg0}
    effect: none
  - names: [write_lock_bh, _raw_write_lock_bh, __raw_write_lock_bh]
    locks: [{acquire: bottom_half}, {acquire: rwlock, arg: arg0}]
    effect: none
  - names: [read_unlock_bh, _raw_read_unlock_bh, __raw_read_unlock_bh, write_unlock_bh,
            _raw_write_unlock_bh, __raw_write_unlock_bh]
    locks: [{release: rwlock, arg: arg0}, {release: bottom_half}]
    effect: none
  - names: [write_lock_irq, _raw_write_lock_irq, __raw_write_lock_irq]
    locks: [{acquire: irq}, {acquire: rwlock, arg: arg0}]
    effect: none
  - names: [read_unlock_irq, _raw_read_unlock_irq, __raw_read_unlock_irq, write_unlock_irq,
            _raw_write_unlock_irq, __raw_write_unlock_irq]
    locks: [{release: rwlock, arg: arg0}, {release: irq}]
    effect: none
  - names: [write_lock_irqsave, _raw_write_lock_irqsave, __raw_write_lock_irqsave]
    locks: [{acquire: irq}, {acquire: rwlock, arg: arg0}]
    effect: none
  - names: [read_unlock_irqrestore, _raw_read_unlock_irqrestore, __raw_read_unlock_irqrestore,
            write_unlock_irqrestore, _raw_write_unlock_irqrestore, __raw_write_unlock_irqrestore]
    locks: [{release: rwlock, arg: arg0}, {release: irq, restores: true}]
    effect: none

  # Spinlocks inside other objects
  - names: [refcount_dec_and_lock, _atomic_dec_and_lock]
    locks: {acquire: spinlock, arg: arg1, when: nonzero}
    effect: args
  - names: [refcount_dec_and_lock_irqsave, _atomic_dec_and_lock_irqsave]
    locks: [{acquire: irq, when: nonzero}, {acquire: spinlock, arg: arg1, when: nonzero}]
    effect: args
  - names: [netif_tx_lock]
    locks: {acquire: spinlock, arg: arg0, member: tx_global_lock}
    effect: none
  - names: [netif_tx_lock_bh]
    locks: [{acquire: bottom_half}, {acquire: spinlock, arg: arg0, member: tx_global_lock}]
    effect: none
  - names: [netif_tx_unlock]
    locks: {release: spinlock, arg: arg0, member: tx_global_lock}
    effect: none
  - names: [netif_tx_unlock_bh]
    locks: [{release: spinlock, arg: arg0, member: tx_global_lock}, {release: bottom_half}]
    effect: none
  - names: [netif_addr_lock]
    locks: {acquire: spinlock, arg: arg0, member: addr_list_lock}
    effect: none
  - names: [netif_addr_lock_bh]
    locks: [{acquire: bottom_half}, {acquire: spinlock, arg: arg0, member: addr_list_lock}]
    effect: none
  - names: [netif_addr_unlock]
    locks: {release: spinlock, arg: arg0, member: addr_list_lock}
    effect: none
  - names: [netif_addr_unlock_bh]
    locks: [{release: spinlock, arg: arg0, member: addr_list_lock}, {release: bottom_half}]
    effect: none

  # Bits used as locks
  - names: [test_and_set_bit_lock]
    locks: {acquire: bit, arg: arg1, when: zero, try: true}
    effect: args
  - names: [clear_bit_unlock, __clear_bit_unlock]
    locks: {release: bit, arg: arg1}
    effect: args

  # RCU
  - names: [rcu_read_lock, rcu_read_lock_sched, rcu_read_lock_sched_notrace]
    locks: {acquire: rcu, shared: true}
    effect: none
  - names: [rcu_read_unlock, rcu_read_unlock_sched, rcu_read_unlock_sched_notrace]
    locks: {release: rcu}
    effect: none
  - names: [rcu_read_lock_bh]
    locks: [{acquire: bottom_half}, {acquire: rcu, shared: true}]
    effect: none
  - names: [rcu_read_unlock_bh]
    locks: [{release: rcu}, {release: bottom_half}]
    effect: none
  - names: [srcu_read_lock, srcu_read_lock_notrace]
    locks: {acquire: srcu, arg: arg0, shared: true}
    effect: none
  - names: [srcu_read_unlock, srcu_read_unlock_notrace]
    locks: {release: srcu, arg: arg0}
    effect: none

  # Interrupts, bottom halves and preemption
  - names: [arch_local_irq_save, arch_local_irq_disable]
    locks: {acquire: irq}
    effect: none
  - names: [arch_local_irq_restore]
    locks: {release: irq, restores: true}
    effect: none
  - names: [arch_local_irq_enable]
    locks: {release: irq}
    effect: none
  - names: [local_bh_disable, __local_bh_disable_ip]
    locks: {acquire: bottom_half}
    effect: none
  - names: [local_bh_enable, local_bh_enable_ip, __local_bh_enable_ip]
    locks: {release: bottom_half}
    effect: none
  # SOFTIRQ_OFFSET and HARDIRQ_MASK, which in_task() and in_interrupt() both test.
  - names: [preempt_count]
    interrupt_bits: 0xf0100
  - names: [preempt_count_add, __preempt_count_add]
    locks: {acquire: preempt}
    effect: none
  - names: [preempt_count_sub, __preempt_count_sub, __preempt_count_dec_and_test]
    locks: {release: preempt}
    effect: none
  - names: [kmap_atomic, kmap_atomic_prot, io_mapping_map_atomic_wc]
    locks: {acquire: preempt}
    returns: valid
    effect: none
  - names: [__kunmap_atomic, io_mapping_unmap_atomic]
    locks: {release: preempt}
    effect: none

  # Assertions. The argument of lockdep's is the `dep_map` inside the lock, of whatever kind.
  - names: [lockdep_assert_held, lockdep_assert_held_once, lockdep_assert_held_write,
            lockdep_assert_held_read]
    calls: [lock_is_held, lock_is_held_type]
    locks: {assert: mutex, arg: arg0}
    effect: none
    plumbing: true
  - names: [assert_spin_locked, assert_raw_spin_locked]
    calls: [queued_spin_is_locked]
    locks: {assert: spinlock, arg: arg0}
    effect: none
    plumbing: true
  - names: [ASSERT_RTNL]
    calls: [rtnl_is_locked]
    locks: {assert: mutex, name: "&rtnl_mutex"}
    effect: none
    plumbing: true
  - names: [rwsem_assert_held, rwsem_assert_held_write]
    locks: {assert: rwsem, arg: arg0}
    effect: none
  - names: [mmap_assert_locked, mmap_assert_write_locked]
    locks: {assert: rwsem, arg: arg0, member: mmap_lock}
    effect: none

  - names: [__mutex_init, __raw_spin_lock_init, __rwlock_init, __init_rwsem, sema_init,
            mutex_destroy, init_completion, __init_waitqueue_head, __init_swait_queue_head,
            lockdep_init_map, lockdep_init_map_type, lockdep_init_map_waits]
    writes: {to: arg0}
    effect: none
