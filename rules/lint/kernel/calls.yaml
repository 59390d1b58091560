# What kernel calls return, read and change (docs/value-checkers.md).
applies_to: kernel

tables:
  results:
    - names: [ib_dma_map_single, ib_dma_map_page]
      fails: unseen
      tested_by: [ib_dma_mapping_error, dma_mapping_error]
      group: dma-map
    - {names: [ib_dma_map_sg, ib_dma_map_sg_attrs], fails: zero, group: dma-map}
    - {names: [ib_dma_mapping_error, dma_mapping_error], fails: nonzero}
    - {names: [ib_map_mr_sg, ib_map_mr_sg_zbva, ib_poll_cq], fails: negative, succeeds: count}
    - {names: [ib_post_send, ib_post_recv, ib_post_srq_recv], fails: negative}

  operations:
    - {name: dma-map, calls: [ib_dma_map_single],
       operands: {address: result, size: arg2, direction: arg3}, writes: []}
    - {name: dma-map, calls: [ib_dma_map_page],
       operands: {address: result, size: arg3, direction: arg4}, writes: []}
    - {name: dma-unmap, calls: [ib_dma_unmap_single, ib_dma_unmap_page],
       operands: {address: arg1, size: arg2, direction: arg3}, writes: []}
    - {name: dma-map-list, calls: [ib_dma_map_sg, ib_dma_map_sg_attrs],
       operands: {list: arg1, count: arg2, direction: arg3}, writes: []}
    - {name: dma-unmap-list, calls: [ib_dma_unmap_sg, ib_dma_unmap_sg_attrs],
       operands: {list: arg1, count: arg2, direction: arg3}, writes: []}
    - {name: dma-to-cpu, calls: [ib_dma_sync_single_for_cpu, ib_dma_unmap_single, ib_dma_unmap_sg],
       operands: {direction: arg3}, writes: []}
    - {name: map-mr, calls: [ib_map_mr_sg, ib_map_mr_sg_zbva], operands: {list: arg1, count: arg2}}
    - {name: poll-cq, calls: [ib_poll_cq], writes: [arg2]}

    - {name: copy-from-user, calls: [ib_copy_from_udata, copy_from_user, __copy_from_user],
       operands: {buffer: arg0, size: arg2}}
    - {name: copy-from-user, calls: [uverbs_request, uverbs_request_next],
       operands: {buffer: arg1, size: arg2}}
    - {name: copy-from-user, calls: [uverbs_request_start], operands: {buffer: arg2, size: arg3}}
    - {name: copy-from-user, calls: [_uverbs_copy_from, _uverbs_copy_from_or_zero],
       operands: {buffer: arg0, size: arg3}}
    - {name: copy-from-user, calls: [copy_struct_from_user], operands: {buffer: arg0, size: arg1}}
    - {name: copy-from-user, calls: [memdup_user, vmemdup_user],
       operands: {buffer: result, size: arg1}}

    - {name: copy-to-user, calls: [ib_copy_to_udata, uverbs_response, copy_to_user, __copy_to_user],
       operands: {buffer: arg1, size: arg2}}
    - {name: copy-to-user, calls: [uverbs_copy_to, uverbs_copy_to_struct_or_zero],
       operands: {buffer: arg2, size: arg3}}

    # `to` and `from` are the buffers in the kernel's memory.
    - {name: copy, calls: [memcpy, memmove, __builtin_memcpy, __builtin_memmove, memcmp],
       operands: {to: arg0, from: arg1, size: arg2}}
    - {name: copy, calls: [memset, __builtin_memset, copy_from_user, ib_copy_from_udata],
       operands: {to: arg0, size: arg2}}
    - {name: copy, calls: [copy_to_user, ib_copy_to_udata], operands: {from: arg1, size: arg2}}
    - {name: copy, calls: [kmemdup, kmemdup_noprof], operands: {from: arg0, size: arg1}}
    - {name: copy, calls: [skb_put, skb_pull], operands: {size: arg1}}
    - name: allocate
      calls: [kmalloc, kmalloc_noprof, kzalloc, kzalloc_noprof]
      operands: {size: arg0, flags: arg1}
    - name: allocate
      calls: [vmalloc, vmalloc_noprof, vzalloc, vzalloc_noprof, __kvmalloc_node_noprof]
      operands: {size: arg0}
    - {name: allocate, calls: [memdup_user], operands: {size: arg1}}

  loggers:
    - ["trace_*", "perf_trace_*", "__dynamic_*", "print_hex_dump*", "*_dbg", "*_debug", "*printk", 
       "*_dump_*", "dump_*"]
