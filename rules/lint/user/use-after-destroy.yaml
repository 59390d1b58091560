applies_to: user
rules:
  - id: use-after-destroy
    summary: an object is used or released again after its release
    contract: >-
      A release frees the object, so it is not read, passed on or released a second time, under any
      of its names. An object whose release has failed is still there.
    advice: >-
      Finish with the object before its release, and clear the pointers that remain.
    wrong: |
      ibv_destroy_cq(link->send_cq);
      ibv_destroy_cq(link->recv_cq); /* may be the same CQ */
    right: |
      if (link->recv_cq != link->send_cq)
          ibv_destroy_cq(link->recv_cq);
      ibv_destroy_cq(link->send_cq);
    checker: life-cycle
    settings: {finds: use-after-release}
