# Calls that only print.
applies_to: kernel

tables:
  loggers:
    - ["trace_*", "perf_trace_*", "__dynamic_*", "print_hex_dump*", "*_dbg", "*_debug", "*printk",
       "*_dump_*", "dump_*"]
