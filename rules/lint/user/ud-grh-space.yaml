applies_to: user
rules:
  - id: ud-grh-space
    summary: a receive buffer of a UD QP has no room for the routing header
    contract: >-
      A UD QP puts the data at offset 40 of the receive buffer, whether or not a routing header came
      with it. The buffer needs those 40 bytes besides the largest message, and may have them as a
      first piece of its own.
    advice: Add sizeof(struct ibv_grh) to the buffer, and read the message behind it.
    wrong: |
      sge.length = sizeof(struct message);
    right: |
      sge.length = sizeof(struct ibv_grh) + sizeof(struct message);
    checker: argument-constraint
    settings:
      - on: post-receive
        when: made(qp, qp_type) == IBV_QPT_UD
        require: length >= 40
        message: "'{call}' gives a UD QP {length} bytes, and the routing header alone takes 40"
      - on: post-receive
        when: made(qp, qp_type) == IBV_QPT_UD && length >= most(made(qp, send_length))
        require: length >= most(made(qp, send_length)) + 40
        blame: length
        message: >-
          '{call}' gives a UD QP {length} bytes, too few for the 40-byte routing header and a
          message of {most(made(qp, send_length))}
      - on: post-receive
        when: made(qp, qp_type) == IBV_QPT_UD && !known(length)
        require: "!same(length, made(qp, send_length))"
        message: >-
          '{call}' gives a UD QP just the length of a message, without the 40-byte routing header
      - on: post-receive
        when: made(qp, qp_type) == IBV_QPT_UD && pieces == 1 && length == size(address) &&
          !skips(40)
        require: first_size(address) == 40
        message: >-
          '{call}' gives a UD QP a struct that does not start with the 40-byte routing header
