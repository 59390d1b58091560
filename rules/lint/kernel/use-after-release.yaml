applies_to: kernel
rules:
  - id: use-after-release
    summary: an object is used or released again after its release
    contract: >-
      A release frees the object, so it is not read, passed on or released a second time.
      rdma_destroy_qp uses the id that it is given.
    advice: >-
      Finish with the object before its release, and clear the pointers that remain.
    wrong: |
      rdma_destroy_id(id);
      rdma_destroy_qp(id);
    right: |
      rdma_destroy_qp(id);
      rdma_destroy_id(id);
    checker: life-cycle
    settings: {finds: use-after-release}
