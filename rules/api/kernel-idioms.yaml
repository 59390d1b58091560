# The parts that the kernel's general functions play in lint's rules.
applies_to: kernel

functions:
  - {names: [dma_mapping_error], fails: nonzero}
  - names: [copy_from_user]
    does:
      - {name: copy-from-user, operands: {buffer: arg0, size: arg2}}
      - {name: copy, operands: {to: arg0, size: arg2}}
  - {names: [__copy_from_user], does: {name: copy-from-user, operands: {buffer: arg0, size: arg2}}}
  - names: [copy_struct_from_user]
    does: {name: copy-from-user, operands: {buffer: arg0, size: arg1}}
  - names: [memdup_user]
    does:
      - {name: copy-from-user, operands: {buffer: result, size: arg1}}
      - {name: allocate, operands: {size: arg1}}
  - {names: [vmemdup_user], does: {name: copy-from-user, operands: {buffer: result, size: arg1}}}
  - names: [copy_to_user]
    does:
      - {name: copy-to-user, operands: {buffer: arg1, size: arg2}}
      - {name: copy, operands: {from: arg1, size: arg2}}
  - {names: [__copy_to_user], does: {name: copy-to-user, operands: {buffer: arg1, size: arg2}}}
  # `to` and `from` are the buffers in the kernel's memory.
  - names: [memcpy, memmove, __builtin_memcpy, __builtin_memmove, memcmp]
    does: {name: copy, operands: {to: arg0, from: arg1, size: arg2}}
  - {names: [memset, __builtin_memset], does: {name: copy, operands: {to: arg0, size: arg2}}}
  - {names: [kmemdup, kmemdup_noprof], does: {name: copy, operands: {from: arg0, size: arg1}}}
  - {names: [skb_put, skb_pull], does: {name: copy, operands: {size: arg1}}}
  - names: [kmalloc, kmalloc_noprof, kzalloc, kzalloc_noprof]
    does: {name: allocate, operands: {size: arg0, flags: arg1}}
  - names: [vmalloc, vmalloc_noprof, vzalloc, vzalloc_noprof, __kvmalloc_node_noprof]
    does: {name: allocate, operands: {size: arg0}}
  - {names: ["list_add*", "list_move*", "hlist_add*", llist_add], role: keeps}
  - {names: [kfree, kvfree, vfree, kfree_sensitive], role: frees}
  - names: [kref_put, "kref_put_*", "refcount_dec_*", "refcount_sub_*", "atomic_dec_*"]
    role: drops_reference
  - {names: [ERR_PTR, ERR_CAST], role: makes_error}
  - {names: [IS_ERR, IS_ERR_OR_NULL, PTR_ERR_OR_ZERO], role: tests_error}
