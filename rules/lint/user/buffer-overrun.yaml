applies_to: user
rules:
  - id: buffer-overrun
    summary: an MR or a scatter-gather entry runs past its buffer
    contract: >-
      An MR lies within the buffer that it starts in, or the device and the peer reach other data. A
      scatter-gather entry lies within its buffer and its MR, or the request fails.
    advice: Give at most the bytes that the buffer has from that address on.
    wrong: |
      buffer = malloc(1024);
      mr = ibv_reg_mr(pd, buffer, 4096, IBV_ACCESS_LOCAL_WRITE);
    right: |
      buffer = malloc(4096);
      mr = ibv_reg_mr(pd, buffer, 4096, IBV_ACCESS_LOCAL_WRITE);
    checker: argument-constraint
    settings:
      - on: register-mr
        require: &fits length <= room(address)
        message: &past "'{call}' is given {length} bytes, but the buffer has {room(address)}"
      - {on: register-buffer, require: *fits, message: *past}
      - {on: post-send, when: pieces == 1, require: *fits, message: *past}
      - {on: post-receive, when: pieces == 1, require: *fits, message: *past}
      - {calls: [ibv_wr_set_sge], require: arg3 <= room(arg2),
         message: "'{call}' is given {arg3} bytes, but the buffer has {room(arg2)}"}
      - on: post-send
        when: pieces == 1 && !(flags & IBV_SEND_INLINE) && made(memory, mr_length) > 0
        require: &within length <= made(memory, mr_length)
        message: &outside "'{call}' is given {length} bytes, but the MR has {made(memory, mr_length)}"
      - {on: post-receive, when: "pieces == 1 && made(memory, mr_length) > 0", require: *within,
         message: *outside}
