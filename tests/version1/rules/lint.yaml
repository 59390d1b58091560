applies_to: user
rules:
  - id: flush-under-lock
    severity: warning
    summary: a table is flushed while it is locked
    checker: calling-context
    settings:
      calls: [table_flush]
      effect: blocks
      under: [spinlock]
