applies_to: user
rules:
  - id: destroy-null
    summary: a release is given an object that does not exist
    contract: >-
      Unlike free(), the releasing verbs dereference their argument, and rdma_destroy_qp needs the
      id to have a QP. Only rdma_freeaddrinfo takes NULL.
    advice: >-
      Release it only if it was created: test the pointer, or jump past the release.
    wrong: |
      pd = ibv_alloc_pd(context);
      if (!pd)
          goto fail;
      ...
      fail:
      ibv_dealloc_pd(pd);
    right: |
      pd = ibv_alloc_pd(context);
      if (!pd)
          goto fail;
      ...
      fail:
      if (pd)
          ibv_dealloc_pd(pd);
    checker: life-cycle
    settings: {finds: null-release}
