applies_to: kernel
rules:
  - id: unset-read
    summary: a variable is read before anything has set it
    contract: >-
      A variable has a value on every path that reads it, also after a jump to an error label, and
      after a call that failed without filling it in.
    advice: >-
      Set it before the jump, or jump past the read.
    wrong: |
      struct page *page;
      if (!size)
              goto free_page;
      page = alloc_page(GFP_KERNEL);
    right: |
      struct page *page;
      if (!size)
              return -EINVAL;
      page = alloc_page(GFP_KERNEL);
    checker: unset-read
