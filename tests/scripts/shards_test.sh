# Packs: however they are made, moved, mixed or spoiled, a merge gives the answers of one index.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"
needs make flex bison bc parallel rsync

answers() {
    local query
    for query in 'refs' 'definitions' 'parse_errors' 'files' 'calls' 'facts' \
        '(SELECT id, hash FROM body)'; do
        { rdmaxref sql --json --db "$1" "SELECT * FROM $query" || [[ $? == 1 ]]; } | sort
    done
}

# merge PARSED ARGUMENT...: into a new index, which must have parsed that many files itself.
merge() {
    rm -rf merged.db*
    expect_status 0 rdmaxref index --db merged.db k=tree "${@:2}"
    assert_equal "$(RDMAXREF_DB=merged.db status_field units_reparsed)" "$1"
    assert_equal "$(answers merged.db)" "$expected"
}

index_alone() {
    rm -rf one.db*
    rdmaxref index --quiet --db one.db k=tree "$@"
    expected=$(answers one.db)
    total=$(RDMAXREF_DB=one.db status_field units)
}

packed_files() {
    sed -n 's/^.*: \([0-9]*\) files\? parsed.*packed for.*/\1/p' <<<"$err"
}

cp -r "$ROOT/tests/stack/kernel" tree
put tree/core/broken.c '#include "core.h"' 'int broken = ;'
put tree/many/many.h '#ifndef MANY_H' '#define MANY_H' 'struct many { union { int count; }; };' \
    'static inline void clear(struct many *m) { *m = (struct many){.count = 0}; }' '#endif'
for n in {1..9}; do # enough for a shard's own precompiled header
    put "tree/many/$n.c" '#include "many.h"' "int f$n(struct many *m) { return m->count; }"
done
cp -r tree 'copy é'
index_alone
sizes=(0)
for k in 1 2 3; do
    expect_status 0 rdmaxref index --db far/xref.db 'copy é' --shard $k/3 --pack $k.pack
    sizes+=("$(packed_files)")
    ((sizes[k] > 0))
done
assert_equal $((sizes[1] + sizes[2] + sizes[3])) "$total"
[[ ! -e far/xref.db ]]
mv 'copy é' gone
merge 0 --merge 1.pack --merge 2.pack --merge 3.pack
assert_lacks "$err" .pack
merge 0 --merge 3.pack 1.pack 2.pack 1.pack
rdmaxref index --db merged.db
assert_equal "$(RDMAXREF_DB=merged.db status_field units_reparsed)" 0

# A shard that is run again starts from its pack. One of more shards than files is empty.
expect_status 0 rdmaxref index --db far/xref.db gone --shard 2/3 --pack 2.pack
assert_equal "$(packed_files)" 0
rdmaxref index --db far/xref.db gone --shard 1/1000 --pack empty.pack
merge "${sizes[2]}" --merge 1.pack absent.pack empty.pack 3.pack
assert_contains "$err" "absent.pack: No such file"

cp 2.pack flipped.pack
printf '!!' | dd of=flipped.pack bs=1 seek=300 conv=notrunc status=none
head -c 300 2.pack >short.pack
echo 'Not found, said the server.' >page.pack
mkdir folder.pack
merge "${sizes[2]}" --merge 1.pack flipped.pack short.pack page.pack 3.pack --merge folder.pack
for message in 'flipped.pack: it is damaged' 'short.pack: it is cut short' 'page.pack: it is not a pack' \
    'folder.pack: it is not a plain file'; do
    assert_contains "$err" "$message"
done

# Other text, a header that now hides another, other flags.
echo 'int added;' >>tree/sw/soft/soft.c
index_alone
merge 1 --merge ./[123].pack
assert_contains "$err" "3.pack: left out 1 of ${sizes[3]} files, which were parsed from other sources"
put tree/shadow/user.c '#include "shadow.h"'
put tree/include/shadow.h 'int far_header;'
put tree/shadow/named.c 'void say(const char *text); void f(void) { say(__FILE__); }'
cp -r tree other
rdmaxref index --db far/xref.db other --pack all.pack -- -Iother/include
put tree/shadow/shadow.h 'int near_header;'
index_alone -- -Itree/include
merge 2 --merge all.pack -- -Itree/include
assert_contains "$err" "other sources or headers (shadow/user.c)"
assert_contains "$err" "hold the path at which they were parsed (shadow/named.c)"
index_alone -- -Itree/include -DOTHER
merge "$total" --merge all.pack -- -Itree/include -DOTHER
assert_contains "$err" "all.pack: left out $total of $total files, which have other flags"

for shard in 0/3 4/3 1 1/ 1/3x -1/3; do
    expect_error "--shard takes K/N" rdmaxref index tree --shard=$shard --pack x.pack
done
expect_error "needs --pack" rdmaxref index tree --shard 1/2
expect_error "cannot write no/x.pack" rdmaxref index tree --shard 1/2 --pack no/x.pack
cp 1.pack before
expect_error "not found" rdmaxref index tree --only nothing --pack 1.pack
cmp before 1.pack

# The manual's line for GNU parallel. In place of ssh, each host is a folder with a kernel of its own.
# Like sshd, the stand-in sets SHELL, without which GNU parallel runs nothing there.
rm -r tree ./*.pack
cp -r "$ROOT/tests/kbuild" tree
put bin/ssh '#!/usr/bin/env bash' "while [[ \$1 != node? ]]; do shift; done" \
    "export HOME=$PWD/\$1 SHELL=$BASH; shift; [[ \$1 != -- ]] || shift; cd && exec bash -c \"\$*\""
chmod +x bin/ssh
for host in node1 node2; do
    mkdir $host
    cp -r tree $host/linux
    echo 1/$host >>hosts
done
export KBUILD_TEST_LOG=$PWD/goals
index_alone --scope all
line=$(sed -n '/^parallel /,/[^\\]$/p' "$ROOT/docs/scale.md")
PATH=$PWD/bin:$PATH HOME=$PWD bash -ec "${line//16/3}"
[[ -d node1/.rdmaxref && -d node2/.rdmaxref && ! -e node1/1.pack ]]
: >goals
merge 0 --scope all --merge ./*.pack
assert_equal "$(<goals)" "" # the packs brought the configuration

# It is checked like one that was made here.
echo 'ccflags-y += -DTRACING' >>tree/drivers/infiniband/core/Kbuild
index_alone --scope all
merge 1 --scope all --merge ./*.pack
assert_equal "$(RDMAXREF_DB=merged.db compiled traced)" true
