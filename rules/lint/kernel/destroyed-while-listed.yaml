applies_to: kernel
rules:
  - id: destroyed-while-listed
    summary: an object is destroyed while others can still find it
    contract: >-
      An object leaves resource tracking before its driver destroys it. Otherwise a netlink dump can
      find it and call the driver for it.
    advice: >-
      Withdraw the object first, and put it back if the destruction fails.
    wrong: |
      ret = qp->device->ops.destroy_qp(qp, udata);
      ...
      rdma_restrack_del(&qp->res);
    right: |
      rdma_restrack_del(&qp->res);
      ...
      ret = qp->device->ops.destroy_qp(qp, udata);
    checker: typestate
    settings:
      whole_objects: true
      states: [destroyed]
      steps:
        - {on: destroy-in-driver, object: object, to: destroyed}
        - on: untrack
          object: object
          from: destroyed
          report: "'{call}' withdraws an object that its driver has destroyed already"
