applies_to: kernel
rules:
  - id: freed-pointer-kept
    summary: a failure frees a member and leaves it for a destructor to free again
    contract: >-
      An object that outlives a failed call has no pointers to what that call has freed.
    advice: >-
      Set the member to NULL after freeing it, or leave the freeing to the destructor.
    wrong: |
      free_ring:
              kfree(queue->ring);
              return ret;
    right: |
      free_ring:
              kfree(queue->ring);
              queue->ring = NULL;
              return ret;
    checker: dangling-member
    settings:
      frees: {on: free}
