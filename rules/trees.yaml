# What `index` knows about source trees.
kernel:
  # What is indexed unless --scope or --only says otherwise. A path that a version lacks is skipped.
  scope:
    - drivers/block/rnbd
    - drivers/infiniband
    - drivers/nvme/host/rdma.c
    - drivers/nvme/target/rdma.c
    - fs/cifs/smbdirect.c
    - fs/ksmbd/transport_rdma.c
    - fs/smb/client/smbdirect.c
    - fs/smb/server/transport_rdma.c
    - fs/smb/smbdirect
    - net/9p/trans_rdma.c
    - net/rds
    - net/smc
    - net/sunrpc/xprtrdma

  # What `--scope drivers` adds: the network drivers that RDMA drivers call.
  drivers:
    - drivers/net/ethernet/broadcom/bnge
    - drivers/net/ethernet/broadcom/bnxt
    - drivers/net/ethernet/chelsio/cxgb4
    - drivers/net/ethernet/chelsio/libcxgb
    - drivers/net/ethernet/cisco/enic
    - drivers/net/ethernet/emulex/benet
    - drivers/net/ethernet/hisilicon/hns3
    - drivers/net/ethernet/intel/i40e
    - drivers/net/ethernet/intel/ice
    - drivers/net/ethernet/intel/idpf
    - drivers/net/ethernet/mellanox/mlx4
    - drivers/net/ethernet/mellanox/mlx5
    - drivers/net/ethernet/microsoft/mana
    - drivers/net/ethernet/pensando/ionic
    - drivers/net/ethernet/qlogic/qed
    - drivers/net/ethernet/qlogic/qede

  # A tree without a .config gets `allmodconfig` with these changes. Instrumentation wraps
  # ordinary code in calls that nobody wrote, and the rest needs tools that parsing does not.
  config:
    WERROR: n
    KASAN: n
    KCSAN: n
    KMSAN: n
    UBSAN: n
    KCOV: n
    GCOV_KERNEL: n
    GCC_PLUGINS: n
    RANDSTRUCT_NONE: y
    RANDSTRUCT_FULL: n
    RANDSTRUCT_PERFORMANCE: n
    DEBUG_INFO_BTF: n
    MODVERSIONS: n
    RUST: n

  # Hidden from `make prepare`, but left in the configuration. Each only installs headers, or builds
  # a program that works on object files, some of which would need libelf, libssl or Rust.
  unprepared:
    - HEADERS_INSTALL
    - KALLSYMS
    - OBJTOOL
    - STACK_VALIDATION
    - DEBUG_INFO_BTF
    - BUILDTIME_TABLE_SORT
    - DTC
    - MODULE_SIG_FORMAT
    - SYSTEM_EXTRA_CERTIFICATE
    - SYSTEM_TRUSTED_KEYRING
    - SYSTEM_REVOCATION_LIST
    - RUST

  # Folders in which `make prepare` would only build programs for linking.
  unprepared_folders: [scripts/mod, arch/x86/tools]

  # What `make prepare` runs, and the Debian package that has it.
  tools: {make: make, gcc: gcc, flex: flex, bison: bison, bc: bc}

  # For a .config of another architecture, unless CROSS_COMPILE or LLVM is set.
  cross_compilers:
    arm: arm-linux-gnueabihf
    arm64: aarch64-linux-gnu
    powerpc: powerpc64le-linux-gnu
    riscv: riscv64-linux-gnu
    s390: s390x-linux-gnu
    x86: x86_64-linux-gnu

  # Each file may define these for itself without changing what shared headers declare.
  includer_macros:
    - pr_fmt
    - dev_fmt
    - KMSG_COMPONENT
    - KBUILD_MODNAME
    - KBUILD_BASENAME
    - KBUILD_MODFILE
    - __KBUILD_MODNAME

# How the text of a module outside the kernel's tree shows that it uses RDMA.
module:
  calls: ["ib_*", "rdma_*"]

# How the text of a program in user space shows that it uses RDMA, before any compiler has seen it.
user:
  # Programs name their own functions rdma_* too, so those of librdmacm are spelled out.
  calls: ["ibv_*", "mlx[45]dv_*", "efadv_*", "manadv_*", "umad_*", rdma_accept, rdma_ack_cm_event,
          rdma_bind_addr, rdma_connect, rdma_create_ep, rdma_create_event_channel, rdma_create_id,
          rdma_create_qp, rdma_create_qp_ex, rdma_create_srq, rdma_create_srq_ex, rdma_dereg_mr,
          rdma_destroy_ep, rdma_destroy_event_channel, rdma_destroy_id, rdma_destroy_qp,
          rdma_destroy_srq, rdma_disconnect, rdma_establish, rdma_free_devices, rdma_freeaddrinfo,
          rdma_get_cm_event, rdma_get_devices, rdma_get_recv_comp, rdma_get_request,
          rdma_get_send_comp, rdma_getaddrinfo, rdma_join_multicast, rdma_join_multicast_ex,
          rdma_leave_multicast, rdma_listen, rdma_migrate_id, rdma_post_read, rdma_post_readv,
          rdma_post_recv, rdma_post_recvv, rdma_post_send, rdma_post_sendv, rdma_post_ud_send,
          rdma_post_write, rdma_post_writev, rdma_reg_msgs, rdma_reg_read, rdma_reg_write,
          rdma_reject, rdma_resolve_addr, rdma_resolve_route, rdma_set_option]
  # Those among them that change nothing.
  pure_calls: ["ibv_*_str", ibv_get_device_name, ibv_get_device_guid, ibv_get_device_index,
               "ibv_wc_read_*", "ibv_is_*", "ibv_rate_to_*", ibv_inc_rkey, ibv_cq_ex_to_cq,
               ibv_qp_to_qp_ex, mlx5dv_is_supported, "mlx5dv_get_cqe_*", "umad_*_str", umad_size,
               umad_status, umad_get_mad]
  # Macros that do not evaluate their argument under NDEBUG.
  assertions: [assert, "DCHECK*", "DPCHECK*", "XDCHECK*", "ABSL_DCHECK*", ABSL_ASSERT, BOOST_ASSERT,
               BOOST_ASSERT_MSG]
  # A pointer that one of these fills with the name of such a call is that function.
  loaders: [dlsym, dlvsym]
  headers: [infiniband/verbs.h, infiniband/mlx5dv.h, infiniband/mlx4dv.h, infiniband/efadv.h,
            infiniband/manadv.h, infiniband/umad.h, rdma/rdma_cma.h, rdma/rdma_verbs.h]
  # Code that has such a name needs a version of those headers which declares it.
  names: ["ibv_*", "IBV_*", "mlx[45]dv_*", "MLX[45]DV_*", "efadv_*", "EFADV_*", "RDMA_CM_EVENT_*",
          "RDMA_OPTION_*", "RDMA_PS_*"]
