applies_to: user
tables:
  constants:
    - {ACME_MAX_DEPTH: 4096}
  results:
    - {names: [acme_freeze], fails: negative, group: status}
  operations:
    - {name: register-mr, calls: [acme_pin], operands: {length: arg1, access: arg2}}
    - {name: make-ring, calls: [acme_ring_create], gives: {depth: arg0}, to: result}
rules:
  - id: ring-depth
    summary: a ring's depth is a power of two within the limit
    checker: argument-constraint
    settings:
      - on: make-ring
        require: arg0 <= ACME_MAX_DEPTH && (arg0 & (arg0 - 1)) == 0
        message: "'{call}' is given a depth of {arg0}"
      - {calls: [acme_submit], require: "arg1->count <= made(arg0, depth)"}
      - {calls: [acme_thaw], require: arg1 != ACME_MISSPELT}
  - id: ring-frozen
    summary: nothing is submitted to a frozen ring
    checker: call-sequence
    settings:
      states: [frozen]
      steps:
        - {calls: [acme_freeze], outcome: result == 0, to: frozen}
        - {calls: [acme_thaw], to: start}
        - {calls: [acme_submit], from: frozen, report: "'{call}' is called on a frozen ring"}
  - id: batch-unset
    summary: a batch has its flags
    checker: initialised
    settings:
      - {calls: [acme_submit], object: arg1, members: [count, flags]}
