applies_to: kernel
rules:
  - id: used-after-send
    summary: a socket buffer is used or freed after it was sent
    contract: >-
      The calls that send or deliver an skb take it over, most of them also when they fail.
    advice: >-
      Read what is needed first, and do not free the buffer.
    wrong: |
      dev_queue_xmit(skb);
      stats->bytes += skb->len;
    right: |
      stats->bytes += skb->len;
      dev_queue_xmit(skb);
    checker: typestate
    settings:
      states: [sent, shared]
      results_start: true
      members_start: true
      sticky: sent
      steps:
        - {calls: [skb_get], object: arg0, to: shared}
        - {on: send-buffer, object: buffer, from: shared, to: start}
        - {on: send-buffer, object: buffer, to: sent}
        - {on: offer-buffer, object: buffer, from: shared, to: start}
        - {on: offer-buffer, object: buffer, outcome: "result >= 0", to: sent}
        - calls: [kfree_skb, consume_skb, dev_kfree_skb_any, nlmsg_free]
          object: arg0
          from: sent
          report: "'{call}' frees a buffer that may have been sent"
        - {at: use, from: sent, report: a buffer is used after it may have been sent}
