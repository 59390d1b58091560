applies_to: user
rules:
  - id: unchecked-null
    summary: the result of a creation is used without a test
    contract: >-
      Every verb that returns a new object returns NULL when it fails. The result is tested before
      it is used, by the function itself or by the caller that it is returned to. Logging the
      failure and going on is no test.
    advice: >-
      Test the result for NULL, and leave if it is.
    wrong: |
      mr = ibv_reg_mr(pd, buffer, size, 0);
      sge.lkey = mr->lkey;
    right: |
      mr = ibv_reg_mr(pd, buffer, size, 0);
      if (!mr)
          return -1;
      sge.lkey = mr->lkey;
    checker: life-cycle
    settings: {finds: unchecked}
