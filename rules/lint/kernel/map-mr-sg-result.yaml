applies_to: kernel
rules:
  - id: map-mr-sg-result
    summary: ib_map_mr_sg gets the wrong count, or its result is not handled in full
    contract: >-
      ib_map_mr_sg takes the count that ib_dma_map_sg returned, which an IOMMU may make smaller than
      the list. It gives a negative errno, or a count that may be short; both need handling.
    advice: Pass the mapped count, and fail, or go on with the rest, unless the result equals it.
    wrong: |
      mapped = ib_dma_map_sg(device, sg, nents, dir);
      if (ib_map_mr_sg(mr, sg, nents, NULL, PAGE_SIZE) < 0)
              goto fail;
    right: |
      mapped = ib_dma_map_sg(device, sg, nents, dir);
      if (ib_map_mr_sg(mr, sg, mapped, NULL, PAGE_SIZE) != mapped)
              goto fail;
    checker: result-count
    settings:
      on: map-mr
      asked: count
      must_finish: true
      paired: {first: dma-map-list, then: map-mr, object: list, result: count}
