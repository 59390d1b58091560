#!/usr/bin/env bash
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"
needs sparse jq

put 'my src/types.h' <<'END'
#ifdef __CHECKER__
#define __bitwise __attribute__((bitwise))
#define __user __attribute__((noderef, address_space(__user)))
#define enter() __context__(1)
#else
#define __bitwise
#define __user
#define enter() (void)0
#endif
typedef unsigned __bitwise be32;
END
put 'my src/wire.c' <<'END'
#include "types.h"
void put(be32 *to, unsigned length) { *to = length; }
int get(int __user *from) { return *from; }
void hold(void) { enter(); }
void token(be32 *to, unsigned length) { *to = length; } /* rdmaxref: ignore sparse-byte-order */
#ifdef LATE
unsigned take(be32 *from) { return *from; }
#endif
END
put counting-sparse '#!/bin/sh' "echo \"\$1\" >>'$PWD/runs'" 'exec sparse "$@"'
chmod +x counting-sparse
export SPARSE=$PWD/counting-sparse

rdmaxref index 'my src' -- -DLATE 2>/dev/null
expect_status 0 rdmaxref lint
expect_status 1 rdmaxref lint --sparse --json
assert_equal "$(jq -r '"\(.line) \(.function) \(.rule)"' <<<"$out")" "2 put sparse-byte-order
3 get sparse-address-space
4 hold sparse-context
7 take sparse-byte-order"
assert_contains "$out" "expected restricted be32"

first=$out
expect_status 1 rdmaxref lint --sparse --json
assert_equal "$out" "$first"
assert_equal "$(grep -cv -e --version runs)" 1

# The compiler sees no change here, but Sparse does.
sed -i 's/__attribute__((bitwise))//' 'my src/types.h'
rdmaxref index 2>/dev/null
expect_status 0 rdmaxref lint --rule sparse-byte-order
assert_equal "$(grep -cv -e --version runs)" 2

SPARSE=$PWD/missing expect_error "Sparse is not installed" rdmaxref lint --sparse
