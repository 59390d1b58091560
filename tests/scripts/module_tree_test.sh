# Modules outside their kernel, which is the miniature in tests/kbuild.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"
needs make flex bison bc
export KBUILD_TEST_LOG=$PWD/goals

cp -r "$ROOT/tests/kbuild" linux
put linux/include/rdma/ops.h 'struct ops { int (*start)(int depth); };' \
    'int register_ops(const struct ops *ops);'
put linux/drivers/infiniband/core/ops.c '#include <rdma/ops.h>' \
    'int register_ops(const struct ops *ops) { return ops->start(64); }'
echo 'obj-y += ops.o' >>linux/drivers/infiniband/core/Kbuild
put vendor/Makefile 'obj-m += vendor.o' 'ccflags-y += -DVENDOR_ID=7'
put vendor/vendor.c <<'EOF'
#include <rdma/ops.h>
void log_depth(int depth, int vendor);
static int vendor_start(int depth) { log_depth(depth, VENDOR_ID); return 0; }
static const struct ops vendor_ops = { vendor_start };
#if defined(__KERNEL__) && defined(CONFIG_INFINIBAND)
int vendor_init(void) { return register_ops(&vendor_ops); }
#endif
EOF
put vendor/tool.c 'int main(void) { return 0; }'

# Against the kernel's source.
before=$(fingerprint vendor)$(fingerprint linux)
rdmaxref index --strict vendor --kernel-dir linux
assert_equal "$(status_field kind) $(units) $(compiled vendor_init) $(compiled main)" "module vendor.c true false"
assert_equal "$(fingerprint vendor)$(fingerprint linux)" "$before"
expect_status 0 rdmaxref lint
put vendor/spare.c 'int spare(void *cq) { return ib_destroy_cq(cq); }'
expect_status 1 rdmaxref lint vendor --kernel-dir linux --no-guess
assert_contains "$out" "'ib_destroy_cq' is not checked: this file has no compile command"
rm vendor/spare.c
rdmaxref index
assert_equal "$(status_field units_reparsed)" 0
sed -i s/ID=7/ID=8/ vendor/Makefile
rdmaxref index
assert_equal "$(rdmaxref caller-info log_depth --json | jq -r '.facts[] | select(.key == "vendor") | .value')" 8

# Its calls and ops bind to a kernel as that comes, and no longer when it goes.
rdmaxref index linux
assert_equal "$(rdmaxref callers linux/drivers/infiniband/core/ops.c:register_ops --json | jq -r '"\(.tree) \(.caller)"')" \
    "vendor vendor_init"
assert_equal "$(rdmaxref callers vendor_start --json | jq -r '"\(.tree) \(.caller)"')" "linux register_ops"
assert_equal "$(rdmaxref caller-info log_depth --json | jq -r '.facts[] | select(.key == "depth" and .type == "PARAM_VALUE") | .value')" 64
assert_equal "$(rdmaxref callers register_ops --tree vendor --json | jq -r .caller)" vendor_init
rdmaxref index --forget linux
assert_lacks "$(rdmaxref callers vendor_start --json | jq -r .tree)" linux

# Against installed headers, with an option that only the vendor's script sets.
export RDMAXREF_DB=$PWD/headers.db
mkdir headers
cp -r linux/{include,scripts} headers
put headers/.config CONFIG_INFINIBAND=y
put headers/include/generated/autoconf.h '#define CONFIG_INFINIBAND 1'
# shellcheck disable=SC2016 # for make
put headers/Makefile 'include .config' 'include scripts/Kbuild.include' 'modules: ; $(compile_module)'
rm vendor/Makefile
# shellcheck disable=SC2016
put vendor/Kbuild 'obj-$(CONFIG_VENDOR) += vendor.o' 'ccflags-y += -DVENDOR_ID=7'
expect_status 0 rdmaxref index --strict vendor --kernel-dir headers
assert_contains "$err" "taking CONFIG_VENDOR=m"
assert_equal "$(units) $(compiled vendor_init)" "vendor.c true"
expect_status 0 env -u RDMAXREF_DB rdmaxref lint vendor --kernel-dir headers

mkdir empty
expect_error "nowhere: No such file" rdmaxref index vendor --kernel-dir nowhere
expect_error "not a kernel's source, build or headers folder" rdmaxref index vendor --kernel-dir empty
expect_error "--kernel-dir is for a module's folder" rdmaxref index "$SAMPLES/verbs_app" --kernel-dir headers
expect_error "--no-build-scripts forbids" rdmaxref index vendor --kernel-dir headers --no-build-scripts
running=/lib/modules/$(uname -r)/build
[[ -e $running ]] || expect_error "$running does not exist" rdmaxref index --db default.db vendor
