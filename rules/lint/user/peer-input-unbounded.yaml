applies_to: user
rules:
  - id: peer-input-unbounded
    summary: a value from the peer is used without a bound
    contract: >-
      The peer chooses immediate data and a connection's private data. They are bounded before they
      are an index or a shift count.
    advice: Drop the message if the value is outside the range that the use allows.
    wrong: |
      request = &requests[ntohl(wc.imm_data)];
    right: |
      id = ntohl(wc.imm_data);
      if (id >= depth)
              return -1;
      request = &requests[id];
    checker: untrusted-input
    settings:
      chooser: the peer
      members: [ibv_wc.imm_data]
      pointers: [rdma_conn_param.private_data, rdma_ud_param.private_data]
