# The rules of one checker share the settings that the first gives, but for `check`.
applies_to: kernel
rules:
  - id: unguarded-write
    severity: note
    off_because: >-
      most such writes are to an object that is being reset, or that a protocol keeps from others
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
                kzalloc_noprof, "kzalloc_node*", "kcalloc*", kmalloc, kmalloc_noprof, "kmalloc_array*",
                "kvzalloc*", "vzalloc*", "kmem_cache_*alloc*", kfree, kvfree, vfree, kmem_cache_free,
                _ib_alloc_device, ib_dealloc_device, sk_alloc, memset, __init_waitqueue_head,
                rtnl_is_locked]
      owner_members: [ib_device_ops.create_qp, ib_device_ops.destroy_qp, ib_device_ops.create_cq,
                      ib_device_ops.destroy_cq, ib_device_ops.create_srq, ib_device_ops.destroy_srq,
                      ib_device_ops.alloc_ucontext, ib_device_ops.dealloc_ucontext,
                      ib_device_ops.dealloc_driver, ib_client.add, ib_client.remove,
                      pci_driver.probe, pci_driver.remove, pci_driver.shutdown,
                      auxiliary_driver.probe, auxiliary_driver.remove, file_operations.open,
                      file_operations.release, proto_ops.release, net_proto_family.create]
      enlists: {on: add-to-list}
      withdraws: {on: withdraw}
      links: [list_head.next, list_head.prev]

  - id: guarded-by-two-locks
    summary: a member is tested and changed under one lock here, and under another elsewhere
    contract: >-
      All that test a member in order to change it hold one lock. Otherwise two of them can both
      see the old value.
    advice: >-
      Take the object's own lock around the test and the store.
    wrong: |
      spin_lock(&request->agent->lock);
      if (request->state == ACTIVE)
              request->state = TIMED_OUT;
    right: |
      spin_lock(&request->lock);
      if (request->state == ACTIVE)
              request->state = TIMED_OUT;
    checker: guarded-member
    settings: {check: two-locks}

  - id: bit-field-race
    summary: bit-fields of one byte are written with no lock in common
    contract: >-
      A store to a bit-field writes its neighbours back, so all fields of a byte have one lock.
    advice: >-
      Give each flag a byte of its own, or use set_bit().
    wrong: |
      u8 closed : 1; /* under the mutex */
      u8 overrun : 1; /* by the tasklet */
    right: |
      bool closed;
      bool overrun;
    checker: guarded-member
    settings: {check: bit-fields}

  - id: list-walked-unlocked
    summary: a list is walked without the lock under which it is changed
    contract: >-
      If every addition to a list and most walks hold one lock, every walk does, except where its
      object is set up or freed.
    advice: >-
      Take the lock around the walk.
    wrong: |
      list_for_each_entry(group, &groups, node)
              notify(group);
    right: |
      spin_lock(&groups_lock);
      list_for_each_entry(group, &groups, node)
              notify(group);
      spin_unlock(&groups_lock);
    checker: guarded-member
    settings: {check: list-walks}

  - id: static-list-race
    summary: a function's static list is guarded by the lock of one object
    contract: >-
      A static list is the same for all objects, so only a global lock can guard it.
    advice: >-
      Put the list on the stack.
    wrong: |
      static LIST_HEAD(dropped);
      spin_lock(&conn->lock);
      list_move(&command->node, &dropped);
    right: |
      LIST_HEAD(dropped);
      spin_lock(&conn->lock);
      list_move(&command->node, &dropped);
    checker: guarded-member
    settings: {check: static-lists}

  - id: tested-before-lock
    summary: a member is tested just before its lock is taken, and not again
    contract: >-
      What is changed under a lock can change while a thread waits for that lock.
    advice: >-
      Take the lock first, or repeat the test under it.
    wrong: |
      if (queue->state != OPEN)
              return;
      mutex_lock(&queue->lock);
    right: |
      mutex_lock(&queue->lock);
      if (queue->state != OPEN)
              goto unlock;
    checker: guarded-member
    settings: {check: early-tests}

  - id: cleared-pointer-race
    summary: a system call follows a pointer without the lock under which it is cleared
    contract: >-
      A pointer that is set to NULL under its object's lock, and tested under it elsewhere, is
      followed only under a lock and after a test.
    advice: >-
      Take the lock, and test the pointer.
    wrong: |
      return conn->socket->port;
    right: |
      mutex_lock(&conn->socket_lock);
      port = conn->socket ? conn->socket->port : 0;
      mutex_unlock(&conn->socket_lock);
    checker: guarded-member
    settings:
      check: cleared-pointers
      entries: [proto_ops, file_operations, device_attribute, kobj_attribute, seq_operations,
                configfs_attribute, vm_operations_struct, ib_port_attribute]
