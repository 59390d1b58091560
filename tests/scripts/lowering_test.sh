#!/usr/bin/env bash
# Very long and very deep functions are lowered whole.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"

# repeat COUNT FORMAT: the format once for each number from 1 on.
repeat() {
    seq -f "$2" "$1"
}

{
    echo 'struct link { struct link *next; int value; }; int step(int);'
    echo 'int lines(int a) {'
    repeat 5000 'if (a & 1) a = step(%g);'
    echo 'return a; } int cases(int a) { switch (a) {'
    repeat 10000 'case %g:'
    echo 'return 1; } return 0; } int sum(int a) { return a'
    repeat 3000 '+ a * %g'
    echo '; } int chain(struct link *p) { return p'
    repeat 500 '->next /* %g */'
    echo '->value; }'
} | put tree/large.c

rdmaxref index tree >/dev/null 2>&1
assert_equal "$(rdmaxref ir --verify)" "4 checked, 0 wrong, 0 unknown constructs"
assert_equal "$(rdmaxref ir lines | grep -c ' = step(')" 5000
assert_equal "$(rdmaxref ir cases | grep -c '^ *[0-9]*: b1$')" 10000
assert_equal "$(rdmaxref ir sum | grep -o 'a \* ' | wc -l)" 3000
assert_equal "$(rdmaxref ir chain | grep -o -- '->next' | wc -l)" 500
