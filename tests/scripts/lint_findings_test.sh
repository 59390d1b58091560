#!/bin/bash
# bench/lint-findings, which CI holds the kernel's findings with, sees each kind of difference.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"
needs python3 jq

compare() {
    "$ROOT/bench/lint-findings" --program "$(command -v rdmaxref)" "$@"
}

cat >pool.c <<'END'
#include <pthread.h>
void twice(pthread_mutex_t *m) { pthread_mutex_lock(m); pthread_mutex_lock(m); pthread_mutex_unlock(m); }
END
expect_status 1 rdmaxref lint --db xref.db --json --rule double-lock pool.c
echo "$out" >found.json
printf 'double-lock\tpool.c\t%s\t%s\twhy\n' twice real other false >list.tsv

for findings in xref.db found.json; do
    expect_status 0 compare list.tsv $findings
    assert_contains "$out" "false, and gone: 1"
    assert_contains "$out" "precision: 1 of 1"
done

jq -c '.severity = "note"' found.json >note.json
expect_status 1 compare list.tsv note.json
assert_contains "$out" "real, and now a note: 1"

jq -c '.function = "caller"' found.json >moved.json
expect_status 1 compare list.tsv moved.json
assert_contains "$out" "real, and lost: 1"
assert_contains "$out" "not labelled: 1"

# A row stands for one finding.
cat list.tsv list.tsv >twice.tsv
expect_status 1 compare twice.tsv found.json
assert_contains "$out" "real, and lost: 1"

expect_error "pool.c:1: not a finding" compare list.tsv pool.c
expect_error "pool.c:2: expected rule" compare pool.c found.json
expect_error "no row to compare" compare --in elsewhere list.tsv found.json
