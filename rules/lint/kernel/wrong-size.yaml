applies_to: kernel
rules:
  - id: wrong-size
    summary: a size or a mask does not fit its buffer
    contract: >-
      A capacity is at most the buffer's, sizeof is of the array and not of one element, the result
      of snprintf() is no length, a bitmap has whole longs, and a mask is one less than a count.
    advice: >-
      Derive the size from the buffer itself.
    wrong: |
      memcpy(header->label, label, sizeof(*header->label));
    right: |
      memcpy(header->label, label, sizeof(header->label));
    checker: size-pattern
