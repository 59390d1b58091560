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
    - {kind: pd, noun: protection domain, before: [context]}
    - {kind: mr, noun: memory region, before: [pd, cm-id, context]}
    - {kind: mw, noun: memory window, before: [pd, context]}
    - {kind: dm, noun: device memory, before: [context]}
    - {kind: comp-channel, noun: completion channel, before: [context]}
    - {kind: cq, noun: completion queue, before: [comp-channel, context]}
    - {kind: srq, noun: shared receive queue, before: [pd, context]}
    - {kind: qp, noun: queue pair, before: [pd, cq, srq, cm-id, context]}
    - {kind: ah, noun: address handle, before: [pd, context]}
    - {kind: flow, noun: flow rule, before: [qp, context]}
    - {kind: xrcd, noun: XRC domain, before: [context]}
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
      about: [element.qp, element.cq, element.srq]
      channel_of: {kinds: [cq, qp, srq], member: context}
