# compile_commands.json as tools write it and people save it: each form gives the same index.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"

tree="$PWD/a tree é"
put "$tree/inc/wire.h" 'int wire_send(const char *name);'
put "$tree/src/main.c" '#include "wire.h"' '#if LEVEL == 2' 'int go(void) { return wire_send(NAME); }' '#endif'
put "$tree/src/boot.S" 'nop'
put "$tree/flags.rsp" '-Iinc @more.rsp'
printf '\xef\xbb\xbf"-DLEVEL=2"\r\n' >"$tree/more.rsp"
json=$tree/compile_commands.json

entry() {
    jq -n --arg directory "$tree" --arg command "$1" '{$directory, $command, file: "src/main.c"}'
}

expect_clean_index() {
    rm -rf .rdmaxref
    rdmaxref index "t=${1:-$tree}" "${@:2}"
    assert_equal "$(units) $(status_field units_with_errors) $(compiled go)" "src/main.c 0 true"
}

rest="-DNAME='\"a b\"' -c src/main.c -o main.o"
for start in 'cc -Iinc -DLEVEL=2' 'ccache gcc -I inc -D LEVEL=2 -MD -MF main.d -Wp,-MMD,x.d' \
    'gcc @flags.rsp -Werror -fno-such-flag -std=gnu23' \
    '/opt/x/bin/riscv64-none-linux-gnu-gcc -march=rv64gc -mabi=lp64d -Iinc -DLEVEL=2'; do
    entry "$start $rest" | jq -s . >"$json"
    before=$(fingerprint "$tree")
    expect_clean_index
    assert_equal "$(fingerprint "$tree")" "$before"
done

jq -n --arg directory "$tree" '{$directory, file: "src/../src/main.c",
    arguments: ["cc", "-Iinc", "-DLEVEL=2", "-DNAME=\"a b\"", "src/main.c"]} |
    [., ., {$directory, file: "src/boot.S", command: "cc src/boot.S"},
     {$directory, file: "gone.c", command: "cc gone.c"}]' >clean.json
cp clean.json "$json"
expect_clean_index
expect_clean_index "$json"
{ printf '\xef\xbb\xbf' && sed 's/$/\r/' clean.json; } >"$json"
expect_clean_index
iconv -f UTF-8 -t UTF-16 clean.json >"$json"
expect_clean_index
iconv -f UTF-8 -t ISO-8859-1 clean.json >"$json"
expect_clean_index
rm "$json"
expect_clean_index "$tree" --compile-commands clean.json
mkdir "$tree/build"
cp clean.json "$tree/build/compile_commands.json"
expect_clean_index "$tree/build/compile_commands.json"

entry "cc '-I$tree/inc' -DLEVEL=2 $rest" | jq -s . >"$json"
mv "$tree" moved
expect_clean_index moved
mv moved "$tree"

refused() {
    echo "$1" >"$json"
    expect_error "$2" rdmaxref index "t=$tree"
    assert_contains "$err" compile_commands.json
}
refused '[{"file": ' 'not valid JSON'
refused '{}' 'not a list'
refused '[]' 'no command that compiles a C file'
refused '[7]' 'entry 1: it is not an object'
refused '[{"command": "cc"}]' 'needs "file"'
refused '[{"file": "src/main.c"}]' 'needs "command"'
refused '[{"file": "src/main.c", "arguments": ["cc", 1]}]' 'not a string'
refused '[{"file": "src/main.c", "command": "cc \"open"}]' 'quote'
refused '[{"file": "src/main.c", "command": "cc @lost.rsp"}]' lost.rsp
refused '[{"file": "lost.c", "command": "cc lost.c"}]' 'none of its C files exists'
echo @flags.rsp >"$tree/more.rsp"
refused '[{"file": "src/main.c", "command": "cc @flags.rsp"}]' 'without end'
