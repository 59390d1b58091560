applies_to: kernel
rules:
  - id: uninit-response
    summary: memory that was never written is copied to user space
    contract: >-
      Every byte given to ib_copy_to_udata, uverbs_response, uverbs_copy_to or copy_to_user has been
      written, padding included. Otherwise user space sees what the kernel left there.
    advice: Clear the whole response first, with '= {}' or memset.
    wrong: |
      struct create_cq_resp resp;

      resp.cqn = cq->cqn;
      return ib_copy_to_udata(udata, &resp, sizeof(resp));
    right: |
      struct create_cq_resp resp = {};

      resp.cqn = cq->cqn;
      return ib_copy_to_udata(udata, &resp, sizeof(resp));
    checker: initialised
    settings:
      - {on: copy-to-user, object: buffer, size: size}
