# Semaphores and bits often count credits, and are released by another function: they are left out.
applies_to: kernel

rules:
  - id: double-lock
    summary: a lock that is held is taken again
    contract: >-
      A mutex, a spinlock or a write lock does not nest. Two locks of one class nest only through a
      _nested call, as lockdep demands. The CM holds an id's handler_mutex around its handler, so
      rdma_connect and rdma_lock_handler on that id take it twice.
    advice: Release the lock first, or call a form of the function that expects it to be held.
    wrong: |
      case RDMA_CM_EVENT_ROUTE_RESOLVED:
              return rdma_connect(id, &param);
    right: |
      case RDMA_CM_EVENT_ROUTE_RESOLVED:
              return rdma_connect_locked(id, &param);
    checker: lock-discipline
    settings:
      check: not-retaken
      kinds: &owned [mutex, rwsem, spinlock, rwlock]
      nesting_calls: &nesting ["*_nested", "*_nest_lock"]

  - id: irq-unsafe-lock
    summary: a lock that an interrupt or a softirq takes is taken without masking it
    contract: >-
      A spinlock that is taken in interrupt context is taken elsewhere only with interrupts
      disabled, and one that is taken in a softirq only with bottom halves disabled. Otherwise the
      handler can spin on a lock that its own CPU holds.
    advice: Take it with spin_lock_irqsave, or with spin_lock_bh if only softirqs share it.
    wrong: |
      /* recv_done() takes ch->lock in a softirq. */
      static void refill_work(struct work_struct *work)
      {
              spin_lock(&ch->lock);
    right: |
      static void refill_work(struct work_struct *work)
      {
              spin_lock_bh(&ch->lock);
    checker: lock-discipline
    settings:
      check: irq-safe
      kinds: [spinlock, rwlock]

  - id: lock-imbalance
    summary: a path leaves with a lock held, or releases one that it does not hold
    contract: >-
      A function leaves with the same locks on every exit, or as its result says. One that is meant
      to return with a lock has a caller or a partner that releases it.
    advice: Release the lock on this path too, or jump to the label that does.
    wrong: |
      mutex_lock(&file->mut);
      if (copy_to_user(out, &event, sizeof(event)))
              return -EFAULT;
      mutex_unlock(&file->mut);
    right: |
      mutex_lock(&file->mut);
      if (copy_to_user(out, &event, sizeof(event)))
              ret = -EFAULT;
      mutex_unlock(&file->mut);
    checker: lock-discipline
    settings:
      check: balanced
      kinds: [mutex, rwsem, spinlock, rwlock, rcu, srcu, irq, bottom_half]

  - id: lock-not-held
    summary: a function that needs a lock is called without it
    contract: >-
      Every caller of a function that asserts a lock, by lockdep_assert_held or its like, holds
      that lock. rdma_accept and rdma_connect_locked need the id's handler_mutex, which is held
      in the id's handler and after rdma_lock_handler.
    advice: Take the lock around the call, or call a form of the function that takes it itself.
    wrong: |
      static void connect_work(struct work_struct *work)
      {
              rdma_connect_locked(conn_of(work)->cm_id, &param);
      }
    right: |
      static void connect_work(struct work_struct *work)
      {
              rdma_connect(conn_of(work)->cm_id, &param);
      }
    checker: lock-discipline
    settings:
      check: held
      public_paths: [include/*, arch/*]

  - id: lock-order-inversion
    summary: two locks are taken in both orders
    contract: >-
      Two classes of locks are taken in one order. An id's handler_mutex comes before each lock
      that its handler takes, so rdma_destroy_id or rdma_connect under such a lock inverts them.
      A trylock waits for nothing, and sets no order.
    advice: Take them in the order that the other code uses, or release the first beforehand.
    wrong: |
      /* The id's handler takes conn->mutex. */
      mutex_lock(&conn->mutex);
      rdma_destroy_id(conn->cm_id);
      mutex_unlock(&conn->mutex);
    right: |
      mutex_lock(&conn->mutex);
      id = conn->cm_id;
      conn->cm_id = NULL;
      mutex_unlock(&conn->mutex);
      rdma_destroy_id(id);
    checker: lock-order
    settings:
      kinds: *owned
      nesting_calls: *nesting
