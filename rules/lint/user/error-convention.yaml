applies_to: user
rules:
  - id: error-convention
    summary: a failure is tested or decoded in a way that its call does not use
    contract: >-
      Most ibv_* calls return a positive errno value, most rdma_* calls return -1 and set errno,
      rdma_getaddrinfo may return an EAI code, and rdma_get_send_comp and rdma_get_recv_comp return
      1 for success. Posting, polling and arming set errno only in software providers such as rxe,
      where they enter the kernel. Reading errno after a verb that always enters the kernel usually
      works, and is a note. So is a stale errno that reaches only a message, unless it hides an EAI
      code, which is the usual way for that call to fail.
    advice: Test and decode the result as the call's manual page says.
    wrong: |
      if (ibv_post_send(qp, &wr, &bad) < 0)
              perror("ibv_post_send");
    right: |
      ret = ibv_post_send(qp, &wr, &bad);
      if (ret)
              fprintf(stderr, "ibv_post_send: %s\n", strerror(ret));
    checker: result-convention
    settings:
      decoders: [strerror, strerror_r]
      errno_printers: [perror, err, warn]
      errno_accessors: [__errno_location]
      lumping_allowed: [poll] # poll-cq-result judges these
