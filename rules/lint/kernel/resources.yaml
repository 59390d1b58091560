# The kinds of the kernel's RDMA objects; docs/writing-rules.md explains the keys.
applies_to: kernel
tables:
  resources:
    - {kind: pd, noun: protection domain}
    - {kind: polled-cq, noun: completion queue, type: ib_cq}
    - {kind: cq, noun: completion queue, type: ib_cq}
    - {kind: shared-cq, noun: shared completion queue, type: ib_cq}
    - {kind: srq, noun: shared receive queue, before: [pd]}
    - {kind: qp, noun: queue pair, before: [pd, polled-cq, cq, shared-cq, srq]}
    - {kind: wq, noun: work queue, before: [pd]}
    - {kind: xrcd, noun: XRC domain}
    - {kind: mr, noun: memory region, before: [pd]}
    - {kind: mr-pool, noun: pool of memory regions}
    - {kind: pooled-mr, noun: pooled memory region}
    - {kind: ah, noun: address handle, before: [pd]}
    - {kind: cm-id, noun: CM id}
    - {kind: ib-cm-id, noun: InfiniBand CM id}
    - {kind: iw-cm-id, noun: iWARP CM id}
    - {kind: mad-agent, noun: MAD agent}
    - {kind: send-mad, noun: MAD send buffer}
    - {kind: umem, noun: pinned user memory}
    - {kind: gid-attr, noun: reference to a GID entry, is_counted: true}
    - {kind: dma-mapping, noun: DMA mapping, is_counted: true}
    - {kind: sg-mapping, noun: DMA mapping of a scatterlist}
    - {kind: rw-context, noun: RDMA read/write context}

    # Results that can fail, and whose release is not followed.
    - {kind: result, noun: result}

    - {kind: memory, noun: memory, is_general: true}
    - {kind: cached-memory, noun: memory, is_general: true}
    - {kind: pages, noun: memory, is_general: true}
    - {kind: coherent-memory, noun: DMA memory, is_general: true}
    - {kind: io-mapping, noun: mapping, is_general: true}
    - {kind: workqueue, noun: workqueue, is_general: true}
    - {kind: skb, noun: socket buffer, is_general: true, is_consumed: true}
    - {kind: socket, noun: socket, is_general: true}
    - {kind: netdev-reference, noun: reference to a net device, is_general: true, is_shared: true}
    - {kind: device-reference, noun: reference to an RDMA device, is_general: true, is_shared: true}
    - {kind: neighbour-reference, noun: reference to a neighbour, is_general: true, is_shared: true}
    - {kind: route-reference, noun: reference to a route, is_general: true, is_shared: true}
    - {kind: file-reference, noun: reference to a file, is_general: true, is_shared: true}
    - {kind: task-reference, noun: reference, is_general: true, is_shared: true}
    - {kind: sock-reference, noun: reference to a socket, is_general: true, is_counted: true}
    - {kind: module-reference, noun: reference to a module, is_general: true, is_counted: true}
    - {kind: tracking-entry, noun: resource-tracking entry, is_general: true, is_counted: true}
    - {kind: mmap-reference, noun: reference to an mmap entry, is_general: true, is_shared: true}
    - {kind: registration, noun: registration, is_general: true, is_counted: true}
    - {kind: device, noun: RDMA device, is_general: true}
    - {kind: multicast, noun: multicast membership, is_general: true}
    - {kind: received-mad, noun: received MAD, is_general: true}
