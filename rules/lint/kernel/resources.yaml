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
