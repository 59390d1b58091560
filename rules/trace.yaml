# How user space joins the kernel, for `trace`, `matrix`, `diff` and `abi`. docs/trace.md explains
# each key. A name in a list can be a glob.

drivers:
  # A provider and a driver that name the same one of these enumerators are a pair.
  ids: [RDMA_DRIVER_*]
  # A provider's file that names one of these drives the device without the kernel's driver.
  except: [RDMA_DRIVER_UNKNOWN]
  # Where the kernel stores it. This struct's members are the driver's operations.
  member: ib_device_ops.driver_id
  # The members of these structs are a provider's operations.
  providers: [verbs_context_ops]
  # Shared headers that are the drivers' own: a review puts them before the kernel's others.
  headers: ["*/rdma/*"]
  # Asked along the way by many commands: the goal only of a command of the same name.
  incidental: [get_*, query_port, query_gid, query_pkey, query_device, add_gid, del_gid,
               counter_*, mmap_free, process_mad, iw_add_ref, iw_rem_ref, iw_get_qp]
  # The core calls these for its own objects, never for a user's.
  kernel_only: [create_ah, get_dma_mr, alloc_mr, drain_sq, drain_rq, pre_destroy_cq,
                post_destroy_cq]

channels:
  - name: write
    commands: [IB_USER_VERBS_CMD_*]
    except: [IB_USER_VERBS_CMD_FLAG*, IB_USER_VERBS_CMD_*_MASK, IB_USER_VERBS_CMD_THRESHOLD]
    join: value                  # the library has aliases for old ABIs
    handler: uapi_definition.func_write
    key: command_num

  # These share their values with the plain write commands.
  - name: write
    commands: [IB_USER_VERBS_EX_CMD_*]
    join: value
    handler: uapi_definition.func_write
    key: command_num

  - name: ioctl
    commands: [UVERBS_METHOD_*, "*_IB_METHOD_*", BNXT_RE_METHOD_*]
    except: [UVERBS_METHOD_INVOKE_WRITE]   # it carries any write command
    join: name                   # values restart in each object
    handler: uverbs_method_def.handler
    key: id
    destroy_entry: ib_uverbs_run_method

  # The connection manager reaches a driver with a MAD, which takes an address handle, or through
  # the iWARP calls. A command belongs to the first channel that has it.
  - name: write
    commands: [UCMA_CMD_LISTEN]
    table: ucma_cmd_table
    entry: ucma_write
    operations: [iw_create_listen]

  - name: write
    commands: [UCMA_CMD_DISCONNECT]
    table: ucma_cmd_table
    entry: ucma_write
    operations: [post_send, modify_qp]
    needs: {post_send: create_ah, modify_qp: iw_connect}

  - name: write
    commands: [UCMA_CMD_*]
    table: ucma_cmd_table
    entry: ucma_write
    operations: [post_send, iw_connect, iw_accept, iw_reject, iw_create_listen, iw_destroy_listen]
    needs: {post_send: create_ah}

  # These carry no command: the descriptor says which function answers.
  - {name: read, descriptor: ibv_comp_channel.fd, function: ib_uverbs_comp_event_read}
  - {name: read, descriptor: ibv_context.async_fd, function: ib_uverbs_async_event_read}
  - {name: mmap, descriptor: ibv_context.cmd_fd, function: ib_uverbs_mmap, operations: [mmap]}

# Every kind of object is destroyed by the same code, which ends in that kind's free function.
objects:
  key: id
  members: [uverbs_obj_type_class.destroy_hw, uverbs_obj_idr_type.destroy_object,
            uverbs_obj_fd_type.destroy_object]
  # A method destroys the object of an attribute that has this access.
  attribute: {object: obj_type, access: access, destroys: UVERBS_ACCESS_DESTROY}
  # A write command names it in the first argument of one of these.
  destroyed_by: [uobj_get_destroy, uobj_perform_destroy]

# Of the commands and operations that a function can reach, a trace follows those whose names share
# the most words with its own.
words:
  ignore: [ib, ibv, rdma, user, verbs, uverbs, ucma, cm, cmd, method, ex]
  also_known_as:
    ibv_open_device: alloc_get_context
    ibv_import_device: import_query_context
    ibv_close_device: free_context

