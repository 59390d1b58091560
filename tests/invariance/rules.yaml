# pthreads has no assertion that a lock is held, so the programs have their own.
applies_to: user
functions:
  - names: [assert_held]
    locks: {assert: mutex, arg: 0}
    effect: none
