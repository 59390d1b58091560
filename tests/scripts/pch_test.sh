# Each odd file here would mean something else under the precompiled header that the others share.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"

guarded() {
    put "tree/include/$1.h" "#ifndef $1_H" "#define $1_H" "${@:2}" '#endif'
}
guarded mark 'struct nest { int first; struct { int inner; } outer; int last; };' \
    'void mark(int value);' '#define LEVEL 1' '#define NESTED LEVEL'
guarded config '#ifdef FAST' '#define SPEED 2' '#else' '#define SPEED 1' '#endif'
guarded before '#ifdef LATE' 'enum { BEFORE = 2 };' '#else' 'enum { BEFORE = 1 };' '#endif'
guarded late '#define LATE' 'int late(char c);' 'struct late { int member; };'
guarded after '#ifdef LATE' 'enum { AFTER = 2 };' '#else' 'enum { AFTER = 1 };' '#endif'
guarded plain 'enum { PLAIN = 1 };'
put tree/other/plain.h 'enum { PLAIN = 2 };'

commands=()
# unit NAME FLAGS LINE...
unit() {
    put "tree/$1.c" "${@:3}"
    commands+=("{\"directory\": \"$PWD/tree\", \"file\": \"$1.c\", \"command\": \"cc $2 -Iinclude -c $1.c\"}")
}
for name in u{1..12}; do
    unit "$name" '' '#include <mark.h>' '#include <config.h>' '#include <before.h>' \
        '#include <late.h>' '#include <after.h>' '#include <plain.h>' \
        "void $name(struct nest *nest) { mark(SPEED + BEFORE + AFTER + nest->outer.inner); }"
done
unit defines '' '#define FAST' '#include <mark.h>' '#include <config.h>' 'void defines(void) { mark(SPEED); }'
unit flag -DFAST '#include <mark.h>' '#include <config.h>' 'void flag(void) { mark(SPEED); }'
unit folder -Iother '#include <mark.h>' '#include <plain.h>' 'void folder(void) { mark(PLAIN); }'
unit tests '' '#include <mark.h>' 'void tests(void) {' '#ifndef LATE' 'mark(2);' '#endif' '}'
unit order '' '#include <mark.h>' '#include <late.h>' '#include <before.h>' 'void order(void) { mark(BEFORE); }'
unit fewer '' '#include <mark.h>' '#include <after.h>' 'void fewer(void) { mark(AFTER + 1); }'
unit clash '' '#include <mark.h>' 'enum { late = 2 };' 'void clash(void) { mark(late); }'
unit borrows '' '#include <mark.h>' 'int borrows(struct late *p) { return p->member; }'
(
    IFS=,
    echo "[${commands[*]}]"
) >tree/compile_commands.json

rdmaxref index --db with.db tree
rdmaxref index --db without.db --no-pch tree
compgen -G 'with.db.work/trees/tree/pch/*.pch' >/dev/null || fail "nothing was precompiled"

for name in defines flag folder tests order fewer clash; do
    facts=$(rdmaxref caller-info --db with.db --json --in $name.c)
    assert_equal "$name $(jq -r '.facts[] | select(.type == "PARAM_VALUE") | .value' <<<"$facts")" "$name 2"
done
assert_equal "$(rdmaxref sql --db with.db --json 'SELECT unit FROM parse_errors' | jq -r .unit)" borrows.c
for query in 'SELECT * FROM refs' 'SELECT * FROM definitions'; do
    assert_equal "$(rdmaxref sql --json --db with.db "$query" | sort)" \
        "$(rdmaxref sql --json --db without.db "$query" | sort)"
done

# A header that only repeats a definition moves nobody down the chain; a blank can make it another.
cp -r tree repeats
sed -i "s|$PWD/tree|$PWD/repeats|g" repeats/compile_commands.json
sed -i '1a #include <again.h>' repeats/u*.c
put repeats/tests.c '#include <mark.h>' 'void tests(void) { mark(NESTED + 1); }'
sed -i 's/^#define LEVEL 1$/&\n#define ODD(x) x/' repeats/include/mark.h
steps_down() {
    put repeats/include/again.h '#ifndef AGAIN_H' '#define AGAIN_H' "$@" '#endif'
    rm -rf again.db*
    RDMAXREF_DEBUG=1 rdmaxref index --db again.db repeats 2>&1 | grep -c 'tests.c: not with' || true
}
assert_equal "$(steps_down '#define  LEVEL /* the same */ 1' '#define ODD(x)  x')" 0
assert_equal "$(steps_down '#define LEVEL 1 + 0')" 1
assert_equal "$(steps_down '#define ODD (x) x')" 1

# A header that redefines a macro which others only use through a further macro.
guarded raise '#undef LEVEL' '#define LEVEL 5'
sed -i '1a #include <raise.h>' tree/u*.c
put tree/tests.c '#include <mark.h>' 'void tests(void) { mark(NESTED + 1); }'
rdmaxref index --db raised.db tree
assert_equal "$(rdmaxref caller-info --db raised.db --json --in tests.c | jq -r '.facts[0].value')" 2

# A damaged precompiled header costs time only.
for file in raised.db.work/trees/tree/pch/*.pch; do truncate -s 1000 "$file"; done
echo 'int added;' >>tree/u1.c
rdmaxref index --db raised.db
assert_equal "$(RDMAXREF_DB=raised.db compiled added)" true

# A macro of the shared header survives a folder's header that has a variable of its name.
put chain/include/math.h '#pragma once' 'void mark(int value);' '#define at_least(a, b) ((a) > (b) ? (a) : (b))'
for folder in one two; do
    put chain/$folder/own.h '#pragma once' 'static inline int own(int at_least) { return at_least; }'
    for name in a b c; do
        put chain/$folder/$name.c '#include <math.h>' '#include "own.h"' "void $name(void) { mark(at_least(1, 2)); }"
    done
done
rdmaxref index --db chain.db chain -- -Ichain/include
assert_equal "$(find chain.db.work -name '*.pch' | wc -l)" 3
assert_equal "$(rdmaxref caller-info --db chain.db --json mark | jq -r '.facts[0].value' | uniq)" 2
