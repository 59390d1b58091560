applies_to: kernel
rules:
  - id: reference-after-unlock
    summary: a reference is taken after the lock that found the object was dropped
    contract: >-
      Only the lock or RCU section of a lookup keeps its result alive, so the reference is taken
      before the unlock.
    advice: >-
      Take the reference while the lock is still held.
    wrong: |
      xa_lock(&dev->queues);
      queue = xa_load(&dev->queues, id);
      xa_unlock(&dev->queues);
      kref_get(&queue->ref);
    right: |
      xa_lock(&dev->queues);
      queue = xa_load(&dev->queues, id);
      kref_get(&queue->ref);
      xa_unlock(&dev->queues);
    checker: typestate
    settings:
      whole_objects: true
      states: [found, nested, unlocked]
      steps:
        - calls: [xa_load, xa_find, idr_find, radix_tree_lookup, rb_first, rb_next]
          object: result
          to: found
        - {on: withdraw, object: object, to: start}
        - {at: container-of, links: [rb_node, hlist_node, list_head], from: start, to: found}
        - calls: ["spin_unlock*", "read_unlock*", "write_unlock*", "xa_unlock*", rcu_read_unlock]
          object: all
          from: found
          to: unlocked
        - calls: ["spin_unlock*", "read_unlock*", "write_unlock*", "xa_unlock*", rcu_read_unlock]
          object: all
          from: nested
          to: found
        - calls: ["spin_lock*", "read_lock*", "write_lock*", "xa_lock*", rcu_read_lock,
                  "_raw_*_lock_irqsave"]
          object: all
          from: found
          to: nested
        - calls: [kref_get, kref_get_unless_zero, refcount_inc, refcount_inc_not_zero, sock_hold]
          object: arg0
          from: unlocked
          report: "'{call}' comes after the unlock, when the object may be gone"
        - calls: [kref_get, kref_get_unless_zero, refcount_inc, refcount_inc_not_zero, sock_hold,
                  atomic_inc, atomic_inc_not_zero]
          object: arg0
          to: start
