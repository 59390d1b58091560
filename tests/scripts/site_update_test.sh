#!/usr/bin/env bash
# After each kind of edit, a site that reuses the last run's work equals one written from nothing.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"
export SOURCE_DATE_EPOCH=0

cp -r "$ROOT/tests/stack/user" "$ROOT/tests/stack/kernel" .
put user/librdmacm/rdma_cma.h 'int rdma_connect(int fd);'
echo '#include "rdma_cma.h"' >>user/librdmacm/cma.c
put app/item.h '#include <pthread.h>' 'struct inner { int a; };' \
    'struct item { pthread_mutex_t lock; int count; struct inner inner; };' \
    'void set(struct item *item, int count); int limit(void);'
put app/set.c '#include "item.h"' 'void set(struct item *item, int count)' \
    '{ item->count = count; item->count++; }'
put app/use.c '#include "item.h"' 'void use(struct item *item) {' \
    'pthread_mutex_lock(&item->lock);' 'set(item, limit());' 'pthread_mutex_unlock(&item->lock);' '}'
put app/other.c '#include "item.h"'
rdmaxref index user kernel app >/dev/null 2>&1
rdmaxref html --no-lint site >/dev/null
kept=.rdmaxref/xref.db.work

# edit FILE SED_SCRIPT DATA: that part of the data must change.
edit() {
    local before
    before=$(fingerprint "site/data/$3")
    sed -i "$2" "$1"
    rdmaxref index >/dev/null 2>&1
    rdmaxref html --no-lint site >/dev/null
    [[ $(fingerprint "site/data/$3") != "$before" ]] || fail "$3 is the same after $2"
    rm -rf fresh saved
    mkdir saved
    mv "$kept"/site-* saved
    rdmaxref html --no-lint fresh >/dev/null
    mv saved/* "$kept"
    assert_equal "$(diff -rq site fresh || true)" ""
}

edit kernel/sw/soft/soft.c '1i /* moved */' traces
edit kernel/core/verbs.c '1i /* moved */' errors
edit kernel/hw/hard/hard.c '/\.iw_connect = /d' traces
# shellcheck disable=SC2016 # sed's last line
{
    edit app/other.c '$a int limit(void) { return 7; }' flows
    edit app/other.c '$a void again(struct item *item) { set(item, 9); }' records
    edit app/other.c '$d' records
    edit app/other.c '$a static int use(void) { return 0; } int later(void) { return use(); }' flows
}
edit app/use.c '/pthread_mutex/d' records
edit app/item.h 's/int a;/int a, b;/' records

# With nothing new, nothing is asked again; and what was kept may be damaged.
touch -d 2001-01-01 "$kept/site-answers"
rdmaxref html --no-lint site >/dev/null
assert_equal "$(date -r "$kept/site-answers" +%Y)" 2001
sed -i 's/ibv_create_qp/ibv_crxate_qp/' "$kept/site-answers"
truncate -s 100 "$kept/site-files"
rdmaxref html --no-lint site >/dev/null
assert_equal "$(diff -rq site fresh || true)" ""
