applies_to: user
rules:
  - id: private-data-unchecked
    summary: an event's private data is read without a test that it is there
    contract: >-
      The private data of a connection manager event is NULL if the peer sent none, and may be
      shorter than expected. It may also be longer than what was sent, so test its length with '>='.
    advice: Test that private_data_len covers what is read.
    wrong: |
      memcpy(&hello, event->param.conn.private_data, sizeof(hello));
    right: |
      if (event->param.conn.private_data_len < sizeof(hello))
              return reject(event);
      memcpy(&hello, event->param.conn.private_data, sizeof(hello));
    checker: valid-fields
    settings:
      records: [rdma_conn_param, rdma_ud_param]
      holder: rdma_cm_event
      readers: [memcpy, memmove, memcmp, strcmp, strncmp, strcpy, strncpy, strlen, strdup, strndup]
      padded_lengths: [private_data_len]
      checks:
        - members: [private_data]
          require: private_data != 0 || tested(private_data_len)
          message: is read although the peer may have sent none, or too little
