# What the rules about contexts and locks take for granted.
applies_to: kernel

tables:
  assumptions:
    # Code that puts a reference under a lock nearly always holds another.
    - calls: [kref_put, refcount_dec_and_test, atomic_dec_and_test, refcount_sub_and_test]
      value: zero
      frees: true
    # Objects of user space are driven from system calls, where sleeping is allowed.
    - {calls: [rdma_is_kernel_res], value: nonzero}
    - {members: [ib_cq.uobject, ib_qp.uobject, ib_srq.uobject, "*_cq.umem"], value: zero}
    # Whoever asked for a request to wait knew that it may.
    - {members: ["*.wait", "*.waiting", "*.can_sleep", "*.may_sleep", "*.sleepable"], value: zero}

  lock_types: [xarray, idr, wait_queue_head, sk_buff_head]
