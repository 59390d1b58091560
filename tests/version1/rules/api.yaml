applies_to: user
functions:
  - names: [table_enter]
    locks: {acquire: spinlock, arg: 0}
  - names: [table_leave]
    locks: {release: spinlock, arg: 0}
  - names: [table_flush]
    effect: args
