#!/usr/bin/env bash
# The site's folder: links, updates, and what is refused.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"
needs node jq
export SOURCE_DATE_EPOCH=0

cp -r "$SAMPLES/kernel" tree
put 'tree/odd #1/what?.c' 'int odd(void);' '#if 0' 'int unseen = odd();' '#endif'
put tree/index/index.c '#include "../include/linux/types.h"' 'u32 indexed;'
: >tree/empty.h
put tree/index.html/a.c 'int in_a_folder_named_like_a_page;'
put tree/empty.h.html/b.c 'int beside_a_page;'
rdmaxref index tree >/dev/null 2>&1

counts() {
    rdmaxref html --json "$@" | jq -r '"\(.written) written, \(.removed) removed"'
}

rdmaxref html site >/dev/null
assert_equal "$(node "$ROOT/tests/browser/links.js" site 2>/dev/null)" ""
assert_contains "$(<site/source/tree/odd~20~231/what~3F.c.html)" '<li id="L3" class="off">'
assert_equal "$(counts site -j 1)" "0 written, 0 removed"

# An update equals a fresh site, and leaves the user's own files alone.
echo example.org >site/CNAME
echo damaged >site/index.html
rm -r tree/index
rdmaxref index >/dev/null 2>&1
untouched=site/source/tree/include/linux/mutex.h.html
touch -d 2001-01-01 "$untouched"
rdmaxref html site >/dev/null
rm .rdmaxref/xref.db.work/site-*
rdmaxref html fresh >/dev/null
assert_equal "$(diff -r site fresh || true)" "Only in site: CNAME"
assert_equal "$(date -r "$untouched" +%Y)" 2001

rm site/source/tree/empty.h.html
assert_contains "$(node "$ROOT/tests/browser/links.js" site 2>/dev/null)" empty.h.html

put mine/notes.txt precious
expect_error "mine is not empty" rdmaxref html mine
assert_equal "$(ls -A mine)" notes.txt
expect_error mine/notes.txt rdmaxref html mine/notes.txt
expect_error "neither --tree nor --in" rdmaxref html site --in include
expect_error "matches 'nothing.*'" rdmaxref html site --flow 'nothing.*'
expect_error "no tree 'older'" rdmaxref html site --diff older,tree
expect_error "OLD,NEW" rdmaxref html site --diff tree

put pages/.git/HEAD 'ref: refs/heads/pages'
rdmaxref html pages >/dev/null
[[ -s pages/index.html && -s pages/.git/HEAD ]]

expect_status 0 rdmaxref html site
assert_equal "$err" ""
echo 'int later;' >>tree/empty.h
expect_status 0 rdmaxref html site
assert_contains "$err" "sources have changed since they were indexed"
assert_contains "$(<site/index.html)" "sources had changed"

rdmaxref html --no-lint site >/dev/null
assert_contains "$(<site/findings.html)" "without lint"

# The data of a chain of calls under a lock grows as the chain does. A tree this large has only the
# flows that are asked for.
write_chain() {
    {
        printf '%s\n' '#include <pthread.h>' 'pthread_mutex_t lock;' 'void f0(int n);'
        for ((i = 1; i <= $1; i++)); do echo "void f$i(int n) { f$((i - 1))(n); }"; done
        echo "void top(void) { pthread_mutex_lock(&lock); f$1(1); pthread_mutex_unlock(&lock); }"
    } | put "chain$1/chain.c"
    rdmaxref index --db "chain$1.db" "chain$1" >/dev/null 2>&1
    rdmaxref html --db "chain$1.db" --no-lint --flow 'f1?:n' "deep$1" >/dev/null
    cat "deep$1"/data/calls/* | wc -c
}
short=$(write_chain 600) long=$(write_chain 1200)
((long * 10 < short * 23)) || fail "$short bytes of calls at a depth of 600, and $long at 1,200"
assert_equal "$(find deep600/data/flows -type f | wc -l)" 10
