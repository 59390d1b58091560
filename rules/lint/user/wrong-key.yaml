applies_to: user
rules:
  - id: wrong-key
    summary: an MR's local key is given for its remote key, or the reverse
    contract: >-
      A scatter-gather entry takes an lkey, and the target of a read, write or atomic an rkey. Many
      devices give both one value, so the slip shows only on others.
    advice: Use the MR's other key.
    wrong: |
      wr.wr.rdma.rkey = mr->lkey;
    right: |
      wr.wr.rdma.rkey = mr->rkey;
    checker: argument-constraint
    settings:
      - on: post-send
        when: >-
          opcode == IBV_WR_RDMA_WRITE || opcode == IBV_WR_RDMA_WRITE_WITH_IMM ||
          opcode == IBV_WR_RDMA_READ
        require: "!read_from(request->wr.rdma.rkey, lkey)"
        message: &local "'{call}' is given an lkey where it needs an rkey"
      - on: post-send
        when: opcode == IBV_WR_ATOMIC_CMP_AND_SWP || opcode == IBV_WR_ATOMIC_FETCH_AND_ADD
        require: "!read_from(request->wr.atomic.rkey, lkey)"
        message: *local
      - calls: [ibv_wr_rdma_read, ibv_wr_rdma_write, ibv_wr_rdma_write_imm, ibv_wr_atomic_cmp_swp,
                ibv_wr_atomic_fetch_add, ibv_wr_atomic_write]
        require: "!read_from(arg1, lkey)"
        message: *local
      - calls: [rdma_post_read, rdma_post_write]
        require: "!read_from(arg7, lkey)"
        message: *local
      - calls: [rdma_post_readv, rdma_post_writev]
        require: "!read_from(arg6, lkey)"
        message: *local
      - on: post-send
        require: "!read_from(memory, rkey)"
        message: &remote "'{call}' is given an rkey where it needs an lkey"
      - {on: post-receive, require: "!read_from(memory, rkey)", message: *remote}
      - {calls: [ibv_wr_set_sge], require: "!read_from(arg1, rkey)", message: *remote}

  - id: lkey-for-peer
    summary: an MR's local key is stored where the peer takes its remote key from
    contract: >-
      The key that a program sends to its peer is the rkey. Many devices give both keys one value,
      so the slip shows only on others.
    advice: Store the MR's rkey.
    wrong: |
      message.rkey = htobe32(mr->lkey);
    right: |
      message.rkey = htobe32(mr->rkey);
    checker: misplaced-value
    settings:
      value: ibv_mr.lkey
      rival: ibv_mr.rkey
      needed: an rkey
      right:
        members: [ibv_sge.lkey]
        arguments: {ibv_wr_set_sge: arg1}
      wrong:
        members: [ibv_send_wr.wr.rdma.rkey, ibv_send_wr.wr.atomic.rkey]
        arguments: {ibv_wr_rdma_read: arg1, ibv_wr_rdma_write: arg1, ibv_wr_rdma_write_imm: arg1,
                    ibv_wr_atomic_cmp_swp: arg1, ibv_wr_atomic_fetch_add: arg1,
                    ibv_wr_atomic_write: arg1, rdma_post_read: arg7, rdma_post_write: arg7,
                    rdma_post_readv: arg6, rdma_post_writev: arg6}
      names: [rkey, "*_rkey", r_key, remote_key]
