applies_to: user
rules:
  - id: list-leak
    summary: a device or address list is not freed
    contract: >-
      The lists from ibv_get_device_list, rdma_get_devices and rdma_getaddrinfo are freed on every
      path, even when they are empty. A device that has been opened stays valid after its list is
      freed.
    advice: >-
      Free the list on this path too.
    wrong: |
      list = ibv_get_device_list(&count);
      if (list && count == 0)
          return -1;
    right: |
      list = ibv_get_device_list(&count);
      if (list && count == 0) {
          ibv_free_device_list(list);
          return -1;
      }
    checker: life-cycle
    settings: {finds: leak, kinds: [device-list, context-list, address-list]}
