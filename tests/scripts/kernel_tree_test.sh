# Kernel trees in each state, on the miniature in tests/kbuild.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"
needs make flex bison bc
export KBUILD_TEST_LOG=$PWD/goals
core=drivers/infiniband/core/verbs.c
all="$core drivers/infiniband/hw/one/one.c drivers/infiniband/hw/one/sub/part.c"

# Indexes, and prints the first goal of each run of make.
goals_of_index() {
    : >goals
    rdmaxref index "$@" >&2
    sed 's|^\(\./\)\?[a-z]*/.*|dry-run|' goals | paste -sd ' '
}

cp -r "$ROOT/tests/kbuild" linux
before=$(fingerprint linux)
assert_equal "$(goals_of_index k=linux)" "allmodconfig prepare dry-run"
assert_equal "$(fingerprint linux)" "$before"
assert_equal "$(units)" "$all"
assert_equal "$(status_field units_with_errors)" 0
assert_equal "$(compiled instrumented) $(compiled never_built) $(compiled other_protocol)" "false false "
assert_contains "$(rdmaxref caller-info log_line)" "\"$core\""

# Only what changed is done again.
find linux -exec touch {} +
assert_equal "$(goals_of_index)" ""
assert_equal "$(status_field units_reparsed)" 0
echo 'ccflags-y += -DTRACING' >>linux/drivers/infiniband/core/Kbuild
assert_equal "$(goals_of_index)" dry-run
assert_equal "$(compiled traced) $(status_field units_reparsed)" "true 1"
sed -i /INFINIBAND_ONE/d linux/Kconfig
assert_equal "$(goals_of_index)" "allmodconfig prepare dry-run"
assert_equal "$(units)" $core
cp "$ROOT/tests/kbuild/Kconfig" linux
rm linux/drivers/infiniband/hw/one/one.c
rdmaxref index
assert_lacks "$(units)" one.c
cp {"$ROOT/tests/kbuild",linux}/drivers/infiniband/hw/one/one.c
assert_equal "$(goals_of_index)" dry-run
assert_equal "$(units)" "$all"

mv linux 'moved é'
assert_equal "$(goals_of_index 'k=moved é')" ""
assert_equal "$(units) $(status_field units_with_errors)" "$all 0"
mv 'moved é' linux

assert_equal "$(goals_of_index k=linux --only net/other --only drivers/infiniband/hw/one/sub)" dry-run
assert_equal "$(units)" "drivers/infiniband/hw/one/sub/part.c net/other/other.c"
expect_error "--only net/nothing: not found" rdmaxref index k=linux --only net/nothing
expect_error "outside the tree" rdmaxref index k=linux --only ..

network=drivers/net/ethernet/mellanox/mlx5/cmd.c
rdmaxref index k=linux --scope drivers
assert_equal "$(units)" "$all $network"
rdmaxref index --strict --scope all
assert_equal "$(units) $(compiled late_table)" "$all $network lib/checksum.c net/other/other.c true"
assert_equal "$(goals_of_index) $(status_field files_not_analysed)" " 0"
RDMAXREF_LARGE_TREE=5 rdmaxref index
assert_equal "$(rdmaxref sql --json 'SELECT path FROM unanalysed_files ORDER BY 1' |
    jq -r .path | paste -sd ' ')" "lib/checksum.c lib/table.h net/other/other.c"
rdmaxref index --only lib --strict
assert_equal "$(units)" lib/checksum.c
expect_error "rdma, drivers or all, not 'some'" rdmaxref index --scope some
expect_error "does not go with --scope" rdmaxref index --scope all --only lib

# A tree that was configured in place keeps its configuration, unless another is named.
put linux/.config CONFIG_INFINIBAND=y CONFIG_KASAN=y
put linux/include/generated/autoconf.h '#define CONFIG_INFINIBAND 1' '#define CONFIG_KASAN 1'
before=$(fingerprint linux)
assert_equal "$(goals_of_index k=linux)" "olddefconfig prepare dry-run"
assert_equal "$(units) $(compiled instrumented)" "$core true"
printf '\xef\xbb\xbfCONFIG_INFINIBAND=y\r\nCONFIG_INFINIBAND_ONE=y\r\n' >saved.config
rdmaxref index k=linux --kconfig saved.config
assert_equal "$(units) $(compiled instrumented)" "$all false"
assert_equal "$(fingerprint linux)" "$before"
put empty.config CONFIG_NOTHING=y
expect_error "compiles no file of the RDMA code" rdmaxref index k=linux --kconfig empty.config
expect_error "not a kernel configuration" rdmaxref index k=linux --kconfig linux/Kconfig
cp empty.config linux/.config
expect_status 0 rdmaxref index k=linux
assert_contains "$err" ".config compiles none"
assert_equal "$(units)" "$all"

# Without build scripts: guessed flags, or those that a build recorded.
assert_equal "$(goals_of_index k=linux --no-build-scripts)" ""
assert_equal "$(compiled never_built) $(status_field units_with_errors)" "true 0"
put linux/drivers/infiniband/core/.verbs.o.cmd \
    "savedcmd_verbs.o := gcc -D__KERNEL__ -I./include -DTRACING -DKBUILD_MODNAME='\"x\"' -c $core ; objtool"
assert_equal "$(goals_of_index)" ""
assert_equal "$(units) $(compiled traced) $(status_field units_with_errors)" "$core true 0"

# Kbuild cannot work in a path with a space, but we can.
rm -r linux/.config linux/include/generated
export RDMAXREF_DB="$PWD/my index/xref.db"
rdmaxref index k=linux
assert_equal "$(units) $(status_field units_with_errors)" "$all 0"

# In Linux 6.1, -I$(src) names the object folder, and a trace header needs the source folder.
cp -r "$ROOT/tests/kbuild" old
echo "ccflags-y += -I${core%/*}" >>"old/${core%/*}/Kbuild"
put old/include/define_trace.h '#include "./verbs_trace.h"'
put "old/${core%/*}/verbs_trace.h" 'int from_trace_header;'
echo '#include <define_trace.h>' >>old/$core
rdmaxref index --strict --db old.db old

cp -rs "$PWD/linux" links
rdmaxref index k=links
assert_equal "$(units) $(rdmaxref def --json log_line | jq -r .path)" "$all include/linux/printk.h"

export RDMAXREF_DB=$PWD/other/xref.db
mkdir tools
ln -s "$(command -v rdmaxref)" "$(command -v make)" "$(command -v gcc)" tools
expect_error "apt install flex" env PATH="$PWD/tools" rdmaxref index k=linux
printf 'prepare: broken\nbroken:\n\t@echo "fatal error: gelf.h: No such file"; false\n' >>linux/Makefile
expect_error "fatal error: gelf.h" rdmaxref index k=linux
