#!/usr/bin/env bash
# A file gets the flags that were meant for it, from the project file and from any form of command.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"
needs jq

put tree/cfg/on.h '#define ON 1'
put tree/src/a.c '#if defined A && defined B && ON && !defined OTHER' 'int wanted;' '#endif'

expect_wanted() {
    rm -rf .rdmaxref
    rdmaxref index --quiet "$@"
    assert_equal "$(compiled wanted) $(status_field units_with_errors)" 'true 0'
}

for flags in '-DA -DB -include cfg/on.h' '[-DA, -DB, -include, cfg/on.h]' \
    '[-DA -DB, -include cfg/on.h]' '[-D A, "-DB=a b", -I, cfg, -include on.h]'; do
    put tree/.rdmaxref.yaml "flags: $flags"
    expect_wanted tree
done
expect_wanted tree/src/a.c
put tree/.rdmaxref.yaml 'flags: -DA'
rdmaxref index --quiet
assert_equal "$(compiled wanted)" false
expect_wanted tree -- -DA -DB -DON
put tree/.rdmaxref.yaml 'flags: -include cfg/missing.h'
expect_status 1 rdmaxref lint tree
expect_status 0 rdmaxref lint tree --no-config
put tree/.rdmaxref.yaml "flags: -DA -DB='open"
expect_error ".rdmaxref.yaml:1" rdmaxref index tree
rm tree/.rdmaxref.yaml

describe() {
    jq -n --arg directory "$PWD/tree" "$@" '[{$directory, file: "src/a.c"} + $ARGS.named]' \
        >tree/compile_commands.json
}
call='cc -DA -DB -include cfg/on.h -c src/a.c'
put tree/quoted.rsp "-DA '-DB=it\\'s' -include \"c\\fg/on.h\""
for command in "sh -c '$call'" "env X=1 /bin/bash -ec \"true; $call\"" \
    "cc -DOTHER -c gen.c && $call && cc -DOTHER a.o" "cc -DOTHER -E src/a.c >a.i; $call 2>&1 | tee log" \
    'cd src && cc -DA -DB -include ../cfg/on.h -c a.c' "(cd src && true) && $call" \
    'cc -DA=1|2 -DB -include cfg/on.h -c src/a.c' 'cc @quoted.rsp -c src/a.c'; do
    describe --arg command "$command"
    expect_wanted tree
done
describe --argjson arguments "[\"sh\", \"-c\", \"$call\"]"
expect_wanted tree

# A copy, whose commands name the original.
describe --arg command "cc -DA -DB -include $PWD/tree/cfg/on.h -c $PWD/tree/src/a.c"
cp -r tree copy
cp -r copy tree/inside
: >tree/cfg/on.h
for copy in copy copy/compile_commands.json tree/inside; do
    expect_wanted $copy
    assert_equal "$(units) $(status_field root)" "src/a.c $PWD/${copy%/*.json}"
done
ln -sf ../tree/compile_commands.json copy/compile_commands.json
expect_wanted copy
