# `diff OLD NEW`, and the other listings of an index with two kernels.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"
acme=drivers/infiniband/hw/acme
loop=drivers/infiniband/sw/loop/loop.c

# Makes the tree `new` from `old` by pairs of a file and a sed script.
edit() {
    rm -rf new
    cp -r old new
    while (($#)); do
        sed -i "$2" "new/$1"
        shift 2
    done
    rdmaxref index --strict new
}

# changes KINDS FILTER: each change as the jq filter words it.
changes() {
    { rdmaxref diff old new --json --kind "$1" || true; } | jq -r "$2"
}

cp -r "$SAMPLES/kernel" old
rdmaxref index old

# Comments, blanks and line ends mean nothing, also where they move `__LINE__`.
echo 'void note(int line); void noted(void) { note(__LINE__); }' >>old/$loop
printf '%s\n' '#define TRACE(code) (note(__LINE__), note(code))' 'void note(int line);' \
    'void traced(void) { TRACE(5000); }' >>old/$acme/main.c
rdmaxref index old
cp -r old new
find new -name '*.[ch]' -exec sed -i '1i/* added */\n
s|;$|; /* added */\n|; s|^\t\+return |  return  |' {} +
sed -i 's/$/\r/' new/$acme/qp.c
rdmaxref index --strict new
expect_status 1 rdmaxref diff old new
assert_equal "$out" ""
assert_contains "$err" "nothing differs"

# Functions that are edited, added, removed, renamed and moved, compiled or not.
edit $acme/cq.c 's/entries < 1/entries < 2/; s/acme_fill_wc/acme_complete/' \
    $acme/qp.c '/^int acme_destroy_qp/,/^}/d' \
    $acme/main.c '/destroy_qp/d; /^int acme_probe/i int acme_version(void) { return 2; }' \
    $loop 's/sending %u/sent %u/; /^void note/d' \
    drivers/infiniband/core/cq.c '1i void note(int line); void noted(void) { note(__LINE__); }'
assert_equal "$(changes function '"\(.tree) \(.change) \(.symbol) \(.detail // "-")"' | sort)" "\
new added acme_version -
new changed acme_complete renamed
new changed acme_create_cq -
new changed acme_poll_cq -
new changed loop_post_send compiles to the same code
new changed noted moved
old removed acme_destroy_qp -"
assert_equal "$(changes ops '"\(.change) \(.symbol) \(.before)"')" \
    "removed ib_device_ops.destroy_qp acme_destroy_qp"
assert_equal "$(rdmaxref diff old new --json --in $loop | jq -r .symbol)" loop_post_send

# What a header does to functions that nobody touched.
edit $acme/acme.h 's/ACME_MAX_INLINE\t64/ACME_MAX_INLINE 32/; s/ACME_OP_RESET/ACME_OP_FLUSH, &/' \
    include/rdma/ib_verbs.h 's/^struct ib_pd {/& u64 lkey;/'
assert_equal "$(changes function '"\(.symbol): \(.cause)"' | sort)" "\
acme_destroy_qp: enumerator ACME_OP_RESET
acme_post_send: macro ACME_MAX_INLINE
ib_alloc_pd: layout of ib_pd
ib_create_qp: layout of ib_pd"
assert_equal "$(changes layout,enumerator '"\(.change) \(.symbol) \(.before) \(.after)"' | sort)" "\
added ACME_OP_FLUSH null 3
changed ACME_OP_RESET 3 4
changed ib_pd 16 bytes 24 bytes"
assert_contains "$(changes fact '"\(.function) \(.symbol) \(.key): \(.before) > \(.after)"')" \
    "acme_destroy_qp acme_ring_doorbell opcode: 3 (ACME_OP_RESET) > 4 (ACME_OP_RESET)"

wider='/create_cq.*(.*entries/s/int entries/long entries/'
edit include/rdma/ib_verbs.h "$wider" $acme/acme.h "$wider" $acme/cq.c "$wider" $loop "$wider"
assert_contains "$(changes signature '"\(.symbol): \(.before) > \(.after)"')" \
    "ib_device_ops.create_cq: int (*)(struct ib_cq *, int) > int (*)(struct ib_cq *, long)"

# A lock that is widened: the calls below, the new order, and the finding.
edit drivers/infiniband/core/verbs.c '1a #include <linux/spinlock.h>\nstatic spinlock_t table_lock;
/^int ib_destroy_qp/,/^}/{s/^\tint ret = /\tspin_lock(\&table_lock);\n&/; s/^\tif (!ret)/\tspin_unlock(\&table_lock);\n&/}' \
    $acme/qp.c '/ACME_OP_RESET/i spin_lock(\&to_acme_qp(qp)->sq.lock);
/msleep/a spin_unlock(\&to_acme_qp(qp)->sq.lock);'
facts=$(changes fact 'select(.type == "LOCK2") | "\(.function) \(.symbol): \(.after)"')
assert_contains "$facts" "ib_destroy_qp ib_device_ops.destroy_qp: global &table_lock"
assert_contains "$facts" "acme_destroy_qp msleep: global &table_lock"
assert_contains "$facts" "acme_destroy_qp acme_ring_doorbell: (struct acme_ring)->lock"
assert_lacks "$facts" kfree
assert_equal "$(changes lock-order .after)" "global &table_lock then (struct acme_ring)->lock"
assert_equal "$(changes finding '"\(.change) \(.symbol)"')" "added sleep-in-atomic"
assert_equal "$(rdmaxref diff new old --json --kind finding | jq -r .change)" removed
expect_status 0 rdmaxref diff old new
assert_equal "$(grep '^[A-Z][a-z ]*$' <<<"$out" | paste -sd /)" \
    "From old to new/New findings/New lock orders/Locks and context at calls/Edited"
assert_contains "$out" "callers: ib_destroy_qp"
assert_lacks "$(rdmaxref diff old new --no-lint)" "New findings"

# A review is cut to two screens, and says so.
edit $loop "1a $(printf 'struct added%d { int a; }; ' {1..5})"
for i in {1..150}; do echo "int edited$i(void) { return 1; }"; done >>old/$loop
for i in {1..150}; do echo "int edited$i(void) { return 2; }"; done >>new/$loop
rdmaxref index
expect_status 0 rdmaxref diff old new
(($(wc -l <<<"$out") <= 100)) || fail "too long: $out"
assert_contains "$out" "more; --all shows them"
assert_equal "$(rdmaxref diff old new --all | grep -c '^  edited[0-9]')" 150

expect_error "old" rdmaxref diff old newer
expect_error "name two trees" rdmaxref diff old
expect_error "--each goes with --since" rdmaxref diff old new --each
expect_error "lock-order" rdmaxref diff old new --kind locks

# Every listing says which kernel a row is from.
assert_equal "$(rdmaxref matrix ib_device_ops | grep -o '^[a-z]*: ib_device_ops' | paste -sd ' ')" \
    "new: ib_device_ops old: ib_device_ops"
assert_equal "$(rdmaxref matrix ib_device_ops --csv | grep -E '^tree|destroy_qp')" "\
tree,member,acme/main.c,loop/loop.c
new,destroy_qp,acme_destroy_qp,
old,destroy_qp,acme_destroy_qp,"
assert_contains "$(rdmaxref matrix ib_device_ops.post_recv --tree old)" "old: ib_device_ops"
rdmaxref html site --no-lint
assert_contains "$(<site/matrix.html)" "ib_device_ops in old"
for symbol in ib_pd ib_alloc_pd; do
    assert_equal "$(rdmaxref ir $symbol --tree old --json | jq -r .tree)" old
    assert_equal "$(rdmaxref ir $symbol | grep -oE '^(old|new)/' | sort | paste -sd ' ')" "new/ old/"
done

# The siblings of an edited operation, in a tree that has drivers.
export RDMAXREF_DB=$PWD/stack.db
rm -r old
cp -r "$ROOT/tests/stack/kernel" old
rdmaxref index old
edit hw/hard/hard.c '/^static int hard_create_qp/,/^}/s/return .*;/return -22;/'
assert_equal "$(changes function '"\(.symbol) \(.verbs) \([.siblings[].function])"')" \
    'hard_create_qp ["create_qp"] ["shared_create_qp","soft_create_qp"]'
