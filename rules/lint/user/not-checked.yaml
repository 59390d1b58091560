applies_to: user
rules:
  - id: not-checked
    summary: code that calls an RDMA library was not checked
    contract: >-
      Silence must mean that the code was checked. The finding names the cause: an #if that is off,
      a file that the build leaves out, a header that nothing includes, or a folder that cannot
      be read. An option inside a function that is checked, and the other arm of a conditional
      whose RDMA code is, are notes.
    advice: >-
      Give the flags that switch the code on after '--', or list it under 'exclude' in the project
      file.
    wrong: |
      /* rdmaxref index . && rdmaxref lint */
      #ifdef USE_RDMA
    right: |
      /* rdmaxref index . -- -DUSE_RDMA && rdmaxref lint */
      #ifdef USE_RDMA
    checker: coverage
