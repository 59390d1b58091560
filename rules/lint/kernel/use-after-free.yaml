applies_to: kernel
rules:
  - id: use-after-free
    summary: memory is used or freed again after it was freed, or after its reference was put
    contract: >-
      After kfree and its kin, or the put of the reference that a lookup gave, the object is not
      read, written, passed on or freed.
    advice: >-
      Finish with the object first, and clear the pointers that remain.
    wrong: |
      kfree(request);
      return request->status;
    right: |
      status = request->status;
      kfree(request);
      return status;
    checker: life-cycle
    settings:
      finds: use-after-release
      kinds: [memory, cached-memory, pages, coherent-memory, io-mapping, workqueue, skb, socket,
              netdev-reference, device-reference, neighbour-reference, route-reference,
              file-reference, task-reference, sock-reference, module-reference, tracking-entry,
              mmap-reference, device, multicast, received-mad]
