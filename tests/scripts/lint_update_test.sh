#!/usr/bin/env bash
# Lint's stored work never changes an answer, and faults are found below long chains that are not
# mere wrappers.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"
needs jq

DEPTH=150
MEMOS=.rdmaxref/xref.db.work/lint-memos

# write_ends DROP REST: the two ends of the chains, with these bodies.
write_ends() {
    put src/ends.c <<END
#include "all.h"
struct ibv_pd *make0(struct ibv_context *context) { return ibv_alloc_pd(context); }
void drop0(struct ibv_pd *pd) { $1; }
void rest0(pthread_mutex_t *lock) { $2; }
END
}

{
    printf '#include <%s.h>\n' infiniband/verbs pthread
    echo 'extern int count; extern pthread_mutex_t table;'
    for ((i = 0; i <= DEPTH; i++)); do
        echo "struct ibv_pd *make$i(struct ibv_context *); void drop$i(struct ibv_pd *);"
        echo "void rest$i(pthread_mutex_t *);"
    done
} | put src/all.h
{
    echo '#include "all.h"'
    for ((i = 1; i <= DEPTH; i++)); do
        echo "struct ibv_pd *make$i(struct ibv_context *c) { if (count > $i) return 0; return make$((i - 1))(c); }"
        echo "void drop$i(struct ibv_pd *pd) { if (count & 1) count++; drop$((i - 1))(pd); }"
        echo "void rest$i(pthread_mutex_t *lock) { count++; rest$((i - 1))(lock); count--; }"
    done
} | put src/chains.c
put src/top.c <<END
#include "all.h"
pthread_mutex_t table;
int probe(struct ibv_context *context)
{
    struct ibv_pd *pd = make$DEPTH(context);
    if (!pd)
        return -1;
    drop$DEPTH(pd);
    return 0;
}
void wait_for_table(void)
{
    pthread_mutex_lock(&table);
    rest$DEPTH(&table);
    pthread_mutex_unlock(&table);
}
END

findings() {
    { rdmaxref lint --json "$@" 2>/dev/null || (($? == 1)); } | jq -r '"\(.rule) \(.function)"' | sort | paste -sd ,
}

# check EXPECTED: after an update, with stored work and afresh.
check() {
    rdmaxref index src 2>/dev/null
    assert_equal "$(findings | sed 's/rest[0-9]*\|wait_for_table/CHAIN/')" "$1"
    assert_equal "$(rdmaxref lint --json 2>/dev/null || true)" "$(rdmaxref lint --json src 2>/dev/null || true)"
}

write_ends 'ibv_dealloc_pd(pd)' 'count++'
check ''
write_ends 'count += pd->handle' 'pthread_mutex_lock(lock); pthread_mutex_unlock(lock)'
check 'double-lock CHAIN,resource-leak probe'
sed -i '1a /* Only lines move. */' src/*.c
check 'double-lock CHAIN,resource-leak probe'

before=$(findings)
size=$(stat -c %s "$MEMOS")
printf 'damage' | dd of="$MEMOS" bs=1 seek=$((size / 2)) conv=notrunc status=none
assert_equal "$(findings)" "$before"
truncate -s $((size / 3)) "$MEMOS"
assert_equal "$(findings)" "$before"
assert_equal "$(findings --rule double-lock | cut -d' ' -f1)" double-lock
assert_equal "$(findings)" "$before"

write_ends 'ibv_dealloc_pd(pd)' 'count++'
check ''
