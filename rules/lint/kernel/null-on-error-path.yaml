applies_to: kernel
rules:
  - id: null-on-error-path
    summary: clean-up code follows a pointer that is still NULL
    contract: >-
      The code under an error label uses only the pointers that were set before each jump to it.
    advice: >-
      Jump to an earlier label, or test the pointer.
    wrong: |
      queue->ring = alloc_ring();
      if (!queue->ring)
              goto stop_ring;
      ...
      stop_ring:
              queue->ring->stopped = true;
    right: |
      queue->ring = alloc_ring();
      if (!queue->ring)
              goto free_queue;
    checker: unset-read
    settings: {finds: null-pointers}
