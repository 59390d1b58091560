# A tree's findings are the same beside a copy of it, as for `diff OLD NEW`.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"

findings() {
    { rdmaxref lint --db "$1" --json --notes || [[ $? == 1 ]]; } |
        jq -c --arg tree "$2" 'select(.tree == $tree) | [.path, .line, .rule, .message, .trace[].tree == $tree]'
}

samples=$ROOT/tests/lint/bugs
mkdir old
cp "$samples"/*.bad.c "$samples"/*.h old
cp -r old new
rdmaxref index --db one.db old -- "@$samples/flags"
rdmaxref index --db two.db old new -- "@$samples/flags"
expected=$(findings one.db old)
assert_contains "$expected" bit-field-race
assert_equal "$(findings two.db old)" "$expected"
assert_equal "$(findings two.db new)" "$expected"
