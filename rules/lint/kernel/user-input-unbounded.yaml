applies_to: kernel
rules:
  - id: user-input-unbounded
    summary: a value from user space is used without a bound
    contract: >-
      What ib_copy_from_udata, uverbs_request, uverbs_copy_from, copy_from_user or get_user brought
      in is bounded before it is an index, a shift count, a length or the size of an allocation.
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
      macro_variables: [__val_gu, __gu_val] # of get_user
      copies: {on: copy, size: size, buffers: [to, from]}
      allocates: {on: allocate, size: size, when: "!(flags & 1 << ___GFP_NOWARN_BIT)"}
