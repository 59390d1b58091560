# POSIX and glibc.
applies_to: user

functions:
  - names: [pthread_mutex_lock]
    locks: {acquire: mutex, arg: 0}
    effect: none
  - names: [pthread_mutex_trylock]
    locks: {acquire: mutex, arg: 0, when: zero, try: true}
    effect: none
  - names: [pthread_mutex_timedlock, pthread_mutex_clocklock]
    locks: {acquire: mutex, arg: 0, when: zero}
    effect: none
  - names: [pthread_mutex_unlock]
    locks: {release: mutex, arg: 0}
    effect: none
  - names: [pthread_spin_lock]
    locks: {acquire: spinlock, arg: 0}
    effect: none
  - names: [pthread_spin_trylock]
    locks: {acquire: spinlock, arg: 0, when: zero, try: true}
    effect: none
  - names: [pthread_spin_unlock]
    locks: {release: spinlock, arg: 0}
    effect: none
  - names: [pthread_rwlock_rdlock]
    locks: {acquire: rwlock, arg: 0, shared: true}
    effect: none
  - names: [pthread_rwlock_wrlock]
    locks: {acquire: rwlock, arg: 0}
    effect: none
  - names: [pthread_rwlock_tryrdlock]
    locks: {acquire: rwlock, arg: 0, shared: true, when: zero, try: true}
    effect: none
  - names: [pthread_rwlock_trywrlock]
    locks: {acquire: rwlock, arg: 0, when: zero, try: true}
    effect: none
  - names: [pthread_rwlock_timedrdlock]
    locks: {acquire: rwlock, arg: 0, shared: true, when: zero}
    effect: none
  - names: [pthread_rwlock_timedwrlock]
    locks: {acquire: rwlock, arg: 0, when: zero}
    effect: none
  - names: [pthread_rwlock_unlock]
    locks: {release: rwlock, arg: 0}
    effect: none
  - names: [pthread_mutex_init, pthread_mutex_destroy, pthread_spin_init, pthread_spin_destroy,
            pthread_rwlock_init, pthread_rwlock_destroy, pthread_cond_init, pthread_cond_destroy,
            sem_init, sem_destroy]
    writes: {to: 0}
    effect: none
  - names: [pthread_cond_wait, pthread_cond_timedwait, sem_wait, sem_timedwait, sleep, usleep,
            sched_yield]
    effect: shared
  - names: [pthread_cond_signal, pthread_cond_broadcast, sem_post, pthread_self]
    effect: none

  - names: [pthread_create]
    calls_back: {arg: 2, context: process, data: 3}
  - names: [signal, pthread_key_create]
    calls_back: {arg: 1, context: process}
  - names: [atexit]
    calls_back: {arg: 0, context: process}
  - names: [pthread_once]
    calls_back: {arg: 1, context: caller}
  - names: [qsort, qsort_r]
    calls_back: {arg: 3, context: caller}
  - names: [bsearch]
    calls_back: {arg: 4, context: caller}
  - names: [tsearch, tfind, tdelete]
    calls_back: {arg: 2, context: caller}
  - names: [twalk, tdestroy]
    calls_back: {arg: 1, context: caller}

  - names: [malloc, valloc]
    allocates: {size: 0}
    units: {0: byte}
    effect: none
  - names: [calloc]
    allocates: {count: 0, size: 1, zeroed: true}
    effect: none
  - names: [memalign, aligned_alloc]
    allocates: {size: 1}
    units: {1: byte}
    effect: none
  - names: [alloca, __builtin_alloca]
    allocates: {size: 0}
    returns: valid
    effect: none
  - names: [realloc, strdup, strndup, getenv]
    returns: valid_or_null
    effect: none
  - names: [posix_memalign, asprintf, vasprintf, gettimeofday]
    effect: args
  - names: [clock_gettime]
    writes: {to: 1}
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
    goes_on_writing: 1
  - names: [setstate]
    goes_on_writing: 0
  - names: [strtol, strtoul, strtoll, strtoull, strtod, strtof, strtoimax, strtoumax]
    writes: {to: 1}
    effect: none
  - names: [bzero, explicit_bzero]
    writes: {to: 0, size: 1}
    effect: none
  - names: [read, recv, pread]
    writes: {to: 1, size: 2}
    units: {result: byte, 2: byte}
    effect: shared
  - names: [write, send, pwrite]
    units: {result: byte, 2: byte}
  - names: [poll]
    units: {1: array_size, 2: msec}
  - names: [exit, _exit, abort, __assert_fail, pthread_exit]
    never_returns: true

callbacks:
  - members: [verbs_context_ops.*, ibv_context_ops.*, verbs_context.*, verbs_device_ops.*,
              ibv_qp_ex.*, ibv_cq_ex.*]
    per_driver: true

signs: [pthread_mutex_lock, pthread_mutex_unlock, pthread_spin_lock, pthread_create, malloc, calloc,
        free, printf, fprintf, perror, exit, ibv_open_device, ibv_alloc_pd, ibv_create_cq,
        ibv_create_qp, ibv_modify_qp, ibv_reg_mr, ibv_post_send, ibv_post_recv, ibv_poll_cq,
        rdma_create_event_channel, rdma_get_cm_event]
