# `abi`: each way in which the two sides' declarations can differ.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"

put kernel/include/uapi/rdma/abi.h <<'EOF'
struct alike { int a; long long b; };
struct appended { int a; };
struct shortened { int a, b, c; };
struct room_used { int a; int flags; };
struct swapped { int a, b; };
struct narrowed { int a; short b; short c; };
struct inner { int x, y; };
struct outer { struct inner in; int z; };
struct bits { unsigned a : 3, b : 5; };
struct payload { int length; long long data[]; };
struct grouped { struct inner head; };
struct regrouped { struct inner head; int tail; };
struct kernel_alone { int a; };
enum ring_state { FREE, QUEUED, ERROR };
enum op { OP_ONE, OP_TWO, OP_COUNT };
enum mode { MODE_A = 1, MODE_B = 2, MODE_C = 8 };
EOF
put kernel/core.c '#include "include/uapi/rdma/abi.h"' 'struct private { int a; };' \
    'struct ib_device_ops { int driver_id; };'
put user/abi.h <<'EOF'
struct alike { int a; long long b; };
struct appended { int a; int b; };
struct shortened { int a, b; };
struct room_used { int a; int reserved; };
struct swapped { int b, a; };
struct narrowed { int a; int b; };
struct inner { int y, x; };
struct outer { struct inner in; int z; };
struct bits { unsigned a : 4, b : 4; };
struct payload { int length, pad; char data[]; };
struct grouped { int first, second; };
struct regrouped { short first, second; int third, tail; };
enum log_level { ERROR, WARNING, INFO };
enum op { OP_ONE, OP_TWO, OP_THREE, OP_COUNT };
enum mode { MODE_A = 1, MODE_B = 4, MODE_C = 8 };
EOF
put user/lib.c '#include "abi.h"' 'struct private { long a; };'

rdmaxref index kernel
expect_status 1 rdmaxref abi
assert_contains "$err" "has no user-space tree"

rdmaxref index user
assert_equal "$(rdmaxref abi --json | jq -r '"\(.symbol) \(.verdict) \(.kernel_size) \(.user_size)"')" "\
alike same 16 16
appended extended 4 8
shortened extended 12 8
room_used same 8 8
swapped incompatible 8 8
narrowed incompatible 8 8
inner incompatible 8 8
outer incompatible 12 12
bits incompatible 4 4
payload same 8 8
grouped same 8 8
regrouped incompatible 12 12
OP_ONE same null null
OP_TWO same null null
OP_COUNT extended null null
MODE_A same null null
MODE_B incompatible null null
MODE_C same null null"
expect_status 0 rdmaxref abi
assert_contains "$out" "appended extended from 4 to 8 bytes in user; only user space has b"
assert_contains "$out" "in.x is 4 bytes at 0 in the kernel, 4 bytes at 4 in user space"
assert_lacks "$out" alike
assert_contains "$(rdmaxref abi --all)" "alike same"
