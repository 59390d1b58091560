applies_to: kernel
rules:
  - id: user-input-unbounded
    summary: a value from user space is used without a bound
    contract: >-
      What ib_copy_from_udata, uverbs_request, uverbs_copy_from, copy_from_user or get_user brought
      in, a netlink attribute, and what lies in a queue that user space has mapped, is bounded
      before it is an index, a shift count, a length or the size of an allocation.
    advice: Refuse values outside the range that the use allows, before that use.
    wrong: |
      if (ib_copy_from_udata(&cmd, udata, sizeof(cmd)))
              return -EFAULT;
      count = 1U << cmd.log_count;
    right: |
      if (ib_copy_from_udata(&cmd, udata, sizeof(cmd)))
              return -EFAULT;
      if (cmd.log_count > MAX_LOG_COUNT)
              return -EINVAL;
      count = 1U << cmd.log_count;
    checker: untrusted-input
    settings:
      chooser: user space
      fills: {on: copy-from-user, buffer: buffer, size: size}
      members: [ib_udata.inlen, ib_udata.outlen, vm_area_struct.vm_pgoff]
      packets: [msghdr.msg_control]
      # Of the queues that software drivers map into user space.
      shared: [rxe_dma_info.num_sge, rxe_dma_info.cur_sge, rxe_dma_info.sge_offset,
               siw_sqe.num_sge, siw_rqe.num_sge, rvt_rwq.head, rvt_rwq.tail, rvt_rwqe.num_sge,
               rvt_cq_wc.head, rvt_cq_wc.tail]
      macro_variables: [__val_gu, __gu_val] # of get_user
      copies: {on: copy, size: size, buffers: [to, from]}
      allocates: {on: allocate, size: size, when: "!(flags & 1 << ___GFP_NOWARN_BIT)"}
      sizes: {on: reserve}
