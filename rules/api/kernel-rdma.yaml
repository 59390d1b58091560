# What user space hands to the RDMA core and its drivers.
applies_to: kernel

functions:
  - names: [ib_copy_from_udata]
    writes: {kind: user, to: 0, size: 2}
    returns: {range: [-14, 0]}
    units: {2: byte}
    effect: none
  - names: [ib_copy_to_udata]
    returns: {range: [-14, 0]}
    units: {2: byte}
    effect: none
  - names: [uverbs_request]
    writes: {kind: user, to: 1, size: 2}
    returns: {range: [-4095, 0]}
    effect: none
  - names: [uverbs_request_start]
    writes: {kind: user, to: 2, size: 3}
    effect: args
  - names: [uverbs_request_next]
    writes: {kind: user, to: 1, size: 2}
    effect: args
  - names: [_uverbs_copy_from, _uverbs_copy_from_or_zero]
    writes: {kind: user, to: 0, size: 3}
    returns: {range: [-4095, 0]}
    effect: none
  - names: [uverbs_get_flags32, uverbs_get_flags64, _uverbs_get_const_signed,
            _uverbs_get_const_unsigned]
    writes: {kind: user, to: 0}
    returns: {range: [-4095, 0]}
    effect: none
  - names: [uverbs_attr_get_alloced_ptr]
    writes: {kind: user, to: result}
    effect: none
  - names: [uverbs_attr_get_len, uverbs_attr_get_enum_id, uverbs_attr_ptr_get_array_size]
    returns_user_data: true
    effect: none
  - names: [uverbs_attr_get_len]
    returns: {range: [-4095, 65535]}
  - names: [ib_umem_num_pages, ib_umem_num_dma_blocks]
    units: {result: page}

user_data: [ib_udata.inlen, ib_udata.outlen, ib_udata.inbuf, ib_udata.outbuf, uverbs_ptr_attr.len,
            uverbs_ptr_attr.data, vm_area_struct.vm_pgoff]

units:
  byte: [ib_sge.length, ib_wc.byte_len, ib_udata.inlen, ib_udata.outlen, ib_umem.length,
         ib_mr.length]
  page: [vm_area_struct.vm_pgoff]

# A plain folder that uses more of these than of user space's is taken for kernel code.
signs: [mutex_lock, mutex_unlock, mutex_lock_interruptible, mutex_trylock, spin_lock, spin_unlock,
        spin_lock_irq, spin_lock_irqsave, spin_lock_bh, down_read, down_write, rcu_read_lock,
        kmalloc, kzalloc, kcalloc, kfree, printk, pr_err, msleep, copy_from_user, copy_to_user,
        INIT_WORK, queue_work, schedule_work, timer_setup, IS_ERR, ib_alloc_pd, ib_alloc_cq,
        ib_create_qp, ib_post_send, ib_post_recv, ib_copy_from_udata, ib_copy_to_udata,
        ib_dma_map_single, ib_dma_map_sg, ib_map_mr_sg, rdma_connect_locked]
