# The parts that the C library's functions play in lint's rules.
applies_to: user

functions:
  - names: ["*printf", "*printf_chk", perror, puts, fputs, fflush, syslog, strerror, gai_strerror,
            warn, warnx]
    role: borrows
  - {names: [__errno_location], role: error_number, does: {name: locate-errno}}
  - {names: [write, send], role: sends}
  - {names: [free], role: frees}
  - names: ["atomic_fetch_sub*", "__atomic_*sub*", "__c11_atomic_*sub*",
            "__sync_*sub*", "*atomic_dec*"]
    role: drops_reference
