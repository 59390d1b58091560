applies_to: kernel
rules:
  - id: unchecked-allocation
    summary: the result of an allocation is used without a test
    contract: >-
      An allocation can fail, so its result is tested for NULL before it is used.
    advice: >-
      Test the result, and return -ENOMEM.
    wrong: |
      entry = kzalloc(sizeof(*entry), GFP_KERNEL);
      entry->id = id;
    right: |
      entry = kzalloc(sizeof(*entry), GFP_KERNEL);
      if (!entry)
              return -ENOMEM;
      entry->id = id;
    checker: life-cycle
    settings:
      finds: unchecked
      kinds: [memory, cached-memory, pages, coherent-memory, io-mapping, workqueue, skb, socket, device]
