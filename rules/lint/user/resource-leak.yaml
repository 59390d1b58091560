applies_to: user
rules:
  - id: resource-leak
    summary: an object is neither released nor handed to an owner
    contract: >-
      Whatever a function creates, it releases, returns or stores for a later release, on every
      path. If it cleans up when it fails, it does so on all its failures. Leaving by exit() is no
      leak. It is a note in main, unless main unwinds its other failures, and so is an object that
      is made once at start-up and never released. Exits with no release between them are one
      finding, and all but one of them notes.
    advice: >-
      Release the object on this path, or jump to the label that does.
    wrong: |
      pd = ibv_alloc_pd(context);
      cq = ibv_create_cq(context, 16, NULL, NULL, 0);
      if (!cq)
          return -1;
    right: |
      pd = ibv_alloc_pd(context);
      cq = ibv_create_cq(context, 16, NULL, NULL, 0);
      if (!cq) {
          ibv_dealloc_pd(pd);
          return -1;
      }
    checker: life-cycle
    settings: {finds: leak}