# Below a driver: the commands that it gives its device.
firmware:
  commands: [MLX5_CMD_OP_*, MLX4_CMD_*, EFA_ADMIN_*, CMDQ_BASE_OPCODE_*, CMDQ_OPCODE_*,
             HNS_ROCE_CMD_*, MANA_IB_*, OCRDMA_CMD_*, PVRDMA_CMD_*]
  except: ["*_MASK", "*_SHIFT", "*_BIT", "*_RESP", "EFA_ADMIN_*_CMD_*"]
  # The functions that hand a command to the device.
  senders: [mlx5_cmd_invoke, __mlx4_cmd, efa_com_cmd_exec, bnxt_qplib_rcfw_send_message,
            erdma_post_cmd_wait, hns_roce_cmd_mbox, mana_gd_send_request, ocrdma_mbx_cmd,
            pvrdma_cmd_post]
  # The way there leads through the driver's own code and these files.
  paths: [drivers/net/*, include/linux/mlx*]
  # A command does an operation's job if it has all of its words, each read as this says.
  same_words: {alloc: create, allocate: create, reg: create, register: create, dealloc: destroy,
               deallocate: destroy, delete: destroy, dereg: destroy, deregister: destroy,
               mkey: mr, mpt: mr, init: modify, rtr: modify, rts: modify}

# Where an upward trace stops.
public:
  names: [ibv_*, rdma_*, "*dv_*"]
  except: [ibv_cmd_*, ibv_icmd_*]

# A path with one of these enters the kernel, though by no command.
system_calls: [read, write, ioctl, mmap, munmap, madvise, poll, epoll_wait, open, openat, opendir,
               close, socket, send, sendto, sendmsg, recv, recvfrom, recvmsg, nl_connect, nl_send*,
               nl_recv*]

abi:
  # The kernel's files that declare its interface.
  paths: ["*include/uapi/*"]
  # Members that only keep room, which a later version may put to use.
  spare: ["*reserved*", "*rsvd*", "*resv*", "rsv", "rsv[0-9]*", "*pad", "*pad[0-9]*", "*padding*"]

# For `surface` and `unused`: docs/audit.md explains each key.
surface:
  sources:
    packet:
      members: [udp_tunnel_sock_cfg.encap_rcv, sock.sk_data_ready, napi_struct.poll,
                packet_type.func, ib_device_ops.process_mad]
      registered_by: [request_irq, request_threaded_irq, devm_request_irq,
                      devm_request_threaded_irq, pci_request_irq]
      drivers_own: true
    uverbs:
      members: [uapi_definition.func_write, uverbs_method_def.handler, ib_device_ops.mmap,
                uverbs_obj_idr_type.destroy_object, uverbs_obj_fd_type.destroy_object]
    netlink:
      members: [rdma_nl_cbs.doit, rdma_nl_cbs.dump]
    sysfs:
      members: ["*attribute.show", "*attribute.store", "*_attr.show", "*_attr.store",
                bin_attribute.read, bin_attribute.write]
  # Its entry points serve every driver.
  common: ["*infiniband/core/*"]
  tests: [capable, ns_capable, file_ns_capable, netlink_capable, netlink_ns_capable,
          netlink_net_capable, security_locked_down, rdma_dev_has_raw_cap, rdma_uattrs_has_raw_cap]
  # In the row of an entry point, these make its dispatcher test a privilege.
  flags: [RDMA_NL_ADMIN_PERM]

unused:
  exports: [EXPORT_SYMBOL*]
  # Headers whose users are other people's programs.
  published: ["*kernel-headers/*", "*libibverbs/verbs*.h", "*libibverbs/sa.h", "*/*dv.h",
              "*librdmacm/r*.h", "*libibmad/mad*.h", "*libibumad/umad*.h", "*/ibnetdisc.h", "ccan/*",
              "*libibverbs/compat-1_0.c"]
  foreign_types: ["__be[0-9]*", "__le[0-9]*", __sum16, __wsum]
  # Their memory is the processor's alone, unlike that of dma_alloc_coherent().
  allocators: ["k*alloc*", "v[mz]alloc", vcalloc, "devm_k*alloc", malloc, calloc, realloc, ERR_PTR]
  # These take any pointer, and show the bytes behind it to nobody.
  keep_private: ["*free*", "*memset*", "*fortify*", "__builtin_*object_size", "IS_ERR*", "PTR_ERR*",
                 ERR_CAST, "*printk*", "__dynamic_*", "_dev_*", "xa_*", "__xa_*", "idr_*",
                 "radix_tree_*", "*_set_drvdata", ib_set_client_data, "kasan_*", "kcsan_*"]
