applies_to: user
rules:
  - id: poll-cq-result
    summary: the count from ibv_poll_cq is not respected
    contract: >-
      ibv_poll_cq returns a negative error, or how many entries it filled in. Only those are valid,
      and the array must hold as many as were asked for. Each has a status of its own.
      An error that is ignored while a queue is
      merely emptied, or by a function that has no result to report it in, is a note.
    advice: Leave on a negative result, and read only as many entries as were returned.
    wrong: |
      do
              n = ibv_poll_cq(cq, 1, &wc);
      while (n < 1);
    right: |
      do
              n = ibv_poll_cq(cq, 1, &wc);
      while (n == 0);
      if (n < 0)
              return -1;
    checker: result-count
    settings: {on: poll-cq, asked: asked, entries: entries, status: ibv_wc.status}
