applies_to: user
rules:
  - id: release-wrong-pointer
    summary: a list is freed by the wrong pointer or the wrong function
    contract: >-
      A list goes back to its own freeing function, by the very pointer that was returned: not a
      cursor that has moved along it, and not to free().
    advice: >-
      Walk the list with a second pointer or an index, and free the one that was returned.
    wrong: |
      while (*list)
          show(*list++);
      ibv_free_device_list(list);
    right: |
      for (at = list; *at; at++)
          show(*at);
      ibv_free_device_list(list);
    checker: life-cycle
    settings: {finds: wrong-release}
