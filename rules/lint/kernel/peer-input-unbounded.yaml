applies_to: kernel
rules:
  - id: peer-input-unbounded
    summary: a value from the peer is used without a bound
    contract: >-
      Immediate data, received bytes and a connection's private data are bounded before they are an
      index, a shift count, a length or a size. A header is read, or its size subtracted, only once
      the length that was received covers it.
    advice: Drop the message if the value is outside the range that the use allows.
    wrong: |
      request = &queue->requests[be32_to_cpu(wc->ex.imm_data)];
    right: |
      id = be32_to_cpu(wc->ex.imm_data);
      if (id >= queue->depth)
              return;
      request = &queue->requests[id];
    checker: untrusted-input
    settings:
      chooser: the peer
      members: [ib_wc.ex.imm_data]
      lengths: [ib_wc.byte_len, rdma_conn_param.private_data_len, rdma_ud_param.private_data_len]
      pointers: [rdma_conn_param.private_data, rdma_ud_param.private_data]
      fills: {on: take-from-packet, buffer: buffer, size: size}
      packets: [ib_mad_recv_buf.mad, ib_cm_event.private_data, iw_cm_event.private_data,
                rxe_pkt_info.hdr]
      callbacks: [ib_cqe.done]
      receives: {on: dma-to-cpu, when: direction != DMA_TO_DEVICE}
      wire_types: [__be16, __be32, __be64, __le16, __le32, __le64]
      copies: {on: copy, size: size, buffers: [to, from]}
      allocates: {on: allocate, size: size, when: "!(flags & 1 << ___GFP_NOWARN_BIT)"}
      sizes: {on: reserve}
