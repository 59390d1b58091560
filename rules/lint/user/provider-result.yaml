applies_to: user
rules:
  - id: provider-result
    summary: a provider fails with a negative number where its verb promises an errno value
    contract: >-
      The manual pages of ibv_post_send and most other verbs promise 0 or the value of errno, and
      the library hands on what the provider returns.
    advice: Return the positive errno value.
    wrong: |
      if (sq_is_full(qp))
              return -ENOMEM;
    right: |
      if (sq_is_full(qp))
              return ENOMEM;
    checker: promised-result
    settings:
      tables: [verbs_context_ops]
      prefix: ibv_
