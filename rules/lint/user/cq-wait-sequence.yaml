applies_to: user
rules:
  - id: cq-wait-sequence
    summary: a wait for a completion event may never end
    contract: >-
      Arming a CQ gives one event, and only for a completion that is added afterwards. So before
      each wait: arm the CQ, then poll until it is empty.
    advice: Arm the CQ, poll until it is empty, and only then wait.
    wrong: |
      for (;;) {
              ibv_get_cq_event(channel, &cq, &context);
              ibv_ack_cq_events(cq, 1);
              drain(cq);
              ibv_req_notify_cq(cq, 0);
      }
    right: |
      for (;;) {
              ibv_get_cq_event(channel, &cq, &context);
              ibv_ack_cq_events(cq, 1);
              ibv_req_notify_cq(cq, 0);
              drain(cq);
      }
    checker: typestate
    settings:
      per: path
      states: [new, polled, woken, spent, armed, armed-late, not-empty]
      steps:
        - {on: create-cq, from: start, when: "!same(channel, 0)", outcome: result != 0, to: new}
        - {on: arm-cq, object: cq, from: [polled, spent], to: armed-late, mends: true,
           doubtful: true, excuses: true}
        - {on: arm-cq, object: cq, from: [start, new, woken], to: armed}
        - {on: poll-cq, object: cq, from: start, to: polled}
        - {on: poll-cq, object: cq, from: woken, to: spent, doubtful: true}
        # A loop that empties the CQ may be left early, as on an error.
        - {on: poll-cq, object: cq, from: not-empty, to: armed, excuses: true}
        - {on: poll-cq, object: cq, from: armed-late, to: armed, excuses: true}
        # Two entries are those of a send and a receive, as when one request is made at a time.
        - {on: poll-cq, object: cq, from: armed, when: asked != 2,
           outcome: result == asked, to: not-empty, doubtful: true}
        - {on: create-cq, from: not-empty, to: start, excuses: true}
        - {on: post-send, from: not-empty, to: armed, excuses: true}
        - {on: finish-requests, from: not-empty, to: armed, excuses: true}
        - on: await-cq-event
          from: new
          report: this waits for an event of a CQ that was never armed
        - on: await-cq-event
          from: [start, polled]
          when: called(create-cq) && !called(arm-cq)
          report: this waits for a completion event, but nothing ever arms a CQ
        - on: await-cq-event
          from: spent
          across_calls: true
          report: this waits for an event although the CQ was not armed again after the last
        - on: await-cq-event
          from: armed-late
          across_calls: true
          report: this wait misses a completion that came between the last poll and the arming
        - on: await-cq-event
          from: not-empty
          report: this waits although the CQ may still hold completions, which give no event
        - {on: await-cq-event, outcome: result == 0, to: woken}
        - {on: await-cq-event, to: start}
