# After each of a series of random edits, the updated index must hold the rows of a fresh one that
# was made without precompiled headers. FIRST_SEED and SEEDS choose other series.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"

STEPS=10
HEADERS=(a b c d)

write_header() {
    local name=$1 other=${HEADERS[RANDOM % 4]}
    {
        printf '#ifndef %s_H\n#define %s_H\n#include <base.h>\n' "$name" "$name"
        if [[ $other < $name ]]; then echo "#include <$other.h>"; fi
        echo "#define ${name}_SIZE $((RANDOM % 9 + 1))"
        echo "struct $name { char pad[${name}_SIZE]; word state; struct hidden *hidden; };"
        case $((RANDOM % 5)) in
        0) printf '#ifdef VERBOSE\n#define %s_LEVEL 2\n#else\n#define %s_LEVEL 1\n#endif\n' "$name" "$name" ;;
        1) printf '#ifdef %s_SIZE\n#define %s_LEVEL 3\n#else\n#define %s_LEVEL 4\n#endif\n' "$other" "$name" "$name" ;;
        *) echo "enum { ${name}_LEVEL = $((RANDOM % 50)) };" ;;
        esac
        echo "static inline int ${name}_state(struct $name *p) { return p->state + ${name}_LEVEL; }"
        echo '#endif'
    } | put "${2:-tree/include}/$name.h"
}

write_source() {
    local first=${HEADERS[RANDOM % 4]} second=${HEADERS[RANDOM % 4]} number=$((RANDOM % 4))
    {
        if ((RANDOM % 5 == 0)); then echo '#define VERBOSE'; fi
        printf '#include <%s.h>\n' "$first" "$second"
        if ((RANDOM % 6 == 0)); then echo 'struct hidden { int secret; };'; fi
        if ((RANDOM % 6 == 0)); then echo 'int broken = ;'; fi
        echo "static int helper(void) { return sizeof(struct $second); }"
        echo "int shared$number(struct $first *p) {"
        printf '#ifdef %s_SIZE\n    mark(%s);\n#endif\n' "${HEADERS[RANDOM % 4]}" "$RANDOM"
        echo "    mark(${first}_state(p) + helper() + ${second}_LEVEL);"
        echo "    return shared$((RANDOM % 4))(0);"
        echo '}'
    } | put "$1"
}

write_base() {
    local types=(int short long)
    put tree/include/base.h '#pragma once' "typedef ${types[RANDOM % 3]} word;" \
        'void mark(int value);' 'int shared0(), shared1(), shared2(), shared3();'
}

rows() {
    { rdmaxref sql --json --db "$1" "$2" || [[ $? == 1 ]]; } | sort
}

edit() {
    local folders=(one two) file other
    file=tree/${folders[RANDOM % 2]}/f$((RANDOM % 6)).c
    other=tree/${folders[RANDOM % 2]}/f$((RANDOM % 6)).c
    case $((RANDOM % 10)) in
    0 | 1) write_header "${HEADERS[RANDOM % 4]}" ;;
    2) write_base ;;
    3) rm -f "$file" ;;
    4) if [[ -f $file && $file != "$other" ]]; then mv "$file" "$other"; fi ;;
    5) write_header "${HEADERS[RANDOM % 4]}" tree/first ;; # hides the other
    6) rm -f tree/first/*.h ;;
    *) write_source "$file" ;;
    esac
}

for ((seed = ${FIRST_SEED:-1}; seed < ${FIRST_SEED:-1} + ${SEEDS:-3}; seed++)); do
    RANDOM=$seed
    export RDMAXREF_LARGE_TREE=$((seed % 2 ? 4000 : 0)) # every other series keeps a ledger
    rm -rf tree updated.db*
    mkdir -p tree/first
    write_base
    for name in "${HEADERS[@]}"; do write_header "$name"; done
    for file in tree/{one,two}/f{0..4}.c; do write_source "$file"; done
    rdmaxref index --quiet --db updated.db tree -- -Itree/first -Itree/include
    compgen -G 'updated.db.work/trees/tree/pch/*.pch' >/dev/null || fail "nothing was precompiled"

    for ((step = 0; step < STEPS; step++)); do
        edit
        echo "seed $seed, step $step"
        rm -rf fresh.db*
        rdmaxref index --quiet --db updated.db
        rdmaxref index --quiet --db fresh.db --no-pch -j 1 tree -- -Itree/first -Itree/include
        for query in 'SELECT * FROM refs' 'SELECT * FROM definitions' 'SELECT * FROM parse_errors' \
            'SELECT * FROM files' 'SELECT name, kind, owner_name FROM symbol'; do
            assert_equal "$(rows updated.db "$query")" "$(rows fresh.db "$query")"
        done
        assert_equal "$(rdmaxref caller-info --json --db updated.db)" \
            "$(rdmaxref caller-info --json --db fresh.db)"
    done
done

export RDMAXREF_DB=updated.db
find tree -type f -exec touch -d '2001-01-01' {} +
rdmaxref index
assert_equal "$(status_field units_reparsed)" 0
sources=(tree/*/*.c)
echo 'int added;' >>"${sources[0]}"
rdmaxref index
assert_equal "$(status_field units_reparsed)" 1
