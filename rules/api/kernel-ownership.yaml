# What the kernel's general functions acquire and release. Kinds of objects are in
# rules/lint/kernel/resources.yaml.
applies_to: kernel

functions:
  - names: [kmalloc, kmalloc_noprof, kmalloc_node, kmalloc_node_noprof, kzalloc, kzalloc_noprof,
            kzalloc_node, kcalloc, kcalloc_node, kmalloc_array, kmalloc_array_noprof,
            kmalloc_array_node, kmalloc_array_node_noprof, kvmalloc, kvmalloc_node,
            __kvmalloc_node_noprof, kvzalloc, kvzalloc_node, kvcalloc, kvmalloc_array,
            kvmalloc_array_node_noprof, vmalloc, vmalloc_noprof, vzalloc, vzalloc_noprof,
            vmalloc_node, vmalloc_node_noprof, vzalloc_node, vzalloc_node_noprof, vmalloc_user,
            vmalloc_user_noprof, vcalloc, vcalloc_noprof, vmalloc_array, vmalloc_array_noprof,
            kmemdup, kmemdup_noprof, kstrdup, kstrndup, kasprintf, bitmap_alloc, bitmap_zalloc]
    fails: null-pointer
    creates: memory
  - {names: [memdup_user, vmemdup_user, memdup_user_nul, memdup_array_user], fails: error-pointer,
     creates: memory}
  - names: [kfree, kvfree, vfree, kfree_sensitive, kfree_const, bitmap_free]
    role: frees
    releases: {kind: memory, accepts_null: true}
  - {names: [krealloc, krealloc_noprof, krealloc_array, krealloc_array_noprof], hands_over: memory}
  - {names: [get_device], hands_over: device-reference}
  - {names: [kvfree_call_rcu], hands_over: {kind: memory, object: arg1}}
  - names: [kmem_cache_alloc, kmem_cache_alloc_noprof, kmem_cache_zalloc]
    fails: null-pointer
    creates: cached-memory
  - {names: [kmem_cache_free], releases: {kind: cached-memory, object: arg1}}
  - names: [__get_free_pages, get_free_pages_noprof, get_zeroed_page, get_zeroed_page_noprof]
    creates: {kind: pages, unless: zero}
  - {names: [free_pages], releases: {kind: pages, accepts_null: true}}
  - {names: [dma_alloc_coherent], fails: null-pointer, creates: coherent-memory}
  - names: [dma_free_coherent]
    releases: {kind: coherent-memory, object: arg2, accepts_null: true}
  - {names: [ioremap, ioremap_wc], fails: null-pointer, creates: io-mapping}
  - {names: [iounmap], releases: {kind: io-mapping, accepts_null: true}}
  - {names: [alloc_workqueue], fails: null-pointer, creates: workqueue}
  - {names: [destroy_workqueue], releases: workqueue}

  - names: [alloc_skb, __alloc_skb, dev_alloc_skb, netdev_alloc_skb, nlmsg_new, skb_clone, skb_copy]
    fails: null-pointer
    creates: skb
  - names: [kfree_skb, consume_skb, __kfree_skb, dev_kfree_skb_any, nlmsg_free]
    releases: {kind: skb, accepts_null: true}
  - {names: [skb_get], hands_over: skb}
  - {names: [sock_create], fails: negative, creates: {kind: socket, object: "*arg3"}}
  - {names: [sock_create_kern], fails: negative, creates: {kind: socket, object: "*arg4"}}
  - {names: [sock_release], releases: socket}

  # A second reference ends what is known of the first.
  - names: [dev_get_by_index, dev_get_by_name, ip_dev_find]
    fails: null-pointer
    creates: netdev-reference
  - {names: [dev_put], releases: {kind: netdev-reference, accepts_null: true}}
  - {names: [dev_hold], hands_over: netdev-reference}
  - names: [dst_neigh_lookup, dst_neigh_lookup_skb, neigh_lookup]
    fails: null-pointer
    creates: neighbour-reference
  - {names: [neigh_release], releases: neighbour-reference}
  - names: [ip_route_output, ip_route_output_key, ip_route_output_flow, ip_route_output_ports]
    fails: error-pointer
    creates: route-reference
  - {names: [ip6_route_output], fails: never, creates: route-reference}
  - {names: [ip_rt_put, dst_release], releases: {kind: route-reference, accepts_null: true}}
  - {names: [dst_hold, dst_clone], hands_over: route-reference}
  - {names: [fget], fails: null-pointer, creates: file-reference}
  - {names: [eventfd_ctx_fdget, dma_buf_get], fails: error-pointer, creates: file-reference}
  - {names: [fput, eventfd_ctx_put, dma_buf_put], releases: file-reference}
  - {names: [get_task_mm, get_pid_task], fails: null-pointer, creates: task-reference}
  - {names: [get_task_pid], fails: never, creates: task-reference}
  - {names: [mmput, mmput_async, put_task_struct, put_pid], releases: task-reference}
  - {names: [sock_hold], fails: never, creates: {kind: sock-reference, on: arg0}}
  - {names: [sock_put], releases: {kind: sock-reference, on: arg0}}
  - {names: [try_module_get], creates: {kind: module-reference, on: arg0, unless: zero}}
  - {names: [module_put], releases: {kind: module-reference, on: arg0}}
