applies_to: user
rules:
  - id: unsignaled-wait
    summary: the program waits for the completion of a send that gives none
    contract: >-
      On a QP made with sq_sig_all 0, a send that succeeds gives a completion only if it has
      IBV_SEND_SIGNALED.
    advice: Set IBV_SEND_SIGNALED on the send that is waited for.
    wrong: |
      rdma_post_send(id, NULL, buffer, size, mr, 0);
      rdma_get_send_comp(id, &wc);
    right: |
      rdma_post_send(id, NULL, buffer, size, mr, IBV_SEND_SIGNALED);
      rdma_get_send_comp(id, &wc);
    checker: typestate
    settings:
      per: path
      states: [silent, waiting, signaled]
      steps:
        - on: post-send
          from: [start, silent]
          when: "!(flags & IBV_SEND_SIGNALED) && made(qp, sq_sig_all) == 0"
          doubtful: true # every Nth send may be signaled
          to: silent
        - {on: post-send, to: signaled, excuses: true}
        - {on: finish-requests, to: signaled}
        - on: await-send
          from: silent
          report: "'{call}' waits for ever: the send was posted without IBV_SEND_SIGNALED"
        - {on: await-send, to: start}
        - on: poll-cq
          from: waiting
          report: "this polls for ever: the send was posted without IBV_SEND_SIGNALED"
          to: signaled
        - on: poll-cq
          from: silent
          when: >-
            !called(post-receive) || (known(made(cq, sends)) && !known(made(cq, receives)))
          outcome: result == 0
          to: waiting
