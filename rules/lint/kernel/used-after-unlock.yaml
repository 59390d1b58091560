applies_to: kernel
rules:
  - id: used-after-unlock
    summary: a net device is used after the RCU section or RTNL that found it
    contract: >-
      These lookups take no reference, so their result is good only until the unlock.
    advice: >-
      Take a reference before the unlock, or unlock after the last use.
    wrong: |
      ndev = dev_get_by_index_rcu(net, index);
      rcu_read_unlock();
      return ndev->mtu;
    right: |
      ndev = dev_get_by_index_rcu(net, index);
      mtu = ndev->mtu;
      rcu_read_unlock();
    checker: typestate
    settings:
      whole_objects: true
      states: [found, nested, unlocked]
      sticky: found
      steps:
        - calls: [__dev_get_by_index, __dev_get_by_name, dev_get_by_index_rcu, dev_get_by_name_rcu,
                  netdev_master_upper_dev_get, netdev_master_upper_dev_get_rcu,
                  netdev_lower_get_next, rdma_read_gid_attr_ndev_rcu, __in_dev_get_rcu,
                  __in_dev_get_rtnl, __in6_dev_get]
          object: result
          to: found
        - {calls: [rcu_read_unlock, rtnl_unlock], object: all, from: found, to: unlocked}
        - {calls: [rcu_read_unlock, rtnl_unlock], object: all, from: nested, to: found}
        - {calls: [rcu_read_lock, rtnl_lock], object: all, from: found, to: nested}
        - calls: [dev_hold, netdev_hold]
          object: arg0
          from: unlocked
          report: "'{call}' comes after the unlock, when the device may be gone"
        - {calls: [dev_hold, netdev_hold, refcount_inc], object: arg0, to: start}
        - {at: use, from: unlocked, report: a device is used after the unlock that ended its lookup}
