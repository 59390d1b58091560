# pthreads has no assertion that a lock is held, so the programs have their own. They have a state
# machine too, since no built-in rule has one for each object.
applies_to: user
functions:
  - names: [assert_held]
    locks: {assert: mutex, arg: 0}
    effect: none
rules:
  - id: ring-protocol
    summary: a ring is used in the wrong state
    checker: typestate
    settings:
      states: [frozen]
      steps:
        - {calls: [ring_freeze], object: arg0, outcome: result == 0, to: frozen}
        - {calls: [ring_thaw], object: arg0, to: start}
        - {calls: [ring_submit], object: arg0, from: frozen, report: the ring is frozen}
