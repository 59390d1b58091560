#!/bin/bash
# A value and a lock cross a call chain 10,000 deep.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"

DEPTH=10000
{
    echo '#include <pthread.h>'
    echo 'void mark(int value);'
    echo 'static pthread_mutex_t lock;'
    echo 'static void f0(int value) { mark(value); }'
    for ((i = 1; i < DEPTH; i++)); do
        echo "static void f$i(int value) { f$((i - 1))(value); }"
    done
    echo "void top(void) { pthread_mutex_lock(&lock); f$((DEPTH - 1))(42); }"
} >chain.c

rdmaxref index chain.c 2>/dev/null
rdmaxref caller-info --json mark >mark.json
assert_equal "$(jq -r '.facts[] | select(.type == "PARAM_VALUE") | .value' mark.json)" 42
assert_equal "$(jq -r '.facts[] | select(.type == "LOCK2") | .via | length' mark.json)" $((DEPTH + 1))
