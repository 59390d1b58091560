# The C library and the compiler's built-ins, as the kernel and user space both have them.
functions:
  - names: [__builtin_expect, __builtin_expect_with_probability, __builtin_assume_aligned]
    returns: {arg: arg0}
    effect: none
    plumbing: true
  - names: [__builtin_constant_p]
    returns: {range: [0, 1]}
    effect: none
    plumbing: true
  - names: [__builtin_object_size, __builtin_dynamic_object_size, __builtin_prefetch,
            __builtin_return_address, __builtin_frame_address, __builtin_assume,
            __builtin_va_end]
    effect: none
    plumbing: true
  - names: [__builtin_bswap16, __builtin_bswap32, __builtin_bswap64]
    returns: {swapped: arg0}
    effect: none
    plumbing: true
  - names: [__builtin_clz, __builtin_clzl, __builtin_clzll, __builtin_ctz, __builtin_ctzl,
            __builtin_ctzll, __builtin_ffs, __builtin_ffsl, __builtin_ffsll, __builtin_popcount,
            __builtin_popcountl, __builtin_popcountll]
    returns: {range: [0, 64]}
    effect: none
    plumbing: true
  - names: [__builtin_add_overflow]
    returns: {overflow_of: sum}
    effect: none
    plumbing: true
  - names: [__builtin_sub_overflow]
    returns: {overflow_of: difference}
    effect: none
    plumbing: true
  - names: [__builtin_mul_overflow]
    returns: {overflow_of: product}
    effect: none
    plumbing: true
  - names: [__builtin_va_start, __builtin_va_copy]
    effect: args
    plumbing: true
  - names: [__builtin_unreachable, __builtin_trap]
    never_returns: true
    effect: none
    plumbing: true

  - names: [memset, __builtin_memset, __underlying_memset, __builtin___memset_chk]
    writes: {kind: fill, to: arg0, from: arg1, size: arg2}
    returns: {arg: arg0}
    units: {arg2: byte}
    effect: none
  - names: [memcpy, memmove, __builtin_memcpy, __builtin_memmove, __underlying_memcpy,
            __underlying_memmove, __builtin___memcpy_chk, __builtin___memmove_chk]
    writes: {kind: copy, to: arg0, from: arg1, size: arg2}
    returns: {arg: arg0}
    units: {arg2: byte}
    effect: none
  - names: [memcmp, __builtin_memcmp, memchr, strncmp, strncasecmp]
    units: {arg2: byte}
    effect: none
  - names: [strcmp, __builtin_strcmp, strcasecmp, strchr, strrchr, strstr, strspn, strcspn,
            strpbrk]
    effect: none
  - names: [strlen, __builtin_strlen, __fortify_strlen]
    returns: {length_of: arg0}
    units: {result: byte}
    effect: none
  - names: [strnlen]
    returns: {up_to: arg1}
    units: {result: byte, arg1: byte}
    effect: none
  - names: [strcpy, strcat, __builtin_strcpy]
    writes: {kind: string, to: arg0}
    returns: {arg: arg0}
    effect: none
  - names: [strncpy]
    writes: {to: arg0, size: arg2}
    returns: {arg: arg0}
    effect: none
  - names: [strlcpy]
    writes: {kind: string, to: arg0, size: arg2}
    effect: none
  # It leaves a buffer that had no NUL without one.
  - names: [strlcat]
    writes: {to: arg0, size: arg2}
    effect: none
  - names: [sprintf, vsprintf]
    writes: {kind: string, to: arg0}
    effect: none
  - names: [snprintf, vsnprintf]
    writes: {kind: string, to: arg0, size: arg1}
    units: {result: byte, arg1: byte}
    effect: none
  # Not strsep: it writes to the string behind the pointer that it is given.
  - names: [sscanf]
    effect: args
