applies_to: kernel
rules:
  - id: dma-unmap-mismatch
    summary: a DMA unmapping does not repeat the arguments of its mapping
    contract: >-
      An unmapping has the size and direction of the mapping. ib_dma_unmap_sg takes the count that
      was passed to ib_dma_map_sg, not the one that it returned.
    advice: Keep the mapping's arguments, and pass the same ones.
    wrong: |
      count = ib_dma_map_sg(device, sg, nents, DMA_TO_DEVICE);
      ib_dma_unmap_sg(device, sg, count, DMA_TO_DEVICE);
    right: |
      count = ib_dma_map_sg(device, sg, nents, DMA_TO_DEVICE);
      ib_dma_unmap_sg(device, sg, nents, DMA_TO_DEVICE);
    checker: paired-arguments
    settings:
      - {first: dma-map, then: dma-unmap, object: address, same: [size, direction]}
      - {first: dma-map-list, then: dma-unmap-list, object: list, same: [direction],
         not_result: count}
