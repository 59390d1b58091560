applies_to: user

rules:
  - id: double-lock
    summary: a pthread lock that is held is taken again
    contract: >-
      A default mutex, a spinlock or a write lock does not nest: its owner waits for itself.
    advice: Release the lock first, or call a form of the function that expects it to be held.
    wrong: |
      pthread_mutex_lock(&pool->lock);
      pool_put(pool, buffer);   /* takes pool->lock */
      pthread_mutex_unlock(&pool->lock);
    right: |
      pthread_mutex_lock(&pool->lock);
      pool_put_locked(pool, buffer);
      pthread_mutex_unlock(&pool->lock);
    checker: lock-discipline
    settings:
      check: not-retaken
      thread_calls: [pthread_self, gettid]
      kinds: &owned [mutex, rwsem, spinlock, rwlock]

  - id: lock-imbalance
    summary: a path leaves with a pthread lock held, or releases one that it does not hold
    contract: >-
      A function leaves with the same locks on every exit, or as its result says. One that is meant
      to return with a lock has a caller or a partner that releases it.
    advice: Release the lock on this path too, or jump to the label that does.
    wrong: |
      pthread_spin_lock(&queue->lock);
      if (queue->is_full)
              return ENOMEM;
      pthread_spin_unlock(&queue->lock);
    right: |
      pthread_spin_lock(&queue->lock);
      if (queue->is_full)
              ret = ENOMEM;
      pthread_spin_unlock(&queue->lock);
    checker: lock-discipline
    settings:
      check: balanced
      kinds: *owned

  - id: lock-not-held
    summary: a function that needs a lock is called without it
    contract: >-
      Every caller of a function that asserts a lock holds that lock. pthreads has no assertion of
      its own: a rule file names the project's, with `locks: {assert: mutex, arg: arg0}`.
    advice: Take the lock around the call, or call a form of the function that takes it itself.
    wrong: |
      pool_put_locked(pool, buffer);   /* asserts pool->lock */
    right: |
      pthread_mutex_lock(&pool->lock);
      pool_put_locked(pool, buffer);
      pthread_mutex_unlock(&pool->lock);
    checker: lock-discipline
    settings:
      check: held

  - id: lock-order-inversion
    summary: two pthread locks are taken in both orders
    contract: >-
      Two classes of locks are taken in one order, or two threads can each wait for the other. A
      trylock waits for nothing, and sets no order.
    advice: Take them in the order that the other code uses, or release the first beforehand.
    wrong: |
      /* Elsewhere: cq->lock, then qp->lock. */
      pthread_mutex_lock(&qp->lock);
      pthread_mutex_lock(&cq->lock);
    right: |
      pthread_mutex_lock(&cq->lock);
      pthread_mutex_lock(&qp->lock);
    checker: lock-order
    settings:
      kinds: *owned

tables:
  # A lock that is still held when its object goes is held for nobody.
  lock_destroyers: [free, pthread_mutex_destroy, pthread_spin_destroy, pthread_rwlock_destroy]
  assumptions:
    # Code may test for just the failure that a sound lock has: EBUSY, or ETIMEDOUT.
    - calls: [pthread_mutex_trylock, pthread_spin_trylock, pthread_rwlock_tryrdlock,
              pthread_rwlock_trywrlock]
      fails_with: 16
    - calls: [pthread_mutex_timedlock, pthread_mutex_clocklock, pthread_rwlock_timedrdlock,
              pthread_rwlock_timedwrlock]
      fails_with: 110
