applies_to: kernel
rules:
  - id: dma-map-unchecked
    summary: a DMA mapping is used although it may have failed
    contract: >-
      An address from ib_dma_map_single or ib_dma_map_page goes to ib_dma_mapping_error before it is
      used, and a 0 from ib_dma_map_sg stops the use.
    advice: Test the mapping right after it is made, and leave if it failed.
    wrong: |
      sge.addr = ib_dma_map_single(device, buffer, size, DMA_TO_DEVICE);
      return ib_post_send(qp, &wr, NULL);
    right: |
      sge.addr = ib_dma_map_single(device, buffer, size, DMA_TO_DEVICE);
      if (ib_dma_mapping_error(device, sge.addr))
              return -ENOMEM;
      return ib_post_send(qp, &wr, NULL);
    checker: result-checked
    settings:
      groups: [dma-map]
      storing_counts: false
      uses: [ib_post_send, ib_post_recv, ib_post_srq_recv, ib_map_mr_sg]
