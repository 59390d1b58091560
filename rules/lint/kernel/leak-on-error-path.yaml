applies_to: kernel
rules:
  - id: leak-on-error-path
    summary: an object is neither released nor handed to an owner
    contract: >-
      Whatever a function creates, it releases, returns or stores for a later release, on every
      exit. A function that fails undoes its work, unless its callers do that for it.
    advice: >-
      Release the object on this path, or jump to the label that does.
    wrong: |
      ret = rdma_bind_addr(id, address);
      if (ret)
          return ret;
    right: |
      ret = rdma_bind_addr(id, address);
      if (ret)
          goto destroy_id;
    checker: life-cycle
    settings: {finds: leak, failure_undoes: true}
