applies_to: kernel
rules:
  - id: published-too-early
    summary: an object is set up after others can find it
    contract: >-
      An object gets its reference count, locks, completions, timers and callbacks before it
      enters a table, a tree, or a list whose lock is then released.
    advice: >-
      Set the object up first, and publish it last.
    wrong: |
      xa_insert(&dev->queues, id, queue, GFP_KERNEL);
      kref_init(&queue->ref);
    right: |
      kref_init(&queue->ref);
      xa_insert(&dev->queues, id, queue, GFP_KERNEL);
    checker: typestate
    settings:
      whole_objects: true
      states: [listed, entered, in-list, published]
      steps:
        - {on: publish, object: object, outcome: "result == 0", to: published}
        - {on: store-in-table, object: object, to: published}
        - {on: enlist, object: object, to: listed}
        - {on: enter-in-table, object: object, outcome: "result == 0", to: entered}
        - calls: ["spin_unlock*", "write_unlock*", "xa_unlock*", mutex_unlock, up_write]
          object: all
          from: listed
          to: in-list
        - calls: ["spin_unlock*", "write_unlock*", "xa_unlock*", mutex_unlock, up_write]
          object: all
          from: entered
          to: published
        - {on: withdraw, object: object, to: start}
        - on: set-up
          object: object
          from: [in-list, published]
          report: "'{call}' sets up an object that others can find already"
        - at: callback-store
          from: published
          report: a callback is stored in an object that others can find already
