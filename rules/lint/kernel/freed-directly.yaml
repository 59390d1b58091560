applies_to: kernel
rules:
  - id: freed-directly
    summary: an object that has a release routine is freed without it
    contract: >-
      Once a kobject, a device, a transport or a tracking entry is initialised, it holds a name or
      references that only its put gives back. That is so after a failed registration too.
    advice: >-
      Put the object, and let its release routine free it.
    wrong: |
      if (kobject_init_and_add(&port->kobj, &port_type, parent, "%d", number))
              kfree(port);
    right: |
      if (kobject_init_and_add(&port->kobj, &port_type, parent, "%d", number))
              kobject_put(&port->kobj);
    checker: typestate
    settings:
      whole_objects: true
      states: [counted]
      steps:
        - calls: [kobject_init, kobject_init_and_add, device_initialize, device_register,
                  rdma_restrack_set_name]
          object: arg0
          to: counted
        - {calls: [svc_xprt_init], object: arg2, to: counted}
        - calls: [kobject_put, put_device, device_unregister, svc_xprt_put, rdma_restrack_put,
                  rdma_restrack_del, refcount_dec_and_test]
          object: arg0
          to: start
        - calls: [kfree, kvfree]
          object: arg0
          from: counted
          report: "'{call}' bypasses the object's release routine, so what it holds is lost"
