# libibumad. A failure is a negative errno value, and a port or an agent is a number from 0 on.
applies_to: user

functions:
  - names: [umad_open_port, umad_open_smi_port]
    fails: negative
    succeeds: count
    errno: usually
    group: status
    creates: mad-port
  - {names: [umad_close_port], fails: negative, errno: usually, releases: mad-port}
  - {names: [umad_alloc], fails: null-pointer, creates: mad-buffer}
  - names: [umad_free]
    fails: never
    errno: unset
    releases: {kind: mad-buffer, accepts_null: true}
  - names: [umad_get_ca]
    fails: negative
    errno: usually
    fills: arg1
    group: status
    creates: {kind: ca-info, on: arg1, unless: nonzero}
  - {names: [umad_release_ca], fails: negative, errno: unset, releases: {kind: ca-info, on: arg0}}
  - names: [umad_get_port]
    fails: negative
    errno: usually
    fills: arg2
    group: status
    creates: {kind: port-info, on: arg2, unless: nonzero}
  - names: [umad_release_port]
    fails: negative
    errno: unset
    releases: {kind: port-info, on: arg0}
  - {names: [umad_get_ca_device_list], fails: null-pointer, creates: ca-list}
  - names: [umad_free_ca_device_list]
    fails: never
    errno: unset
    releases: {kind: ca-list, accepts_null: true}
  # Closing a port ends its agents too.
  - names: [umad_register, umad_register_oui, umad_get_cas_names, umad_get_ca_portguids]
    fails: negative
    succeeds: count
    errno: usually
    group: status
  - {names: [umad_register2], fails: errno-value, errno: usually, fills: arg2, group: status}
  - {names: [umad_recv], fails: negative, succeeds: count, group: status}
  - {names: [umad_send], fails: negative, group: status}
  - {names: [umad_poll, umad_unregister, umad_get_issm_path], fails: negative, errno: usually}
