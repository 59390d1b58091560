applies_to: kernel
rules:
  - id: memory-leak
    summary: memory or a buffer is neither freed nor handed to an owner
    contract: >-
      Whatever a function allocates, it frees, returns or stores for a later release, on every exit.
    advice: >-
      Free it on this path, or jump to the label that does.
    wrong: |
      entry = kzalloc(sizeof(*entry), GFP_KERNEL);
      ...
      if (ret)
              return ret;
    right: |
      entry = kzalloc(sizeof(*entry), GFP_KERNEL);
      ...
      if (ret)
              goto free_entry;
    checker: life-cycle
    settings:
      finds: leak
      kinds: [memory, cached-memory, pages, coherent-memory, io-mapping, workqueue, skb, socket, device]
