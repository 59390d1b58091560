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

# An error of Sparse's own, or a byte-order mark, costs no finding.
put mark/inc/be.h $'\xef\xbb\xbf#ifdef __CHECKER__' 'typedef unsigned __attribute__((bitwise)) be32;' \
    '#define __user __attribute__((noderef, address_space(__user)))' '#else' \
    'typedef unsigned be32;' '#define __user' '#endif'
fault='void put(be32 *to, unsigned length) { *to = length; }'
put mark/bom.c $'\xef\xbb\xbf#include <be.h>' "$fault"
put mark/error.c '#include "inc/be.h"' 'int same(int __user *a, int *b) { return a == b; }' "$fault"
put mark/syntax.c '#include "inc/be.h"' '#ifdef __CHECKER__' 'int int 3;' '#endif' "$fault"
for _ in first cached; do
    expect_status 1 rdmaxref lint --sparse --json --db mark.db mark -- -Imark/inc
    assert_equal "$(jq -r '"\(.path):\(.line) \(.rule)"' <<<"$out")" "bom.c:2 sparse-byte-order
error.c:2 sparse-address-space
error.c:3 sparse-byte-order
syntax.c:5 sparse-byte-order"
    assert_contains "$err" "could not check 1 of 3 files in full, first syntax.c"
done
