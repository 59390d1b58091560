# Calls that only print, and members that stand for their object.
applies_to: user

tables:
  parts:
    - [ibv_mr.lkey, ibv_mr.rkey, rdma_cm_id.qp]

  loggers:
    - [perror, puts, fputs, fflush, syslog, "*printf", error, err, errx, warn, warnx,
       "*_log", "*_log_*", "log_*", "*_dbg", "*_debug", "debug_*",
       "*_trace", "trace_*", "dump_*", "*_dump", "*_dump_*", "print_*", "*_print", "*_print_*"]
