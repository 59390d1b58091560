applies_to: kernel
rules:
  - id: freed-under-rcu
    summary: an object that readers find under RCU is freed without a grace period
    contract: >-
      A reader that holds only the RCU lock touches the count of an object that may have lost its last
      reference, so the memory outlives a grace period.
    advice: >-
      Free it with kfree_rcu().
    wrong: |
      static void release(struct kref *ref)
      {
              kfree(container_of(ref, struct region, ref));
    right: |
      static void release(struct kref *ref)
      {
              kfree_rcu(container_of(ref, struct region, ref), rcu);
    checker: last-reference
    settings:
      check: grace-period
      finds: {calls: [rcu_read_lock]}
      gets: {on: try-reference}
      puts: {on: put-reference}
      releases: {calls: [kfree, kvfree, vfree]}
      excuses: {calls: [synchronize_rcu, synchronize_rcu_expedited, synchronize_net]}

  - id: revived-reference
    summary: a lookup raises a count that may be 0 already
    contract: >-
      If the release function is what takes an object out of its table, a lookup can find it with no
      references left.
    advice: >-
      Use kref_get_unless_zero(), and treat its failure as "not found".
    wrong: |
      region = xa_load(&dev->regions, id);
      kref_get(&region->ref);
    right: |
      region = xa_load(&dev->regions, id);
      if (!kref_get_unless_zero(&region->ref))
              region = NULL;
    checker: last-reference
    settings:
      check: revival
      finds: {calls: [xa_load, xa_find, rdma_restrack_get_byid]}
      gets: {on: get-reference}
      puts: {on: put-reference}
      releases: {calls: [xa_erase, xa_erase_irq, xa_erase_bh, rdma_restrack_del]}
