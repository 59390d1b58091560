applies_to: kernel
rules:
  - id: err-ptr-check
    summary: a failure is not tested for in the way that it is reported
    contract: >-
      A result that fails as an error pointer goes through IS_ERR before it is used or released: a
      test for NULL lets it pass, as IS_ERR lets NULL pass. How the code's own functions fail is
      read from their bodies.
    advice: >-
      Test the result with IS_ERR if it fails as an error pointer, and for NULL if it fails as NULL.
    wrong: |
      pd = ib_alloc_pd(device, 0);
      if (!pd)
          return -ENOMEM;
    right: |
      pd = ib_alloc_pd(device, 0);
      if (IS_ERR(pd))
          return PTR_ERR(pd);
    checker: life-cycle
    settings: {finds: unchecked, infer_results: true}
