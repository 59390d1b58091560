# POSIX and glibc.
applies_to: user

functions:
  - names: [pthread_mutex_lock]
    locks: {acquire: mutex, arg: arg0}
    effect: none
  - names: [pthread_mutex_trylock]
    locks: {acquire: mutex, arg: arg0, when: zero, try: true}
    effect: none
  - names: [pthread_mutex_timedlock, pthread_mutex_clocklock]
    locks: {acquire: mutex, arg: arg0, when: zero}
    effect: none
  - names: [pthread_mutex_unlock]
    locks: {release: mutex, arg: arg0}
    effect: none
  - names: [pthread_spin_lock]
    locks: {acquire: spinlock, arg: arg0}
    effect: none
  - names: [pthread_spin_trylock]
    locks: {acquire: spinlock, arg: arg0, when: zero, try: true}
    effect: none
  - names: [pthread_spin_unlock]
    locks: {release: spinlock, arg: arg0}
    effect: none
  - names: [pthread_rwlock_rdlock]
    locks: {acquire: rwlock, arg: arg0, shared: true}
    effect: none
  - names: [pthread_rwlock_wrlock]
    locks: {acquire: rwlock, arg: arg0}
    effect: none
  - names: [pthread_rwlock_tryrdlock]
    locks: {acquire: rwlock, arg: arg0, shared: true, when: zero, try: true}
    effect: none
  - names: [pthread_rwlock_trywrlock]
    locks: {acquire: rwlock, arg: arg0, when: zero, try: true}
    effect: none
  - names: [pthread_rwlock_timedrdlock]
    locks: {acquire: rwlock, arg: arg0, shared: true, when: zero}
    effect: none
  - names: [pthread_rwlock_timedwrlock]
    locks: {acquire: rwlock, arg: arg0, when: zero}
    effect: none
  - names: [pthread_rwlock_unlock]
    locks: {release: rwlock, arg: arg0}
    effect: none
  - names: [pthread_mutex_init, pthread_mutex_destroy, pthread_spin_init, pthread_spin_destroy,
            pthread_rwlock_init, pthread_rwlock_destroy, pthread_cond_init, pthread_cond_destroy,
            sem_init, sem_destroy]
    writes: {to: arg0}
    effect: none
  - names: [pthread_cond_wait, pthread_cond_timedwait, sem_wait, sem_timedwait, sleep, usleep,
            sched_yield]
    effect: shared
  - names: [pthread_cond_signal, pthread_cond_broadcast, sem_post, pthread_self]
    effect: none

  - names: [pthread_create]
    calls_back: {arg: arg2, context: process, data: arg3}
  - names: [signal, pthread_key_create]
    calls_back: {arg: arg1, context: process}
  - names: [atexit]
    calls_back: {arg: arg0, context: process}
  - names: [pthread_once]
    calls_back: {arg: arg1, context: caller}
  - names: [qsort, qsort_r]
    calls_back: {arg: arg3, context: caller}
  - names: [bsearch]
    calls_back: {arg: arg4, context: caller}
  - names: [tsearch, tfind, tdelete]
    calls_back: {arg: arg2, context: caller}
  - names: [twalk, tdestroy]
    calls_back: {arg: arg1, context: caller}

  - names: [malloc, valloc]
    allocates: {size: arg0}
    units: {arg0: byte}
    effect: none
  - names: [calloc]
    allocates: {count: arg0, size: arg1, zeroed: true}
    effect: none
  - names: [memalign, aligned_alloc]
    allocates: {size: arg1}
    units: {arg1: byte}
    effect: none
  - names: [alloca, __builtin_alloca]
    allocates: {size: arg0}
    returns: valid
    effect: none
  - names: [realloc, strdup, strndup, getenv]
    returns: valid_or_null
    effect: none
  - names: [posix_memalign, asprintf, vasprintf, gettimeofday]
    effect: args
  - names: [clock_gettime]
    writes: {to: arg1}
    effect: none
  - names: [free, munmap, close]
    effect: none

  # Other streams can lead to the program's own memory or callbacks: fmemopen, fopencookie.
  - names: [printf, vprintf, fprintf(stdout), fprintf(stderr), vfprintf(stdout), vfprintf(stderr),
            fflush(stdout), fflush(stderr), __printf_chk, __fprintf_chk(stdout),
            __fprintf_chk(stderr), "fputs(..., stdout)", "fputs(..., stderr)", "fputc(..., stdout)",
            "fputc(..., stderr)", dprintf, puts, putchar, perror, syslog, atoi, atol, atoll, atof,
            abs, labs, htons, htonl, ntohs, ntohl, getpid, getpagesize, sysconf, rand, random,
            lrand48, toupper, tolower]
    effect: none
  - names: [strerror, gai_strerror, inet_ntoa]
    returns: valid
    effect: none
  - names: [__errno_location, __ctype_b_loc]
    returns: valid
    effect: none
    plumbing: true
  - names: [strerror, inet_ntoa, __errno_location]
    goes_on_writing: result
  - names: [setvbuf, setbuf, setbuffer, initstate]
    goes_on_writing: arg1
  - names: [setstate]
    goes_on_writing: arg0
  - names: [strtol, strtoul, strtoll, strtoull, strtod, strtof, strtoimax, strtoumax]
    writes: {to: arg1}
    effect: none
  - names: [bzero, explicit_bzero]
    writes: {to: arg0, size: arg1}
    effect: none
  - names: [read, recv, pread]
    writes: {to: arg1, size: arg2}
    units: {result: byte, arg2: byte}
    effect: shared
  - names: [write, send, pwrite]
    units: {result: byte, arg2: byte}
  - names: [poll]
    units: {arg1: array_size, arg2: msec}
  - names: [exit, _exit, abort, __assert_fail, pthread_exit]
    never_returns: true
  # glibc's error() returns only if its status is 0. Programs have an error() of their own too.
  - names: [error(EXIT_FAILURE), error(1), error_at_line(EXIT_FAILURE), error_at_line(1)]
    never_returns: true
  - names: [error(0), error_at_line(0)]
    never_returns: false

callbacks:
  - members: [verbs_context_ops.*, ibv_context_ops.*, verbs_context.*, verbs_device_ops.*,
              ibv_qp_ex.*, ibv_cq_ex.*]
    per_driver: true

signs: [pthread_mutex_lock, pthread_mutex_unlock, pthread_spin_lock, pthread_create, malloc, calloc,
        free, printf, fprintf, perror, exit, ibv_open_device, ibv_alloc_pd, ibv_create_cq,
        ibv_create_qp, ibv_modify_qp, ibv_reg_mr, ibv_post_send, ibv_post_recv, ibv_poll_cq,
        rdma_create_event_channel, rdma_get_cm_event]
