rules:
  - id: ring-protocol
    summary: a ring is used in the wrong state
    checker: typestate
    settings:
      states: [open, frozen, closed]
      steps:
        - {calls: [ring_open], object: result, outcome: result != 0, to: open}
        - {calls: [ring_init], object: arg0, to: open}
        - {calls: [ring_freeze], object: arg0, outcome: result == 0, to: frozen}
        - {calls: [ring_thaw], object: arg0, from: frozen, to: open}
        - {calls: [ring_set], object: arg0, when: arg1 == 0, to: frozen}
        - {calls: [ring_close], object: arg0, to: closed}
        - calls: [ring_submit]
          object: arg0
          from: [start, frozen, closed]
          report: "'{call}' is given a ring that is not open"
        - {at: end, from: [open, frozen], report: a ring is never closed}
