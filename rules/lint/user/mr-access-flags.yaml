applies_to: user
rules:
  - id: mr-access-flags
    summary: an MR's access flags are illegal, or do not fit its use
    contract: >-
      Remote write or atomic access requires IBV_ACCESS_LOCAL_WRITE, and so does all memory that the
      device writes: receive buffers and the results of reads and atomics. IBV_ACCESS_HUGETLB means
      something only with explicit on-demand paging; without that it is ignored, which is a note.
      On iWARP the results of reads also need
      IBV_ACCESS_REMOTE_WRITE, which is a note.
    advice: Add IBV_ACCESS_LOCAL_WRITE where the memory is registered.
    wrong: |
      mr = ibv_reg_mr(pd, buffer, size, IBV_ACCESS_REMOTE_WRITE);
    right: |
      mr = ibv_reg_mr(pd, buffer, size, IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE);
    checker: argument-constraint
    settings:
      - on: register-mr
        when: access & (IBV_ACCESS_REMOTE_WRITE | IBV_ACCESS_REMOTE_ATOMIC)
        require: access & IBV_ACCESS_LOCAL_WRITE
        message: "'{call}' fails: remote write or atomic access needs IBV_ACCESS_LOCAL_WRITE"
      - on: register-mr
        when: access & IBV_ACCESS_HUGETLB
        require: (access & IBV_ACCESS_ON_DEMAND) && !same(length, -1)
        message: "'{call}' ignores IBV_ACCESS_HUGETLB, which is for explicit on-demand paging"
        advice: Add IBV_ACCESS_ON_DEMAND and give a range, or drop IBV_ACCESS_HUGETLB.
        note: true
      - on: register-mr
        when: same(length, -1)
        require: address == 0
        message: "'{call}' fails: the whole address space starts at address 0"
        advice: Register address 0 with IBV_ACCESS_ON_DEMAND.
      - on: post-receive
        when: "!same(length, 0)"
        require: made(memory, access) & IBV_ACCESS_LOCAL_WRITE
        message: "'{call}' receives into memory that was registered without IBV_ACCESS_LOCAL_WRITE"
      - on: post-send
        when: >-
          opcode == IBV_WR_RDMA_READ || opcode == IBV_WR_ATOMIC_CMP_AND_SWP ||
          opcode == IBV_WR_ATOMIC_FETCH_AND_ADD
        require: made(memory, access) & IBV_ACCESS_LOCAL_WRITE
        message: "'{call}' reads into memory that was registered without IBV_ACCESS_LOCAL_WRITE"
      - on: post-send
        when: opcode == IBV_WR_RDMA_WRITE || opcode == IBV_WR_RDMA_WRITE_WITH_IMM
        require: made(request->wr.rdma.rkey, access) & IBV_ACCESS_REMOTE_WRITE
        message: "'{call}' writes to memory that was registered without IBV_ACCESS_REMOTE_WRITE"
        advice: Add IBV_ACCESS_REMOTE_WRITE where the memory is registered.
      - on: post-send
        when: opcode == IBV_WR_RDMA_READ
        require: made(request->wr.rdma.rkey, access) & IBV_ACCESS_REMOTE_READ
        message: "'{call}' reads memory that was registered without IBV_ACCESS_REMOTE_READ"
        advice: Add IBV_ACCESS_REMOTE_READ where the memory is registered.
      - on: post-send
        when: opcode == IBV_WR_RDMA_READ
        require: made(memory, access) & IBV_ACCESS_REMOTE_WRITE
        message: on iWARP, the memory that '{call}' reads into needs IBV_ACCESS_REMOTE_WRITE
        advice: Add IBV_ACCESS_REMOTE_WRITE if the device's transport is iWARP.
        note: true
