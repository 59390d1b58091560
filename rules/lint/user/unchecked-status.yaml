applies_to: user
rules:
  - id: unchecked-status
    summary: the status of a call is never tested
    contract: >-
      The status of a query, modify, post, arm, get or connection set-up call is tested before the
      program relies on what the call did. Returning it, or casting the call to void, is enough.
      Releases, acknowledgements, rdma_reject and rdma_disconnect are exempt. It is a note for the
      calls that fail only if the device is gone, and where an unset output is only logged.
    advice: Test the result, or cast the call to void if a failure really does not matter.
    wrong: |
      ibv_query_port(context, 1, &port);
      lid = port.lid;
    right: |
      if (ibv_query_port(context, 1, &port))
              return -1;
      lid = port.lid;
    checker: result-checked
    settings:
      groups: [status]
      mild: [ibv_req_notify_cq, ibv_query_qp, ibv_query_srq, ibv_query_device, ibv_query_device_ex]
