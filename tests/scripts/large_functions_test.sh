#!/bin/bash
# Functions far beyond real ones still get their facts: paths and loops do not multiply.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"

# repeat COUNT PATTERN: prints the pattern for each number from 1, which stands in for every &.
repeat() {
    seq "$1" | sed "s/.*/$2/"
}

mkdir tree
{
    echo 'void see(int value); int input(void);'
    echo 'void many_lines(void) { int sum = 0;'
    repeat 20000 'sum += input() > &;'
    echo 'see(sum); }'
    echo 'void many_cases(int x) { int y = 0; switch (x) {'
    repeat 10000 'case &: y = & + 1; break;'
    echo '} see(y); }'
    echo 'void many_ifs(void) { int sum = 0;'
    repeat 100 'int flag& = 0; if (input()) flag& = 1;'
    repeat 100 'sum += flag&;'
    echo 'see(sum); }'
    echo 'void deep_loops(int n) {'
    repeat 100 'for (int i& = 0; i& < n; i&++)'
    echo 'see(n % 1 + 7); }'
} >tree/large.c

rdmaxref index tree 2>/dev/null
facts=$(rdmaxref caller-info see --json |
    jq -r '.caller + " " + (.facts[] | select(.type == "PARAM_VALUE") | .value)')
assert_equal "$facts" "many_lines 0-20000
many_cases 0,2-10001
many_ifs 0-100
deep_loops 7"
