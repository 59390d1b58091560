#!/usr/bin/env bash
# The lint command's own options, on a fault that needs no RDMA header.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"
needs jq git

# faulty NAME [COMMENT]: a function that returns with its lock, on its fifth line.
faulty() {
    printf '%s\n' "int $1(struct queue *queue)" '{' '    pthread_mutex_lock(&queue->lock);' \
        '    if (queue->is_full)' "        return -1;${2:-}" \
        '    pthread_mutex_unlock(&queue->lock);' '    return 0;' '}'
}
write_source() {
    printf '%s\n' '#include <pthread.h>' 'struct queue { pthread_mutex_t lock; int is_full; };' >"$1"
    cat >>"$1"
}
places() {
    jq -r '"\(.function) \(.rule) \(.severity)"' <<<"$out"
}

mkdir src tmp
export TMPDIR=$PWD/tmp
faulty post | write_source src/queue.c

# Forms of output.
expect_status 1 rdmaxref lint src
assert_contains "$out" "queue.c:7:9: warning: this path returns with '&queue->lock' still held [lock-imbalance]"
assert_contains "$out" $'     7 |         return -1;\n       |         ^'
assert_contains "$out" "queue.c:5:5: note: 'pthread_mutex_lock' takes '&queue->lock'"
assert_contains "$out" "help: Release the lock"
assert_equal "$(find . -type f)" ./src/queue.c
expect_status 1 rdmaxref lint --quickfix src
assert_equal "${out%%: warning*}" src/queue.c:7:9
expect_status 1 rdmaxref lint --json src
assert_equal "$(jq -c '[.tree, .path, .line, .function, (.trace | map(.line))]' <<<"$out")" \
    '["src","queue.c",7,"post",[5,6]]'
expect_status 1 rdmaxref lint --sarif src
assert_equal "$(jq -c '.runs[0] as $run | $run.results[] | [$run.tool.driver.rules[.ruleIndex].id,
    .locations[0].physicalLocation.artifactLocation.uri,
    [.codeFlows[0].threadFlows[0].locations[].location.physicalLocation.region.startLine]]' <<<"$out")" \
    '["lock-imbalance","src/queue.c",[5,6,7]]'
expect_error "--sarif excludes" rdmaxref lint --sarif --json src

# Choosing rules.
expect_status 0 rdmaxref lint --rule double-lock src
expect_status 1 rdmaxref lint --rule 'lock-*' src
expect_error "no rule 'lock-balance'" rdmaxref lint --rule lock-balance src
expect_error "no rule 'nothing'" rdmaxref lint --explain nothing
expect_status 0 rdmaxref lint --explain double-lock
assert_contains "$out" "rdma_connect_locked"
assert_contains "$out" "pthread_mutex_lock"

# The project file.
put .rdmaxref.yaml 'rules: {lock-imbalance: error}'
expect_status 1 rdmaxref lint --json src
assert_equal "$(places)" "post lock-imbalance error"
put .rdmaxref.yaml 'rules: {lock-imbalance: note}'
expect_status 0 rdmaxref lint --json src
assert_equal "$(places)" "post lock-imbalance note"
put .rdmaxref.yaml 'rules: {lock-imbalance: off}'
expect_status 0 rdmaxref lint src
expect_status 1 rdmaxref lint --no-config src
put .rdmaxref.yaml 'exclude: [./src/]'
expect_status 0 rdmaxref lint src
put .rdmaxref.yaml 'rules:' '  double-lock: on' '  lock-balance: off'
expect_error ".rdmaxref.yaml:3: no rule 'lock-balance'" rdmaxref lint src
rm .rdmaxref.yaml

# Comments.
{
    faulty silenced ' /* rdmaxref: ignore lock-imbalance the caller ends */'
    faulty other_rule ' // rdmaxref: ignore double-lock'
    faulty misspelt ' // rdmaxref: ignore lock-balance'
} | write_source comments.c
expect_status 1 rdmaxref lint --json comments.c
assert_equal "$(places)" $'other_rule lock-imbalance warning\nmisspelt lock-imbalance warning'
assert_contains "$err" "comments.c:23: this comment ignores 'lock-balance', which is no rule"
assert_contains "$err" "1 suppressed"
rm comments.c

# A baseline survives moved lines, and excuses nothing new.
expect_status 0 rdmaxref lint src --write-baseline baseline.json
expect_status 0 rdmaxref lint src --baseline baseline.json
{ faulty added && faulty post; } | write_source src/queue.c
expect_status 1 rdmaxref lint --json src --baseline baseline.json
assert_equal "$(places)" "added lock-imbalance warning"
put broken.json '{"rdmaxref_baseline": 1,' '"findings": [}'
expect_error "broken.json:2: the baseline is not valid JSON" rdmaxref lint src --baseline broken.json

# --since and --in see an edit that was made after indexing.
git init -q src
git -C src add .
git -C src -c user.name=test -c user.email=test@example.invalid commit -qm first
rdmaxref index src 2>/dev/null
expect_status 0 rdmaxref lint --since HEAD
sed -i '13s/pthread_mutex_lock(/pthread_mutex_lock (/' src/queue.c
expect_status 1 rdmaxref lint
assert_contains "$err" "queue.c has changed since it was indexed"
expect_status 1 rdmaxref lint --json --since HEAD
assert_equal "$(places)" "post lock-imbalance warning"
expect_error "git failed" rdmaxref lint --since no-such-revision
faulty elsewhere | write_source src/other.c
expect_status 1 rdmaxref lint --json --since HEAD
assert_equal "$(places)" $'elsewhere lock-imbalance warning\npost lock-imbalance warning'
expect_status 1 rdmaxref lint --json --in src/other.c
assert_equal "$(places)" "elsewhere lock-imbalance warning"

# What did not parse is never clean, and the rest is still checked.
{ echo 'int broken(void) { return undeclared; }' && faulty post; } | write_source broken.c
expect_status 1 rdmaxref lint --json broken.c
assert_equal "$(places)" $'broken parse-error error\npost lock-imbalance warning'
expect_status 1 rdmaxref lint --json --rule double-lock broken.c
assert_equal "$(places)" "broken parse-error error"

mkdir unparsed
printf '%s\n' 'int broken(void)' '{' '    undeclared++;' '' '' '    return 0;' '}' >unparsed/old.c
git init -q unparsed
git -C unparsed add .
git -C unparsed -c user.name=test -c user.email=test@example.invalid commit -qm first
expect_status 0 rdmaxref lint unparsed --since HEAD
assert_contains "$err" "did not parse and are not checked in full: 1, first"
sed -i 's/return 0/return 1/' unparsed/old.c
expect_status 1 rdmaxref lint --json unparsed --since HEAD
assert_equal "$(places)" "broken parse-error error"

# A run that is killed leaves no temporary database. The fake Sparse is what kills it.
# shellcheck disable=SC2016
put killer '#!/bin/sh' 'kill -9 "$(cat lint.pid)"'
chmod +x killer
# shellcheck disable=SC2016
SPARSE=$PWD/killer expect_status 137 sh -c 'echo $$ >lint.pid; exec rdmaxref lint --sparse src'
for _ in {1..300}; do
    [[ $(ls tmp) ]] || break
    sleep 0.1
done
assert_equal "$(ls tmp)" ""
