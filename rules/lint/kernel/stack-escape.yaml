applies_to: kernel
rules:
  - id: stack-escape
    summary: the address of a local outlives its function
    contract: >-
      A global or a long-lived object does not point into the stack of a function that has returned.
    advice: >-
      Point to memory that lives as long, or clear the pointer before the return.
    wrong: |
      struct ib_sge sge;
      qp->last->sge = &sge;
      return post(qp);
    right: |
      struct ib_sge sge;
      qp->last->sge = &sge;
      ret = post(qp);
      qp->last->sge = NULL;
      return ret;
    checker: stack-escape
