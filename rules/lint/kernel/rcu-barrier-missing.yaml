applies_to: kernel
rules:
  - id: rcu-barrier-missing
    summary: a module can be unloaded before its RCU callbacks have run
    contract: >-
      A module that passes its own function to call_rcu() calls rcu_barrier() before it is unloaded.
    advice: >-
      Call rcu_barrier() in the module's exit function, or use kfree_rcu().
    wrong: |
      call_rcu(&entry->rcu, free_entry);
      ...
      static void __exit my_exit(void) { unregister(); }
    right: |
      call_rcu(&entry->rcu, free_entry);
      ...
      static void __exit my_exit(void) { unregister(); rcu_barrier(); }
    checker: deferred-work
    settings:
      starts: {calls: [call_rcu, call_rcu_hurry]}
      stops: {calls: [rcu_barrier]}
      per_module: true
