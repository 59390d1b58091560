# What `index` knows about kernel trees.
kernel:
  # What is indexed unless --only says otherwise. A path that a version lacks is skipped.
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

  # Hidden from `make prepare`, but left in the configuration. Each only builds a program that
  # works on object files, and would need libelf, libssl or a Rust compiler.
  unprepared:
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
