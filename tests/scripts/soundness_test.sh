#!/bin/bash
# Generates C and C++ programs, analyses them, then compiles and runs them: every value that a probe sees
# must lie inside its PARAM_VALUE, STR_LEN or BUF_SIZE, and every LOCK2 must be held. Each seed gives
# a random program and one made of scenes, and the first half also one with classes.
# FIRST_SEED and SEEDS choose others.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"

sources=$ROOT/tests/soundness
cc -O1 -o generate "$sources/generate.c"
cc -O1 -o classes "$sources/classes.c"
cc -O1 -o compose "$sources/compose.c"
cc -O1 -c -o probes.o "$sources/probes.c"
# Each file starts with a description.
for file in "$sources"/scenes/*.txt; do sed -n '/^== /,$p' "$file"; done >scenes.txt

# Holds the facts about the folder against a run. The other words are for `index`.
check() {
    local folder=$1 compiler=gcc main=program.c
    [[ ! -f $folder/program.cc ]] || compiler=g++ main=program.cc
    shift
    cp "$sources"/{probes,scenes}.h "$folder"
    rdmaxref index "$@" --db "$folder.db" --rules "$sources/probes.yaml" "$folder" 2>index.log ||
        fail "$folder: $(cat index.log)"
    rdmaxref caller-info --db "$folder.db" --json --in "$main" |
        jq -r 'select(.callee | startswith("see_")) | .line as $line | .facts[]
               | [$line, .type, .key, .value] | @tsv' >facts.tsv
    "$compiler" -w -fwrapv -fno-strict-aliasing -o program "$folder"/*."${main#*.}" probes.o \
        -Wl,--wrap=pthread_mutex_lock,--wrap=pthread_mutex_trylock,--wrap=pthread_mutex_unlock
    ./program <facts.tsv >verdict || fail "$folder: $(cat verdict)"
    checked=$((checked + $(cut -d' ' -f1 verdict)))
    rm -rf "$folder" "$folder".db*
}

first=${FIRST_SEED:-1}
seeds=${SEEDS:-25}
checked=0
for ((seed = first; seed < first + seeds; seed++)); do
    mkdir "random-$seed"
    ./generate "$seed" >"random-$seed/program.c"
    check "random-$seed" --strict
done
echo "$checked facts checked in random programs"
((checked >= 20 * seeds)) || fail "too few facts were checked to show anything"

checked=0
for ((seed = first; seed < first + seeds; seed++)); do
    mkdir "scenes-$seed"
    (cd "scenes-$seed" && ../compose "$seed" 4 <../scenes.txt)
    # A nested function is an error to clang.
    if grep -qa 'a nested function' "scenes-$seed/program.c"; then
        check "scenes-$seed"
    else
        check "scenes-$seed" --strict
    fi
done
echo "$checked facts checked in scenes"
((checked >= 2 * seeds)) || fail "too few facts were checked to show anything"

checked=0
for ((seed = first; seed < first + seeds / 2; seed++)); do
    mkdir "classes-$seed"
    ./classes "$seed" >"classes-$seed/program.cc"
    check "classes-$seed" --strict
done
echo "$checked facts checked in programs with classes"
((checked >= 10 * seeds)) || fail "too few facts were checked to show anything"
