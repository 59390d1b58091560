# The kinds of libibverbs and librdmacm objects; docs/writing-rules.md explains the keys.
applies_to: user
tables:
  resources:
    - kind: device-list
      noun: device list
      owns_elements: true
    - {kind: context-list, noun: device list}
    - {kind: address-list, noun: address list, next: ai_next}

    - {kind: context, noun: device context}
    - {kind: pd, noun: protection domain, before: [td, context]}
    - {kind: mr, noun: memory region, before: [pd, dm, cm-id, context]}
    - {kind: mw, noun: memory window, before: [pd, context]}
    - {kind: dm, noun: device memory, before: [context]}
    - {kind: comp-channel, noun: completion channel, before: [context]}
    - {kind: cq, noun: completion queue, before: [comp-channel, context]}
    - {kind: srq, noun: shared receive queue, before: [pd, xrcd, cq, context]}
    - {kind: qp, noun: queue pair, before: [pd, cq, srq, xrcd, wq-table, cm-id, context]}
    - {kind: ah, noun: address handle, before: [pd, context]}
    - {kind: flow, noun: flow rule, before: [qp, context]}
    - {kind: xrcd, noun: XRC domain, before: [context]}
    - {kind: td, noun: thread domain, before: [context]}
    - {kind: wq, noun: work queue, before: [pd, cq, context]}
    - {kind: wq-table, noun: table of work queues, before: [context]}
    - {kind: counters, noun: set of counters, before: [context]}
    - {kind: flow-action, noun: flow action, before: [context]}
    - {kind: imported-pd, noun: imported protection domain, before: [context]}
    - {kind: imported-mr, noun: imported memory region, before: [imported-pd]}
    - {kind: imported-dm, noun: imported device memory, before: [context]}
    - {kind: request-batch, noun: batch of work requests, is_brief: true}
    - {kind: multicast, noun: multicast attachment}
    - {kind: poll-batch, noun: batch of polled completions}

    - {kind: event-channel, noun: event channel}
    - kind: cm-id
      noun: CM id
      before: [event-channel]
      # RDMA_CM_EVENT_CONNECT_REQUEST brings a new id, and counts against the listener.
      offer:
        when: rdma_cm_event.event
        equals: 4
        object: id
        empty: [qp]
        accept: [rdma_accept]
        refuse: [rdma_reject, rdma_reject_ece]

    - kind: cm-event
      noun: CM event
      is_event: true
      parts: [param.conn.private_data]
      about: [id, listen_id]
      channel_of: {kinds: [cm-id], member: channel}
    - kind: cq-event
      noun: completion event
      is_event: true
      channel_of: {kinds: [cq], member: channel}
    - kind: async-event
      noun: asynchronous event
      is_event: true
      about: [element.qp, element.cq, element.srq, element.wq]
      channel_of: {kinds: [cq, qp, srq, wq], member: context}

    - {kind: mkey, noun: memory key, before: [pd]}
    - {kind: login, noun: crypto login, before: [context]}
    - {kind: dek, noun: encryption key, before: [pd, context]}
    - {kind: flow-matcher, noun: flow matcher, before: [context]}
    - {kind: anchor, noun: steering anchor, before: [context]}
    - {kind: devx-object, noun: DEVX object, before: [context]}
    - {kind: umem, noun: DEVX memory, before: [context]}
    - {kind: uar, noun: DEVX UAR, before: [context]}
    - {kind: var, noun: VAR, before: [context]}
    - {kind: command-channel, noun: command channel, before: [context]}
    - {kind: devx-channel, noun: DEVX event channel, before: [context]}
    - {kind: msi-vector, noun: MSI vector, before: [context]}
    - {kind: eq, noun: event queue, before: [context]}
    - {kind: pacing, noun: packet pacing entry, before: [context]}
    - {kind: sched-node, noun: scheduling node, before: [context]}
    - {kind: sched-leaf, noun: scheduling leaf, before: [sched-node, context]}
    - {kind: dr-domain, noun: steering domain, before: [context]}
    - {kind: dr-table, noun: steering table, before: [dr-domain]}
    - {kind: dr-matcher, noun: steering matcher, before: [dr-table]}
    - {kind: dr-rule, noun: steering rule, before: [dr-matcher]}
    - {kind: dr-action, noun: steering action}

    - {kind: mad-port, noun: MAD port}
    - {kind: mad-buffer, noun: MAD buffer}
    - {kind: ca-info, noun: description of an adapter}
    - {kind: port-info, noun: description of a port}
    - {kind: ca-list, noun: list of adapters, next: next}
