applies_to: user
rules:
  - id: unchecked-status
    summary: the status of a call is never tested
    contract: >-
      The status of a query, modify, post, arm, get or connection set-up call is tested before the
      program relies on what the call did. Returning it, or casting the call to void, is enough.
      Releases, acknowledgements, rdma_reject and rdma_disconnect are exempt.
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
