applies_to: kernel
rules:
  - id: unguarded-write
    severity: note
    off_because: >-
      a member is known by its struct, so writes to a local or unpublished object are reported too
    summary: a member is written without the lock that guards it elsewhere
    contract: >-
      A lock that is held at six of seven accesses of a member, and at three writes, is held at
      every write, except where the object is set up or freed.
    advice: >-
      Take the lock, or say in a comment why nobody else can have the object here.
    wrong: |
      spin_lock(&qp->lock);
      qp->state = READY;
      spin_unlock(&qp->lock);
      ...
      qp->state = ERROR;
    right: |
      spin_lock(&qp->lock);
      qp->state = ERROR;
      spin_unlock(&qp->lock);
    checker: guarded-member
    settings:
      owners:
        calls: [__raw_spin_lock_init, __mutex_init, __init_rwsem, __rwlock_init, kref_init, kzalloc,
                kzalloc_noprof, kcalloc, kmalloc, kmalloc_noprof, kfree, kvfree, vfree]
