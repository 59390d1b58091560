applies_to: kernel
rules:
  - id: silent-failure
    summary: a failure returns 0, or ERR_PTR(0)
    contract: >-
      A jump to a label that only failures reach has an error code in the variable that is returned
      there.
    advice: >-
      Set the error code before the jump.
    wrong: |
      ret = setup(dev);
      ...
      if (!dev->table)
              goto undo_setup;
    right: |
      ret = setup(dev);
      ...
      if (!dev->table) {
              ret = -ENOMEM;
              goto undo_setup;
      }
    checker: silent-failure
