# What Sparse reports, sorted by the words in its message. The first rule by id that matches wins;
# one without `messages` takes what no other does.
rules:
  - id: sparse-address-space
    summary: Sparse sees a pointer leave its address space
    contract: >-
      A __user, __iomem, __percpu or __rcu pointer is reached only through the accessors of its
      address space. Checked with --sparse.
    advice: Use the accessor (copy_from_user, readl, rcu_dereference), or mend the annotation.
    wrong: |
      int get(int __user *from) { return *from; }
    right: |
      int get(int __user *from, int *to) { return get_user(*to, from); }
    checker: sparse
    settings:
      messages: [address space, noderef]

  - id: sparse-byte-order
    summary: Sparse sees a restricted type mixed with another
    contract: >-
      A __be16, __le32 or other __bitwise value is converted before it meets a value of another
      type. Checked with --sparse.
    advice: Convert with cpu_to_be32, be32_to_cpu and their like, or mend the declared type.
    wrong: |
      wr.ex.imm_data = length;
    right: |
      wr.ex.imm_data = cpu_to_be32(length);
    checker: sparse
    settings:
      messages: [restricted]

  - id: sparse-context
    summary: Sparse sees locks that do not balance
    contract: >-
      A function returns with the locks that it was called with, unless it is annotated with
      __acquires or __releases. Checked with --sparse.
    advice: Release the lock on every path, or annotate the function.
    wrong: |
      static void hold(struct conn *conn) { spin_lock(&conn->lock); }
    right: |
      static void hold(struct conn *conn) __acquires(&conn->lock) { spin_lock(&conn->lock); }
    checker: sparse
    settings:
      messages: [context imbalance, context problem]

  - id: sparse-other
    severity: note
    summary: any other warning of Sparse
    contract: Whatever else Sparse warns about. Checked with --sparse.
    off_because: Most are matters of style, or C that Sparse does not understand.
    wrong: |
      struct ib_qp *qp = 0;
    right: |
      struct ib_qp *qp = NULL;
    checker: sparse
