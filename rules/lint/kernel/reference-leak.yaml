applies_to: kernel
rules:
  - id: reference-leak
    summary: a reference is taken and never put
    contract: >-
      A lookup or a get is matched by a put on every exit, unless the reference is stored or
      returned.
    advice: >-
      Put the reference on this path, or jump to the label that does.
    wrong: |
      neigh = dst_neigh_lookup(dst, &address);
      ...
      if (!port)
              return -ENODEV;
    right: |
      neigh = dst_neigh_lookup(dst, &address);
      ...
      if (!port)
              goto release_neigh;
    checker: life-cycle
    settings:
      finds: leak
      kinds: [netdev-reference, device-reference, neighbour-reference, route-reference,
              file-reference, task-reference, sock-reference, module-reference, tracking-entry,
              mmap-reference, registration]
