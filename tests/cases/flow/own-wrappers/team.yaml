functions:
  - names: [table_enter]
    locks: {acquire: mutex, arg: 0}
  - names: [table_try_enter]
    locks: {acquire: mutex, arg: 0, when: nonzero, try: true}
  - names: [table_leave]
    locks: {release: mutex, arg: 0}
  - names: [pool_get]
    allocates: {size: 0}
  - names: [run_later]
    calls_back: {arg: 0, context: process}
