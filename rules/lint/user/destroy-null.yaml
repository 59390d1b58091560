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

  - id: close-unopened-port
    severity: note
    summary: a MAD port is closed although opening it has failed
    contract: umad_close_port takes a port that umad_open_port has returned.
    off_because: Closing a negative number does no harm.
    advice: Close the port only if it was opened.
    wrong: |
      port = umad_open_port(name, 1);
      umad_close_port(port);
    right: |
      port = umad_open_port(name, 1);
      if (port >= 0)
              umad_close_port(port);
    checker: life-cycle
    settings: {finds: null-release, kinds: [mad-port]}
