# The kernel's allocators, strings and copies from user space.
applies_to: kernel

functions:
  - names: [kmalloc, kmalloc_noprof, kmalloc_node, kmalloc_node_noprof, __kmalloc,
            __kmalloc_noprof, kvmalloc, kvmalloc_node, kvmalloc_node_noprof,
            __kvmalloc_node_noprof, vmalloc, vmalloc_noprof, vmalloc_node, vmalloc_node_noprof,
            __vmalloc, __vmalloc_noprof]
    allocates: {size: arg0}
    units: {arg0: byte}
    effect: none
  - names: [kzalloc, kzalloc_noprof, kzalloc_node, kvzalloc, kvzalloc_node, vzalloc,
            vzalloc_noprof, vzalloc_node, vzalloc_node_noprof, vmalloc_user, vmalloc_user_noprof]
    allocates: {size: arg0, zeroed: true}
    units: {arg0: byte}
    effect: none
  - names: [kmalloc_array, kmalloc_array_noprof, kmalloc_array_node, kmalloc_array_node_noprof,
            kvmalloc_array, kvmalloc_array_node_noprof, vmalloc_array, vmalloc_array_noprof]
    allocates: {count: arg0, size: arg1}
    units: {arg0: array_size, arg1: byte}
    effect: none
  - names: [kcalloc, kcalloc_node, kvcalloc, vcalloc, vcalloc_noprof]
    allocates: {count: arg0, size: arg1, zeroed: true}
    units: {arg0: array_size, arg1: byte}
    effect: none
  - names: [devm_kmalloc, kmemdup, kmemdup_noprof, kvmemdup]
    allocates: {size: arg1}
    units: {arg1: byte}
    effect: none
  - names: [devm_kzalloc]
    allocates: {size: arg1, zeroed: true}
    units: {arg1: byte}
    effect: none
  - names: [dma_alloc_coherent, dma_alloc_attrs]
    allocates: {size: arg1}
    writes: {to: arg2}
    units: {arg1: byte}
    effect: none
  - names: [kmem_cache_alloc, kmem_cache_alloc_noprof, kmem_cache_alloc_node_noprof, mempool_alloc,
            mempool_alloc_noprof]
    allocates: {}
    effect: none
  - names: [kstrdup, kstrndup, kasprintf, kvasprintf, krealloc, krealloc_noprof, __alloc_skb,
            alloc_pages, alloc_pages_noprof, __alloc_pages_noprof, alloc_workqueue, ioremap,
            ioremap_wc, vmap]
    returns: valid_or_null
    effect: none
  - names: [kfree, kvfree, vfree, kfree_sensitive, kfree_const, kmem_cache_free, mempool_free,
            kvfree_call_rcu, free_pages, __free_pages, iounmap, vunmap, dma_free_attrs,
            dma_pool_free]
    effect: none

  - names: [sized_strscpy, sized_strscpy_pad, strscpy, strscpy_pad]
    writes: {kind: string, to: arg0, size: arg2}
    units: {arg2: byte}
    effect: none
  - names: [scnprintf, vscnprintf]
    writes: {kind: string, to: arg0, size: arg1}
    returns: {up_to: arg1}
    units: {result: byte, arg1: byte}
    effect: none
  - names: [sysfs_emit, sysfs_emit_at]
    writes: {to: arg0}
    effect: none
  - names: [memzero_explicit, get_random_bytes]
    writes: {to: arg0, size: arg1}
    units: {arg1: byte}
    effect: none
  - names: [memcpy_fromio]
    writes: {to: arg0, size: arg2}
    effect: none
  - names: [kstrtoint, kstrtouint, kstrtol, kstrtoul, kstrtoll, kstrtoull, kstrtou8, kstrtou16,
            kstrtou32, kstrtou64, kstrtos32]
    writes: {kind: user, to: arg2}
    returns: {range: [-4095, 0]}
    effect: none
  - names: [memchr_inv, sysfs_streq, crc32_le, crc32c, jhash, jhash2, get_random_u32, get_random_u16,
            __sw_hweight32, __sw_hweight64, __bitmap_weight, ktime_get, ktime_get_real_seconds,
            xa_load, idr_find, radix_tree_lookup, rb_first, rb_last, rb_next, rb_prev, sg_next,
            __udelay, __const_udelay, __ndelay, capable, net_ratelimit]
    effect: none
  # These are assembly, which says nothing of the result.
  - names: [fls, variable_ffs, __arch_hweight32]
    returns: {range: [0, 32]}
  - names: [fls64, __arch_hweight64]
    returns: {range: [0, 64]}
  - names: [__fls, variable__ffs, variable_ffz]
    returns: {range: [0, 63]}
  - names: [__arch_swab32, __arch_swab64]
    returns: {swapped: arg0}
    effect: none
  - names: [find_first_bit, find_first_zero_bit, find_next_bit, find_next_zero_bit, find_last_bit]
    returns: {up_to: arg1}
    units: {result: bit, arg1: bit}
    effect: none

  - names: [copy_from_user, _copy_from_user, __copy_from_user, raw_copy_from_user]
    writes: {kind: user, to: arg0, size: arg2}
    returns: {up_to: arg2}
    units: {arg2: byte}
    effect: none
  - names: [copy_to_user, _copy_to_user, __copy_to_user]
    returns: {up_to: arg2}
    units: {arg2: byte}
    effect: none
  - names: [clear_user]
    returns: {up_to: arg1}
    effect: none
  - names: [copy_struct_from_user]
    writes: {kind: user, to: arg0, size: arg1}
    returns: {range: [-4095, 0]}
    effect: none
  - names: [memdup_user, vmemdup_user, memdup_user_nul]
    writes: {kind: user, to: result, size: arg1}
    returns: valid_or_error
    units: {arg1: byte}
    effect: none
  - names: [memdup_array_user, vmemdup_array_user]
    writes: {kind: user, to: result}
    returns: valid_or_error
    effect: none
  - names: [kstrtoint_from_user, kstrtouint_from_user, kstrtoul_from_user, kstrtou32_from_user]
    writes: {kind: user, to: arg3}
    returns: {range: [-4095, 0]}
    effect: none
  - names: [nla_get_u8, nla_get_u16, nla_get_u32, nla_get_u64, nla_get_s32, nla_get_be16,
            nla_get_be32, nla_len]
    returns_user_data: true
    effect: none
  - names: [nla_data, nlmsg_data]
    writes: {kind: user, to: result}
    returns: valid
    effect: none
  - names: [nla_strscpy]
    writes: {kind: user, to: arg0, size: arg2}
    effect: none
  - names: [match_int, match_hex, match_uint, match_u64]
    writes: {kind: user, to: arg1}
    effect: none

  - names: [msecs_to_jiffies, __msecs_to_jiffies]
    units: {result: jiffy, arg0: msec}
    effect: none
  - names: [jiffies_to_msecs]
    units: {result: msec, arg0: jiffy}
    effect: none
  - names: [usecs_to_jiffies, nsecs_to_jiffies, round_jiffies, round_jiffies_relative]
    units: {result: jiffy}
    effect: none
  - names: [msleep, msleep_interruptible]
    units: {arg0: msec}
  - names: [schedule_timeout, schedule_timeout_interruptible, schedule_timeout_uninterruptible]
    units: {result: jiffy, arg0: jiffy}
  - names: [wait_for_completion_timeout, wait_for_completion_interruptible_timeout]
    units: {result: jiffy, arg1: jiffy}
  - names: [mod_timer, schedule_delayed_work]
    units: {arg1: jiffy}
  - names: [queue_delayed_work, mod_delayed_work]
    units: {arg2: jiffy}
  - names: [set_bit, clear_bit, test_and_set_bit, test_and_clear_bit, __set_bit, __clear_bit]
    units: {arg0: bit}

units:
  jiffy: [jiffies, HZ, timer_list.expires]
  byte: [PAGE_SIZE, sk_buff.len, scatterlist.length]
  bit: [BITS_PER_LONG]
