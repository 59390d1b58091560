tables:
  resources:
    - kind: buffer
      create: {names: [pool_get]}
      release: {names: [pool_put], object: arg1}
rules:
  - id: buffer-misuse
    summary: a pool buffer is leaked, or used after it was put back
    checker: life-cycle
    settings: {finds: [leak, use-after-release], kinds: [buffer]}
