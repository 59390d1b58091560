applies_to: user
rules:
  - id: verb-in-assert
    summary: a verb is called inside an assertion that a release build leaves out
    contract: >-
      Under NDEBUG, assert and DCHECK do not evaluate their argument. The QP is then not modified, the
      request not posted and the object not released, and the tests of a debug build never show it.
    advice: Call it in a statement of its own, and assert the result.
    wrong: |
      assert(ibv_modify_qp(qp, &attr, mask) == 0);
    right: |
      int error = ibv_modify_qp(qp, &attr, mask);
      assert(error == 0);
    checker: assertions
