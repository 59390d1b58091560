applies_to: kernel
rules:
  - id: unwind-incomplete
    summary: a failure does not undo an earlier step, as other failures do
    contract: >-
      A function that fails undoes each step that had succeeded. Which call undoes which is learnt
      from the tree's other error paths.
    advice: >-
      Jump to the label that undoes this step too.
    wrong: |
      ret = add_table(dev);
      ...
      ret = add_ports(dev);
      if (ret)
              goto remove_table;
      ret = add_sysfs(dev);
      if (ret)
              return ret;
    right: |
      ret = add_sysfs(dev);
      if (ret)
              goto remove_ports;
    checker: unwinding
    settings:
      raises: {on: raise-count}
      lowers: {on: lower-count}
      drops: {on: drop-reference}
      opposites:
        - {does: [alloc, allocate], undoes: [free, dealloc, deallocate, release]}
        - {does: [create], undoes: [destroy, remove, delete, free]}
        - {does: [init, setup], undoes: [cleanup, exit, fini, deinit, uninit, teardown, free]}
        - {does: [init], undoes: [destroy]}
        - {does: [probe], undoes: [remove]}
        - {does: [register], undoes: [unregister, deregister]}
        - {does: [get, hold], undoes: [put]}
        - {does: [request, reserve, acquire], undoes: [free, release]}
        - {does: [map], undoes: [unmap]}
        - {does: [pin], undoes: [unpin]}
        - {does: [open], undoes: [close]}
        - {does: [add, insert], undoes: [del, remove]}
        - {does: [enable], undoes: [disable]}
        - {does: [start], undoes: [stop]}
