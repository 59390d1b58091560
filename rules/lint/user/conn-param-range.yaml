applies_to: user
rules:
  - id: conn-param-range
    summary: a connection parameter is out of range
    contract: >-
      Retry counts have three bits. On InfiniBand and RoCE, private data is at most 56 bytes for
      rdma_connect and 196 for rdma_accept (180 and 136 with RDMA_PS_UDP). Read depths must fit the
      device; taking one from a variable without looking at the device's limit is a note.
    advice: Keep the parameter within its range.
    wrong: |
      struct rdma_conn_param param = {.retry_count = 10};
    right: |
      struct rdma_conn_param param = {.retry_count = 7};
    checker: argument-constraint
    settings:
      - on: connect
        require: most(param->retry_count) <= 7
        message: "'{call}' is given a retry_count of {most(param->retry_count)}, but 7 is the most"
      - on: connect-or-accept
        require: most(param->rnr_retry_count) <= 7
        message: >-
          '{call}' is given an rnr_retry_count of {most(param->rnr_retry_count)}, but 7 is the most
        advice: Use 7, which means to retry for ever.
      - on: connect
        require: >-
          most(param->private_data_len) <= 56 ||
          (most(param->private_data_len) <= 180 && (same(made(id, port_space), RDMA_PS_UDP) ||
          same(made(id, qp_type), IBV_QPT_UD)))
        message: "{most(param->private_data_len)} bytes of private data do not fit into '{call}'"
        unless_tested: sockaddr.sa_family # with AF_IB the limits are others
        advice: Send at most 56 bytes, or 180 with RDMA_PS_UDP, and the rest once connected.
      - on: accept
        require: >-
          most(param->private_data_len) <= 136 ||
          (most(param->private_data_len) <= 196 && made(id, port_space) != RDMA_PS_UDP)
        message: "{most(param->private_data_len)} bytes of private data do not fit into '{call}'"
        advice: Send at most 196 bytes, or 136 with RDMA_PS_UDP, and the rest once connected.
      - calls: [rdma_reject, rdma_reject_ece]
        require: most(arg2) <= 136 || (most(arg2) <= 148 && made(arg0, port_space) != RDMA_PS_UDP)
        message: "{most(arg2)} bytes of private data do not fit into '{call}'"
        advice: Send at most 148 bytes, or 136 with RDMA_PS_UDP.
      - on: connect
        require: known(param->initiator_depth) || called(query-device)
        message: "'{call}' is given an initiator_depth that nothing holds to the device's limit"
        advice: Limit it to max_qp_init_rd_atom from ibv_query_device.
        note: true
tables:
  operations:
    - {name: query-device, calls: [ibv_query_device, ibv_query_device_ex]}
