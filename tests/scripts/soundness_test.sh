#!/bin/bash
# Generates C programs, analyses them, then compiles and runs them: every value that a probe sees
# must lie inside its PARAM_VALUE, and every LOCK2 must be held. FIRST_SEED and SEEDS choose others.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"

sources=$ROOT/tests/soundness
cc -O1 -o generate "$sources/generate.c"
cc -O1 -c -o probes.o "$sources/probes.c"

first=${FIRST_SEED:-1}
checked=0
for ((seed = first; seed < first + ${SEEDS:-25}; seed++)); do
    mkdir "$seed"
    ./generate "$seed" >"$seed/program.c"
    cp "$sources/probes.h" "$seed"
    rdmaxref index --strict --db "$seed.db" --rules "$sources/probes.yaml" "$seed" 2>index.log ||
        fail "seed $seed: $(cat index.log)"
    rdmaxref caller-info --db "$seed.db" --json --in program.c |
        jq -r 'select(.callee | startswith("see_")) | .line as $line | .facts[]
               | [$line, .type, .key, .value] | @tsv' >facts.tsv
    cc -w -fwrapv -fno-strict-aliasing -o program "$seed/program.c" probes.o \
        -Wl,--wrap=pthread_mutex_lock,--wrap=pthread_mutex_trylock,--wrap=pthread_mutex_unlock
    ./program <facts.tsv >verdict || fail "seed $seed: $(cat verdict)"
    checked=$((checked + $(cut -d' ' -f1 verdict)))
    rm -rf "$seed" "$seed".db*
done

echo "$checked facts checked"
((checked >= 20 * ${SEEDS:-25})) || fail "too few facts were checked to show anything"
